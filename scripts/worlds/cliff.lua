-- The cliff walk of Sutton and Barto: the shortest way runs along the edge, and a fall is costly.
local options = require("moonlab.support.options")
local rl = require("moonlab.rl")

local PICTURE = [[
  . . . . . . . . . . . .
  . . . . . . . . . . . .
  . . . . . . . . . . . .
  S C C C C C C C C C C G
]]

local OPTIONS = { cliff = options.number(), slip = options.number(0, 0.5), discount = options.number(0, 1) }

---@param given? { cliff: number?, slip: number?, discount: number? }
---@return moonlab.rl.Grid
return function(given)
  local chosen = options.check("cliff", given, OPTIONS)
  chosen.move, chosen.exits = -1, { G = 0 }
  return rl.grid(PICTURE, chosen)
end
