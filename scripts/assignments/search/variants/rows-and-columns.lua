-- It walks the board by row and column, and tries every way of keeping tiles in a line.
local M = require("solution")

local function most_kept(line, from, above)
  if from > #line then
    return 0
  end
  local without = most_kept(line, from + 1, above)
  return line[from] > above and math.max(without, 1 + most_kept(line, from + 1, line[from])) or without
end

function M.better(board, width)
  local height, total = #board // width, M.manhattan(board, width)
  local function add_line(first, step, count)
    local homes, line = {}, {}
    for i = 0, count - 1 do
      homes[first + i * step] = true
    end
    for i = 0, count - 1 do
      if homes[board[first + i * step]] then
        table.insert(line, board[first + i * step])
      end
    end
    total = total + 2.0 * (#line - most_kept(line, 1, 0))
  end
  for row = 1, height do
    add_line((row - 1) * width + 1, 1, width)
  end
  for column = 1, width do
    add_line(column, width, height)
  end
  return total
end

return M
