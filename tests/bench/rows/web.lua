-- The browser's build, under Node.js, whose WebAssembly is Chromium's. Build it first: scripts/web --build
local bench = require("support.bench")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local programs = require("moonlab.process.programs")

local STARTS = 10

local function output_of(words)
  local run = programs.run(words)
  assert(run.code == 0, run.errors)
  return run.output
end

local function fastest(words, times)
  local best = math.huge
  for _ = 1, times do
    local started = moonlab.clock()
    assert(output_of(words) == "1\n")
    best = math.min(best, moonlab.clock() - started)
  end
  return best
end

-- Pyodide is only a peer, so it stays out of the page's own packages.
local function pyodide_folder()
  local folder = files.user_folder("cache") .. "/web/peers"
  if not files.kind(folder .. "/node_modules/pyodide") then
    output_of({ "npm", "install", "--prefix", folder, "--ignore-scripts", "pyodide@314" })
  end
  return folder .. "/node_modules/pyodide"
end

-- Each program runs the job once, from a cold start, as a student's Run does. Both interpret, on one thread.
local function against_native(name, share, setup, job)
  local timing = "moonlab.threads(1) %s local started = moonlab.clock() %s print(moonlab.clock() - started)"
  local code = timing:format(setup, job)
  return {
    name = "Browser: " .. name,
    goal = ("%.2f of native"):format(share),
    prepare = bench.browser_command,
    run = function()
      local seconds = tonumber(output_of({ "node", bench.browser_command(), "-e", code }))
      local native = tonumber(output_of({ "env", "MOONLAB_COMPILE=off", programs.moonlab(), "-e", code }))
      return { seconds = seconds, met = native / seconds >= share, note = ("%.2f of native"):format(native / seconds) }
    end,
  }
end

return {
  {
    name = "Browser: download before the first result",
    goal = "under 2.5 MB",
    repeats = 1,
    prepare = bench.browser_command,
    run = function()
      local visit = json.decode(output_of({ "node", "tests/web/first_visit.mjs" }))
      local note = ("%.2f MB gzipped, and %.2f MB with the first graph"):format(visit.result / 1e6, visit.graph / 1e6)
      return { seconds = visit.seconds, met = visit.result < 2.5e6, note = note }
    end,
  },
  {
    name = "Browser: start to print(1), under Node",
    goal = "10× Pyodide",
    repeats = 1,
    prepare = function()
      return bench.browser_command() and pyodide_folder()
    end,
    run = function(pyodide)
      local ours = fastest({ "node", bench.browser_command(), "-e", "print(1)" }, STARTS)
      local python = 'require(process.argv[1]).loadPyodide().then((python) => python.runPython("print(1)"))'
      local theirs = fastest({ "node", "-e", python, pyodide }, 3)
      local note = ("%.1f× Pyodide's %.2f s"):format(theirs / ours, theirs)
      return { seconds = ours, met = theirs >= 10 * ours, note = note }
    end,
  },
  against_native(
    "8-puzzle, all states",
    1 / 2,
    'local p = search.load("tiles", { start = "123456780" })',
    "search.explore(p)"
  ),
  against_native(
    "Connect Four to depth 10",
    1 / 2,
    'local g = minimax.load("connect4")',
    "minimax.best(g, { depth = 10 })"
  ),
  against_native(
    "evolving a tour",
    1 / 2,
    'local p = ga.load("salesman")',
    "ga.evolve(p, { generations = 2000, seed = 1 })"
  ),
  against_native(
    "a forest on the digits",
    1 / 2,
    'local d = data.load("digits")',
    "tree.forest(d, { trees = 500, seed = 1 })"
  ),
  against_native(
    "a net on the digits",
    1 / 3,
    'local d = data.load("digits")',
    'neural.train(d, { layers = { neural.dense(128, "relu"), neural.dense(10, "softmax") }, epochs = 100, seed = 1 })'
  ),
}
