-- The result of a search, and its report.
local algorithms = require("moonlab.search.algorithms")
local kinds = require("moonlab.support.kinds")
local problems = require("moonlab.search.problem")
local uniform = require("moonlab.search.uniform")

local MOST_ACTIONS = 40

---@param result moonlab.search.Result
---@return string
local function plan_line(result)
  local text, words = require("moonlab.support.text"), {}
  local actions = result.actions --[[@as any[] ]]
  for i = 1, math.min(#actions, MOST_ACTIONS) do
    words[i] = problems.line(actions[i])
  end
  if #actions > MOST_ACTIONS then
    words[#words + 1] = ("... %s more"):format(text.number(#actions - MOST_ACTIONS))
  end
  return #actions == 0 and "the start is a goal" or table.concat(words, ", ")
end

---@param result moonlab.search.Result
---@return string
local function report(result)
  local text, algorithm = require("moonlab.support.text"), algorithms.planners[result.algorithm]
  local lines = {}
  if result.status == "solved" then
    local length = text.count(#result.actions, "action")
    lines[1] = ("%s: solved in %s, cost %s"):format(algorithm.title, length, text.number(result.cost, 6))
    lines[2] = plan_line(result)
  elseif result.status == "unsolvable" then
    lines[1] = algorithm.title .. ": unsolvable: no goal can be reached from the start"
  else
    lines[1] = algorithm.title .. ": no plan found before the limit"
    lines[2] = require("moonlab.search.limits").explain(result)
  end
  lines[#lines + 1] = ("%s expanded, %s generated"):format(text.number(result.expanded), text.number(result.generated))
  if algorithm.options.heuristic and not (result.options.heuristic or uniform.original(result.problem.heuristic)) then
    lines[#lines + 1] = "The problem has no heuristic, so h was 0 everywhere."
  end
  return table.concat(lines, "\n  ")
end

---What every search counts.
---@class moonlab.search.Work: moonlab.Outcome
---@field expanded integer Nodes whose actions were tried. The goal is not one of them.
---@field generated integer Successors made, duplicates too. The start is not one of them.
---@field duplicates integer Successors that were passed over as repeats.
---@field reopened integer Times that A* put an expanded state back on the frontier.
---@field max_frontier integer The most nodes that waited at once; for searches that keep no states, the longest path.
---@field reached? integer Distinct states seen, for searches that keep them.
---@field compiled boolean Whether the search ran without the Lua interpreter.
---@field why? string Why it did not.
---@field algorithm string Such as "astar".
---@field problem moonlab.search.Problem What was searched.
---@field options table The options, with their defaults.

---@class moonlab.search.Result: moonlab.search.Work
---@field status "solved"|"unsolvable"|"limit" "unsolvable" only when every reachable state was tried.
---@field reason? "max_nodes"|"seconds"|"memory"|"depth"|"width" Which limit it was.
---@field actions? any[] The plan.
---@field states? any[] The states along the plan, from the start to the goal.
---@field cost? number The sum of the plan's step costs.
---@field iterations? integer Rounds from the start, for searches that keep no states.
---@field name? string From `compare`: the name of its row.
---@field trace? moonlab.search.Event[] With `trace = true`: all that happened.
---@field order? any[] With `trace = true`: the states in the order of their expansion.
local Result = kinds.define("search.Result", report)

---The search as a worked solution: a row for each expansion, with the frontier after it. Needs `trace = true`.
---@return string
function Result:table()
  return require("moonlab.search.steps").table(self)
end

---The nodes and edges that the search built, for a picture. Needs `trace = true`.
---@return moonlab.search.Drawing
function Result:graph()
  return require("moonlab.search.drawing").of(self)
end

return Result
