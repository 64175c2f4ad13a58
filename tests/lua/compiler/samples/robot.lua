-- A robot on rough ground: vectors with operators, float costs and a straight-line estimate.
local Vec = {}
Vec.__index = Vec
local function vec(x, y) return setmetatable({ x = x, y = y }, Vec) end
Vec.__add = function(a, b) return vec(a.x + b.x, a.y + b.y) end
Vec.__sub = function(a, b) return vec(a.x - b.x, a.y - b.y) end
function Vec:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end

local SIZE = 150
local target = vec(SIZE, SIZE)
local steps = {}
for dx = -1, 1 do
  for dy = -1, 1 do
    if dx ~= 0 or dy ~= 0 then steps[#steps + 1] = vec(dx, dy) end
  end
end
local function height(p) return 3 * math.sin(p.x / 7) * math.cos(p.y / 5) end

return {
  start = vec(1, 1),
  actions = function(p)
    local ok = {}
    for _, step in ipairs(steps) do
      local q = p + step
      if q.x >= 1 and q.y >= 1 and q.x <= SIZE and q.y <= SIZE then table.insert(ok, step) end
    end
    return ok
  end,
  result = function(p, step) return p + step end,
  cost = function(p, step, q) return step:length() + 4 * math.max(0, height(q) - height(p)) end,
  goal = function(p) return p.x == target.x and p.y == target.y end,
  heuristic = function(p) return (target - p):length() end,
}
