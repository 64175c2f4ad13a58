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
      if not (expanded:add(state) or may_reopen) then
        local again = ("%s is expanded a second time, at step %d."):format(moonlab.show(state), #order + 1)
        t.fail(again .. "\n" .. problem.about, REPEATS)
      end
      table.insert(order, state)
    end
    return problem.actions(state)
  end
  return solve(given), order
end

---Takes a plan's actions for as long as they are legal.
---@return any state
---@return number cost
---@return integer? illegal The step that cannot be taken.
local function follow(plan, problem)
  local state, cost = problem.start, 0
  for step, action in ipairs(plan) do
    if not moonlab.set(problem.actions(state)):has(action) then
      return state, cost, step
    end
    cost, state = cost + (problem.cost and problem.cost(state, action) or 1), problem.result(state, action)
  end
  return state, cost, nil
end

local function is_solved_by(plan, problem)
  local state, _, illegal = follow(plan, problem)
  return not illegal and (state == "G" or moonlab.equal(state, problem.goal))
end

---A plan must be legal, and end at the goal.
---@return number cost
local function cost_of(plan, problem, t)
  t.ok(type(plan) == "table", "There is a way to the goal, so return a list of actions.\n" .. problem.about)
  local state, cost, illegal = follow(plan, problem)
  if not is_solved_by(plan, problem) then
    local reversed, known = {}, nil
    for _, action in ipairs(plan) do
      table.insert(reversed, 1, action)
    end
    if moonlab.equal(plan[1], problem.start) then
      known = "the plan lists states, not actions"
    elseif is_solved_by(reversed, problem) then
      known = "the plan is backwards"
    end
    local fault = illegal and ("Step %d of the plan cannot be taken from"):format(illegal) or "The plan ends at"
    t.fail(("%s %s."):format(fault, moonlab.show(state)), known)
  end
  return cost
end

---@return any[] order The states that one of moonlab's searches expands, without the goal.
local function order_of(name, problem, options)
  options = options or {}
  options.trace = true
  local result = search[name](problem, options)
  return table.move(result.order, 1, result.expanded, 1, {})
end

---One-way roads, written as "SA2 AG3".
---@return table problem
local function small_map(written, heuristic)
  local edges = {}
  for from, to, cost in written:gmatch("(%u)(%u)(%d+)") do
    table.insert(edges, { from, to, tonumber(cost) })
  end
  return roads({ edges = edges, directed = true, heuristic = heuristic })
end

local function check_breadth(student, t, problem, mistakes)
  local plan, order = observe(student.bfs, problem, t)
  -- Breadth-first search may test the goal early: its plan is the same.
  if not moonlab.equal(order, order_of("bfs", problem, { goal_test = "generation" })) then
    t.order(order, order_of("bfs", problem), { hint = problem.about, mistakes = mistakes })
  end
  cost_of(plan, problem, t)
  t.equal(#plan, #search.bfs(problem).actions, "That is the number of actions in the plan.")
end

local function check_bfs(student, t, problem)
  local stack = { ["the frontier is a stack, not a queue"] = { "S", "B", "D", "A", "C" } }
  check_breadth(student, t, small_map("SA1 SB1 AC1 BD1 CG1"), stack)
  check_breadth(student, t, problem, {})
end

---A small map with a trap. Two mistakes can find the same dear plan, so the states expanded must fit as well.
---@class assignments.Trap
---@field map table
---@field signs? table<string, string> For each mistake, the states that it expands before it returns a dear plan.
---@field reopens? boolean A state has to be expanded again.

---@type assignments.Trap[]
local TRAPS = {
  { map = small_map("SA2 SG9 SB12 SC4 AG3"), signs = { [EARLY] = "S", [STALE] = "SAC" } },
  { map = small_map("SB6 SA1 SC4 AB2 BG9"), signs = { [STALE] = "SACB" } },
  -- The first node for A is outdated, and leaves the frontier after C.
  { map = small_map("SA5 SB1 SC3 BA1 AG10") },
  -- A way that is only as cheap is no reason to expand a state again.
  { map = small_map("SA1 SB1 AC1 AD1 BC1 BD1 CG5") },
}

---@param trap assignments.Trap
---@param only_known boolean? Pass, unless the failure is a known mistake.
local function check_trap(solve, t, trap, only_known)
  local plan, order = observe(solve, trap.map, t, trap.reopens)
  local cost, cheapest, mistakes = cost_of(plan, trap.map, t), search.ucs(trap.map).cost, {}
  for mistake, sign in pairs(trap.signs or {}) do
    if table.concat(order) == sign then
      mistakes[mistake] = cost
    end
  end
  if next(mistakes) or not only_known then
    t.equal(cost, cheapest, { hint = "That is the plan's cost.\n" .. trap.map.about, mistakes = mistakes })
  end
end

---The traps are set beside every random map, so that what a classic mistake loses does not depend on the seed.
local function check_cheapest(student, t, name, problem)
  -- The traps have no heuristic, so a wrong priority in A* is better told by the random map.
  for _, trap in ipairs(TRAPS) do
    check_trap(student[name], t, trap, name == "astar")
  end
  local plan, order = observe(student[name], problem, t)
  local mistakes = {}
  if name == "astar" then
    mistakes["the heuristic is left out of the priority"] = order_of("ucs", problem)
    mistakes["the priority is h alone, without the cost so far"] = order_of("greedy", problem)
  end
  t.order(order, order_of(name, problem), { hint = problem.about, mistakes = mistakes })
  t.equal(cost_of(plan, problem, t), search[name](problem).cost, "That is the plan's cost.\n" .. problem.about)
end

---The heuristic keeps B back until A has been expanded, and B has the cheaper way to A.
local function check_reopening(student, t, short, long, last)
  local map = small_map(("SA%d SB%d BA1 AG%d"):format(long, short, last), { B = last + 1 })
  check_trap(student.astar, t, { map = map, reopens = true, signs = { [CLOSED] = "SAB" } })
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
  local expected, answers, with_blank, boards = {}, {}, {}, {}
  for i = 1, 10 do
    local puzzle = search.load("tiles", { width = width, height = height, seed = math.random(1 << 40) })
    boards[i], expected[i] = puzzle.start, puzzle.heuristic(puzzle.start)
    for square, tile in ipairs(boards[i]) do
      if tile == 0 then
        with_blank[i] = expected[i] + (#boards[i] - square) // width + (#boards[i] - square) % width
      end
    end
    answers[i] = student.manhattan(boards[i], width)
  end
  -- One board could fit the mistake by chance, so all ten must.
  local counts_blank = moonlab.equal(answers, with_blank)
  for i, board in ipairs(boards) do
    local mistakes = counts_blank and { ["the blank is counted as a tile"] = with_blank[i] } or {}
    t.equal(student.manhattan(board, width), expected[i], { mistakes = mistakes })
  end
end

-- Boards that leave a strong heuristic no room: the width, the tiles, and the fewest moves that solve it.
local TIGHT_BOARDS = [[
2:26701435:16 2:50713264:15 2:51703264:14 2:51723064:13 3:687054321:27 3:687354021:26 3:807654321:27
3:870654321:26 4:34270156:15 4:34271056:14 4:34271506:13 4:54127063:16 3:123468705:5 3:123745086:4
3:152483706:5 3:162430758:7 3:264103758:10]]

local function check_estimate(t, board, estimate, moves)
  if type(estimate) ~= "number" then
    t.fail("The estimate must be a number.")
  elseif estimate > moves then
    local message = "For %s it estimates %s, but %d moves are enough."
    t.fail(message:format(moonlab.show(board), estimate, moves), "the heuristic overestimates")
  end
end

---Large boards are too many to try. But while each move takes a tile further from home, the way back is shortest.
local function check_large_boards(student, t, width, height)
  local puzzle = search.load("tiles", { width = width, height = height, shuffle = 0 })
  local layer = { puzzle.start }
  for moves = 1, 12 do
    local further = moonlab.set()
    for _, board in ipairs(layer) do
      for _, action in ipairs(puzzle.actions(board)) do
        local moved = puzzle.result(board, action)
        if #further < 40 and puzzle.heuristic(moved) == moves and further:add(moved) then
          check_estimate(t, moved, student.better(moved, width), moves)
        end
      end
    end
    layer = further:list()
  end
end

---The student's heuristic must be admissible, and is paid by the work that it saves.
local function check_better(student, t)
  for width, tiles, moves in TIGHT_BOARDS:gmatch("(%d):(%d+):(%d+)") do
    local board = {}
    for tile in tiles:gmatch("%d") do
      table.insert(board, tonumber(tile))
    end
    check_estimate(t, board, student.better(board, tonumber(width)), tonumber(moves))
  end
  for _, width in ipairs({ 2, 3 }) do
    t.heuristic(search.load("tiles", { width = width, height = 6 // width, shuffle = 0 }), function(board)
      return student.better(board, width)
    end)
  end
  check_large_boards(student, t, 4, 4)
  check_large_boards(student, t, 5, 3)
  local estimates = moonlab.map()
  local function better(board)
    if not estimates:get(board) then
      estimates:set(board, student.better(board, 3))
    end
    return estimates:get(board)
  end
  local function share_of_nodes()
    local yours, manhattan = 0, 0
    for _ = 1, 6 do
      local puzzle = puzzle_of(18)
      local plain = search.astar(puzzle)
      for step, board in ipairs(plain.states) do
        check_estimate(t, board, better(board), #plain.states - step)
      end
      yours = yours + search.astar(puzzle, { heuristic = better, max_nodes = 2 * plain.expanded }).expanded
      manhattan = manhattan + plain.expanded
    end
    return yours / manhattan
  end
  local tiers = { { at_most = 0.8, credit = 1 }, { at_most = 0.97, credit = 0.5 } }
  t.best_of(2, share_of_nodes, tiers, "Nodes expanded, as a share of Manhattan distance's")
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
        check_reopening(student, t, 2, 5, 4)
      end,
    },
    {
      name = "Manhattan distance",
      check = function(student, t)
        check_manhattan(student, t, 3, 3)
        check_manhattan(student, t, 4, 2)
      end,
    },
    { name = "a better heuristic", points = 2, work = 2e8, check = check_better },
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
          check_reopening(student, t, math.random(9), math.random(20, 40), math.random(50, 90))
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
    { name = "a better heuristic, on other puzzles", points = 2, hidden = true, work = 2e8, check = check_better },
    -- END HIDDEN
  },
}
