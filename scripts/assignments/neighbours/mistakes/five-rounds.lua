-- Diagnosis: it stops while labels are still changing
local M = require("solution")

function M.kmeans(points, centres)
  for _ = 1, 5 do
    centres = M.move(points, M.assign(points, centres), centres)
  end
  return centres
end

return M
