-- One search for all three steps, in the mover's own terms.
local M = require("solution")

local function negamax(game, state, depth, low, high, prunes)
  if game.utility(state) or depth == 0 then
    return game.utility(state) or game.evaluate(state)
  end
  local best, choice, player = -math.huge, nil, game.player(state)
  if player == "chance" then
    local mean = 0
    for _, outcome in ipairs(game.chances(state)) do
      mean = mean + outcome[2] * negamax(game, game.result(state, outcome[1]), depth - 1, low, high)
    end
    return mean
  end
  local sign, bounds = 3 - 2 * player, { low, high }
  for _, action in ipairs(game.actions(state)) do
    local value = sign * negamax(game, game.result(state, action), depth - 1, bounds[1], bounds[2], prunes)
    if value > best then
      best, choice, bounds[player] = value, action, sign * math.max(value, sign * bounds[player])
    end
    if prunes and bounds[1] >= bounds[2] then
      break
    end
  end
  return sign * best, choice
end

for name, prunes in pairs({ minimax = false, expectiminimax = false, alphabeta = true }) do
  M[name] = function(game, state, depth)
    return negamax(game, state, depth, -math.huge, math.huge, prunes)
  end
end

local rules = moonlab.copy(M.connect4)
function rules.evaluate()
  return 0
end

function M.choose(state)
  return (select(2, M.alphabeta(rules, state, 5)))
end

return M
