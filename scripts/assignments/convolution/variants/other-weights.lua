-- Its detector has other weights, and its loss adds one score at a time to a logarithm.
local M = require("solution")

function M.detector(shape, wrong)
  local filter, bias = {}, 10 * wrong + 1
  for row, pixels in ipairs(shape) do
    filter[row] = {}
    for column, pixel in ipairs(pixels) do
      filter[row][column], bias = pixel == 1 and 10 or -10, bias - 10 * pixel
    end
  end
  return filter, bias
end

function M.loss(scores, class)
  local total = -math.huge
  for _, score in ipairs(scores) do
    total = math.max(total, score) + math.log(1 + math.exp(-math.abs(total - score)))
  end
  return total - scores[class]
end

return M
