-- A traced run as a worked solution, with a line for each step.
local constraints = require("moonlab.csp.constraints")
local errors = require("moonlab.support.errors")
local replay = require("moonlab.csp.replay")
local text = require("moonlab.support.text")

local M = {}

local WIDEST_CELL = 90

---@param result moonlab.csp.Run
---@param caller string
---@param header string[]
---@param row_of fun(step: moonlab.csp.Step, moment: moonlab.csp.Moment): any[]?
---@return string
local function tabulate(result, caller, header, row_of)
  local trace = result.trace or errors.raise("table() needs a trace: %s(problem, { trace = true })", caller)
  local moment, rows = replay.start(result._model), {}
  for _, step in ipairs(replay.steps(trace)) do
    replay.apply(moment, step)
    local row = row_of(step, moment)
    if row then
      table.insert(row, 1, #rows + 1)
      table.insert(rows, row)
    end
  end
  local cut = rawget(trace, "cut") and ("\nThe trace was cut here, at %s."):format(text.count(#trace, "event"))
  return text.table({ "step", table.unpack(header) }, rows) .. (cut or "")
end

---@param step moonlab.csp.Step
---@param moment moonlab.csp.Moment
---@return string
local function values_left(step, moment)
  local left = replay.some(step.pruned, function(name)
    return constraints.symbol(name) .. " " .. constraints.set(moment.domains[name])
  end, WIDEST_CELL)
  return step.failure and left .. (left ~= "" and ": " or "") .. replay.failure(step.failure) or left
end

---@param result moonlab.csp.Search
---@param caller string
---@return string
function M.search(result, caller)
  local header = { "depth", "action", result.inference == "none" and "why not" or "values left" }
  return tabulate(result, caller, header, function(step, moment)
    local event, depth = step.event, #moment.undo
    if event.kind == "reject" then
      return { depth + 1, "not " .. replay.assignment(event), constraints.describe(event.constraint) }
    elseif event.kind == "assign" then
      return { depth, replay.assignment(event), values_left(step, moment) }
    elseif event.kind == "backtrack" then
      return { depth + 1, "take back " .. replay.assignment(event), values_left(step, moment) }
    elseif event.kind ~= "start" or step.pruned[1] or step.failure then
      return { depth, event.kind, values_left(step, moment) }
    end
  end)
end

---@param result moonlab.csp.Arcs
---@return string
function M.arcs(result)
  return tabulate(result, "csp.ac3", { "arc", "removed", "left", "queued" }, function(step, moment)
    local variable = step.event.variable
    if step.pruned[1] then
      local queued = step.failure and "none: " .. replay.failure(step.failure)
        or replay.some(step.queued, replay.arc, WIDEST_CELL)
      local removed, left = constraints.set(step.lost[variable]), constraints.set(moment.domains[variable])
      return { replay.arc(step.event), removed, left, queued }
    end
    return variable and { replay.arc(step.event) }
  end)
end

---@param result moonlab.csp.Repair
---@return string
function M.repair(result)
  return tabulate(result, "csp.min_conflicts", { "action", "from", "conflicts" }, function(step)
    local event = step.event
    if event.kind == "move" then
      return { "move " .. replay.assignment(event), constraints.word(event.from), event.conflicts }
    end
    return event.variable and { "begin " .. replay.assignment(event), "", event.conflicts }
  end)
end

return M
