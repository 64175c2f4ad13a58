-- Diagnosis: the sigmoid's derivative is left out in the output layer
local M = require("solution")

local gradient = M.gradient
function M.gradient(net, inputs, targets)
  local slopes = gradient(net, inputs, targets)
  local below = M.forward({ table.unpack(net, 1, #net - 1) }, inputs)
  for i, output in ipairs(M.forward(net, inputs)) do
    for j, input in ipairs(below) do
      slopes[#net][i].weights[j] = (output - targets[i]) * input
    end
    slopes[#net][i].threshold = targets[i] - output
  end
  return slopes
end

return M
