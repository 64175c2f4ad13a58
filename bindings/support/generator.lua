-- The program's generator, lent to code that must draw the same numbers whatever came before.
-- In stock Lua math.random is a second generator, and these functions treat the two alike.
local core = require("moonlab.native.core")

local M = {}

---Whether math.random is stock Lua's own.
---@return boolean
function M.is_stock()
  return math.random ~= core.random
end

---@param seed integer
---@param stream? integer
function M.seed(seed, stream)
  core.randomseed(seed, stream or 0)
  if M.is_stock() then
    math.randomseed(seed, stream or 0)
  end
end

---Keep this in a <close> variable while you reseed the generator. Stock Lua's cannot be saved, so afterwards each
---goes on from a seed that it gave before.
---@param only_stock? boolean For an engine that saves and restores the program's generator by itself.
---@return table
function M.borrow(only_stock)
  local own_seed, stock_seed
  if not only_stock then
    own_seed = core.random(0)
  end
  if M.is_stock() then
    stock_seed = math.random(0)
  end
  return setmetatable({}, {
    __close = function()
      if own_seed then
        core.randomseed(own_seed)
      end
      if stock_seed then
        math.randomseed(stock_seed)
      end
    end,
  })
end

return M
