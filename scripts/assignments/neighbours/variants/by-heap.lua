-- It takes the neighbours from a heap, and stops k-means when the centres rest.
local M = require("solution")

function M.classify(examples, point, k)
  local heap, votes, winner = moonlab.heap(), {}, nil
  for _, example in ipairs(examples) do
    heap:push(example.class, M.distance(example.point, point))
  end
  for _ = 1, k do
    local class = heap:pop()
    votes[class] = (votes[class] or 0) + 1
  end
  for class, count in pairs(votes) do
    if not winner or count >= votes[winner] then
      winner = class
    end
  end
  return winner
end

function M.kmeans(points, centres)
  local moved = M.move(points, M.assign(points, centres), centres)
  if moonlab.equal(moved, centres) then
    return moved
  end
  return M.kmeans(points, moved)
end

return M
