-- Runs a task, whole or a step at a time, and completes what the native module gives.
local native = require("moonlab.native.search")
local problems = require("moonlab.search.problem")
local Result = require("moonlab.search.result")

local M = {}

local LISTED_IN_A_STEP = 100

---@param rules table
---@param result moonlab.search.Result
---@return number
local function add_up(rules, result)
  local total, states = 0, result.states --[[@as any[] ]]
  for i, action in ipairs(result.actions) do
    total = total + rules.cost(states[i], action, states[i + 1])
  end
  return math.tointeger(total) or total
end

---Adds what every kind of result has.
---@param task moonlab.search.Task
---@param found table
---@param trace? moonlab.search.Event[]
---@return table
local function complete(task, found, trace)
  if found.missed ~= nil then
    local last = found.states[#found.states]
    problems.raise_missing_step(task.caller, task.rules, last, found.missed, task.backward ~= nil)
  end
  found.algorithm, found.problem, found.options = task.options.algorithm, task.problem, task.options
  if task.source and task.source.inexact and found.actions then
    found.cost = add_up(task.rules, found)
  end
  if task.source and task.options.compile == false then
    found.compiled, found.why = false, "compile = false, though a graph or a grid is searched as data either way"
  end
  if trace then
    found.trace, found.order = trace, {}
    for _, event in ipairs(trace) do
      if event.kind == "expand" then
        found.order[#found.order + 1] = event.state
      end
    end
  end
  return found
end

---@param task moonlab.search.Task
---@return table found
---@return userdata? run After `explore`.
function M.finish(task)
  local trace = task.options.trace and {} or nil
  local found, run = native.solve(task.options, task.forward, task.backward, trace)
  return complete(task, found, trace), run
end

---@param algorithm moonlab.search.Algorithm
---@param problem moonlab.search.Problem
---@param options table Checked.
---@return moonlab.search.Result
function M.solve(algorithm, problem, options)
  return setmetatable(M.finish(problems.task(algorithm.name, algorithm, problem, options)), Result)
end

---@param caller string
---@param algorithm moonlab.search.Algorithm
---@param problem moonlab.search.Problem
---@param options table Checked.
---@return fun(): moonlab.search.Step?, moonlab.search.Result?
function M.steps(caller, algorithm, problem, options)
  local task = problems.task(caller, algorithm, problem, options)
  if task.options.seconds then
    require("moonlab.support.errors").raise("%s: it takes no `seconds`. Leave the loop with break.", task.caller)
  end
  local trace = task.options.trace and {} or nil
  task.options.trace, task.options.listed = true, task.options.listed or LISTED_IN_A_STEP
  local run = native.start(task.options, task.forward, task.backward)
  local reader = require("moonlab.search.steps").reader(problem)
  local result
  return function()
    if result then
      return nil, result
    end
    local events, step = {}, nil
    local found = native.step(run, events)
    for _, event in ipairs(events) do
      step = reader(event) or step
    end
    if trace then
      table.move(events, 1, #events, #trace + 1, trace)
    end
    result = found and setmetatable(complete(task, found, trace), Result)
    if not step then
      return nil, result
    end
    step.events, step.result = events, result
    return step
  end
end

return M
