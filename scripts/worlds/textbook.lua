-- The 4 by 3 world of Russell and Norvig: every move costs a little, and may slip to either side.
local options = require("moonlab.support.options")
local rl = require("moonlab.rl")

local PICTURE = [[
  . . . +
  . # . -
  S . . .
]]

local OPTIONS = {
  move = options.number(nil, nil, -0.04),
  slip = options.number(0, 0.5, 0.1),
  discount = options.number(0, 1),
}

---@param given? { move: number?, slip: number?, discount: number? }
---@return moonlab.rl.Grid
return function(given)
  return rl.grid(PICTURE, options.check("textbook", given, OPTIONS))
end
