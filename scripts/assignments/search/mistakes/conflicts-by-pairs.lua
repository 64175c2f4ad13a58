-- Three tiles in reverse make three pairs, but only two must leave the line.
-- Diagnosis: the heuristic overestimates
local M = require("solution")

function M.better(board, width)
  local total = M.manhattan(board, width)
  for i, first in ipairs(board) do
    for j = i + 1, #board do
      local second = board[j]
      local function share(line_of)
        local line = line_of(i - 1)
        return line_of(j - 1) == line and line_of(first - 1) == line and line_of(second - 1) == line
      end
      local function row(place)
        return place // width
      end
      local function column(place)
        return place % width
      end
      if first > second and second > 0 and (share(row) or share(column)) then
        total = total + 2
      end
    end
  end
  return total
end

return M
