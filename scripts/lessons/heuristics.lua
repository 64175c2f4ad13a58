-- Cheapest routes: uniform cost, greedy search and A*
local lesson = require("moonlab.lesson")

local romania = search.load("romania")

lesson.step("A* by hand")
lesson.say([[We drive from Arad to Bucharest. Each road has its length, and each town h, the straight line that is
  left from there.]])
lesson.show(romania)
lesson.say([[g is the road so far. A* always expands the town with the lowest f = g + h: it puts that town's
  neighbours on the frontier. It begins with Arad.]])
local route = search.astar(romania, { trace = true })
lesson.ask({
  question = "What is f for Sibiu, reached from Arad?",
  answer = romania.cost("Arad", "Sibiu") + romania.heuristic("Sibiu"),
  why = "It is the road from Arad, 140, plus Sibiu's h, 253.",
})
lesson.show(route, { step = 2 })
lesson.ask({
  question = "A* expands Sibiu now. Work out f for its neighbours. Which town comes after Sibiu?",
  choices = { "Fagaras", "Oradea", "Rimnicu Vilcea", "Timisoara" },
  answer = route.order[3],
  why = "Fagaras is nearer to Bucharest, but its f is 239 + 176 = 415, against 220 + 193 = 413.",
})
lesson.show(route, { step = 5 })
lesson.ask({
  question = "Bucharest is on the frontier now. Does A* stop?",
  answer = #route.order == 4,
  why = "Pitesti has a lower f, so a cheaper way may still lead through it. A* stops when it takes a goal off.",
})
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
local walk = map:problem()
lesson.show(map)
lesson.say("We walk from S at {} to G at {}.", walk.start, walk.goal)
local goal = walk.goal
local h = lesson.write({
  task = "A cell is {x, y}. Write h(cell): the steps to the cell `goal` if there were no walls. None is diagonal.",
  name = "h",
  given = { goal = goal },
  solution = [[
    function h(cell)
      return math.abs(cell[1] - goal[1]) + math.abs(cell[2] - goal[2])
    end]],
  check = function(estimate)
    local open = search.grid((("."):rep(map.width) .. "\n"):rep(map.height))
    for _, cell in ipairs({ walk.start, { 1, 1 }, { 1, 7 }, { 24, 2 }, goal }) do
      local right = search.bfs(open:problem({ start = cell, goal = goal })).cost
      local got = estimate(cell)
      if got ~= right then
        local complaint = "The goal is %s, so h(%s) is %d, and not %s."
        return false, complaint:format(moonlab.show(goal), moonlab.show(cell), right, got)
      end
    end
    return true
  end,
  why = "This is the Manhattan distance. Walls only make the way longer, so it never guesses too high.",
})
walk.heuristic = h
for _, name in ipairs({ "ucs", "astar" }) do
  local result = search[name](walk, { trace = true })
  lesson.say("{} expands {} cells, for a path of {} steps:", name, result.expanded, result.cost)
  lesson.show(result)
end

lesson.step("When may a heuristic be trusted?")
lesson.say("A* finds the cheapest plan if h never guesses too high. Here is a guess that does:")
local roads = search.graph({
  edges = { { "S", "A", 1 }, { "A", "G", 3 }, { "S", "G", 5 } },
  start = "S",
  goal = "G",
  heuristic = { A = 6 },
})
lesson.show(roads, { positions = { S = { 0, 0 }, A = { 1, 1 }, G = { 2, 0 } } })
lesson.ask({
  question = "What does the plan of A* from S to G cost?",
  answer = search.astar(roads).cost,
  why = "A has f = 1 + 6 and G has f = 5, so A* takes G off the frontier and never looks at A.",
})
lesson.print(search.check_heuristic(roads))
lesson.say("So A* pays {}, where the cheapest plan costs {}.", search.astar(roads).cost, search.ucs(roads).cost)
