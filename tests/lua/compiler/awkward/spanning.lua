-- The travelling salesman by A*. The estimate is a spanning tree, grown with moonlab.heap.
local towns = {}
for i = 1, 22 do towns[i] = { (i * 37) % 53, (i * i * 11) % 47 } end

local function far(a, b)
  return math.abs(towns[a][1] - towns[b][1]) + math.abs(towns[a][2] - towns[b][2])
end

local function spanning_tree(s)
  local heap, inside, total = moonlab.heap(), {}, 0
  heap:push(s.at, 0)
  while #heap > 0 do
    local town, length = heap:pop()
    if not inside[town] then
      inside[town] = true
      total = total + length
      for other = 1, #towns do
        if not s.visited[other] and not inside[other] then heap:push(other, far(town, other)) end
      end
    end
  end
  return total
end

return {
  start = { at = 1, visited = { true } },
  goal = function(s)
    for town = 1, #towns do
      if not s.visited[town] then return false end
    end
    return true
  end,
  actions = function(s)
    local left = {}
    for town = 1, #towns do
      if not s.visited[town] then left[#left + 1] = town end
    end
    return left
  end,
  result = function(s, town)
    local visited = moonlab.copy(s.visited)
    visited[town] = true
    return { at = town, visited = visited }
  end,
  cost = function(s, town) return far(s.at, town) end,
  heuristic = spanning_tree,
}
