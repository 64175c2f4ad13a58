-- Reads a trace as steps, and keeps the assignment and the domains as they were after each.
-- A step is one event with the prunings, new arcs and failure that follow from it.
local constraints = require("moonlab.csp.constraints")
local models = require("moonlab.csp.model")
local text = require("moonlab.support.text")

local M = {}

local FOLLOWS = { prune = true, fail = true, queue = true }

---@class moonlab.csp.Step
---@field event moonlab.csp.Event Of the kind "start" for what was pruned before anything else.
---@field pruned moonlab.csp.Name[] The variables that lost values, in order.
---@field lost table<moonlab.csp.Name, any[]> Those values.
---@field queued moonlab.csp.Event[]
---@field failure? moonlab.csp.Event

---@param trace moonlab.csp.Event[]
---@return moonlab.csp.Step[] steps The first is the start.
function M.steps(trace)
  local steps = { { event = { kind = "start" }, pruned = {}, lost = {}, queued = {} } }
  for _, event in ipairs(trace) do
    local step = steps[#steps]
    if not FOLLOWS[event.kind] then
      table.insert(steps, { event = event, pruned = {}, lost = {}, queued = {} })
    elseif event.kind == "queue" then
      table.insert(step.queued, event)
    elseif event.kind == "fail" then
      step.failure = event
    else
      if not step.lost[event.variable] then
        step.lost[event.variable] = {}
        table.insert(step.pruned, event.variable)
      end
      local lost = step.lost[event.variable]
      table.move(event.values, 1, #event.values, #lost + 1, lost)
    end
  end
  return steps
end

---@class moonlab.csp.Moment
---@field assignment table<moonlab.csp.Name, any>
---@field domains table<moonlab.csp.Name, any[]> A list is replaced, and never changed.
---@field undo table<moonlab.csp.Name, any[]>[] For each assignment, the domains that it has replaced.

---@param model moonlab.csp.Model
---@return moonlab.csp.Moment
function M.start(model)
  local moment = { assignment = {}, domains = {}, undo = {} }
  for variable, name in ipairs(model.names) do
    moment.domains[name] = models.domain_of(model, variable).values
  end
  return moment
end

---@param values any[]
---@param lost any[]
---@return any[]
local function without(values, lost)
  local is_lost, left = {}, {}
  for _, value in ipairs(lost) do
    is_lost[value] = true
  end
  for _, value in ipairs(values) do
    if not is_lost[value] then
      table.insert(left, value)
    end
  end
  return left
end

---@param moment moonlab.csp.Moment
---@param step moonlab.csp.Step
function M.apply(moment, step)
  local kind, variable = step.event.kind, step.event.variable --[[@as moonlab.csp.Name]]
  if kind == "assign" or kind == "move" then
    moment.assignment[variable] = step.event.value
    table.insert(moment.undo, {})
  elseif kind == "backtrack" then
    moment.assignment[variable] = nil
    for name, values in next, table.remove(moment.undo) do
      moment.domains[name] = values
    end
  end
  local replaced = moment.undo[#moment.undo] or {}
  for _, name in ipairs(step.pruned) do
    replaced[name] = replaced[name] or moment.domains[name]
    moment.domains[name] = without(moment.domains[name], step.lost[name])
  end
end

---@param event moonlab.csp.Event
---@return string
function M.assignment(event)
  return ("%s = %s"):format(constraints.symbol(event.variable), constraints.word(event.value))
end

---@param event moonlab.csp.Event
---@return string
function M.arc(event)
  local target = event.other and constraints.symbol(event.other) or constraints.describe(event.constraint)
  return constraints.symbol(event.variable) .. " → " .. target
end

---@param failure moonlab.csp.Event
---@return string
function M.failure(failure)
  if failure.variable then
    return constraints.symbol(failure.variable) .. " has no value left"
  end
  return constraints.describe(failure.constraint) .. " has too few values for its variables"
end

---As many of the items as fit a cell or a sentence.
---@generic T
---@param items T[]
---@param write fun(item: T): string
---@param width integer
---@return string
function M.some(items, write, width)
  local parts = {}
  for i, item in ipairs(items) do
    local part = write(item)
    width = width - text.width(part) - 2
    if width < 0 and i > 1 then
      table.insert(parts, ("and %s more"):format(text.number(#items - i + 1)))
      break
    end
    parts[i] = part
  end
  return table.concat(parts, ", ")
end

return M
