-- Backtracking, AC-3 and min-conflicts, a step at a time.
local constraints = require("moonlab.csp.constraints")
local moments = require("moonlab.csp.views.moment")
local replay = require("moonlab.csp.replay")
local text = require("moonlab.support.text")

local M = {}

local LONGEST_LIST, MOST_ROWS = 110, 12

---@param step moonlab.csp.Step
---@return string
local function consequences(step)
  local losses = replay.some(step.pruned, function(name)
    local lost = step.lost[name]
    return constraints.symbol(name) .. " loses " .. (#lost > 1 and constraints.set(lost) or constraints.word(lost[1]))
  end, LONGEST_LIST)
  local failure = step.failure and (" Now %s."):format(replay.failure(step.failure)) or ""
  return (losses ~= "" and (" Then %s."):format(losses) or "") .. failure
end

---@type table<string, fun(event: moonlab.csp.Event, step: moonlab.csp.Step): string>
local SENTENCES = {
  start = function(_, step)
    return "Each variable begins with its whole domain." .. consequences(step)
  end,
  assign = function(event, step)
    local conflicts = event.conflicts and (" That makes %s so far."):format(text.count(event.conflicts, "conflict"))
    return ("Assign %s.%s"):format(replay.assignment(event), conflicts or consequences(step))
  end,
  reject = function(event)
    return ("%s would break %s."):format(replay.assignment(event), constraints.describe(event.constraint))
  end,
  backtrack = function(event, step)
    return ("Take back %s.%s"):format(replay.assignment(event), consequences(step))
  end,
  restart = function()
    return "Start again, now knowing which variables fail most often."
  end,
  solution = function(event)
    return ("Every variable has a value, and every constraint holds: this is solution %d."):format(event.number)
  end,
  revise = function(event, step)
    local queued = step.queued[1] and (" Queue %s."):format(replay.some(step.queued, replay.arc, LONGEST_LIST))
    local outcome = step.pruned[1] and consequences(step) or " Every value has a partner, so nothing changes."
    return ("Revise %s.%s%s"):format(replay.arc(event), outcome, queued or "")
  end,
  move = function(event)
    local name, left = constraints.symbol(event.variable), text.count(event.conflicts or 0, "conflict")
    local from, to = constraints.word(event.from), constraints.word(event.value)
    local move = event.from == event.value and "stays at " .. to or ("moves from %s to %s"):format(from, to)
    return ("%s is in conflict, and %s. That leaves %s."):format(name, move, left)
  end,
}

---All the variables, or of many just those that the step is about.
---@param model moonlab.csp.Model
---@param step moonlab.csp.Step
---@param scene moonlab.csp.Scene
---@return any[][]
local function rows_of(model, step, scene)
  local names, rows = model.names, {}
  if #names > MOST_ROWS then
    names = {}
    if not step.lost[step.event.variable] then
      names[1] = step.event.variable
    end
    table.move(step.pruned, 1, #step.pruned, #names + 1, names)
  end
  for i, name in ipairs(names) do
    local value = scene.assignment[name]
    local left = value ~= nil and "= " .. constraints.word(value)
      or scene.domains and constraints.set(scene.domains[name])
    rows[i] = { constraints.symbol(name), left or "", marked = name == step.event.variable or step.lost[name] ~= nil }
  end
  return rows
end

---@param result table
---@param settings table
---@return integer? count
---@return function?
local function steps_of(result, settings)
  if not result.trace then
    return nil
  end
  local model, steps, layout = result._model, replay.steps(result.trace), {}
  local moment, done = replay.start(model), 0
  return #steps,
    function(index)
      for skipped = done + 1, index do
        replay.apply(moment, steps[skipped])
      end
      done = index
      local step = steps[index]
      local scene = { assignment = moment.assignment, focus = step.event }
      if result.conflicts then
        scene.troubled = moments.in_conflict(model, moment.assignment)
      elseif result.inference ~= "none" then
        scene.domains = moment.domains
        scene.troubled = step.failure and step.failure.variable and { [step.failure.variable] = true }
      end
      local picture = moments.board(result.problem, model, scene)
      if not picture then
        picture = moments.graph(result.problem, model, scene, settings.nodes)
        picture.layout = layout
      end
      local ending = index == #steps and not result.solution and " " .. tostring(result):match("^[^\n]*") or ""
      return {
        sentence = SENTENCES[step.event.kind](step.event, step) .. ending,
        picture = picture,
        header = { "variable", scene.domains and "values" or "value" },
        rows = rows_of(model, step, scene),
      }
    end
end

M.Result, M.Count, M.Arcs, M.Repair = steps_of, steps_of, steps_of, steps_of

return M
