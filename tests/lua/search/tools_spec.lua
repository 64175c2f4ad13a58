local helper = require("support.helper")

local function reopening(heuristic)
  local edges = { { "S", "A", 5 }, { "S", "B", 2 }, { "B", "A", 1 }, { "A", "G", 4 } }
  return search.graph({ edges = edges, directed = true, start = "S", goal = "G", heuristic = heuristic })
end

describe("check_heuristic", function()
  it("finds an admissible heuristic inconsistent", function()
    local check = search.check_heuristic(reopening({ B = 5 }))
    assert.same({ true, false }, { check.admissible, check.consistent })
    local step = { state = "B", action = "A", new_state = "A", h = 5, new_h = 0, cost = 1, count = 1 }
    assert.same(step, check.inconsistency)
    assert.matches("The step B → A costs 1, but h falls from 5 to 0.", tostring(check), 1, true)
  end)

  it("shows the overestimate that is nearest to a goal", function()
    local check = search.check_heuristic(reopening({ S = 8, B = 6 }))
    assert.is_false(check.admissible)
    assert.same({ state = "B", h = 6, cost = 5, count = 2 }, check.overestimate)
  end)

  it("wants 0 at a goal", function()
    local check = search.check_heuristic(reopening({ S = 1, A = 1, B = 1, G = 1 }))
    assert.same({ false, false }, { check.admissible, check.consistent })
    assert.matches("at a goal it must be 0", tostring(check))
  end)

  it("leaves open what a limit hid", function()
    local check = search.check_heuristic(search.load("tiles"), { max_nodes = 100 })
    assert.same({ false, "max_nodes" }, { check.complete, check.reason, check.admissible, check.consistent })
    assert.matches("Admissible: not known", tostring(check))
  end)

  it("passes the library's heuristics", function()
    local small = { width = 3, height = 2, seed = 1 }
    for name, options in pairs({ tiles = small, hanoi = {}, river = {}, romania = { goal = "Craiova" } }) do
      assert.is_true(search.check_heuristic(search.load(name, options)).consistent, name)
    end
  end)
end)

describe("explore", function()
  it("finds the 8-puzzle's 181,440 states, at most 31 moves away", function()
    local space = search.explore(search.load("tiles", { start = "12345678_" }))
    assert.same({ 181440, 31, true, 2 }, { space.count, space.depth, space.complete, space.layers[32] })
  end)

  it("counts alike when many nodes are expanded at once", function()
    for _, name in ipairs({ "bfs", "explore" }) do
      for _, problem in ipairs({ search.load("hanoi", { discs = 5 }), search.load("queens", { size = 7 }) }) do
        local quick, traced = search[name](problem), search[name](problem, { trace = true })
        for _, count in ipairs({ "expanded", "generated", "duplicates", "max_frontier", "reached", "goals" }) do
          assert.equal(traced[count], quick[count], count)
        end
      end
    end
  end)

  it("lists states and edges, and keeps to a depth", function()
    local space = search.explore(reopening())
    assert.same({ { "S", "A", "B", "G" }, { 1, 2, 1 }, 4 }, { space.states, space.layers, #space.edges })
    assert.same({ 3, 2, "A" }, { space.edges[4].from, space.edges[4].to, space.edges[4].action })
    local near = search.explore(search.load("tiles"), { depth = 2 })
    assert.same({ "depth", near.count }, { near.reason, #near:graph().nodes })
  end)

  it("finds the 5,478 positions of tic-tac-toe", function()
    local game = minimax.load("tictactoe")
    assert.equal(5478, search.explore(search.from_game(game)).count)
    helper.raises(function()
      search.explore(game)
    end, "this is a game", "search.from_game(game)")
    local function first_player_won(state)
      return (game.utility(state) or 0) > 0
    end
    assert.equal(5, search.bfs(search.from_game(game, { goal = first_player_won })).cost)
  end)

  it("follows the outcomes of chance that can happen", function()
    local function constant(value)
      return function()
        return value
      end
    end
    local game = { start = 0, player = constant("chance"), actions = constant({}) }
    game.chances = constant({ { 1, 0.5 }, { 2, 0.5 }, { 3, 0 } })
    function game.result(_, face)
      return face
    end
    function game.utility(state)
      return state > 0 and state or nil
    end
    assert.same({ 0, 1, 2 }, search.explore(search.from_game(game)).states)
  end)
end)

describe("steps", function()
  it("is the same search, an expansion at a time", function()
    local romania = search.load("romania")
    for _, name in ipairs({ "bfs", "dfs", "ids", "ucs", "greedy", "astar", "idastar", "beam", "bidirectional" }) do
      local whole, states, last = search[name](romania, { trace = true }), {}, nil
      for step in search.steps(name, romania, { trace = true }) do
        states[step.number], last = step.state, step
      end
      assert.same({ whole.order, whole.actions, whole.trace }, { states, last.result.actions, last.result.trace })
    end
  end)

  it("shows the frontier", function()
    local step = search.steps("astar", search.load("romania"))()
    assert.same({ "Sibiu", "Timisoara", "Zerind" }, step.frontier)
    assert.equal("1. expand Arad, g = 0, h = 366, f = 366, 3 on the frontier", tostring(step))
  end)

  it("gives the result after the last step, or with no step", function()
    local step, result = search.steps("bfs", search.load("romania", { start = "Bucharest" }))()
    assert.same({ nil, "solved" }, { step, result.status })
  end)

  it("goes on in another coroutine", function()
    local next_step = search.steps("bfs", search.load("river"))
    for number = 1, 5 do
      collectgarbage()
      assert.equal(number, coroutine.wrap(next_step)().number)
    end
  end)
end)

describe("a trace", function()
  it("is a worked solution", function()
    local expected = {
      "step  state  g  h  f  frontier (f)",
      "   1  S      0  0  0  A (5), B (7)",
      "   2  A      5  0  5  B (7), G (9)",
      "   3  B      2  5  7  A (3), G (9)",
      "   4  A      3  0  3  G (7)",
      "goal  G      7  0  7",
    }
    assert.equal(table.concat(expected, "\n"), search.astar(reopening({ B = 5 }), { trace = true }):table())
    assert.matches("successors", search.idastar(reopening({ B = 5 }), { trace = true }):table())
    helper.raises(function()
      search.bfs(reopening()):table()
    end, "trace = true")
  end)

  it("is a graph", function()
    local drawing = search.astar(reopening({ B = 5 }), { trace = true }):graph()
    local a = { id = 2, state = "A", label = "A", g = 3, h = 0, f = 3, depth = 2, parent = 3, on_plan = true }
    a.order, a.entered, a.left, a.iteration = 2, 1, 4, 1
    assert.same(a, drawing.nodes[2])
    local plan = {}
    for _, edge in ipairs(drawing.edges) do
      plan[#plan + 1] = edge.on_plan and edge.action or nil
    end
    assert.same({ "B", "A", "G" }, plan)
  end)
end)

describe("a step of a page", function()
  local edges = { { "S", "A", 1 }, { "S", "B", 1 }, { "A", "B", 9 }, { "B", "G", 1 }, { "X", "S", 1 } }
  local graph = search.graph({ edges = edges, directed = true, start = "S", goal = "G", heuristic = {} })
  local function step(result, index)
    local count, step_at = require("moonlab.search.views.steps").Result(result, { nodes = 20 })
    for earlier = 1, (index or count) - 1 do
      step_at(earlier)
    end
    return step_at(index or count)
  end

  it("does not call the newest way of a depth-first search cheaper", function()
    local sentence = step(search.dfs(graph, { trace = true }), 3).sentence
    assert.equal("The search expands A. It moves B to the front of the frontier.", sentence)
  end)

  it("speaks of no frontier in a search that keeps only its path", function()
    local result = search.dfs(graph, { depth = 5, trace = true })
    assert.equal("The search expands S. It goes on to A.", step(result, 2).sentence)
    local hopeless = search.graph({ edges = edges, directed = true, start = "S", goal = "X" })
    local last = step(search.ids(hopeless, { trace = true }))
    assert.equal("Every path has been tried, so there is no plan.", last.sentence)
  end)

  it("has a column for each score that the search uses", function()
    assert.same({ "state", "g", "h" }, step(search.greedy(graph, { trace = true }), 1).header)
  end)
end)

describe("compare", function()
  it("prints a table, and gives each search the options that it takes", function()
    local results = search.compare(search.load("romania"), { "ucs", { "astar", weight = 2 }, "dfs" }, { depth = 2 })
    assert.same({ 418, 450, "depth" }, { results.ucs.cost, results[2].cost, results.dfs.reason })
    assert.matches("astar, weight = 2 +solved +3 +450", tostring(results))
    helper.raises(function()
      search.compare(search.load("romania"), { "astra" })
    end, 'Did you mean "astar"?')
  end)
end)

describe("the library", function()
  it("has Hanoi, with 3^n states and 2^n - 1 moves", function()
    for discs = 1, 6 do
      local hanoi = search.load("hanoi", { discs = discs })
      assert.same({ 3 ^ discs, 2 ^ discs - 1 }, { search.explore(hanoi).count, search.bidirectional(hanoi).cost })
    end
  end)

  it("solves Hanoi by recursion as search does", function()
    local hanoi, moves = search.load("hanoi", { discs = 4 }), {}
    hanoi.by_recursion(function(from, to)
      moves[#moves + 1] = { from, to }
    end)
    assert.same(search.bfs(hanoi).actions, moves)
    assert.equal(1048575, search.load("hanoi", { discs = 20 }).by_recursion())
  end)

  it("has jugs, the river, queens and Romania", function()
    assert.equal(6, search.bfs(search.load("jugs", { sizes = { 5, 3 }, target = 4 })).cost)
    assert.equal("unsolvable", search.bfs(search.load("jugs", { sizes = { 6, 4 }, target = 3 })).status)
    assert.equal(11, search.bidirectional(search.load("river")).cost)
    assert.equal("unsolvable", search.bfs(search.load("river", { missionaries = 4, cannibals = 4 })).status)
    assert.equal(92, search.explore(search.load("queens")).goals)
    assert.same({ "Sibiu", "Rimnicu Vilcea", "Pitesti", "Bucharest" }, search.astar(search.load("romania")).actions)
  end)

  it("has tiles of any size, whose blank is no tile", function()
    local puzzle = search.load("tiles", { start = "1 2 3 4 5 6 _ 7 8" })
    assert.same({ 2, "1 2 3\n4 5 6\n_ 7 8" }, { puzzle.heuristic(puzzle.start), puzzle.show(puzzle.start) })
    assert.equal(360, search.explore(search.load("tiles", { width = 2, height = 3 })).count)
    assert.is_true(search.idastar(search.load("tiles", { size = 5, shuffle = 12, seed = 1 })).cost <= 12)
    assert.equal(31, search.astar(search.load("tiles")).cost)
    helper.raises(function()
      search.load("tiles", { start = "1 2 3 4 5 6 7 7 _" })
    end, "has no 8")
  end)

  it("solves Korf's instance 12 with his count of nodes", function()
    local source = require("moonlab.support.files").read(helper.reference("puzzle15/test_full.txt", pending))
    local length, nodes, start = source:match("\n12 (%d+) (%d+)%s*\n([%d ]+)")
    local puzzle = search.load("tiles", { start = start, goal = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15" })
    local result = search.idastar(puzzle, { repeats = "parent" })
    assert.same({ tonumber(length), tonumber(nodes) }, { result.cost, result.generated - result.duplicates + 1 })
  end)
end)

describe("every problem of the library", function()
  for _, name in ipairs(require("moonlab.support.library").names("problems/search")) do
    it("has a goal, a cost and a heuristic to call: " .. name, function()
      local problem = search.load(name)
      local plan, cost = search.astar(problem), 0
      for i, action in ipairs(plan.actions) do
        assert.is_false(problem.goal(plan.states[i]))
        cost = cost + problem.cost(plan.states[i], action)
      end
      assert.is_true(problem.goal(plan.states[#plan.states]))
      assert.equal(plan.cost, cost)
      assert.is_true(problem.heuristic(problem.start) <= cost)
    end)
  end
end)
