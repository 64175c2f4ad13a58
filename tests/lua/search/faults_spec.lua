local helper = require("support.helper")

local ALL = { "bfs", "dfs", "ids", "ucs", "greedy", "astar", "idastar", "beam", "bidirectional" }

-- Counts up in a table, with some rules replaced.
local function counter(changes)
  local problem = {
    start = { n = 0 },
    goal = { n = 2000 },
    actions = function()
      return { "up" }
    end,
    result = function(state)
      return { n = state.n + 1 }
    end,
  }
  for name, value in pairs(changes) do
    problem[name] = value
  end
  return problem
end

local function giving(value)
  return function()
    return value
  end
end

local function fails(name, changes, ...)
  return helper.raises(function()
    search[name](counter(changes), name == "dfs" and { depth = 3000 } or nil)
  end, "faults_spec.lua:", ...)
end

describe("a rule that changes its state", function()
  local function changing_at(n)
    return function(state)
      if state.n < n then
        return { n = state.n + 1 }
      end
      state.n = state.n + 1
      return state
    end
  end

  it("is named, early or late in a run", function()
    for _, name in ipairs({ "bfs", "astar", "dfs" }) do
      for _, n in ipairs({ 0, 1500, 1999 }) do
        local headline = "result(state, action) changed the state it was given."
        local message = fails(name, { result = changing_at(n) }, headline, 'action: "up"', "moonlab.copy(state)")
        local before, after = message:match("before: {n = (%d+)}\n  after:  {n = (%d+)}")
        assert.is_true(tonumber(before) >= n and tonumber(after) == before + 1)
      end
    end
  end)

  it("is named when it is the heuristic", function()
    for name, n in pairs({ astar = 3, idastar = 1500 }) do
      local function heuristic(state)
        state.seen = state.n >= n or nil
        return 2000 - state.n
      end
      fails(name, { heuristic = heuristic }, "heuristic(state) changed the state it was given")
    end
  end)

  it("is found behind a shallow copy", function()
    local function result(state)
      state.row[1] = state.row[1] + 1
      return { row = state.row }
    end
    fails("bfs", { start = { row = { 0 } }, result = result }, "changed the state", "before: {row = {0}}")
  end)
end)

describe("a value that is no state", function()
  it("is pointed out", function()
    local loop = {}
    loop.parent = { loop }
    fails("bfs", { start = { n = 0, step = print } }, "start.step is a function")
    fails("bfs", { result = giving(loop) }, "result(state, action) returned", "a cycle")
    fails("bfs", { result = giving({ n = 0 / 0 }) }, ".n is NaN")
    fails("bfs", { result = giving(nil) }, "returned nil", "Is a `return` missing?")
    fails("bfs", { goal = { [{}] = 1 } }, "goal has a table as a key")
  end)
end)

describe("a wrong answer from a rule", function()
  it("is shown with its state", function()
    for _, name in ipairs({ "bfs", "dfs", "ucs", "idastar" }) do
      fails(name, { cost = giving(-1) }, "cost(state, action, new_state) returned -1", "{n = 0}", "0 or more")
      fails(name, { cost = giving(0 / 0) }, "returned nan")
    end
    fails("astar", { heuristic = giving(nil) }, "heuristic(state) returned nil")
    fails("bfs", { actions = giving({ up = true }) }, "a list of actions")
    fails("bfs", { goal = giving(0) }, "0 counts as true")
  end)

  it("is noticed when it changes between calls", function()
    local calls = 0
    local function result()
      calls = calls + 1
      return { n = calls }
    end
    fails("bfs", { result = result }, "no action makes this step", "the same answer each time")
  end)

  it("is not a shuffled list of actions", function()
    local function actions()
      return math.random(2) == 1 and { 1, 10 } or { 10, 1 }
    end
    local function result(n, step)
      return n + step
    end
    local total, found = 0, search.bfs({ start = 0, goal = 95, actions = actions, result = result })
    for _, step in ipairs(found.actions) do
      total = total + step
    end
    assert.same({ 95, 14 }, { total, found.cost })
  end)
end)

describe("a misspelt name", function()
  it("is corrected", function()
    fails("astar", { heurstic = giving(0) }, 'has a function "heurstic" but no "heuristic"')
    helper.raises(function()
      search.bfs({ strat = 0, actions = print, result = print, goal = 1 })
    end, 'has no "start". Rename "strat".')
    helper.raises(function()
      search.astar(counter({}), { max_node = 5 })
    end, 'Did you mean "max_nodes"?')
    helper.raises(function()
      search.load("hanio")
    end, 'Did you mean "hanoi"?')
  end)
end)

describe("callbacks", function()
  it("keep their metatables", function()
    local Count = {}
    Count.__index = Count
    function Count:plus(step)
      return setmetatable({ n = self.n + step }, Count)
    end
    local problem = { start = setmetatable({ n = 0 }, Count), goal = { n = 6 }, reversible = true }
    problem.actions = giving({ 1, -1 })
    function problem.result(state, step)
      return state:plus(step)
    end
    for _, name in ipairs({ "bfs", "ids", "bidirectional" }) do
      assert.equal(Count, getmetatable(search[name](problem).states[7]))
    end
  end)

  it("may fail at any call, and their error comes through", function()
    local puzzle, left = search.load("hanoi", { discs = 2 }), 0
    for _, rule in ipairs({ "actions", "result", "heuristic" }) do
      local original = puzzle[rule]
      puzzle[rule] = function(...)
        left = left - 1
        return left == 0 and error(puzzle) or original(...)
      end
    end
    for _, name in ipairs({ "check_heuristic", table.unpack(ALL) }) do
      local nth = 0
      repeat
        nth = nth + 1
        left = nth
        local ok, outcome = pcall(search[name], puzzle)
        assert(ok or outcome == puzzle)
      until ok
      assert.is_true(nth > 5)
    end
  end)

  it("may search, but not step their own iterator", function()
    local function heuristic(state)
      return search.bfs(counter({ start = state, goal = { n = 5 } })).cost
    end
    assert.equal(5, search.astar(counter({ goal = { n = 5 }, heuristic = heuristic })).cost)
    local next_step
    next_step = search.steps("bfs", counter({
      actions = function()
        next_step()
      end,
    }))
    helper.raises(next_step, "busy")
    helper.raises(next_step, "cannot go on")
  end)
end)

describe("the native module", function()
  it("gives back all memory when an allocation fails", function()
    local hanoi = search.load("hanoi", { discs = 2 })
    local function is_honest(result)
      assert.is_true(result.status == "solved" or result.complete or result.reason == "memory")
    end
    for _, name in ipairs({ "bfs", "astar", "idastar", "beam", "bidirectional", "explore", "check_heuristic" }) do
      helper.fail_each_allocation(function()
        return search[name](hanoi, { compile = false, trace = name ~= "check_heuristic" and name ~= "bfs" or nil })
      end, is_honest)
    end
    helper.fail_each_allocation(function()
      return search.bidirectional(search.graph({ edges = { { 1, 2 }, { 2, 3 } }, start = 1, goal = 3 }))
    end, is_honest)
    helper.fail_each_allocation(function()
      return search.astar(search.grid("S.\n.G"):problem())
    end, is_honest)
    helper.fail_each_allocation(function()
      return search.astar(hanoi, { compile = false, repeats = "path", max_nodes = 20 })
    end, is_honest)
    helper.fail_each_allocation(function()
      local next_step = search.steps("beam", hanoi, { compile = false, width = 1 })
      local result
      repeat
        result = select(2, next_step())
      until result
      return result
    end, is_honest)
  end)

  it("refuses junk", function()
    local native = require("moonlab.native.search")
    local grid = native.grid({ width = 2, height = 1, terrain = "\1\1", costs = { 1 } })
    local side = { data = grid, start = { 1, 1 }, goal = { 2, 1 } }
    for _, call in ipairs({
      { native.solve, {}, side },
      { native.solve, { algorithm = "bfs" }, {} },
      { native.solve, { algorithm = "bfs" }, { data = io.stdout, start = 1 } },
      { native.solve, { algorithm = "bfs" }, { data = grid, start = { 3, 1 } } },
      { native.solve, { algorithm = "bfs", trace = true }, side },
      { native.solve, { algorithm = "bidirectional" }, side, counter({}) },
      { native.step, grid },
      { native.states, (native.start({ algorithm = "bfs" }, side)) },
      { native.grid, { width = 9, height = 9, terrain = "\1", costs = {} } },
      { native.graph, { names = { 1 }, from = { 1 }, to = { 2 }, costs = { 1 }, estimates = { 0 }, goals = {} } },
    }) do
      assert.is_false((pcall(table.unpack(call))))
    end
  end)

  it("works in stock Lua", function()
    local code = 'local search = require("moonlab.search") '
      .. 'print(search.astar(search.load("romania")).cost, search.idastar(search.load("river")).cost)'
    assert.equal("418\t11\n", helper.stock_lua(code))
  end)
end)
