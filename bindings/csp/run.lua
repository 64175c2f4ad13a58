-- From a problem and checked options to the engines, and on to a result.
local constraints = require("moonlab.csp.constraints")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local models = require("moonlab.csp.model")
local native = require("moonlab.native.csp")
local options = require("moonlab.support.options")
local results = require("moonlab.csp.result")
local text = require("moonlab.support.text")

local M = {}

local MOST_EVENTS = 500000
local USUAL_STEPS, STEPS_PER_VARIABLE = 100000, 10

---Puts the user's names, values and constraints in place of their numbers.
---@param model moonlab.csp.Model
---@param event table
local function translate(model, event)
  if event.variable then
    local values = models.domain_of(model, event.variable --[[@as integer]]).values
    if event.value then
      event.value = values[event.value]
    end
    if event.from then
      event.from = values[event.from]
    end
    for i, place in ipairs(event.values or {}) do
      event.values[i] = values[place]
    end
  end
  event.variable, event.other = model.names[event.variable], model.names[event.other]
  event.constraint = model.constraints[event.constraint]
end

---Reads the problem, and turns the options into the engine's settings.
---@param caller string
---@param problem moonlab.csp.Problem
---@param settings table
---@return moonlab.csp.Model
local function prepare(caller, problem, settings)
  local model, events, callback = models.read(caller, problem), settings.trace and {}, settings.callback
  if events or callback then
    settings.events = events or nil
    function settings.observe(event)
      translate(model, event)
      if events and #events < MOST_EVENTS then
        events[#events + 1] = event
      elseif events then
        events.cut = true
      end
      return callback and callback(event) == true
    end
  end
  return model
end

---Whoever picks one of the textbook's inferences expects one of its orders too.
---@param settings table
local function choose_order(settings)
  if not settings.order then
    settings.order = settings.inference == "global" and "weighted" or "mrv"
  end
end

---@param result table
---@param class table
---@param problem moonlab.csp.Problem
---@param model moonlab.csp.Model
---@param settings table
---@param has_failed boolean No solution was found.
---@return any result
local function finish(result, class, problem, model, settings, has_failed)
  if result.silent and has_failed then
    local index = model.relations[result.silent].constraint
    result.note = ("The test of constraint %d, %s, has only ever returned nil. Is a `return` missing?")
      :format(index, constraints.describe(model.constraints[index]))
  end
  result.problem, result._model, result.trace = problem, model, settings.events
  result.inference, result.order, result.values = settings.inference, settings.order, settings.values
  result.places, result.left, result.silent = nil, nil, nil
  return setmetatable(result, class)
end

---@param problem moonlab.csp.Problem
---@param settings table
---@param caller? string
---@return moonlab.csp.Result
function M.solve(problem, settings, caller)
  local model = prepare(caller or "csp.solve", problem, settings)
  choose_order(settings)
  settings.solutions = 1
  local result = native.search(model, settings)
  result.solution, result.count = result.places and models.assignment(model, result.places), nil
  if result.solution then
    result.status = "solved"
  else
    result.status = result.reason and "limit" or "unsolvable"
  end
  return finish(result, results.Result, problem, model, settings, not result.solution)
end

---@param problem moonlab.csp.Problem
---@param settings table
---@return moonlab.csp.Count
function M.count(problem, settings)
  local model = prepare("csp.count", problem, settings)
  choose_order(settings)
  local result = native.search(model, settings)
  if result.places then -- it has stopped at a solution, and so before the end
    result.reason = "solutions"
  end
  return finish(result, results.Count, problem, model, settings, result.count == 0)
end

---A loop has no status to look at, so a limit raises: it must not pass for the end of the solutions.
---@param problem moonlab.csp.Problem
---@param settings table
---@return fun(): table?
function M.solutions(problem, settings)
  local model = prepare("csp.solutions", problem, settings)
  choose_order(settings)
  local run = native.start(model, settings) ---@type userdata?
  return function()
    local started = core.clock()
    local result = run and native.next(run) or {}
    settings.seconds = settings.seconds and math.max(settings.seconds - (core.clock() - started), 1e-9)
    if result.places then
      return models.assignment(model, result.places)
    elseif result.reason and result.reason ~= "callback" then
      local message = ("%scsp.solutions: the search ran out of %s after %s, and there may be more.")
        :format(core.where(), result.reason, text.count(result.count, "solution"))
      errors.throw(result.reason == "memory" and "memory" or "error", message)
    end
    run = nil
    return nil
  end
end

---@param problem moonlab.csp.Problem
---@param settings table
---@return moonlab.csp.Arcs
function M.ac3(problem, settings)
  local model = prepare("csp.ac3", problem, settings)
  local result = native.ac3(model, settings)
  result.domains = {}
  for variable, left in ipairs(result.left) do
    local values = models.domain_of(model, variable).values
    for i = 1, #left do
      left[i] = values[left[i]]
    end
    result.domains[model.names[variable]] = left
  end
  return finish(result, results.Arcs, problem, model, settings, not result.consistent)
end

---@param problem moonlab.csp.Problem
---@param settings table
---@return moonlab.csp.Repair
function M.min_conflicts(problem, settings)
  local model = prepare("csp.min_conflicts", problem, settings)
  if not settings.steps then
    local is_timed = settings.seconds and settings.seconds < math.huge
    settings.steps = is_timed and math.huge or math.max(USUAL_STEPS, STEPS_PER_VARIABLE * #model.names)
  end
  settings.first_places = settings.initial and models.places(model, settings.initial, "initial")
  for _, domain in ipairs(model.domains) do
    if #domain.values == 0 then
      local result = { status = "unsolvable", assignment = {}, conflicts = 0, steps = 0, checks = 0 }
      return finish(result, results.Repair, problem, model, settings, true)
    end
  end
  local result = native.repair(model, settings)
  result.assignment = models.assignment(model, result.places)
  if result.reason then
    result.status = "limit"
  else
    result.status, result.solution = "solved", result.assignment
  end
  return finish(result, results.Repair, problem, model, settings, not result.solution)
end

local COMPARED = {
  { inference = "none", order = "listed" },
  { inference = "none", order = "mrv" },
  { inference = "forward", order = "listed" },
  { inference = "forward", order = "mrv" },
  { inference = "forward", order = "mrv_degree", values = "lcv" },
  { inference = "arcs", order = "mrv" },
  { inference = "global", order = "weighted" },
}

---@param problem moonlab.csp.Problem
---@param chosen table
---@return moonlab.csp.Comparison
function M.compare(problem, chosen)
  local comparison = {}
  for i, method in ipairs(COMPARED) do
    local settings, started = options.merge(chosen, { values = "listed" }, method), core.clock()
    settings.seconds = chosen.seconds and chosen.seconds / #COMPARED
    comparison[i] = M.solve(problem, settings, "csp.compare")
    comparison[i].seconds = core.clock() - started
    comparison.reason = comparison.reason or comparison[i].reason
  end
  return setmetatable(comparison, results.Comparison)
end

return M
