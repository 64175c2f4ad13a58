-- What the calls give, and how it prints.
local constraints = require("moonlab.csp.constraints")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local M = {}

local MOST_SHOWN, WIDTH = 60, 100

---One step of a run. Which fields it has depends on its kind.
---@class moonlab.csp.Event
---@field kind "assign"|"reject"|"prune"|"fail"|"backtrack"|"restart"|"solution"|"revise"|"queue"|"move"
---@field variable? moonlab.csp.Name In "fail", the one that has no value left.
---@field value? any
---@field values? any[] Those that "prune" takes from the variable.
---@field constraint? moonlab.csp.Constraint That is the cause, or that the arc belongs to.
---@field other? moonlab.csp.Name The variable that an arc points to.
---@field from? any The value before a move.
---@field conflicts? integer After a step of min-conflicts.
---@field number? integer Of the solution or the restart.

---What the results of this module share.
---@class moonlab.csp.Run: moonlab.Outcome
---@field problem moonlab.csp.Problem
---@field checks integer Calls of your tests. Their answers are remembered, where there is room.
---@field trace? moonlab.csp.Event[]
---@field compiled? boolean Whether your tests ended as native code.
---@field why? string If not, why.
---@field note? string What may be wrong with the problem.
---@field _model moonlab.csp.Model

---@class moonlab.csp.Search: moonlab.csp.Run
---@field assignments integer Values that were given to variables. One that breaks a constraint at once is not counted.
---@field backtracks integer Assignments that were taken back.
---@field restarts integer How often the search began again.
---@field inference string The `inference` that it used.
---@field order string How it chose the next variable.
---@field values string How it ordered the values.

---@param result table
---@return string
local function stopped_by(result)
  local causes = { seconds = "Out of time", memory = "Out of memory", callback = "Stopped by the callback" }
  return causes[result.reason] or ("Stopped at the limit of " .. result.reason)
end

---@param result moonlab.csp.Search
---@return string
local function effort(result)
  return ("%s and %s"):format(text.count(result.assignments, "assignment"), text.count(result.backtracks, "backtrack"))
end

---@param result table
---@param assignment table
---@return string
local function written(result, assignment)
  local show, names = result.problem.show, result._model.names
  if show then
    return tostring(show(assignment))
  end
  local lines = { "" }
  for i = 1, math.min(#names, MOST_SHOWN + 1) do
    local name, value = constraints.symbol(names[i]), constraints.word(assignment[names[i]])
    local part = i > MOST_SHOWN and ("... %s more"):format(text.number(#names - MOST_SHOWN))
      or ("%s = %s%s"):format(name, value, i < #names and "," or "")
    if i > 1 and text.width(lines[#lines] .. part) >= WIDTH then
      table.insert(lines, part)
    else
      lines[#lines] = lines[#lines] .. (i > 1 and " " or "") .. part
    end
  end
  return table.concat(lines, "\n")
end

---@param name string
---@param report fun(result: table): string
---@return table
local function define(name, report)
  return kinds.define(name, function(result)
    return report(result) .. (result.note and "\n" .. result.note or "")
  end)
end

---@class moonlab.csp.Result: moonlab.csp.Search
---@field status "solved"|"unsolvable"|"limit"
---@field solution? table<moonlab.csp.Name, any> When solved: the value of each variable.
local Result = define("csp.Result", function(result)
  if result.solution then
    return ("Solved with %s.\n%s"):format(effort(result), written(result, result.solution))
  end
  return ("%s, after %s."):format(result.reason and stopped_by(result) or "There is no solution", effort(result))
end)

---The search, a line for each step. It needs `trace = true`.
---@return string
function Result:table()
  return require("moonlab.csp.worked").search(self, "csp.solve")
end

---@class moonlab.csp.Count: moonlab.csp.Search
---@field count integer The solutions; at a limit, those found so far.
local Count = define("csp.Count", function(result)
  local found = text.count(result.count, "solution")
  if result.reason then
    return ("%s: at least %s, after %s."):format(stopped_by(result), found, effort(result))
  end
  return ("%s, with %s."):format(found, effort(result))
end)

---The search, a line for each step. It needs `trace = true`.
---@return string
function Count:table()
  return require("moonlab.csp.worked").search(self, "csp.count")
end

---@class moonlab.csp.Arcs: moonlab.csp.Run
---@field consistent boolean False when a domain has become empty, so that there is no solution.
---@field domains table<moonlab.csp.Name, any[]> The values that are left.
---@field revisions integer Arcs that were taken from the queue.
local Arcs = define("csp.Arcs", function(result)
  local names, revisions, rows = result._model.names, text.count(result.revisions, "revision"), {}
  for _, name in ipairs(names) do
    if #result.domains[name] == 0 then
      return ("There is no solution: after %s, %s has no value left."):format(revisions, constraints.symbol(name))
    elseif #rows < MOST_SHOWN then
      table.insert(rows, { constraints.symbol(name), constraints.set(result.domains[name]) })
    end
  end
  local more = #names > #rows and ("\n... %s more"):format(text.number(#names - #rows)) or ""
  local outcome = result.reason and stopped_by(result) or "Arc consistent"
  return ("%s after %s.\n%s%s"):format(outcome, revisions, text.table({ "variable", "values" }, rows), more)
end)

---The revisions, a line for each. It needs `trace = true`.
---@return string
function Arcs:table()
  return require("moonlab.csp.worked").arcs(self)
end

---@class moonlab.csp.Repair: moonlab.csp.Run
---@field status "solved"|"unsolvable"|"limit" It is "unsolvable" only when a domain is empty.
---@field solution? table<moonlab.csp.Name, any> When solved: the value of each variable.
---@field assignment table<moonlab.csp.Name, any> The values at the end, solved or not.
---@field conflicts integer Those of that assignment: broken sums and tests, and pairs that fail to differ.
---@field steps integer Moves after the first assignment.
local Repair = define("csp.Repair", function(result)
  local steps = text.count(result.steps, "step")
  if result.solution then
    return ("Solved in %s.\n%s"):format(steps, written(result, result.solution))
  elseif not result.reason then
    return "There is no solution: a domain is empty."
  end
  local message = "%s, with %s left after %s. There may or may not be a solution."
  return message:format(stopped_by(result), text.count(result.conflicts, "conflict"), steps)
end)

---The moves, a line for each. It needs `trace = true`.
---@return string
function Repair:table()
  return require("moonlab.csp.worked").repair(self)
end

---A list of the searches' results.
---@class moonlab.csp.Comparison: moonlab.Outcome
---@field [integer] moonlab.csp.Result
local Comparison = kinds.define("csp.Comparison", function(results)
  local rows = {}
  for i, result in ipairs(results) do
    local status = result.reason and "limit: " .. result.reason or result.status
    rows[i] = { result.inference, result.order, result.values, result.assignments, result.backtracks, status }
  end
  return text.table({ "inference", "order", "values", "assignments", "backtracks", "status" }, rows)
end)

-- A problem from the library says what it is, where one of the user's prints as any table does.
M.Problem = kinds.define("csp.Problem", function(problem)
  local model = require("moonlab.csp.model").read("print", problem)
  return ("A constraint problem of %s and %s.")
    :format(text.count(#model.names, "variable"), text.count(#model.constraints, "constraint"))
end)

M.Result, M.Count, M.Arcs, M.Repair, M.Comparison = Result, Count, Arcs, Repair, Comparison

return M
