-- What the compiler gains for ordinary programs, with default options and after the first compile.
local bench = require("support.bench")
local catalogue = require("lua.compiler.catalogue")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local programs = require("moonlab.process.programs")
local trial = require("lua.compiler.trial")

local function median(list)
  table.sort(list)
  return (list[(#list + 1) // 2] + list[#list // 2 + 1]) / 2
end

local function listed(ratios)
  local parts = {}
  for name, ratio in pairs(ratios) do parts[#parts + 1] = ("%s %.2f"):format(name, ratio) end
  return table.concat(parts, ", ")
end

local function judged(program, repeats)
  local verdict = trial.compare(program, { repeats = repeats })
  assert(not verdict.difference, verdict.difference)
  return verdict
end

local function output_of(words, options)
  local run = programs.run(words, options)
  assert(run.code == 0, run.errors)
  return run.output
end

local connect4 = minimax.load("connect4")

local function weighted(weights)
  local game = moonlab.copy(connect4)
  function game.evaluate(state)
    return weights.lead * state.lead / 300 + weights.middle * #state.board[4] / 60 + weights.edge * #state.board[1] / 60
  end
  return game
end

local function random_weights(weights)
  weights.lead, weights.middle, weights.edge = 0.5 + math.random() / 2, math.random() / 4, -math.random() / 4
  return weights
end

-- Games in which each move is a search of depth 4. `choose()` gives the rules for one search.
local function play(choose, compile)
  local nodes = 0
  for opening = 0, 48 do
    local state = connect4.result(connect4.result(connect4.start, opening % 7 + 1), opening // 7 + 1)
    while not connect4.utility(state) do
      local result = minimax.alphabeta(choose(), { state = state, depth = 4, compile = compile })
      nodes, state = nodes + result.nodes, connect4.result(state, result.action)
    end
  end
  return nodes
end

local function shallow(name, chooser)
  return {
    name = name,
    goal = "0.85 of `compile = true` with fixed weights",
    repeats = 1,
    run = function()
      local fixed, choose = weighted(random_weights({})), chooser()
      local function rate(...)
        local arguments, nodes = { ... }, nil
        local seconds = bench.best_seconds(5, function() nodes = play(table.unpack(arguments)) end)
        return nodes / seconds, seconds
      end
      local waiting = rate(function() return fixed end, true)
      local started = moonlab.clock()
      repeat play(choose) until moonlab.clock() - started > 2 -- Time for the builds in the background.
      local ours, seconds = rate(choose)
      return { seconds = seconds, met = ours / waiting >= 0.85, note = ("%.2f of its rate"):format(ours / waiting) }
    end,
  }
end

local function with_effect(name, pattern)
  return {
    name = "Rules that " .. name,
    goal = "8 times `compile = false`",
    repeats = 1,
    run = function()
      local verdict = judged(catalogue.matching(pattern)[1], 3)
      return { seconds = verdict.seconds, met = verdict.gain >= 8, note = ("%.1f times"):format(verdict.gain) }
    end,
  }
end

local function against_luajit(name, ratios_of)
  return {
    name = name,
    goal = "a median of twice LuaJIT, and none slower",
    repeats = 1,
    long = true,
    run = function()
      local ratios, all = ratios_of(), {}
      for _, ratio in pairs(ratios) do table.insert(all, ratio) end
      local middle = median(all)
      return { met = middle >= 2 and all[1] >= 1, note = ("median %.2f: %s"):format(middle, listed(ratios)) }
    end,
  }
end

local function times_of_own(program)
  local times = {}
  for line in output_of({ program, "tests/bench/whole_algorithms.lua" }):gmatch("[^\n]+") do
    local figures = json.decode(line)
    times[figures.workload] = figures.seconds
  end
  return times
end

-- Each is a subject, a job on it, and how often the job is done.
local SMALL_JOBS = {
  ["one tiny search"] = { "search.load('jugs')", "search.bfs(subject, options)", 1 },
  ["tiny searches"] = { "search.load('jugs')", "search.bfs(subject, options)", 3000 },
  ["tiny games"] = { "minimax.load('eleven')", "options.depth = 1 minimax.alphabeta(subject, options)", 3000 },
  ["tiny GAs"] = { "ga.load('onemax')", "options.generations = 1 ga.evolve(subject, options)", 200 },
  ["new rules each time"] = { "nil", "search.bfs(search.load('jugs'), options)", 3000 },
  ["20 ms"] = { "minimax.load('connect4')", "options.depth = 6 minimax.alphabeta(subject, options)", 1 },
  ["80 ms"] = { "minimax.load('connect4')", "options.depth = 7 minimax.alphabeta(subject, options)", 1 },
  ["a large memo"] = {
    [[(function(memo)
      for i = 1, 50000 do memo["at " .. i] = 0 end
      local function estimate(at) memo["at " .. at] = 0 return memo["at " .. at + 1] end
      return { start = 1, goal = 12, actions = function() return { 1, 2 } end, heuristic = estimate,
        result = function(at, step) return at + step end }
    end)({})]],
    "search.astar(subject, options)", 30000,
  },
  ["rules that cannot compile"] = {
    "{ start = 1, goal = 40, actions = function() return { coroutine.running() and 1, 2 } end, result = math.max }",
    "search.bfs(subject, options)", 5000,
  },
}

local SMALL_SCRIPT = [[
local subject, options = %s, { compile = %s }
local function job(options) %s end
job({ compile = false })
local started = moonlab.clock()
for _ = 1, %d do job(options) end
io.write(moonlab.clock() - started)
]]

-- In a fresh process with no builds kept, which is the worst case.
local function small_job_seconds(job, compile)
  local cache <close> = files.temporary_folder()
  local script = SMALL_SCRIPT:format(job[1], compile, job[2], job[3])
  local environment = { "XDG_CACHE_HOME=" .. cache.path }
  return tonumber(output_of({ programs.moonlab(), "-e", script }, { environment = environment }))
end

return {
  shallow("Shallow searches, one after another", function()
    local game = weighted(random_weights({}))
    return function() return game end
  end),
  shallow("Shallow searches, with new weights in a new closure", function()
    return function() return weighted(random_weights({})) end
  end),
  shallow("Shallow searches, with new weights in a shared table", function()
    local weights = {}
    local game = weighted(weights)
    return function() return random_weights(weights) and game end
  end),
  with_effect("draw random numbers", "/noisy$"),
  with_effect("count", "/best_so_far$"),
  with_effect("unmake a move", "/unmake$"),
  with_effect("call a net", "/net_judge$"),
  {
    name = "Programs in students' styles, the awkward ones too",
    goal = "a median of 20 times `compile = false`; 41 of 43 compile",
    repeats = 1,
    long = true,
    run = function()
      local gains, waits = {}, {}
      for _, program in ipairs(catalogue.matching("^samples/", "^awkward/")) do
        local verdict = judged(program, 2)
        table.insert(gains, verdict.gain)
        if verdict.compiled then table.insert(waits, verdict.first_seconds) end
      end
      local middle = median(gains)
      return {
        met = middle >= 20 and #waits >= 41,
        note = ("%d of %d compile; median %.1f times, from %.1f to %.0f"):format(#waits, #gains, middle, gains[1],
          gains[#gains]),
      }
    end,
  },
  against_luajit("Whole algorithms", function()
    local ours, ratios = times_of_own(programs.moonlab()), {}
    for name, seconds in pairs(times_of_own("luajit")) do ratios[name] = seconds / ours[name] end
    return ratios
  end),
  against_luajit("Whole algorithms in other styles", function()
    local ratios = {}
    for _, program in ipairs(catalogue.matching("^portable/")) do
      ratios[program.name] = catalogue.luajit_seconds(program) / (judged(program, 3).seconds or math.huge)
    end
    return ratios
  end),
  {
    name = "A student's alpha-beta on the library's Connect Four",
    goal = "within twice the time of the built-in one",
    repeats = 1,
    run = function()
      local own = moonlab.compile(dofile("tests/lua/compiler/algorithms/own_alphabeta.lua"))
      assert(own(9, connect4).nodes == minimax.alphabeta(connect4, { depth = 9, compile = true }).nodes)
      local ours = bench.best_seconds(5, function() own(9, connect4) end)
      local ratio = ours / bench.best_seconds(5, function() minimax.alphabeta(connect4, { depth = 9 }) end)
      return { seconds = ours, met = ratio <= 2, note = ("%.2f times its time"):format(ratio) }
    end,
  },
  {
    name = "Small jobs, with no builds kept",
    goal = "at most 1.1 times the time of `compile = false`",
    repeats = 1,
    run = function()
      local ratios, met = {}, true
      for name, job in pairs(SMALL_JOBS) do
        local interpreted, automatic = math.huge, math.huge
        for _ = 1, 5 do
          interpreted = math.min(interpreted, small_job_seconds(job, false))
          automatic = math.min(automatic, small_job_seconds(job, nil))
        end
        ratios[name] = automatic / interpreted
        met = met and ratios[name] <= 1.1
      end
      return { met = met, note = listed(ratios) }
    end,
  },
}
