-- Crossing a bridge by torchlight: sets of names, a shallow copy and a sort.
local minutes = { ann = 1, bob = 2, cat = 5, dan = 8, eve = 11, fay = 13, gus = 17, hal = 19, ivy = 23 }

local function clone(t)
  local c = {}
  for k, v in pairs(t) do c[k] = v end
  return c
end

local near = {}
for name in pairs(minutes) do near[name] = true end

return {
  start = { near = near, far = {}, torch = "near" },
  actions = function(s)
    local people = {}
    for name in pairs(s[s.torch]) do people[#people + 1] = name end
    table.sort(people, function(a, b) return minutes[a] < minutes[b] end)
    local groups = {}
    for i = 1, #people do
      groups[#groups + 1] = { people[i] }
      for j = i + 1, #people do groups[#groups + 1] = { people[i], people[j] } end
    end
    return groups
  end,
  result = function(s, group)
    local other = s.torch == "near" and "far" or "near"
    local n = { near = clone(s.near), far = clone(s.far), torch = other }
    for _, name in ipairs(group) do
      n[s.torch][name] = nil
      n[other][name] = true
    end
    return n
  end,
  cost = function(_, group)
    local slowest = 0
    for _, name in ipairs(group) do slowest = math.max(slowest, minutes[name]) end
    return slowest
  end,
  goal = function(s) return next(s.near) == nil end,
}
