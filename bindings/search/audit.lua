-- The verdict on a heuristic.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local problems = require("moonlab.search.problem")
local run = require("moonlab.search.run")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.search.Overestimate
---@field state any The overestimated state that is nearest to a goal.
---@field h number Its heuristic.
---@field cost number The cost of a plan from there; the cheapest, when the check was complete.
---@field count integer How many states are overestimated.

---@class moonlab.search.Inconsistency
---@field state any Where the first such step begins.
---@field action any What makes the step. It is nil when the fault is a goal whose h is not 0.
---@field new_state any Where it ends.
---@field h number The heuristic before it.
---@field new_h? number The heuristic after it.
---@field cost? number Its cost, which is less than h - new_h.
---@field count integer How many steps are so.

local ANSWERS = { [true] = "yes", [false] = "no" }

---@param value number
---@return string
local function exactly(value)
  return text.number(value, 13)
end

---@param check moonlab.search.HeuristicCheck
---@return string
local function report(check)
  local function label(state)
    return problems.label(check.problem, state)
  end
  local over, drop = check.overestimate, check.inconsistency
  local lines = { "Admissible: " .. (ANSWERS[check.admissible] or "not known") }
  if over then
    local line = "  h(%s) = %s, but a goal can be reached from there at a cost of %s."
    lines[#lines + 1] = line:format(label(over.state), exactly(over.h), exactly(over.cost))
  end
  lines[#lines + 1] = "Consistent: " .. (ANSWERS[check.consistent] or "not known")
  if drop and drop.cost then
    local line = "  The step %s → %s costs %s, but h falls from %s to %s."
    local from, to = label(drop.state), label(drop.new_state)
    lines[#lines + 1] = line:format(from, to, exactly(drop.cost), exactly(drop.h), exactly(drop.new_h))
  elseif drop then
    lines[#lines + 1] = ("  h(%s) = %s, but at a goal it must be 0."):format(label(drop.state), exactly(drop.h))
  end
  local states, steps = text.count(check.count, "state"), text.count(check.generated, "step")
  lines[#lines + 1] = ("Checked %s and %s."):format(states, steps)
  if check.reason then
    table.insert(lines, require("moonlab.search.limits").explain(check))
  end
  if check.complete and check.goals == 0 then
    lines[#lines + 1] = "No goal can be reached, so no estimate can be too high."
  end
  return table.concat(lines, "\n")
end

---@class moonlab.search.HeuristicCheck: moonlab.search.Work
---@field admissible? boolean Whether h never exceeds the true cost; nil when a limit left that open.
---@field consistent? boolean Whether h is 0 at the goals and never falls by more than a step's cost; nil likewise.
---@field overestimate? moonlab.search.Overestimate Why it is not admissible.
---@field inconsistency? moonlab.search.Inconsistency Why it is not consistent.
---@field count integer The states checked.
---@field generated integer The steps checked.
---@field goals integer The goals among the states.
---@field complete boolean Whether every reachable state was checked.
---@field status "complete"|"limit" The same, as a word.
local Check = kinds.define("search.HeuristicCheck", report)

---@param fault? table
---@param complete boolean
---@return boolean?
local function verdict(fault, complete)
  if fault then
    return false
  end
  return complete or nil
end

---@param algorithm moonlab.search.Algorithm
---@param problem moonlab.search.Problem
---@param options table Checked.
---@return moonlab.search.HeuristicCheck
function M.check(algorithm, problem, options)
  local task = problems.task(algorithm.name, algorithm, problem, options)
  if not task.rules.heuristic then
    errors.raise('search.check_heuristic: the problem has no "heuristic". It must be a function.')
  end
  local check = run.finish(task)
  local over = check.overestimate
  check.count, check.complete = check.reached, check.reason == nil
  check.status = check.complete and "complete" or "limit"
  -- When every step is consistent, an overestimate can only begin at a goal.
  if over and not check.inconsistency then
    check.inconsistency = { state = over.state, h = over.h, count = 0 }
  end
  check.admissible = verdict(over, check.complete)
  check.consistent = verdict(check.inconsistency, check.complete)
  return setmetatable(check, Check)
end

return M
