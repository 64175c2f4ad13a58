-- Neighbours and clusters: a solution.
local M = {}

---@param a number[]
---@param b number[]
---@return number
function M.distance(a, b)
  local sum = 0
  for axis = 1, #a do
    sum = sum + (a[axis] - b[axis]) ^ 2
  end
  return math.sqrt(sum)
end

---@param points number[][]
---@return number[][]
function M.rescale(points)
  local scaled = moonlab.copy(points)
  for axis in ipairs(points[1]) do
    local least, greatest = math.huge, -math.huge
    for _, point in ipairs(points) do
      least, greatest = math.min(least, point[axis]), math.max(greatest, point[axis])
    end
    for _, point in ipairs(scaled) do
      if least == greatest then
        point[axis] = 0
      else
        point[axis] = (point[axis] - least) / (greatest - least)
      end
    end
  end
  return scaled
end

---@param examples table[]
---@param point number[]
---@param k integer
---@return string
function M.classify(examples, point, k)
  local nearest, votes = { table.unpack(examples) }, {}
  table.sort(nearest, function(a, b)
    return M.distance(a.point, point) < M.distance(b.point, point)
  end)
  local winner = nearest[1].class
  for i = 1, k do
    local class = nearest[i].class
    votes[class] = (votes[class] or 0) + 1
    if votes[class] > votes[winner] then
      winner = class
    end
  end
  return winner
end

---@param point number[]
---@param centres number[][]
---@return integer label
---@return number distance
local function nearest_centre(point, centres)
  local nearest, least = nil, math.huge
  for label, centre in ipairs(centres) do
    local distance = M.distance(point, centre)
    if distance < least then
      nearest, least = label, distance
    end
  end
  return assert(nearest), least
end

---@param points number[][]
---@param centres number[][]
---@return integer[]
function M.assign(points, centres)
  local labels = {}
  for i, point in ipairs(points) do
    labels[i] = nearest_centre(point, centres)
  end
  return labels
end

---@param points number[][]
---@param labels integer[]
---@param centres number[][]
---@return number[][]
function M.move(points, labels, centres)
  local moved = moonlab.copy(centres)
  for label, centre in ipairs(moved) do
    for axis in ipairs(centre) do
      local sum, count = 0, 0
      for i, point in ipairs(points) do
        if labels[i] == label then
          sum, count = sum + point[axis], count + 1
        end
      end
      if count > 0 then
        centre[axis] = sum / count
      end
    end
  end
  return moved
end

---@param points number[][]
---@param centres number[][]
---@return number[][]
function M.kmeans(points, centres)
  local labels = M.assign(points, centres)
  repeat
    local before = labels
    centres = M.move(points, labels, centres)
    labels = M.assign(points, centres)
  until moonlab.equal(labels, before)
  return centres
end

---Each new centre is the point that lies farthest from those before it, so no heap gets two.
---@param points number[][]
---@param k integer
---@return number[][]
function M.cluster(points, k)
  local centres = { { table.unpack(points[1]) } }
  while #centres < k do
    local farthest, greatest = nil, -math.huge
    for _, point in ipairs(points) do
      local _, distance = nearest_centre(point, centres)
      if distance > greatest then
        farthest, greatest = point, distance
      end
    end
    table.insert(centres, farthest)
  end
  return M.kmeans(points, centres)
end

return M
