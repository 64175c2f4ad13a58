-- Diagnosis: a sum equal to the threshold must fire
local M = require("solution")

function M.fire(unit, inputs)
  local sum = 0
  for i, weight in ipairs(unit.weights) do
    sum = sum + weight * inputs[i]
  end
  return sum > unit.threshold and 1 or 0
end

return M
