-- Diagnosis: arcs are not revised again after a domain shrinks
local M = require("solution")

function M.ac3(problem, domains)
  local left = moonlab.copy(domains)
  for _, x in ipairs(problem.variables) do
    for _, y in ipairs(problem.neighbours[x]) do
      left[x] = M.revise(problem, left, x, y)
      if #left[x] == 0 then
        return nil
      end
    end
  end
  return left
end

return M
