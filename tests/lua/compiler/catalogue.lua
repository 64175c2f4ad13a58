-- The programs in samples/, awkward/, algorithms/ and the assignments, and a job for each. A `quick` job is small.
local programs = require("moonlab.process.programs")
local solutions = require("lua.compiler.solutions")
local trial = require("lua.compiler.trial")

local M = {}

local function searching(algorithm, options)
  return function(problem, compile, quick)
    local all = { compile = compile, max_nodes = quick and 300 or nil }
    for name, value in pairs(options or {}) do all[name] = all[name] or value end
    return search[algorithm](problem, all)
  end
end

local function playing(depth)
  return function(game, compile, quick)
    return minimax.alphabeta(game, { compile = compile, depth = quick and math.min(depth, 4) or depth })
  end
end

local function evolving(problem, compile, quick)
  return ga.evolve(problem, { compile = compile, population = 100, generations = quick and 5 or 300, seed = 1 })
end

local SAMPLES = {
  blocks = searching("bfs"),
  bridge = searching("ucs"),
  curve_fit = evolving,
  eight_nested = searching("astar"),
  eight_string = searching("astar"),
  four_class = playing(6),
  hex = playing(7),
  knapsack = evolving,
  lights_out = searching("bfs"),
  memo = searching("astar"),
  missionaries = searching("dfs", { depth = 9, max_nodes = 20000 }),
  nim_functional = playing(12),
  noughts = function(game, compile, quick)
    return minimax.plain(game, { compile = compile, depth = quick and 4 or 9 })
  end,
  pancakes = searching("idastar"),
  pawns = playing(7),
  pig = playing(12),
  queens = searching("dfs"),
  robot = searching("astar"),
  salesman = evolving,
  sokoban = searching("bfs"),
  sudoku = searching("dfs"),
  timetable = evolving,
  weasel = evolving,
}

local AWKWARD = {
  best_so_far = evolving,
  globals = searching("astar"),
  inline_meta = searching("bfs"),
  lazy_maze = searching("bfs"),
  memoize = playing(7),
  net_judge = playing(7),
  neuroevolution = evolving,
  next_sets = searching("bfs"),
  noisy = evolving,
  pasted_copy = searching("bfs"),
  rewriting = searching("bfs"),
  scratch = evolving,
  shuffled = playing(5),
  simulator = evolving,
  sorted_jobs = evolving,
  spanning = searching("astar"),
  string_keys = playing(8),
  tree_judge = evolving,
  try_moves = searching("bfs", { max_nodes = 3000 }),
  unmake = playing(5),
}

-- An algorithm's first argument is its size: here the full one and the quick one. These also run in LuaJIT.
local PORTABLE = {
  alignment = { 2000, 40 },
  autograd = { 2000, 10 },
  closures = { 12000, 50 },
  dpll = { 120, 3 },
  id3 = { 40000, 100 },
  linked_astar = { 400, 12 },
  mcts = { 12000, 50 },
  neighbours = { 600, 20 },
  qlearning = { 50000, 200 },
  word_counts = { 15000, 30 },
}

local WITH_LIBRARY = {
  own_alphabeta = { 8, 3, more = function() return minimax.load("connect4") end },
  own_annealing = { 50000, 100, more = function()
    local tour = {}
    for city = 1, 100 do tour[city] = city end
    return ga.load("salesman", { size = 100 }), tour
  end },
  own_astar = { 30000, 100, more = function() return search.load("tiles", { start = "867254301" }) end },
  own_bfs = { 60000, 100, more = function() return search.load("tiles", { start = "867254301" }) end },
  own_solver = { 4, 2, more = function()
    return { [2] = minimax.load("mnk", { columns = 2, rows = 3 }), [4] = minimax.load("mnk", { rows = 3 }) }
  end },
}

-- The fields of a result that do not depend on how the rules were run.
function M.seen(result)
  local kept = {}
  for _, name in ipairs({ "status", "cost", "expanded", "generated", "actions", "states", "value", "nodes", "action",
    "line", "front", "best", "fitness", "history", "trace" }) do
    kept[name] = result[name]
  end
  return kept
end

local function rules(path, job)
  return function(compile, quick)
    local subject, refusal = dofile(path), nil
    return function(is_first)
      local ran, result = pcall(job, subject, compile and (is_first or "auto"), quick)
      if not ran then
        refusal, result = result:gsub("^.-cannot be compiled: ", ""), job(subject, false, quick)
      end
      return M.seen(result), result.compiled, refusal or result.why
    end, subject
  end
end

local function algorithm(path, sizes)
  return function(compile, quick)
    local f = dofile(path)
    local arguments = sizes.more and { sizes.more() } or {}
    table.insert(arguments, 1, sizes[quick and 2 or 1])
    local chosen = compile and moonlab.compile(f) or f
    return function()
      local results = table.pack(chosen(table.unpack(arguments)))
      if not compile then return results, false end
      return results, moonlab.compiled(chosen)
    end, { f, arguments }
  end
end

local function solution(path, calls)
  return function(compile)
    local functions, chosen = dofile(path), {}
    return function()
      local seen, why = {}, nil
      calls(function(name, ...)
        chosen[name] = chosen[name] or compile and trial.compile_always(functions[name]) or functions[name]
        local results = table.pack(chosen[name](...))
        table.insert(seen, { name, results, ... })
        if compile and not moonlab.compiled(chosen[name]) then
          why = (why and why .. "\n    " or "") .. name .. ": " .. select(2, moonlab.compiled(chosen[name]))
        end
        return table.unpack(results, 1, results.n)
      end)
      return seen, not why, why
    end, functions
  end
end

-- Each program has `name`, `group`, `path`, its `job` or sizes, and the `prepare` that trial.lua asks for.
M.programs = {}
for _, group in ipairs({
  { "samples", "tests/lua/compiler/samples/%s.lua", SAMPLES, rules },
  { "awkward", "tests/lua/compiler/awkward/%s.lua", AWKWARD, rules },
  { "portable", "tests/lua/compiler/algorithms/%s.lua", PORTABLE, algorithm },
  { "library", "tests/lua/compiler/algorithms/%s.lua", WITH_LIBRARY, algorithm },
  { "solutions", "scripts/assignments/%s/solution.lua", solutions, solution },
}) do
  local title, place, jobs, preparer = table.unpack(group)
  for name, job in pairs(jobs) do
    local path = place:format(name)
    table.insert(M.programs, { name = name, group = title, path = path, job = job, prepare = preparer(path, job) })
  end
end

-- The programs whose "group/name" matches one of the patterns.
function M.matching(...)
  local found = {}
  for _, program in ipairs(M.programs) do
    for _, pattern in ipairs({ ... }) do
      if (program.group .. "/" .. program.name):find(pattern) then
        table.insert(found, program)
        break
      end
    end
  end
  return found
end

local TIMING = [[
local program, best = dofile(%q), math.huge
for _ = 1, 3 do
  collectgarbage()
  local started = os.clock()
  program(%d)
  best = math.min(best, os.clock() - started)
end
io.stderr:write(best)
]]

-- The least CPU time of three runs of a portable program.
function M.luajit_seconds(program)
  local run = programs.run({ "luajit", "-e", TIMING:format(program.path, program.job[1]) })
  return (assert(tonumber(run.errors), run.errors))
end

return M
