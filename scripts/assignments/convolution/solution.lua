-- Nets that see and remember: a solution.
local M = {}

---@param height integer
---@param width integer
---@param value_at fun(row: integer, column: integer): number
---@return number[][]
local function grid(height, width, value_at)
  local rows = {}
  for row = 1, height do
    rows[row] = {}
    for column = 1, width do
      rows[row][column] = value_at(row, column)
    end
  end
  return rows
end

---@param image number[][]
---@param filter number[][]
---@param bias number
---@return number[][]
function M.convolve(image, filter, bias)
  return grid(#image - #filter + 1, #image[1] - #filter[1] + 1, function(top, left)
    local sum = bias
    for row, weights in ipairs(filter) do
      for column, weight in ipairs(weights) do
        sum = sum + weight * image[top + row - 1][left + column - 1]
      end
    end
    return sum
  end)
end

---@param map number[][]
---@param size integer
---@return number[][]
function M.pool(map, size)
  return grid(#map // size, #map[1] // size, function(down, across)
    local greatest = -math.huge
    for row = (down - 1) * size + 1, down * size do
      for column = (across - 1) * size + 1, across * size do
        greatest = math.max(greatest, map[row][column])
      end
    end
    return greatest
  end)
end

---The shape itself earns 1 for each of its pixels of ink, and every pixel that differs earns 1 less.
---@param shape integer[][]
---@param wrong integer
---@return number[][] filter
---@return number bias
function M.detector(shape, wrong)
  local filter = grid(#shape, #shape[1], function(row, column)
    return 2 * shape[row][column] - 1
  end)
  local ink = M.convolve(shape, filter, 0)[1][1]
  return filter, wrong + 0.5 - ink
end

---@param scores number[]
---@param class integer
---@return number
function M.loss(scores, class)
  local greatest, sum = math.max(table.unpack(scores)), 0
  for _, score in ipairs(scores) do
    sum = sum + math.exp(score - greatest)
  end
  return math.log(sum) - (scores[class] - greatest)
end

---@param patterns integer[][]
---@return number[][]
function M.store(patterns)
  local units = #patterns[1]
  return grid(units, units, function(i, j)
    local sum = 0
    if i ~= j then
      for _, pattern in ipairs(patterns) do
        sum = sum + pattern[i] * pattern[j]
      end
    end
    return sum
  end)
end

---@param weights integer[][]
---@param pattern integer[]
---@return integer[]
function M.recall(weights, pattern)
  local units = moonlab.copy(pattern)
  repeat
    local changed = false
    for i, row in ipairs(weights) do
      local sum = 0
      for j, weight in ipairs(row) do
        sum = sum + weight * units[j]
      end
      if sum * units[i] < 0 then
        units[i], changed = -units[i], true
      end
    end
  until not changed
  return units
end

return M
