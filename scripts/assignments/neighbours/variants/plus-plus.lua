-- It keeps the best of 20 runs from k-means++ starts.
local M = require("solution")

local function spread_start(points, k)
  local centres, weights = { points[math.random(#points)] }, {}
  while #centres < k do
    local total = 0
    for i, point in ipairs(points) do
      weights[i] = math.min(weights[i] or math.huge, M.distance(point, centres[#centres]) ^ 2)
      total = total + weights[i]
    end
    local chosen, left = 1, total * math.random() - weights[1]
    while left > 0 and chosen < #points do
      chosen = chosen + 1
      left = left - weights[chosen]
    end
    table.insert(centres, points[chosen])
  end
  return centres
end

function M.cluster(points, k)
  local best, least = nil, math.huge
  for _ = 1, 20 do
    local centres, inertia = M.kmeans(points, spread_start(points, k)), 0
    for i, label in ipairs(M.assign(points, centres)) do
      inertia = inertia + M.distance(points[i], centres[label]) ^ 2
    end
    if inertia < least then
      best, least = centres, inertia
    end
  end
  return best
end

return M
