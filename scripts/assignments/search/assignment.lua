-- The questions of "Search and heuristics". To mark your work: moonlab grade assignment.lua planner.lua

local EARLY = "the goal is tested too early, when a node is made and not when it leaves the frontier"
local STALE = "a cheaper way to a state on the frontier is ignored"
local CLOSED = "a state is not expanded again when a cheaper way to it is found"
local REPEATS = "a state is expanded twice: remember states by their content, and pass over outdated nodes"

---A map of roads, whose actions read "go to B".
---@param map table As search.graph takes it.
---@return table problem
local function roads(map)
  map.start, map.goal = "S", "G"
  local graph = search.graph(map)
  local problem = { start = "S" }
  function problem.actions(town)
    local actions = {}
    for i, neighbour in ipairs(graph.actions(town)) do
      actions[i] = "go to " .. neighbour
    end
    return actions
  end
  function problem.result(_, action)
    return (action:gsub("^go to ", ""))
  end
  function problem.cost(town, action)
    return graph.cost(town, problem.result(town, action), problem.result(town, action))
  end
  function problem.heuristic(town)
    return (map.heuristic or {})[town] or 0
  end
  function problem.goal(town)
    return town == "G"
  end
  local listed = {}
  for i, edge in ipairs(map.edges) do
    listed[i] = ("%s%s%s %d"):format(edge[1], map.directed and ">" or "-", edge[2], edge[3])
  end
  problem.about = "The roads: " .. table.concat(listed, ", ")
  problem.about = problem.about .. (map.heuristic and "\nThe heuristic: " .. moonlab.show(map.heuristic) or "")
  return problem
end

---Whether two nodes of a traced search ever had the same priority.
---@param result table
---@return boolean
local function has_ties(result)
  local seen = {}
  for _, event in ipairs(result.trace) do
    if event.kind == "generate" then
      if seen[event.f or event.g] then
        return true
      end
      seen[event.f or event.g] = true
    end
  end
  return false
end

---Towns on a plane. No road is shorter than the straight line, which is the heuristic.
---@param count integer
---@return table problem
local function random_roads(count)
  local names, places, map = "SGABCDEFHIJKLMNO", { { 0, 0 }, { 700, 700 } }, { edges = {}, heuristic = {} }
  local function distance(a, b)
    return math.sqrt((places[a][1] - places[b][1]) ^ 2 + (places[a][2] - places[b][2]) ^ 2)
  end
  for town = 1, count do
    places[town] = places[town] or { math.random(-100, 800), math.random(-100, 800) }
    map.heuristic[names:sub(town, town)] = math.floor(distance(town, 2))
    for other = 1, town > 2 and town - 1 or 0 do
      if distance(town, other) < 450 or town == other + 2 then
        local length = math.ceil(distance(town, other)) + math.random(0, 250)
        table.insert(map.edges, { names:sub(other, other), names:sub(town, town), length })
      end
    end
  end
  return roads(map)
end

---Random roads on which the search has no ties to break, and a goal test that comes too early loses.
---@param name string
---@param count integer
---@return table problem
local function telling_roads(name, count)
  while true do
    local problem = random_roads(count)
    local right = search[name](problem, { trace = true })
    if right.status == "solved" and #right.order > 4 then
      local early = search[name](problem, { goal_test = "generation" })
      if name == "bfs" or (early.cost > right.cost and not has_ties(right)) then
        return problem
      end
    end
  end
end

---@param moves integer
---@return table puzzle An 8-puzzle whose shortest solution has so many moves.
local function puzzle_of(moves)
  while true do
    local puzzle = search.load("tiles", { shuffle = moves + 6, seed = math.random(1 << 40) })
    local plan = search.astar(puzzle).states
    if #plan > moves then
      puzzle = search.load("tiles", { start = plan[#plan - moves] })
      puzzle.about = "The 8-puzzle " .. moonlab.show(puzzle.start)
      return puzzle
    end
  end
end

---Runs a student's search, and records the states that it expands.
---@return any plan
---@return any[] order
local function observe(solve, problem, t, may_reopen)
  local order, expanded = {}, moonlab.set()
  local given = { start = problem.start, result = problem.result, heuristic = problem.heuristic }
  function given.cost(state, action)
    return problem.cost and problem.cost(state, action) or 1
  end
  function given.goal(state)
    return type(problem.goal) == "function" and problem.goal(state) or moonlab.equal(state, problem.goal)
  end
  function given.actions(state)
    if not moonlab.equal(state, order[#order]) and not given.goal(state) then
      local again = ("%s is expanded a second time, at step %d."):format(moonlab.show(state), #order + 1)
      t.ok(expanded:add(state) or may_reopen, again .. "\n" .. problem.about, REPEATS)
      order[#order + 1] = state
    end
    return problem.actions(state)
  end
  return solve(given), order
end

---Follows a plan, which must be legal and end at the goal.
---@return number cost
local function cost_of(plan, problem, t)
  t.ok(type(plan) == "table", "There is a way to the goal, so return a list of actions.\n" .. problem.about)
  local states = moonlab.equal(plan[1], problem.start) and "the plan lists states, not actions" or nil
  local state, cost = problem.start, 0
  for step, action in ipairs(plan) do
    local illegal = ("Step %d of the plan cannot be taken from %s."):format(step, moonlab.show(state))
    local backwards = moonlab.set(problem.actions(problem.start)):has(plan[#plan]) and "the plan is backwards" or nil
    t.ok(moonlab.set(problem.actions(state)):has(action), illegal, states or (step == 1 and backwards or nil))
    cost, state = cost + (problem.cost and problem.cost(state, action) or 1), problem.result(state, action)
  end
  t.ok(state == "G" or moonlab.equal(state, problem.goal), "The plan ends at " .. moonlab.show(state) .. ".")
  return cost
end

---@return any[] order The states that one of moonlab's searches expands, without the goal.
local function order_of(name, problem, options)
  options = options or {}
  options.trace = true
  local result = search[name](problem, options)
  return table.move(result.order, 1, result.expanded, 1, {})
end

local function check_bfs(student, t, problem)
  local plan, order = observe(student.bfs, problem, t)
  -- Breadth-first search may test the goal early: its plan is the same.
  if not moonlab.equal(order, order_of("bfs", problem, { goal_test = "generation" })) then
    local expected = order_of("bfs", problem)
    local last_first = order[2] == problem.result("S", table.remove(problem.actions("S")))
    local stack = last_first and order[2] ~= expected[2] and "the frontier is a stack, not a queue"
    t.order(order, expected, { hint = problem.about, mistakes = stack and { [stack] = order } or nil })
  end
  cost_of(plan, problem, t)
  t.equal(#plan, #search.bfs(problem).actions, "That is the number of actions in the plan.")
end

local function check_cheapest(student, t, name, problem)
  local plan, order = observe(student[name], problem, t)
  local mistakes = { [EARLY] = order_of(name, problem, { goal_test = "generation" }) }
  if name == "astar" then
    mistakes["the heuristic is left out of the priority"] = order_of("ucs", problem)
    mistakes["the priority is h alone, without the cost so far"] = order_of("greedy", problem)
  end
  t.order(order, order_of(name, problem), { hint = problem.about, mistakes = mistakes })
  t.equal(cost_of(plan, problem, t), search[name](problem).cost, "That is the plan's cost.\n" .. problem.about)
end

---A small map with one trap, into which a plan of this cost has fallen.
local function check_trap(solve, t, map, cost, mistake)
  local problem = roads(map)
  local plan = observe(solve, problem, t, true)
  local hints = { hint = "That is the plan's cost.\n" .. problem.about, mistakes = { [mistake] = cost } }
  t.equal(cost_of(plan, problem, t), search.ucs(problem).cost, hints)
end

local function check_ends(solve, t)
  local apart = roads({ edges = { { "S", "A", 1 }, { "A", "B", 2 }, { "B", "S", 4 }, { "C", "G", 1 } } })
  t.equal((observe(solve, apart, t)), nil, "No road leads to G.\n" .. apart.about)
  apart.start = "G"
  t.equal((observe(solve, apart, t)), {}, "The start is a goal, so the plan has no actions.")
end

local function check_puzzle(solve, t, moves)
  local puzzle = puzzle_of(moves)
  t.equal(cost_of(observe(solve, puzzle, t), puzzle, t), moves, "That is the number of moves.\n" .. puzzle.about)
end

local function check_manhattan(student, t, width, height)
  for _ = 1, 10 do
    local puzzle = search.load("tiles", { width = width, height = height, seed = math.random(1 << 40) })
    local board, expected = puzzle.start, puzzle.heuristic(puzzle.start)
    local mistakes = {}
    for square, tile in ipairs(board) do
      if tile == 0 then
        mistakes["the blank is counted as a tile"] = expected + (#board - square) // width + (#board - square) % width
      end
    end
    t.equal(student.manhattan(board, width), expected, { mistakes = mistakes })
  end
end

---The student's heuristic must be admissible, and is paid by the work that it saves.
local function check_better(student, t)
  for _, width in ipairs({ 2, 3 }) do
    t.heuristic(search.load("tiles", { width = width, height = 6 // width, shuffle = 0 }), function(board)
      return student.better(board, width)
    end)
  end
  local yours, manhattan, asked = 0, 0, {}
  local function better(board)
    asked[#asked + 1] = { board, student.better(board, 3) }
    return asked[#asked][2]
  end
  local function check_estimate(board, estimate, moves)
    local message = "For %s it estimates %s, but %d moves are enough."
    t.ok(estimate <= moves, message:format(moonlab.show(board), estimate, moves), "the heuristic overestimates")
  end
  for _ = 1, 6 do
    local puzzle = puzzle_of(18)
    local plain = search.astar(puzzle)
    for step, board in ipairs(plain.states) do
      check_estimate(board, better(board), #plain.states - step)
    end
    yours = yours + search.astar(puzzle, { heuristic = better, max_nodes = 2 * plain.expanded }).expanded
    manhattan = manhattan + plain.expanded
  end
  for _ = 1, 25 do
    local board, estimate = table.unpack(asked[math.random(#asked)])
    check_estimate(board, estimate, search.astar(search.load("tiles", { start = board }), { ties = "low_h" }).cost)
  end
  local tiers = { { at_most = 0.8, credit = 1 }, { at_most = 0.97, credit = 0.5 } }
  t.tiers(yours / manhattan, tiers, "Nodes expanded, as a share of Manhattan distance's")
end

return {
  title = "Search and heuristics",
  submission = "planner.lua",
  withhold = { "search", "minimax", "rl", "logic" },
  allow = { "search.load", "search.graph" },
  work = 2e7,
  seconds = 10,
  questions = {
    {
      name = "breadth-first search",
      points = 2,
      check = function(student, t)
        check_bfs(student, t, telling_roads("bfs", 7))
        check_ends(student.bfs, t)
        check_puzzle(student.bfs, t, 6)
      end,
    },
    {
      name = "uniform-cost search",
      points = 2,
      check = function(student, t)
        check_trap(student.ucs, t, { edges = { { "S", "G", 9 }, { "S", "A", 2 }, { "A", "G", 3 } } }, 9, EARLY)
        local detour = { { "S", "A", 1 }, { "S", "B", 6 }, { "A", "B", 2 }, { "B", "G", 3 } }
        check_trap(student.ucs, t, { edges = detour }, 9, STALE)
        check_cheapest(student, t, "ucs", telling_roads("ucs", 7))
        check_ends(student.ucs, t)
      end,
    },
    {
      name = "A*",
      points = 2,
      check = function(student, t)
        check_cheapest(student, t, "astar", telling_roads("astar", 8))
        check_ends(student.astar, t)
        check_puzzle(student.astar, t, 12)
      end,
    },
    {
      name = "A* with an inconsistent heuristic",
      check = function(student, t)
        local edges = { { "S", "A", 5 }, { "S", "B", 2 }, { "B", "A", 1 }, { "A", "G", 4 } }
        check_trap(student.astar, t, { edges = edges, directed = true, heuristic = { B = 5 } }, 9, CLOSED)
      end,
    },
    {
      name = "Manhattan distance",
      check = function(student, t)
        check_manhattan(student, t, 3, 3)
        check_manhattan(student, t, 4, 2)
      end,
    },
    { name = "a better heuristic", points = 2, work = 1e8, check = check_better },
    -- BEGIN HIDDEN
    {
      name = "breadth-first search, on other problems",
      points = 2,
      hidden = true,
      check = function(student, t)
        for towns = 10, 13 do
          t.part(0.2, function()
            check_bfs(student, t, telling_roads("bfs", towns))
          end)
        end
        t.part(0.2, function()
          check_puzzle(student.bfs, t, 8)
        end)
      end,
    },
    {
      name = "uniform-cost search, on other maps",
      points = 2,
      hidden = true,
      check = function(student, t)
        for towns = 8, 11 do
          t.part(0.25, function()
            check_cheapest(student, t, "ucs", telling_roads("ucs", towns))
          end)
        end
      end,
    },
    {
      name = "A*, on other problems",
      points = 3,
      hidden = true,
      check = function(student, t)
        for towns = 9, 11 do
          t.part(0.2, function()
            check_cheapest(student, t, "astar", telling_roads("astar", towns))
          end)
        end
        t.part(0.2, function()
          check_puzzle(student.astar, t, 16)
        end)
        t.part(0.2, function()
          local short, long, last = math.random(9), math.random(20, 40), math.random(50, 90)
          local edges = { { "S", "A", long }, { "S", "B", short }, { "B", "A", 1 }, { "A", "G", last } }
          check_trap(student.astar, t, { edges = edges, heuristic = { B = last } }, long + last, CLOSED)
        end)
      end,
    },
    {
      name = "Manhattan distance, on other boards",
      hidden = true,
      check = function(student, t)
        for width = 2, 5 do
          check_manhattan(student, t, width, math.random(2, 5))
        end
      end,
    },
    { name = "a better heuristic, on other puzzles", points = 2, hidden = true, work = 1e8, check = check_better },
    -- END HIDDEN
  },
}
