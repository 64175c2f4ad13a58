-- Neighbours and clusters. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua neighbours.lua
-- luacheck: no unused args
local M = {}

---Step 1. The Euclidean distance between two points.
---@param a number[]
---@param b number[]
---@return number
function M.distance(a, b)
  error("distance is not written yet")
end

---Step 2. New points, in which each coordinate runs from 0 to 1.
---@param points number[][]
---@return number[][] points
function M.rescale(points)
  error("rescale is not written yet")
end

---Step 3. The commonest class among the k nearest examples.
---@param examples table[]
---@param point number[]
---@param k integer
---@return string class
function M.classify(examples, point, k)
  error("classify is not written yet")
end

---Step 4. For each point, the number of its nearest centre.
---@param points number[][]
---@param centres number[][]
---@return integer[] labels
function M.assign(points, centres)
  error("assign is not written yet")
end

---Step 5. New centres, each at the mean of its points.
---@param points number[][]
---@param labels integer[]
---@param centres number[][]
---@return number[][] centres
function M.move(points, labels, centres)
  error("move is not written yet")
end

---Step 6. The centres at which k-means comes to rest, from this start.
---@param points number[][]
---@param centres number[][]
---@return number[][] centres
function M.kmeans(points, centres)
  error("kmeans is not written yet")
end

---Step 7. k centres with a low inertia.
---@param points number[][]
---@param k integer
---@return number[][] centres
function M.cluster(points, k)
  error("cluster is not written yet")
end

return M
