-- It returns the best value seen rather than the bound, and plays at one depth with no estimates.
local M = require("solution")

function M.alphabeta(game, state, depth, alpha, beta)
  if game.utility(state) or depth == 0 then
    return game.utility(state) or game.evaluate(state)
  end
  alpha, beta = alpha or -math.huge, beta or math.huge
  local best, best_action
  for _, action in ipairs(game.actions(state)) do
    local value = M.alphabeta(game, game.result(state, action), depth - 1, alpha, beta)
    if game.player(state) == 1 and (not best or value > best) then
      best, best_action, alpha = value, action, math.max(alpha, value)
    elseif game.player(state) ~= 1 and (not best or value < best) then
      best, best_action, beta = value, action, math.min(beta, value)
    end
    if alpha >= beta then
      break
    end
  end
  return best, best_action
end

local rules = moonlab.copy(M.connect4)
function rules.evaluate()
  return 0
end

function M.choose(state)
  return (select(2, M.alphabeta(rules, state, 5)))
end

return M
