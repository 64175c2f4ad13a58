-- Diagnosis: it stops after one sweep
local M = require("solution")

function M.recall(weights, pattern)
  local units = moonlab.copy(pattern)
  for i, row in ipairs(weights) do
    if M.convolve({ units }, { row }, 0)[1][1] * units[i] < 0 then
      units[i] = -units[i]
    end
  end
  return units
end

return M
