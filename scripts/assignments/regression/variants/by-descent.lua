-- It standardises the inputs and descends, drops the small weights, and descends again without them.
local M = require("solution")

local function standardised(examples)
  local means, deviations, scaled = {}, {}, moonlab.copy(examples)
  for j in ipairs(examples[1].x) do
    local sum, squares = 0, 0
    for _, example in ipairs(examples) do
      sum, squares = sum + example.x[j], squares + example.x[j] ^ 2
    end
    means[j] = sum / #examples
    deviations[j] = math.sqrt(squares / #examples - means[j] ^ 2)
    for _, example in ipairs(scaled) do
      example.x[j] = (example.x[j] - means[j]) / deviations[j]
    end
  end
  return scaled, means, deviations
end

function M.learn(examples)
  local scaled, means, deviations = standardised(examples)
  local model, largest, dropped = { intercept = 0, weights = {} }, 0, {}
  for j in ipairs(means) do
    model.weights[j] = 0
  end
  for _ = 1, 30 do
    model = M.descend(model, scaled, 0.25)
  end
  for _, weight in ipairs(model.weights) do
    largest = math.max(largest, math.abs(weight))
  end
  for j, weight in ipairs(model.weights) do
    if math.abs(weight) < largest / 4 then
      table.insert(dropped, j)
    end
  end
  for _ = 1, 15 do
    model = M.descend(model, scaled, 0.25)
    for _, j in ipairs(dropped) do
      model.weights[j] = 0
    end
  end
  for j, weight in ipairs(model.weights) do
    model.weights[j] = weight / deviations[j]
    model.intercept = model.intercept - model.weights[j] * means[j]
  end
  return model
end

return M
