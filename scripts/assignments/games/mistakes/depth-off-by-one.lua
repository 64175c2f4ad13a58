-- Diagnosis: the depth is off by one: it looks a move too far
local M = require("solution")

function M.minimax(game, state, depth)
  return M.alphabeta(game, state, depth + 1)
end

return M
