-- It returns only bounds, and stops only at α > β.
local M = require("solution")

function M.alphabeta(game, state, depth, alpha, beta)
  if game.utility(state) or depth == 0 then
    return game.utility(state) or game.evaluate(state)
  end
  alpha, beta = alpha or -math.huge, beta or math.huge
  local is_max, choice = game.player(state) == 1, nil
  for _, action in ipairs(game.actions(state)) do
    local value = M.alphabeta(game, game.result(state, action), depth - 1, alpha, beta)
    if is_max and value > beta then
      return beta
    elseif not is_max and value < alpha then
      return alpha
    elseif is_max and value > alpha then
      alpha, choice = value, action
    elseif not is_max and value < beta then
      beta, choice = value, action
    end
  end
  return is_max and alpha or beta, choice
end

return M
