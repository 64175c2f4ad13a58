-- It goes round the units until all in a row have stayed, and gives them as floats.
local M = require("solution")

function M.recall(weights, pattern)
  local units, at, resting = moonlab.copy(pattern), 0, 0
  while resting < #units do
    at = at % #units + 1
    local sum = M.convolve({ units }, { weights[at] }, 0)[1][1]
    local value = sum == 0 and units[at] or sum / math.abs(sum)
    resting, units[at] = value == units[at] and resting + 1 or 0, value
  end
  return units
end

return M
