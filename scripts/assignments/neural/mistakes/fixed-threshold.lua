-- Diagnosis: the threshold is not learned
local M = require("solution")

local update = M.update
function M.update(unit, inputs, target, rate)
  return { weights = update(unit, inputs, target, rate).weights, threshold = unit.threshold }
end

return M
