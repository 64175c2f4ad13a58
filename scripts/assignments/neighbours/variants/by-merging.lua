-- It starts with a centre on each point, and merges the nearest two until k are left.
local M = require("solution")

function M.cluster(points, k)
  local centres = moonlab.copy(points)
  while #centres > k do
    local kept, merged, least = 1, 2, math.huge
    for i = 1, #centres do
      for j = i + 1, #centres do
        local squared = (centres[i][1] - centres[j][1]) ^ 2 + (centres[i][2] - centres[j][2]) ^ 2
        if squared < least then
          kept, merged, least = i, j, squared
        end
      end
    end
    local a, b = centres[kept], table.remove(centres, merged)
    centres[kept] = { (a[1] + b[1]) / 2, (a[2] + b[2]) / 2 }
  end
  return M.kmeans(points, centres)
end

return M
