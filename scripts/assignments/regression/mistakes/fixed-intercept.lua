-- Diagnosis: the intercept must move too
local M = require("solution")

local descend = M.descend

function M.descend(model, examples, rate)
  return { intercept = model.intercept, weights = descend(model, examples, rate).weights }
end

return M
