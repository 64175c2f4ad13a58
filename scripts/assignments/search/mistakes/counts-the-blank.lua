-- Diagnosis: the blank is counted as a tile
-- Diagnosis: the heuristic overestimates
local M = require("solution")

function M.manhattan(board, width)
  local total = 0
  for square, tile in ipairs(board) do
    local home = (tile - 1) % #board
    total = total + math.abs((square - 1) // width - home // width) + math.abs((square - 1) % width - home % width)
  end
  return total
end

return M
