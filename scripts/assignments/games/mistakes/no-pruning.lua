-- Diagnosis: nothing is pruned
local M = require("solution")

M.alphabeta = M.minimax

return M
