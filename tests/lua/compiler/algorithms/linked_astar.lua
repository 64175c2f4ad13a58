-- A* on a grid, with node objects that link to their parents and a binary heap class of one's own.
local Heap = {}
Heap.__index = Heap

function Heap.new(before)
  return setmetatable({ items = {}, size = 0, before = before }, Heap)
end

function Heap:push(item)
  self.size = self.size + 1
  local items, i = self.items, self.size
  items[i] = item
  while i > 1 and self.before(items[i], items[math.floor(i / 2)]) do
    local parent = math.floor(i / 2)
    items[i], items[parent] = items[parent], items[i]
    i = parent
  end
end

function Heap:pop()
  local items, top, i = self.items, self.items[1], 1
  items[1] = items[self.size]
  items[self.size] = nil
  self.size = self.size - 1
  while true do
    local least = i
    for child = 2 * i, math.min(2 * i + 1, self.size) do
      if self.before(items[child], items[least]) then least = child end
    end
    if least == i then return top end
    items[i], items[least] = items[least], items[i]
    i = least
  end
end

local STEPS = { { dx = 1, dy = 0 }, { dx = 0, dy = 1 }, { dx = -1, dy = 0 }, { dx = 0, dy = -1 } }

return function(size)
  local ground = {}
  for y = 1, size do
    ground[y] = {}
    for x = 1, size do ground[y][x] = { cost = (x * x + y * 31 + x * y) % 9 + 1 } end
  end
  local open = Heap.new(function(a, b) return a.f < b.f end)
  open:push({ x = 1, y = 1, g = 0, f = 0 })
  while open.size > 0 do
    local node = open:pop()
    if node.x == size and node.y == size then
      local path, cost = {}, node.g
      while node do
        table.insert(path, 1, { node.x, node.y })
        node = node.parent
      end
      return cost, path
    end
    if not ground[node.y][node.x].closed then
      ground[node.y][node.x].closed = true
      for _, step in ipairs(STEPS) do
        local x, y = node.x + step.dx, node.y + step.dy
        local cell = ground[y] and ground[y][x]
        if cell and not cell.closed then
          local g = node.g + cell.cost
          open:push({ x = x, y = y, g = g, f = g + 2 * size - x - y, parent = node })
        end
      end
    end
  end
  return nil, "no path"
end
