-- Each pixel adds its part to the responses and to the block that it belongs to.
local M = require("solution")

function M.convolve(image, filter, bias)
  local map = {}
  for row, weights in ipairs(filter) do
    for column, weight in ipairs(weights) do
      for top = 1, #image - #filter + 1 do
        map[top] = map[top] or {}
        for left = 1, #image[1] - #weights + 1 do
          map[top][left] = (map[top][left] or bias + 0.0) + weight * image[top + row - 1][left + column - 1]
        end
      end
    end
  end
  return map
end

function M.pool(map, size)
  local pooled = {}
  for row = 1, #map - #map % size do
    local down = math.ceil(row / size)
    pooled[down] = pooled[down] or {}
    for column = 1, #map[1] - #map[1] % size do
      local across = math.ceil(column / size)
      pooled[down][across] = math.max(pooled[down][across] or map[row][column], map[row][column])
    end
  end
  return pooled
end

return M
