-- The wording for rules that misbehave. bindings/rules finds the faults.
local core = require("moonlab.native.core")
local states = require("moonlab.support.states")
local brief = require("moonlab.support.show").brief

local M = {}

---@class moonlab.RuleFault
---@field rule? string
---@field rules table<string, any>
---@field state any As it was handed to the rule.
---@field action any
---@field value any What the rule returned.
---@field problem string
---@field after any The state as it is now.
---@field chance boolean

---@param rule string
---@return string
local function signature(rule)
  local parameters = { result = "state, action", cost = "state, action, new_state" }
  return ("%s(%s)"):format(rule, parameters[rule] or "state")
end

local ADVICE = {
  list = "It must return a list of actions with no gaps, such as {1, 2, 3}, or {} for none.",
  chances = "It must return a list of {action, probability}, with no negative probability.",
  total = "The probabilities must add up to 1.",
  truth = "It must return true or false: in Lua, 0 counts as true.",
  number = "It must return a number.",
  distance = "It must return a number of 0 or more.",
  player = 'It must return 1 for the maximiser, 2 or more for a minimiser, or "chance".',
  no_chances = "The game has no chances(state) to list the outcomes. Add it.",
}

---@param fault moonlab.RuleFault
---@return string message
---@return any culprit
function M.returned(fault)
  local rule, advice = assert(fault.rule), ADVICE[fault.problem]
  local verb = fault.problem == "action" and "listed" or "returned"
  local lines = { ("%s %s %s."):format(signature(rule), verb, brief(fault.value)), "  state:  " .. brief(fault.state) }
  if fault.action ~= nil then
    lines[#lines + 1] = "  action: " .. brief(fault.action)
  end
  if fault.value == nil then
    advice = (advice or "It must return the new state.") .. " Is a `return` missing?"
  end
  lines[#lines + 1] = advice or states.fault(fault.value, fault.problem)
  return table.concat(lines, "\n"), fault.rules[rule]
end

---Tries each rule on a copy of the state, to find one that changes it.
---@param fault moonlab.RuleFault
local function find_culprit(fault)
  local function changes(rule, action, ...)
    local trial = core.copy(fault.state)
    local _, value = pcall(fault.rules[rule], trial, action, ...)
    if not fault.rule and not core.equal(trial, fault.state) then
      fault.rule, fault.action, fault.after = rule, action, trial
    end
    return value
  end
  for _, rule in ipairs({ "goal", "heuristic", "player", "utility", "evaluate" }) do
    changes(rule)
  end
  local listed = changes(fault.chance and "chances" or "actions")
  for _, item in ipairs(type(listed) == "table" and listed or {}) do
    local action = fault.chance and item[1] or item
    changes("cost", action, changes("result", action))
  end
end

local SHARED = [[
a rule changed a state that the search had stored.
  before: %s
  after:  %s
A new state may share tables with the old one, but then no rule may change them.
In result(state, action), copy the whole state before you change it:
  local next_state = moonlab.copy(state)]]

local CHANGED = [[
%s changed the state it was given.%s
  before: %s
  after:  %s
The search still needs that state to try other actions.
Copy it first, then change %sthe copy:
  local next_state = moonlab.copy(state)]]

---@param fault moonlab.RuleFault
---@return string message
---@return any culprit
function M.changed(fault)
  if not fault.rule then
    find_culprit(fault)
  end
  local rule, before, after = fault.rule, brief(fault.state), brief(fault.after)
  if not rule then
    return SHARED:format(before, after), fault.rules.result
  end
  local action = fault.action ~= nil and "\n  action: " .. brief(fault.action) or ""
  return CHANGED:format(signature(rule), action, before, after, rule == "result" and "and return " or ""),
    fault.rules[rule]
end

return M
