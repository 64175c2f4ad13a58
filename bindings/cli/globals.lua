-- What a script finds in the program and not in stock Lua.
local core = require("moonlab.native.core")

local M = {}

---The modules by their global names.
---@type table<string, table>
M.modules = { moonlab = require("moonlab") }

---A table that fills itself with the module at its first use, so that the program starts at once.
---@param name string
---@return table
local function on_first_use(name)
  local open = package.preload[name]
  local function fill(module)
    local real = open(name)
    for key, value in next, real do
      rawset(module, key, value)
    end
    return setmetatable(module, { __index = real })
  end
  return setmetatable({}, {
    __index = function(module, key)
      return fill(module)[key]
    end,
    __newindex = function(module, key, value)
      fill(module)[key] = value
    end,
    __pairs = function(module)
      return core.pairs(fill(module))
    end,
  })
end

function M.install()
  -- luacheck: ignore 122
  _G.pairs, table.sort, math.random, math.randomseed = core.pairs, core.sort, core.random, core.randomseed
  for _, name in ipairs(require("moonlab.support.modules").globals) do
    M.modules[name] = on_first_use("moonlab." .. name)
    package.loaded["moonlab." .. name] = M.modules[name]
  end
  for name, module in next, M.modules do
    _G[name] = module
  end
  _G.help = M.modules.moonlab.help
end

return M
