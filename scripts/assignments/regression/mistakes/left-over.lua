-- Diagnosis: belong to no part
local M = require("solution")

function M.cross_validate(learner, examples, folds)
  local size, sum = #examples // folds, 0
  for fold = 1, folds do
    local training, held_out = {}, {}
    for i, example in ipairs(examples) do
      table.insert((i - 1) // size + 1 == fold and held_out or training, example)
    end
    sum = sum + M.mean_squared(learner(training), held_out)
  end
  return sum / folds
end

return M
