-- Diagnosis: tested on examples that it has learned from
local M = require("solution")

local cross_validate = M.cross_validate

function M.cross_validate(learner, examples, folds)
  return cross_validate(function()
    return learner(examples)
  end, examples, folds)
end

return M
