-- Diagnosis: ink where the shape has none
local M = require("solution")

function M.detector(shape, wrong)
  return shape, wrong + 0.5 - M.convolve(shape, shape, 0)[1][1]
end

return M
