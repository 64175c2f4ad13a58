-- It starts once, from any points, and so stays in a local optimum.
local M = require("solution")

function M.cluster(points, k)
  return M.kmeans(points, { table.unpack(points, 1, k) })
end

return M
