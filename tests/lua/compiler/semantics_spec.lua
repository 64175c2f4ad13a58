local helper = require("support.helper")

local function evolve(fitness, compile, options)
  options = options or {}
  options.compile, options.seed, options.population, options.generations = compile, 1, 6, options.generations or 3
  return ga.evolve({ genome = ga.integers(4, 1, 5), fitness = fitness }, options)
end

-- Runs both ways, and gives why the compiled run ended in the interpreter, if it did.
local function why_after(job)
  local compiled, interpreted = job(true), job(false)
  for _, field in ipairs({ "history", "states", "cost", "expanded", "value", "nodes", "trace" }) do
    assert.same(interpreted[field], compiled[field])
  end
  assert.is_true(compiled.compiled or compiled.why ~= nil)
  return compiled.why
end

local function why_fitness(fitness)
  return why_after(function(compile) return evolve(fitness, compile) end)
end

local function counting(result, more)
  local problem = more or {}
  problem.start, problem.result = problem.start or { 0 }, result
  problem.actions = problem.actions or function() return { 1, 2 } end
  problem.goal = problem.goal or function(state) return state[1] == 6 end
  return problem
end

describe("compiled rules", function()
  it("keep Lua's numbers", function()
    assert.is_nil(why_fitness(function(g)
      local wrapped = math.maxinteger + g[1]
      local text = ("%d %d %s %s %a %s"):format(wrapped // -g[2], wrapped % -g[3], -g[1] // 2.0, g[2] / 1,
        g[3] * 0.1 + g[4] * 0.7, (1 << 53) + g[1] > 2.0 ^ 53)
      local hash = math.mininteger // -1
      for i = 1, #text do hash = hash * 31 + text:byte(i) end
      return hash >> 12
    end))
  end)

  it("leave the spelling of NaN to the interpreter", function()
    assert.matches("NaN", why_fitness(function(g) return #tostring(-((g[1] - g[1]) / 0)) end))
  end)

  it("turn whole floats in a state into integers, and keep its metatables", function()
    local Kind = { __index = { half = function(self) return self[1] / 2 end } }
    local problem = counting(function(state, step)
      return setmetatable({ state:half() * 2 + step / 2, math.type(state[1]) }, Kind)
    end, { start = setmetatable({ 0 }, Kind) })
    assert.is_nil(why_after(function(compile) return search.bfs(problem, { compile = compile, trace = true }) end))
    assert.equal(Kind, getmetatable(search.ids(problem, { compile = true }).states[3]))
  end)

  it("keep a user's strings as data", function()
    local text = '"*/ \\\n#error ??/ %s $N \0\255'
    local problem = counting(function(state, step) return { state[1] + step, [text] = text .. step } end)
    assert.is_nil(why_after(function(compile) return search.bfs(problem, { compile = compile }) end))
    assert.is_nil(require("moonlab.rules").source():find("#error ??/", 1, true))
  end)

  it("run moonlab's containers, and closures that share a variable", function()
    local walls = moonlab.set({ { 1, 2 }, { 2, 2 } })
    assert.is_nil(why_fitness(function(g)
      local seen, total = moonlab.set(), 0
      local function add(n) total = total + n end
      for _, gene in ipairs(g) do seen:add(gene) end
      for gene in pairs(seen) do add(gene) end
      return total + #seen + (walls:has({ g[1], g[2] }) and 100 or 0)
    end))
  end)

  it("call a class, and spell its objects", function()
    local Pair = setmetatable({}, { __call = function(class, ...) return setmetatable({ ... }, class) end })
    function Pair.__tostring(pair) return pair[1] .. "0" .. pair[2] end
    assert.is_nil(why_fitness(function(g) return tonumber(tostring(Pair(table.unpack(g)))) end))
  end)

  it("are built again for a list with gaps, and for a start of another form", function()
    assert.is_nil(why_fitness(function(g)
      local marks = {}
      for i = 1, 4 do
        if g[i] > 2 then marks[i] = g[i] end
      end
      return (marks[2] or 0) + (marks[4] or 0)
    end))
    local problem = counting(function(state, step) return { state[1] + step, state[2] } end)
    for _, start in ipairs({ { 0, 1 }, { 0, { name = "text" } } }) do
      problem.start = start
      assert.is_nil(why_after(function(compile) return search.bfs(problem, { compile = compile }) end))
    end
  end)

  it("get more room for a deep search", function()
    local problem = counting(function(state) return { state[1] + 1 } end,
      { goal = function(s) return s[1] == 20000 end })
    assert.is_nil(why_after(function(compile) return search.dfs(problem, { compile = compile, depth = 30000 }) end))
  end)
end)

describe("a change to an upvalue or a global is seen", function()
  it("between two jobs", function()
    local weights, bonus = { 1, 2 }, 0
    local function fitness(g) return g[1] * weights[2] + bonus + rawget(_G, "EXTRA") end
    rawset(_G, "EXTRA", 0)
    for _, change in ipairs({ function() end, function() weights[2] = 2.5 end, function() bonus = 1 end,
      function() rawset(_G, "EXTRA", 7) end }) do
      change()
      assert.is_nil(why_fitness(fitness))
    end
    rawset(_G, "EXTRA", nil)
  end)

  it("after a callback", function()
    local penalty
    local function fitness(g) return g[1] - penalty end
    assert.is_nil(why_after(function(compile)
      penalty = 0
      return evolve(fitness, compile, { callback = function(record) penalty = record.generation >= 2 and 10 or 0 end })
    end))
  end)

  it("between two steps", function()
    local function walk(compile)
      local stride, states = 1, {}
      local problem = counting(function(state, step) return { state[1] + step * stride } end)
      for step in search.steps("bfs", problem, { compile = compile, max_nodes = 6 }) do
        states[#states + 1], stride = step.state, #states >= 2 and 10 or 1
      end
      return states
    end
    assert.same(walk(false), walk(true))
    assert.is_true(walk(true)[6][1] > 10)
  end)
end)

describe("what is not compiled", function()
  it("is refused with its line", function()
    local solve, kept = csp.solve, nil
    for reason, fitness in pairs({
      ["a function that is made while the code runs is kept in kept"] = function(g) kept = function() return g end end,
      ["print is compiled only in a function given to moonlab.compile"] =
        function(g) return g[1] > 4 and print(g) or 0 end,
      ["isyieldable is a C function that the compiler does not know"] =
        function() return coroutine.isyieldable() and 1 or 0 end,
      ["moonlab's solve is not compiled here"] = function() return solve({ domains = {} }) and 1 end,
      ["next is compiled only to ask"] = function(g) return select(2, next(g, 1)) end,
    }) do
      local line = debug.getinfo(fitness, "S").linedefined
      helper.raises(function() evolve(fitness, true) end, "the rules cannot be compiled", ":" .. line .. ": " .. reason)
    end
    assert.is_nil(kept)
    helper.raises(function()
      search.bfs(counting(function(state) return state.last == state and state or { 1, last = state } end),
        { compile = true })
    end, "compared by its address")
  end)

  it("goes back to the interpreter in the middle of a job", function()
    local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
    assert.matches("the recursion is very deep", why_fitness(function(g) return depth(g[1] > 4 and 150000 or 3) end))
  end)

  it("raises the ordinary message", function()
    local function result(state, step)
      if step == 2 and state[1] == 3 then
        return state.mode == 1 and { state[2] + 1 } or state.mode == 2 and { 0 / 0 } or nil
      end
      if step == 2 and state[1] == 2 and state.mode == 4 then state[1] = 9 end
      if step == 1 and state.mode == 5 then error("no " .. moonlab.show(state)) end
      return { state[1] + step, mode = state.mode }
    end
    for mode = 5, 1, -1 do
      local problem = counting(result, { start = { 0, mode = mode } })
      assert.equal(helper.raises(function() search.bfs(problem, { compile = false }) end),
        helper.raises(function() search.bfs(problem, { compile = true }) end))
    end
  end)
end)

describe("a limit holds in compiled code", function()
  it("of time, in an endless loop", function()
    local problem = counting(function(state)
      while state[1] >= 0 do state = state[1] > 0 and state or state end
      return state
    end)
    helper.raises(function() search.bfs(problem, { compile = true, seconds = 0.1 }) end, "a loop that never ends")
  end)

  it("of memory", function()
    local game = minimax.load("pig")
    local expected = minimax.alphabeta(game, { depth = 3, compile = true }).value
    helper.fail_each_allocation(function() return minimax.alphabeta(game, { depth = 3, compile = true }) end,
      function(result) assert.equal(expected, result.value) end, true)
  end)
end)
