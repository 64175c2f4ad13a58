-- It takes cells from a stack, so a cell on a loop may be reached the long way round.
local M = require("solution")

function M.distances(maze, from)
  local distances = {}
  local function visit(cell, steps)
    distances[cell] = steps
    for _, beside in pairs(maze.moves[cell]) do
      if not distances[beside] then
        visit(beside, steps + 1)
      end
    end
  end
  visit(from, 0)
  return distances
end

return M
