-- Random search for a formula. A formula is a closure made of closures, and the lists go through map and fold.
local function map(list, f)
  local out = {}
  for i, value in ipairs(list) do out[i] = f(value) end
  return out
end

local function fold(list, total, f)
  for _, value in ipairs(list) do total = f(total, value) end
  return total
end

local BUILDERS = {
  function(f, g) return function(x) return f(x) + g(x) end end,
  function(f, g) return function(x) return f(x) - g(x) end end,
  function(f, g) return function(x) return f(x) * g(x) end end,
  function(f, g) return function(x) return math.max(f(x), g(x)) end end,
}

local function formula(depth)
  if depth == 0 or math.random() < 0.15 then
    if math.random() < 0.6 then return function(x) return x end end
    local constant = math.random(1, 3)
    return function() return constant end
  end
  return BUILDERS[math.random(#BUILDERS)](formula(depth - 1), formula(depth - 1))
end

local function keeper()
  local least, changes = math.huge, 0
  return function(score)
    if score < least then least, changes = score, changes + 1 end
  end, function() return least, changes end
end

return function(tries)
  local points = {}
  for x = -2, 2, 0.25 do points[#points + 1] = { x = x, y = x ^ 3 - 2 * x + 1 } end
  local offer, outcome = keeper()
  for _ = 1, tries do
    local f = formula(4)
    local misses = map(points, function(point) return math.abs(f(point.x) - point.y) end)
    offer(fold(misses, 0, function(a, b) return a + b end))
  end
  return outcome()
end
