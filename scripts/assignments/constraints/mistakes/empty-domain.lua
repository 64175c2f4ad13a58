-- Diagnosis: an empty domain is not noticed
local M = require("solution")

function M.forward_check(problem, domains, x, a)
  local left = moonlab.copy(domains)
  left[x] = { a }
  for _, y in ipairs(problem.neighbours[x]) do
    left[y] = M.revise(problem, left, y, x)
  end
  return left
end

return M
