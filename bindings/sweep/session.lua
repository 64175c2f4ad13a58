-- One sitting of a sweep, for the command and for sweep.run: the experiment, its runs, and what became of them.
local core = require("moonlab.native.core")
local folders = require("moonlab.sweep.folder")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local plan = require("moonlab.sweep.plan")
local scripts = require("moonlab.support.scripts")
local sources_of = require("moonlab.sweep.sources")
local text = require("moonlab.support.text")

local M = {}

---What a sitting of a sweep did.
---@class moonlab.sweep.Result: moonlab.Outcome
---@field runs integer How many the experiment asks for.
---@field done integer How many were done now.
---@field done_before integer How many the folder held already.
---@field failed integer How many failed, or ran out of their own time.
M.Result = kinds.define("sweep.Result", function(result)
  local words = ("%s: %s done now, %s done before, %s failed"):format(
    text.count(result.runs, "run"),
    text.number(result.done),
    text.number(result.done_before),
    text.number(result.failed)
  )
  local left = result.runs - result.done - result.done_before - result.failed
  return left > 0 and ("%s, %s not run."):format(words, text.number(left)) or words .. "."
end)

---Runs the top of the file, which must do the same in each sitting and on each node.
---@param script string
---@param given table The fields that replace the file's own, and `out`.
---@return moonlab.sweep.Experiment
---@return moonlab.sweep.Sources
function M.load(script, given)
  local chunk, sources = scripts.load(script), sources_of.new(script)
  sources:ignore(given.out and given.out .. "/runs")
  _G.arg = { [0] = script }
  generator.seed(0)
  sources:start_watching()
  local experiment = plan.check(script, (chunk()))
  sources.loaded = options.merge(sources.loaded, sources:stop_watching())
  for _, name in ipairs({ "seeds", "samples", "seconds", "megabytes" }) do
    experiment[name] = given[name] or experiment[name]
  end
  return experiment, sources
end

---@param experiment moonlab.sweep.Experiment
---@param sources moonlab.sweep.Sources
---@param tasks moonlab.sweep.Task[]
---@param given { out: string, keep: boolean?, fresh: boolean? }
---@return moonlab.sweep.Folder
function M.open(experiment, sources, tasks, given)
  return folders.open(given.out, sources, tasks, { keep = given.keep, fresh = given.fresh, title = experiment.title })
end

---Does the runs that are left, on this machine.
---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@param settings { jobs: integer?, deadline: number?, task: string? }
---@return moonlab.sweep.Result
function M.run(experiment, folder, tasks, settings)
  -- Reading the whole folder in each of a thousand Slurm tasks would be slow, and the runner skips what is done.
  local left = settings.task and tasks or folders.unfinished(folder.path, tasks)
  local done, failed =
    require("moonlab.sweep.runner").run(experiment, folder, left, settings.jobs or core.threads(), settings.deadline)
  local result = { runs = #tasks, done = done, done_before = #tasks - #left, failed = failed }
  if done + failed < #left then
    result.reason = "seconds"
  end
  return setmetatable(result, M.Result)
end

return M
