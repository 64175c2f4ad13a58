-- Runs random programs compiled and interpreted, and raises at the first difference.
local effects = require("lua.compiler.effects")
local generator = require("lua.compiler.generator")
local snapshot = require("lua.compiler.snapshot")
local templates = require("lua.compiler.templates")
local trial = require("lua.compiler.trial")

local M = {}

local CASES = [[
local cases = { %s }
local INTEGERS, NUMBERS, STRINGS = { 3, -7, 0, 1 << 62 }, { 2, 0.5, -3.0, 11 }, { "a", "banana split", "", "42" }
return {
  actions = function() return { 1, 2 } end,
  goal = function(state) return type(state) == "string" end,
  result = function(state, step)
    if step == 2 then return #tostring(state) end
    local input = state %% 4 + 1
    return cases[state // 4](INTEGERS[input], NUMBERS[input], STRINGS[input])
  end,
}
]]

local function count_run(tally, ran, compiled, why)
  local outcome = not ran and "raised" or compiled and "compiled" or "fell_back"
  tally[outcome] = tally[outcome] + 1
  if outcome == "fell_back" then
    assert(not why:find("the C compiler failed"), why)
    why = why:gsub("^.-:%d+: ", ""):gsub("[%w_.]*v%d+", "v")
    tally.reasons[why] = (tally.reasons[why] or 0) + 1
  end
end

local function compare(tally, source, seed, run)
  local ran, expected = pcall(run, false)
  local ran_too, got = pcall(run, true)
  if ran ~= ran_too or not moonlab.equal(ran and expected.seen or expected, ran and got.seen or got) then
    error(("seed %d differs\n%s\ninterpreted: %s\ncompiled: %s")
      :format(seed, source, moonlab.show(expected), moonlab.show(got)), 0)
  end
  count_run(tally, ran, got.compiled, got.why)
end

function M.tally()
  return { programs = 0, compiled = 0, fell_back = 0, raised = 0, reasons = {} }
end

-- One build holds all the functions. Each is run on four inputs.
function M.functions(tally, first, count)
  local sources = {}
  for i = 1, count do sources[i] = generator.case(first + i - 1) end
  local problem = assert(load(templates.PREAMBLE .. CASES:format(table.concat(sources, ",\n")), "=cases"))()
  for start = 4, 4 * count + 3 do
    problem.start = start
    compare(tally, sources[start // 4], first + start // 4 - 1, function(compile)
      local result = search.bfs(problem, { compile = compile })
      return { seen = result.states[2], compiled = result.compiled, why = result.why }
    end)
  end
  tally.programs = tally.programs + count
end

-- A problem with random states, which a graph search encodes and a depth-first search keeps live.
function M.problem(tally, seed)
  local source = generator.result(seed):gsub("%((v%d+) == (v%d+)%)", "equal(%1, %2)") -- a state has no addresses
  local problem = {
    start = {}, result = assert(load(templates.PREAMBLE .. "return " .. source, "=result"))(),
    actions = function() return { 1, 2, 5 } end,
    goal = function() return false end,
  }
  for _, algorithm in ipairs({ search.bfs, search.ids }) do
    compare(tally, source, seed, function(compile)
      local result = algorithm(problem, { compile = compile, max_nodes = 25, trace = true })
      return { seen = result.trace, compiled = result.compiled, why = result.why }
    end)
  end
  tally.programs = tally.programs + 1
end

local ENGINES = [[
local body = ...
local INTEGERS, NUMBERS, STRINGS = { 3, -7, 0, 1 << 62 }, { 2, 0.5, -3.0, 11 }, { "a", "banana split", "", "42" }
local function text(n) return body(INTEGERS[n %% 4 + 1], NUMBERS[n %% 4 + 1], STRINGS[n %% 4 + 1]) end
local function score(n)
  local bytes, sum = text(n), 0
  for i = 1, #bytes do sum = (sum * 31 + bytes:byte(i)) %% 1000003 end
  return sum
end
return %s
]]

-- Each is some rules that call the random function, and a job on them.
local RULES = {
  { "{ genome = ga.integers(2, 0, 3), fitness = function(genes) return score(genes[1]) end }", function(rules, compile)
    return ga.evolve(rules, { compile = compile, population = 3, generations = 1, seed = 1 })
  end },
  { [[{ start = 0, actions = function() return { 1, 2 } end, goal = function(n) return n > 3 end,
    result = function(n, step) return n + step end, cost = function(n) return score(n) end }]], function(rules, compile)
    return search.ucs(rules, { compile = compile, trace = true })
  end },
  { [[{ start = 0, actions = function() return { 1, 2 } end, player = function(n) return n % 2 + 1 end,
    result = function(n, step) return n + step end, utility = function(n) return n > 9 and 0 or nil end,
    evaluate = function(n) return score(n) / 2e6 end }]], function(rules, compile)
    return minimax.alphabeta(rules, { compile = compile, depth = 2 })
  end },
}

local INPUTS = { { 3, 2, "a" }, { -7, 11, "banana split" }, { 0, 5, "" }, { 1 << 62, 0.5, "42" } }

-- Each of these gives a function that makes the nth call or job, and gives its results, `compiled` and `why`.
local function as_rules(seed, body, compile)
  local source, job = table.unpack(RULES[seed % #RULES + 1])
  -- Builds are remembered by the rules' place, so each program has its own.
  local rules = assert(load(ENGINES:format(source), "=rules " .. seed))(body)
  return function()
    local result = job(rules, compile)
    return { result.history, result.trace, result.value, result.line, result.cost }, result.compiled, result.why
  end
end

local function as_whole(_, body, compile, more_arguments)
  local chosen = compile and trial.compile_always(body) or body
  return function(n)
    local results = table.pack(chosen(INPUTS[n][1], INPUTS[n][2], INPUTS[n][3], more_arguments()))
    return results, compile and moonlab.compiled(chosen), compile and select(2, moonlab.compiled(chosen))
  end
end

-- All that the calls did, as text; or nil when the program fails before them, or the compiler refuses its rules.
local function history(tally, source, seed, is_whole, compile)
  moonlab.seed(seed)
  local loaded, body, meddle, more_arguments, outer =
    pcall(assert(load(templates.PREAMBLE .. effects.PREAMBLE .. source, "=program " .. seed)))
  if not loaded then return nil end
  local run, lines = (is_whole and as_whole or as_rules)(seed, body, compile, more_arguments), {}
  local output <close> = io.tmpfile()
  for n = 1, is_whole and #INPUTS or 2 do
    local before = io.output()
    io.output(output)
    local ran, results, compiled, why = pcall(run, n)
    io.output(before)
    local refusal = not ran and type(results) == "string" and results:match("cannot be compiled: (.*)")
    if compile then count_run(tally, ran or refusal, compiled, refusal or why) end
    if refusal then return nil end
    output:seek("set")
    lines[n] = ("call %d wrote %q, and then came %d\n"):format(n, output:read("a"), math.random(0))
      .. snapshot.of({ ran = ran, results = results, outer = outer() }):gsub("#%d+, ", "call " .. n .. " %0")
    if n == (is_whole and 2 or 1) then pcall(meddle) end
  end
  return table.concat(lines, "\n")
end

-- A function with side effects, given to moonlab.compile if it `is_whole`, or else called by an engine's rules.
function M.with_effects(tally, seed, is_whole, source)
  source = source or generator.with_effects(seed, is_whole)
  local expected = history(tally, source, seed, is_whole, false)
  local got = expected and history(tally, source, seed, is_whole, true)
  for name in source:gmatch("global_v%d+") do _G[name] = nil end
  if got and got ~= expected then
    error(("seed %d differs\n%s\n%s"):format(seed, source, snapshot.difference(expected, got)), 0)
  end
  tally.programs = tally.programs + (got and 1 or 0)
end

return M
