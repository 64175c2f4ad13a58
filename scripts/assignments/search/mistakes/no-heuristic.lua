-- Diagnosis: the heuristic is left out of the priority
local M = require("solution")

M.astar = M.ucs

return M
