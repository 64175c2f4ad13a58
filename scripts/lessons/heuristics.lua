-- Cheapest routes: uniform cost, greedy search and A*
local lesson = require("moonlab.lesson")

local romania = search.load("romania")

lesson.step("A* by hand")
lesson.say([[We drive from Arad to Bucharest. g is the road so far, and h the straight line that is left.
  A* always expands the town with the lowest f = g + h.]])
local route = search.astar(romania, { trace = true })
lesson.print(route:table())
lesson.show(route)

lesson.step("Each half alone")
lesson.say("Uniform cost goes by g: right, but slow. Greedy search goes by h: quick, but it can go wrong.")
lesson.print(search.compare(romania, { "ucs", "greedy", "astar" }))

lesson.step("On a grid")
local map = search.grid([[
  ........................
  ..............#.........
  ..............#.........
  ......S.......#.....G...
  ..............#.........
  ..........#####.........
  ........................
]])
for _, name in ipairs({ "ucs", "astar" }) do
  local result = search[name](map:problem(), { trace = true })
  lesson.say("{} expands {} cells, for a path of {} steps:", name, result.expanded, result.cost)
  lesson.show(result)
end

lesson.step("When may a heuristic be trusted?")
lesson.say("A* finds the cheapest plan if h never guesses too high. Here it does, at A:")
local roads = search.graph({
  edges = { { "S", "A", 1 }, { "A", "G", 3 }, { "S", "G", 5 } },
  start = "S",
  goal = "G",
  heuristic = { A = 6 },
})
lesson.print(search.check_heuristic(roads))
lesson.say("So A* pays {}, where the cheapest plan costs {}.", search.astar(roads).cost, search.ucs(roads).cost)
