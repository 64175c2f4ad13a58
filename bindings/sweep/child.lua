-- One run, in its own process.
local core = require("moonlab.native.core")
local explain = require("moonlab.explain")
local host = require("moonlab.host")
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
  return results or {}
end

---@param problem any
---@return string
local function handler(problem)
  return tostring(explain.error(problem, 2))
end

---Sends { results | error, seconds, sources } to the parent.
---@param parent any
---@param experiment moonlab.sweep.Experiment
---@param p table The parameters, with `seed` and `folder`.
---@param sources moonlab.sweep.Sources
return function(parent, experiment, p, sources)
  io.stdout:setvbuf("line")
  if experiment.megabytes then
    local bytes = math.ceil(math.min(experiment.megabytes, 1e9) * 2 ^ 20)
    core.memory(bytes)
    host.limit_heap(bytes)
  end
  core.randomseed(p.seed)
  local started = core.clock()
  local ok, outcome = host.protect(function()
    return checked((experiment.run(p)))
  end, handler)
  local seconds = core.clock() - started
  host.limit_heap(math.maxinteger)
  io.stdout:flush()
  parent:send(json.encode({ [ok and "results" or "error"] = outcome, seconds = seconds, sources = sources.loaded }))
end
