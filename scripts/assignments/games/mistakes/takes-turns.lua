-- Diagnosis: the players are assumed to take turns
local M = require("solution")

function M.minimax(game, state, depth, maximises)
  if game.utility(state) or depth == 0 then
    return game.utility(state) or game.evaluate(state)
  elseif maximises == nil then
    maximises = game.player(state) == 1
  end
  local best, best_action
  for _, action in ipairs(game.actions(state)) do
    local value = M.minimax(game, game.result(state, action), depth - 1, not maximises)
    if not best or (value > best) == maximises then
      best, best_action = value, action
    end
  end
  return best, best_action
end

return M
