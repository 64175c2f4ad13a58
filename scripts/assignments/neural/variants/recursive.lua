-- Back-propagation by recursion over the layers, with the sigmoid written another way.
local M = require("solution")

local function outputs_of(layer, inputs)
  local outputs = {}
  for i, unit in ipairs(layer) do
    local sum = -unit.threshold
    for j, weight in ipairs(unit.weights) do
      sum = sum + weight * inputs[j]
    end
    outputs[i] = 1 - 1 / (1 + math.exp(sum))
  end
  return outputs
end

function M.gradient(net, inputs, targets)
  local gradient = {}
  local function slopes_by(values, layer)
    local slopes = {}
    for j, value in ipairs(values) do
      slopes[j] = net[layer] and 0 or value - targets[j]
    end
    if net[layer] then
      local outputs = outputs_of(net[layer], values)
      gradient[layer] = {}
      for i, above in ipairs(slopes_by(outputs, layer + 1)) do
        local delta, weights = above * (outputs[i] - outputs[i] ^ 2), {}
        for j, value in ipairs(values) do
          weights[j], slopes[j] = delta * value, slopes[j] + delta * net[layer][i].weights[j]
        end
        gradient[layer][i] = { weights = weights, threshold = -delta }
      end
    end
    return slopes
  end
  slopes_by(inputs, 1)
  return gradient
end

return M
