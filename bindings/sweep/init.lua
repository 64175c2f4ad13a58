---Runs an experiment as `moonlab sweep` does, and reads its results back. It is no global: `require "moonlab.sweep"`.
---@class moonlab.sweep
local M = {}

local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local records = require("moonlab.sweep.records")

-- The examples share their beginning, which makes a small sweep, and their end.
local EXAMPLE = [[
local sweep = require("moonlab.sweep")
local script = os.tmpname()
local folder = script .. "-runs"
io.open(script, "w"):write("return { grid = { x = { 2, 3 } }, run = function(p) return { y = p.x * p.x } end }"):close()
local result = sweep.run(script, folder)
%s
os.execute("rm -r " .. script .. " " .. folder)]]

local FOLDER = { "folder", options.path, "The folder of the results." }

---@param script string
---@param folder string
---@param chosen table
---@return moonlab.sweep.Result
local function run_sweep(script, folder, chosen)
  local session, pools = require("moonlab.sweep.session"), require("moonlab.process.pool")
  if chosen.keep and chosen.fresh then
    errors.raise("sweep.run: choose one of keep and fresh.")
  end
  local given = options.merge(chosen, { out = folder })
  given.seconds = nil -- in an experiment that is the limit of each run
  local settings = { jobs = chosen.workers, deadline = chosen.seconds and core.clock() + chosen.seconds }
  -- In a process of its own, since loading an experiment replaces `arg` and some of the library's functions.
  local pool <close> = pools.new("sweep.run", 1)
  local job = pool:add({
    run = function()
      local experiment, sources = session.load(script, given)
      local tasks = require("moonlab.sweep.plan").tasks(experiment, {}, sources)
      return session.run(experiment, session.open(experiment, sources, tasks, given), tasks, settings)
    end,
    explain = function(problem)
      if type(problem) == "string" then
        return problem
      end
      return (tostring(problem):gsub("  %-%-keep ", "  keep = true "):gsub("  %-%-fresh", "  fresh = true"))
    end,
  })
  pool:next()
  if job.problem then
    errors.throw(job.error_type --[[@as moonlab.ErrorType]], job.problem)
  elseif not job.values then
    errors.raise("sweep.run: the sweep's process %s.", pools.describe_ending(job))
  end
  return setmetatable(job.values[1], session.Result)
end

declare.algorithm({
  name = "sweep.run",
  help = "Does the runs of an experiment that the folder lacks. After a limit, the same call goes on from there.",
  example = EXAMPLE:format("print(result) --> 2 runs: 2 done now, 0 done before, 0 failed."),
  takes = { { "script", options.path, "The experiment's file." }, FOLDER },
  options = {
    workers = options.integer(1, 1024):describe("Runs at a time. By default the cores."),
    seeds = options.integer(1):describe("Run seeds 1 to this, whatever the file says."),
    samples = options.integer(1):describe("Draw this many points of the grid at random."),
    keep = options.boolean(false):describe("After a change to the script, data or moonlab, the old runs count."),
    fresh = options.boolean(false):describe("Set the old runs aside, and start again."),
  },
  gives = "moonlab.sweep.Result",
  run = run_sweep,
})

---@param folder string
---@return moonlab.sweep.Run[] runs
---@return moonlab.sweep.Manifest manifest
local function read(folder)
  local manifest = records.manifest(folder)
  if not manifest then
    errors.raise("%s holds no sweep. Make one with: moonlab sweep FILE --out %s", folder, folder)
  end
  local runs, damaged = records.runs(folder)
  for _, path in ipairs(damaged) do
    io.stderr:write(("%s is damaged and is left out. The sweep will do that run again.\n"):format(path))
  end
  return runs, manifest --[[@as moonlab.sweep.Manifest]]
end

declare.call({
  name = "sweep.runs",
  help = "Every finished run, with its series and its error.",
  example = EXAMPLE:format("print(#sweep.runs(folder)) --> 2"),
  takes = { FOLDER },
  gives = "moonlab.sweep.Run[]",
  run = function(folder)
    return (read(folder))
  end,
})

declare.call({
  name = "sweep.summary",
  help = "The mean, deviation and 95% interval of each result for each configuration. `plot` draws it.",
  example = EXAMPLE:format("print(sweep.summary(folder).groups[2].estimates.y.mean) --> 9"),
  takes = { FOLDER },
  gives = "moonlab.sweep.Summary",
  run = function(folder)
    local runs, manifest = read(folder)
    return require("moonlab.sweep.summary").new(runs, manifest.title or manifest.script)
  end,
})

---@param folder string
---@return moonlab.Dataset
local function load_dataset(folder)
  local columns, rows = require("moonlab.sweep.tidy").by_run((read(folder)))
  local types = {}
  for _, row in ipairs(rows) do
    rawset(row, "n", nil)
    for column, name in ipairs(columns) do
      local cell = row[column]
      if type(cell) == "string" then
        types[name] = "category"
      elseif cell == math.huge or cell == -math.huge then
        row[column] = nil
      end
    end
  end
  return require("moonlab.data").table({ columns = columns, rows = rows, types = types, target = #columns - 2 })
end

declare.call({
  name = "sweep.load",
  help = [[
A dataset with a row for each run, as `moonlab report --csv` prints it. The target is the last result.
NaN and infinity are missing values there.]],
  example = EXAMPLE:format("print(sweep.load(folder).target) --> y"),
  takes = { FOLDER },
  gives = "moonlab.Dataset",
  run = load_dataset,
})

return declare.export("sweep", M)
