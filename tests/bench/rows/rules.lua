local bench = require("support.bench")
local files = require("moonlab.support.files")
local native = require("moonlab.native.compiler")
local pons = require("support.connect4")
local system = require("moonlab.native.system")

-- The seconds of a small job that waits for its build. A new flag keeps the user's cache from serving.
local function compile_seconds(job)
  local flags, started = native.flags, moonlab.clock()
  native.flags = ("%s -DRUN=%d"):format(flags, system.entropy())
  assert(job().compiled)
  native.flags = flags
  return moonlab.clock() - started
end

-- `job(subject, small)` gives a result; the small job waits for the build, and the row times the large one.
local function row(fields, load, job, measure)
  local seconds
  function fields.prepare()
    local subject = load()
    seconds = compile_seconds(function() return job(subject, true) end)
    return subject
  end
  function fields.run(subject)
    local result = job(subject, false)
    assert(result.compiled, result.why)
    local work, note = measure(result)
    return { work = work, note = ("%s; the compile took %.2f s"):format(note, seconds) }
  end
  fields.repeats = 7
  return fields
end

local function evolving(generations, crossover_rate)
  return function(problem, small)
    return ga.evolve(problem, {
      population = 200, generations = small and 1 or generations, crossover_rate = crossover_rate, seed = 1,
      compile = small or nil,
    })
  end
end

local function evaluations(result)
  return result.evaluations, ("best %.4g"):format(result.fitness)
end

local function cheapest_of_korf()
  local instances = {}
  local listing = files.read(bench.reference("puzzle15/test_full.txt"))
  for length, nodes, tiles in listing:gmatch("%d+ (%d+) (%d+)%s*\n([%d ]+)") do
    table.insert(instances, { length = tonumber(length), nodes = tonumber(nodes), tiles = tiles })
  end
  table.sort(instances, function(a, b) return a.nodes < b.nodes end)
  for i = #instances, 1, -1 do
    instances[i] = i <= 10 and instances[i] or nil
  end
  for _, instance in ipairs(instances) do
    instance.problem = search.load("tiles", { start = instance.tiles, goal = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15" })
  end
  search.idastar(instances[1].problem, { compile = true, max_nodes = 1 })
  return instances
end

local function connect_four(name, load)
  return row({ name = name, peer = { "search.py", "connect4", threads = 1 }, rate = "nodes_per_s",
    target = 10 }, load,
    function(game, small) return minimax.alphabeta(game, { depth = small and 1 or 8, compile = small or nil }) end,
    function(result) return result.nodes, result.nodes .. " nodes" end)
end

return {
  row({ name = "8-puzzle, all states, compiled", peer = { "search.py", "puzzle" }, target = 6 },
    function() return search.load("tiles", { start = "123456780" }) end,
    function(problem, small) return search.explore(problem, small and { compile = true, max_nodes = 1 } or {}) end,
    function(result) return nil, result.count .. " states" end),
  connect_four("Connect Four, alpha-beta, compiled", function() return minimax.load("connect4") end),
  connect_four("The same on a flat board", function() return dofile("tests/bench/flat_connect4.lua") end),
  row({ name = "OneMax, 1,000 bits, compiled", peer = { "evolution.py", "onemax", threads = 1 },
    rate = "evaluations_per_s",
    target = 50 }, function() return ga.load("onemax", { size = 1000 }) end, evolving(200, 0.7), evaluations),
  row({ name = "Rastrigin, 30 numbers, compiled", peer = { "evolution.py", "rastrigin", threads = 1 },
    rate = "evaluations_per_s",
    target = 1.5 }, function() return ga.load("rastrigin", { size = 30 }) end, evolving(500), evaluations),
  {
    name = "Korf's ten cheapest instances, compiled",
    goal = "15 M nodes/s, as he counts them",
    prepare = cheapest_of_korf,
    run = function(instances)
      local right, nodes, started = 0, 0, moonlab.clock()
      for _, instance in ipairs(instances) do
        local result = search.idastar(instance.problem, { repeats = "parent" })
        right = right + (result.cost == instance.length and 1 or 0)
        nodes = nodes + result.generated - result.duplicates + result.iterations
      end
      local rate = nodes / (moonlab.clock() - started) / 1e6
      return { met = right == 10 and rate >= 15, note = ("%d of 10 optimal, %.1f M nodes/s"):format(right, rate) }
    end,
  },
  {
    name = "Connect Four, 1,000 middle games, compiled",
    goal = "all exact, under 60 s",
    repeats = 1,
    run = function()
      local started = moonlab.clock()
      local wrong, nodes = pons.solve(bench.reference("connect4/Test_L2_R1"), 1000, true)
      return {
        met = #wrong == 0 and moonlab.clock() - started < 60, note = ("%d wrong, %d nodes"):format(#wrong, nodes),
      }
    end,
  },
}
