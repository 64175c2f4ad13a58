-- Diagnosis: ties are not broken by degree
local M = require("solution")

function M.choose(problem, domains, assignment)
  local best
  for _, x in ipairs(problem.variables) do
    if assignment[x] == nil and (not best or #domains[x] < #domains[best]) then
      best = x
    end
  end
  return best
end

return M
