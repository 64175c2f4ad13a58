-- Diagnosis: only the evidence counts in the weight
local M = require("solution")

local weighted_sample = M.weighted_sample

function M.weighted_sample(net, evidence)
  local values = weighted_sample(net, evidence)
  return values, M.joint(net, values)
end

return M
