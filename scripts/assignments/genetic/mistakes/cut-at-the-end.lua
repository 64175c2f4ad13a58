-- Diagnosis: the cut can fall at an end
local M = require("solution")

function M.crossover(first, second)
  local cut, one, other = math.random(#first), {}, {}
  for i = 1, #first do
    one[i], other[i] = (i <= cut and first or second)[i], (i <= cut and second or first)[i]
  end
  return one, other
end

return M
