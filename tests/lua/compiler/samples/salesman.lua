-- A tour of cities, measured afresh each time.
local cities = {}
for i = 1, 60 do cities[i] = { x = i * 7919 % 101, y = i * 104729 % 97 } end

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

return {
  genome = ga.permutation(#cities),
  minimize = true,
  fitness = function(tour)
    local total = 0
    for i = 1, #tour do
      total = total + distance(cities[tour[i]], cities[tour[i % #tour + 1]])
    end
    return total
  end,
}
