-- Diagnosis: for a centre that has no points, it divides 0 by 0
local M = require("solution")

function M.move(points, labels, centres)
  local moved = {}
  for label, centre in ipairs(centres) do
    moved[label] = {}
    for axis in ipairs(centre) do
      local sum, count = 0, 0
      for i, point in ipairs(points) do
        if labels[i] == label then
          sum, count = sum + point[axis], count + 1
        end
      end
      moved[label][axis] = sum / count
    end
  end
  return moved
end

return M
