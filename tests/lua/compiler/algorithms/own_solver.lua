-- Solves a game by negamax with a table of known positions, which lasts from one call to the next.
local known = moonlab.map()

local function solve(game, state)
  local value = known:get(state) or game.utility(state)
  if value then return value end
  local sign = game.player(state) == 1 and 1 or -1
  value = -math.huge
  for _, action in ipairs(game.actions(state)) do
    value = math.max(value, sign * solve(game, game.result(state, action)))
  end
  known:set(state, sign * value)
  return sign * value
end

return function(columns, games)
  local game = games[columns]
  return solve(game, game.start), #known
end
