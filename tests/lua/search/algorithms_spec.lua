local helper = require("support.helper")

local ALL = { "bfs", "dfs", "ids", "ucs", "greedy", "astar", "idastar", "beam", "bidirectional" }

-- "SA5 SB2" is S to A at 5 and S to B at 2.
local function graph(edges, heuristic, directed)
  local list = {}
  for from, to, cost in edges:gmatch("(%a)(%a)(%d+)") do
    list[#list + 1] = { from, to, tonumber(cost) }
  end
  return search.graph({ edges = list, directed = directed ~= false, start = "S", goal = "G", heuristic = heuristic })
end

local function order(name, problem, options)
  options = options or {}
  options.trace = true
  return table.concat(search[name](problem, options).order)
end

local function counting(goal, branches)
  return {
    start = 0,
    goal = goal,
    actions = function()
      return branches or { 1 }
    end,
    result = function(n, step)
      return n + step
    end,
  }
end

describe("the known faults of other tools", function()
  it("reopens a state under an inconsistent heuristic", function()
    local problem = graph("SA5 SB2 BA1 AG4", { B = 5 })
    local result = search.astar(problem)
    assert.same({ 7, 1, { "S", "B", "A", "G" } }, { result.cost, result.reopened, result.states })
    assert.equal(9, search.astar(problem, { reopen = false }).cost)
    assert.equal(7, search.idastar(problem).cost)
  end)

  it("updates the frontier", function()
    local problem = graph("SA1 SB6 SG8 AB2 BG3")
    assert.equal(6, search.ucs(problem).cost)
    assert.equal("SAB", order("ucs", problem))
  end)

  it("breaks ties alike in every process", function()
    local script = [[
      local ways = { S = { P = 1, Q = 1 }, P = { G = 1 }, Q = { G = 1 }, G = {} }
      local r = search.ucs { start = { at = "S" }, goal = { at = "G" },
        actions = function(s) local list = {} for to in pairs(ways[s.at]) do list[#list + 1] = to end return list end,
        result = function(_, to) return { at = to } end }
      io.write(table.concat(r.actions), r.expanded, r.generated)]]
    for _ = 1, 20 do
      assert.equal("PG34", helper.moonlab({ "-e", script }).output)
    end
  end)

  it("does not stop at the first meeting", function()
    assert.equal(9, search.bidirectional(graph("SM5 MG5 SG9", nil, false)).cost)
  end)

  it("tells no path from no moves", function()
    local swapped = search.load("tiles", { start = "2 1 3 4 5 6 7 8 _" })
    local result = search.astar(swapped)
    assert.same({ "unsolvable", 181440 }, { result.status, result.expanded })
    assert.is_nil(result.actions)
    for _, name in ipairs(ALL) do
      local done = search[name](search.load("tiles", { start = "12345678_" }))
      assert.same({ "solved", {}, 0, 0, 1 }, { done.status, done.actions, done.cost, done.expanded, #done.states })
    end
  end)
end)

describe("conventions", function()
  local tree = graph("SB1 SA1 BD1 BC1 AE1 AG1")

  it("tries the first action first, and counts as the manual says", function()
    assert.same({ "SBADCE", "SBDCAE", "SSBA" }, { order("bfs", tree), order("dfs", tree), order("ids", tree) })
    local result = search.bfs(graph("SA1 SB1 AB1 BG1", nil, false))
    assert.same({ 3, 7, 4, 4 }, { result.expanded, result.generated, result.duplicates, result.reached })
  end)

  it("has the other orders as options", function()
    assert.equal("SA", order("dfs", tree, { reverse = true }))
    assert.equal("SAB", order("ucs", tree, { ties = "lifo" }):sub(1, 3))
    assert.equal("SABCDE", order("ucs", tree, { ties = "alphabetical" }))
    assert.equal("SBA", order("bfs", tree, { goal_test = "generation" }))
    local level = graph("SA1 SB2 AG2 BG1", { S = 3, A = 2, B = 1 })
    assert.same({ "SAB", "SB" }, { order("astar", level), order("astar", level, { ties = "low_h" }) })
  end)

  it("sorts names, numbers and lists alphabetically", function()
    local states = { -300, -2, 0.5, 7, 1000, ("a"):rep(20), "Ab", "B", "b", { 1, "z" }, { 2, "a" } }
    local problem = counting("none")
    function problem.actions(state)
      return state == 0 and { 9, 4, 11, 1, 7, 3, 10, 2, 8, 6, 5 } or {}
    end
    function problem.result(_, index)
      return states[index]
    end
    assert.same({ 0, table.unpack(states) }, search.ucs(problem, { ties = "alphabetical", trace = true }).order)
  end)

  it("passes over repeats as asked", function()
    local triangle = graph("SA1 SB1 AB1 BC1 CG1", nil, false)
    local function first(repeats)
      return order("bfs", triangle, { repeats = repeats })
    end
    assert.same({ "SABC", "SABBACC" }, { first("graph"), first("path") })
    assert.same({ "SABBACSCS", "SABSBSAC" }, { first("parent"), first("tree"):sub(1, 8) })
  end)

  it("goes depth first along the newest way to a state", function()
    assert.same({ "S", "A", "B", "G" }, search.dfs(graph("SA1 SB1 AB1 BG1")).states)
  end)

  it("adds up step costs in every search, and weights h", function()
    local romania = search.load("romania")
    for _, name in ipairs({ "bfs", "dfs", "ids", "greedy", "beam" }) do
      assert.equal(450, search[name](romania).cost)
    end
    assert.equal(450, search.astar(romania, { weight = 2 }).cost)
    assert.equal(search.ucs(romania).expanded, search.astar(romania, { weight = 0 }).expanded)
    assert.equal(317, search.astar(romania, { start = "Zerind" }).cost - 176)
  end)
end)

describe("limits", function()
  local function reason(result)
    assert.equal("limit", result.status)
    assert.matches("no plan found before the limit", tostring(result))
    return result.reason
  end

  it("never call a search that was cut short unsolvable", function()
    local endless = counting(-1)
    endless.goal, endless.reversible = 0.5, nil
    function endless.predecessors(n)
      return { n - 1 }
    end
    for _, name in ipairs(ALL) do
      local result = search[name](endless, { max_nodes = 50 })
      assert.same({ "max_nodes", 50 }, { reason(result), result.expanded })
      assert.equal("seconds", reason(search[name](endless, { seconds = 0.002 })))
    end
    for _, name in ipairs({ "bfs", "dfs", "ids" }) do
      assert.equal("depth", reason(search[name](counting(4), { depth = 3 })))
      assert.equal(4, search[name](counting(4), { depth = 4 }).cost)
    end
    assert.equal("width", reason(search.beam(graph("SA1 SB1 BG1", { B = 1 }), { width = 1 })))
    assert.equal("solved", search.bfs(counting(5), { max_nodes = 5 }).status)
  end)

  it("are set by default", function()
    assert.same({ 1e7, 1e8 }, { search.bfs(counting(1)).options.max_nodes, search.ids(counting(1)).options.max_nodes })
  end)

  local core = require("moonlab.native.core")
  local fifteen = search.load("tiles", { start = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" })

  it("include memory", function()
    core.memory(core.memory() + 1000000)
    local result = search.astar(fifteen, { compile = false })
    core.memory(0)
    assert.equal("memory", reason(result))
  end)

  it("come late, since A* keeps a 15-puzzle state in under 100 bytes", function()
    collectgarbage()
    collectgarbage()
    local before, states, most = core.memory(), 0, 0
    local function heuristic(board)
      states = states + 1
      most = states > 10000 and math.max(most, (core.memory() - before) / states) or 0
      return fifteen.heuristic(board)
    end
    search.astar(fifteen, { heuristic = heuristic, max_nodes = 60000, compile = false })
    assert.is_true(most > 17 and most < 100, most)
  end)

  it("do not include the length of a plan", function()
    local far = helper.sanitized and 100000 or 1000000
    assert.equal(far, #search.dfs(counting(far)).actions)
    assert.equal(far, #search.dfs(counting(far), { depth = far }).states - 1)
  end)

  it("let a search with no memory prove a space with long cycles unsolvable", function()
    local ring = counting(-1)
    function ring.result(n)
      return (n + 1) % 300
    end
    function ring.cost()
      return 0
    end
    assert.same({ "unsolvable", "unsolvable" }, { search.ids(ring).status, search.idastar(ring).status })
  end)
end)

describe("bidirectional search", function()
  local function doubling()
    return {
      start = 1,
      goal = 100,
      actions = function()
        return { "add", "double" }
      end,
      result = function(n, action)
        return action == "add" and n + 1 or 2 * n
      end,
      cost = function(_, action)
        return action == "add" and 1 or 3
      end,
    }
  end

  it("follows predecessors, at the forward cost", function()
    local problem = doubling()
    function problem.predecessors(n)
      return { n - 1, n % 2 == 0 and n // 2 or nil }
    end
    assert.equal(search.ucs(problem).cost, search.bidirectional(problem).cost)
  end)

  it("explains what it lacks, and a false promise", function()
    local problem = doubling()
    local function fails(...)
      helper.raises(function()
        search.bidirectional(problem)
      end, ...)
    end
    fails("reversible = true", "predecessors(state)")
    problem.reversible = true
    fails("no action makes this step", "not reversible")
    problem.predecessors = function() end
    fails("predecessors(state) returned nil")
    problem.goal = function() end
    fails("`goal` must be a state")
  end)
end)

describe("on random graphs", function()
  local function random_case(random)
    local size, edges, far = random(2, 8), {}, {}
    local directed = random(2) == 1
    for i = 1, random(0, 14) do
      edges[i] = { random(size), random(size), random(0, 12) / 2 }
    end
    -- Bellman and Ford's method gives the cost and the steps to the goal.
    local steps = {}
    for node = 1, size do
      far[node], steps[node] = node == size and 0 or math.huge, node == size and 0 or math.huge
    end
    for _ = 1, size do
      for _, edge in ipairs(edges) do
        for way = 1, directed and 1 or 2 do
          local from, to = edge[way], edge[3 - way]
          far[from], steps[from] = math.min(far[from], edge[3] + far[to]), math.min(steps[from], 1 + steps[to])
        end
      end
    end
    local heuristic = {}
    for node = 1, size do
      heuristic[node] = random(4) == 1 and far[node] or math.min(far[node], 20) * random(0, 4) / 4
    end
    local problem = search.graph({ edges = edges, directed = directed, start = 1, goal = size, heuristic = heuristic })
    return problem, far[1], steps[1]
  end

  local function as_plain_lua(problem)
    local plain = moonlab.copy(problem)
    function plain.result(_, to)
      return to
    end
    function plain.predecessors(node)
      local sources = {}
      for _, other in ipairs(problem.nodes) do
        sources[#sources + 1] = problem.cost(other, node) and other or nil
      end
      return sources
    end
    return plain
  end

  local function essence(result)
    return moonlab.show({ result.status, result.states, result.cost, result.expanded, result.generated,
      result.duplicates, result.reached, result.max_frontier })
  end

  it("every search agrees with brute force, traced or not, as data or in Lua", function()
    local random = require("moonlab.native.core").generator(7)
    local cheapest = { ucs = true, astar = true, idastar = true, bidirectional = true }
    local shortest = { bfs = true, ids = true }
    for _ = 1, 150 do
      local problem, cost, steps = random_case(random)
      for _, name in ipairs(ALL) do
        local result, plain = search[name](problem), search[name](as_plain_lua(problem), { compile = false })
        assert(result.status == (cost < math.huge and "solved" or "unsolvable"), name)
        assert(essence(result) == essence(search[name](problem, { trace = true })), name)
        assert(name == "bidirectional" and plain.cost == result.cost or essence(result) == essence(plain), name)
        local total = 0
        for i, action in ipairs(result.actions or {}) do
          assert(result.states[i + 1] == action)
          total = total + problem.cost(result.states[i], action)
        end
        if result.actions then
          assert(total == result.cost, name)
          assert(not cheapest[name] or result.cost == cost, name)
          assert(not shortest[name] or #result.actions == steps, name)
        end
      end
      for _, options in ipairs({ { repeats = "path" }, { ties = "lifo" }, { ties = "low_h" }, { reverse = true } }) do
        assert((search.astar(problem, options).cost or math.huge) == cost)
      end
      assert(search.check_heuristic(problem).admissible)
    end
  end)

  it("the goal is tested once for each state, however the work is cut into slices", function()
    local tests = 0
    local function goal(number)
      tests = tests + 1
      return number % 3 == 0
    end
    local function actions(number) return number < 2000 and { 0, 1 } or {} end
    local function result(number, bit) return 2 * number + bit end
    local space = search.explore({ start = 1, goal = goal, actions = actions, result = result })
    assert.same({ 3999, 1333, 3999 }, { space.count, space.goals, tests })
  end)

  it("the frontier that a step lists is the one that is then expanded", function()
    local random = require("moonlab.native.core").generator(8)
    for _ = 1, 60 do
      local problem = random_case(random)
      local cases = { { "bfs" }, { "dfs" }, { "greedy" }, { "astar", { ties = "lifo" } }, { "beam", { width = 2 } } }
      for _, case in ipairs(cases) do
        local due = problem.start
        for step in search.steps(case[1], problem, case[2]) do
          assert(step.state == due and #step.frontier == step.frontier_size, case[1])
          due = step.frontier[1]
        end
      end
    end
  end)
end)

describe("an informed search of very many states", function()
  -- Past 65,536 states, compiled rules make all of a node's successors at once.
  local function lattice(heuristic)
    return {
      start = 0,
      goal = 99999,
      actions = function(n) return n < 100000 and { 1, -1, 7, 10 } or {} end,
      result = function(n, step) return math.abs(n + step) end,
      heuristic = heuristic,
    }
  end

  it("does the same work compiled and interpreted", function()
    helper.skip_without_compiler(pending)
    local problem = lattice(function(n) return math.max(99999 - n, 0) // 5000 end)
    local compiled, interpreted = search.astar(problem, { compile = true }), search.astar(problem, { compile = false })
    assert.is_true(compiled.compiled and compiled.reached > 70000)
    for _, field in ipairs({ "actions", "expanded", "generated", "duplicates", "reached", "max_frontier" }) do
      assert.same(interpreted[field], compiled[field], field)
    end
  end)

  it("names the state for which the heuristic goes wrong", function()
    helper.skip_without_compiler(pending)
    local problem = lattice(function(n) return n == 99999 and -1 or 0 end)
    assert.error_matches(function() search.astar(problem, { compile = true }) end, "heuristic.*99999")
  end)
end)
