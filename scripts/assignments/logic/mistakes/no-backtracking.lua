-- It never takes back its first guess.
local solution = require("solution")

local M = moonlab.copy(solution)

function M.dpll(clauses)
  return solution.dpll({ clauses[1] and { clauses[1][1] }, table.unpack(clauses) })
end

return M
