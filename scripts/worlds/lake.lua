-- The frozen lake, with Gymnasium's two maps. Only the goal pays, and a hole ends the walk. On slippery ice a step
-- goes ahead, or to either side, with a chance of a third each.
local options = require("moonlab.support.options")
local rl = require("moonlab.rl")

local MAPS = {
  [4] = [[
    S . . .
    . H . H
    . . . H
    H . . G
  ]],
  [8] = [[
    S . . . . . . .
    . . . . . . . .
    . . . H . . . .
    . . . . . H . .
    . . . H . . . .
    . H H . . . H .
    . H . . H . H .
    . . . H . . . G
  ]],
}

local OPTIONS = {
  size = options.custom("4 or 8", function(size)
    return MAPS[size]
  end, 4),
  slippery = options.boolean(true),
  discount = options.number(0, 1, 0.99),
}

---@param given? { size: integer?, slippery: boolean?, discount: number? }
---@return moonlab.rl.Grid
return function(given)
  local chosen = options.check("lake", given, OPTIONS)
  local slip = chosen.slippery and 1 / 3 or 0
  return rl.grid(MAPS[chosen.size], { move = 0, slip = slip, exits = { H = 0 }, discount = chosen.discount })
end
