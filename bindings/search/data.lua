-- Graphs and grids are ordinary problems, whose Lua rules stand for data that C can search alone.
-- A problem is searched as data for as long as its rules are the ones that it was made with.
local M = {}

---@class moonlab.search.Data
---@field native userdata
---@field rules table<string, function>
---@field check_state fun(caller: string, start: any)
---@field needs_goal? boolean Its heuristic measures the way to a goal state.
---@field inexact? boolean Its costs are rounded in C, so a plan's cost is added up again.

---@type table<function, moonlab.search.Data>
local by_actions = setmetatable({}, { __mode = "k" })

---@param data moonlab.search.Data
function M.register(data)
  by_actions[data.rules.actions] = data
end

---@param rules table
---@return moonlab.search.Data?
function M.behind(rules)
  local data = by_actions[rules.actions]
  if not data or rules.result ~= data.rules.result or rules.cost ~= data.rules.cost then
    return nil
  end
  local goal_is_state = rules.goal ~= nil and type(rules.goal) ~= "function"
  if not goal_is_state and rules.goal ~= data.rules.goal then
    return nil
  end
  local own_heuristic = rules.heuristic == data.rules.heuristic and (goal_is_state or not data.needs_goal)
  if rules.heuristic ~= nil and not own_heuristic then
    return nil
  end
  return data
end

return M
