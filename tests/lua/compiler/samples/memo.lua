-- Reaching a number by doubling and adding, with a remembered estimate.
local TARGET = 54321
local known = {}

return {
  start = 1,
  goal = TARGET,
  actions = function(n) return n < TARGET and { "double", "add one" } or {} end,
  result = function(n, a) return a == "double" and 2 * n or n + 1 end,
  heuristic = function(n)
    if not known[n] then known[n] = math.max(0, math.floor(math.log(TARGET / n, 2))) end
    return known[n]
  end,
}
