-- Diagnosis: the logarithm is the natural one
local M = require("solution")

local entropy = M.entropy
function M.entropy(examples)
  return entropy(examples) * math.log(2)
end

return M
