-- Diagnosis: the descent diverges
local M = require("solution")

function M.learn(examples)
  local model = { intercept = 0, weights = {} }
  for j in ipairs(examples[1].x) do
    model.weights[j] = 0
  end
  for _ = 1, 100 do
    model = M.descend(model, examples, 0.01)
  end
  return model
end

return M
