-- One run, in its own process.
local core = require("moonlab.native.core")
local generator = require("moonlab.support.generator")
local json = require("moonlab.native.json")
local records = require("moonlab.sweep.records")
local show = require("moonlab.support.show")

---@param results any
---@return table
local function checked(results)
  if results ~= nil and type(results) ~= "table" then
    error(("run(p) returned %s. Name it: return { result = ... }"):format(show.brief(results)), 0)
  end
  for name, value in core.pairs(results or {}) do
    if type(value) == "table" and rawget(value, "n") == rawlen(value) then
      value = table.move(value, 1, rawlen(value), 1, {}) -- a dataset's column, without its length
      results[name] = value
    end
    if type(name) ~= "string" or not records.is_result(value) then
      local advice = "Results have names, and are numbers, strings, booleans or lists of numbers.\n"
        .. "For a curve, list one number from each entry of a history. Save anything else in a file under p.folder."
      error(
        ("run(p) returned %s = %s.\n%s"):format(
          type(name) == "string" and name or "[" .. show.brief(name) .. "]",
          show.brief(value),
          advice
        ),
        0
      )
    end
  end
  json.encode(results or {}) -- what cannot be stored must fail this run, and not the sweep
  return results or {}
end

---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param task moonlab.sweep.Task
---@return table results
---@return number seconds
---@return table<string, string> used The hashes of the files that it used, beyond those of the script's top.
return function(experiment, folder, task)
  io.stdout:setvbuf("line")
  local p = core.copy(task.parameters)
  p.seed, p.folder = task.seed, folder:folder_of(task)
  generator.seed(p.seed)
  folder.sources:start_watching()
  local started = core.clock()
  local results = experiment.run(p)
  local seconds = core.clock() - started
  return checked(results), seconds, folder.sources:stop_watching(folder.accepted)
end
