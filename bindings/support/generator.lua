-- The program's generator, lent to code that must draw the same numbers whatever came before.
local core = require("moonlab.native.core")

local M = {}

---Keep this in a <close> variable while you reseed the generator: afterwards it goes on from a seed
---that it gave before.
---@return table
function M.borrow()
  local seed = core.random(0)
  return setmetatable({}, {
    __close = function()
      core.randomseed(seed)
    end,
  })
end

return M
