-- Diagnosis: summed over the examples
local M = require("solution")

local descend = M.descend

function M.descend(model, examples, rate)
  return descend(model, examples, rate * #examples)
end

return M
