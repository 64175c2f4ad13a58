-- Diagnosis: e to a large score overflows
local M = require("solution")

function M.loss(scores, class)
  local sum = 0
  for _, score in ipairs(scores) do
    sum = sum + math.exp(score)
  end
  return -math.log(math.exp(scores[class]) / sum)
end

return M
