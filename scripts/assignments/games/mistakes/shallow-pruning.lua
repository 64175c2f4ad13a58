-- Each node gets only its parent's bound.
local M = require("solution")

local alphabeta = M.alphabeta
local movers = {}
function M.alphabeta(game, state, depth, alpha, beta)
  movers[depth] = not game.utility(state) and game.player(state)
  if movers[depth + 1] == 1 then
    return alphabeta(game, state, depth, alpha, nil)
  end
  return alphabeta(game, state, depth, nil, beta)
end

return M
