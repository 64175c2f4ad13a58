---What all modules share: values by content, containers, seeds and saved models.
---@class moonlab
local M = {}

local core = require("moonlab.native.core")

---A deep copy, with the same metatables.
---@type fun(value: any): any
M.copy = core.copy

---Whether two values have the same content.
---@type fun(a: any, b: any): boolean
M.equal = core.equal

---Wall seconds from an arbitrary origin.
---@type fun(): number
M.clock = core.clock

---A value as text.
---@param value any
---@return string
function M.show(value)
  return require("moonlab.support.show").whole(value)
end

---Restarts the program's generator.
---@param seed integer
function M.seed(seed)
  core.randomseed(seed)
end

return setmetatable(M, {
  __index = function(_, name)
    local module = "moonlab." .. tostring(name)
    return package.preload[module] and require(module)
  end,
})
