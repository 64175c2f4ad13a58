-- Checks a problem, and picks out the rules that a search will call.
local core = require("moonlab.native.core")
local data = require("moonlab.search.data")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.search")
local options = require("moonlab.support.options")
local uniform = require("moonlab.search.uniform")

local M = {}

---@class moonlab.search.Problem
---@field start any The first state.
---@field actions fun(state: any): any[] What can be done in a state, in the order in which to try it.
---@field result fun(state: any, action: any): any The new state. It must leave the old one as it is.
---@field goal? any A function of a state that gives true at a goal, or the goal state itself.
---@field cost? fun(state: any, action: any, new_state: any): number The cost of a step; 1 without it.
---@field heuristic? fun(state: any): number An estimate of the cost from a state to a goal; 0 without it.
---@field show? fun(state: any): string A state as text, for reports and pictures.
---@field looks? table For `plot.play`: a shape and a colour for characters of `show`.
---@field predecessors? fun(state: any): any[] For `bidirectional`: the states from which one action leads here.
---@field reversible? boolean For `bidirectional`: every action can be undone by another.
---@field map? moonlab.search.Map Set by `map:problem`: the map that it is on.

local FIELDS = {
  start = options.custom("a state", options.any().accepts),
  actions = options.func(),
  result = options.func(),
  goal = options.custom("a function or a state", options.any().accepts),
  cost = options.func(),
  heuristic = options.func(),
  show = options.func(),
  predecessors = options.func(),
  reversible = options.boolean(),
}
local REQUIRED = {
  explore = { "start", "actions", "result" },
  search = { "start", "actions", "result", "goal" },
}

---The cost of going backward: that of the cheapest action that makes the step forward.
---@param caller string
---@param rules table
---@return function?
local function backward_cost(caller, rules)
  local actions, result, cost = rules.actions, rules.result, rules.cost
  if not cost then
    return nil
  end
  return function(later, _, earlier)
    local least
    for _, action in ipairs(actions(earlier)) do
      if core.equal(result(earlier, action), later) then
        local step = cost(earlier, action, later)
        if not least or step < least then
          least = step
        end
      end
    end
    return least or M.raise_missing_step(caller, rules, earlier, later, true)
  end
end

---@param predecessors function
---@return function
local function listing_predecessors(predecessors)
  return function(state)
    local states = predecessors(state)
    if type(states) ~= "table" then
      local brief = require("moonlab.support.show").brief
      local advice = "It must return a list of the states from which one action leads to it."
      errors.raise("predecessors(state) returned %s.\n  state:  %s\n%s", brief(states), brief(state), advice)
    end
    return states
  end
end

---@param _ any
---@param earlier any
---@return any
local function go_to(_, earlier)
  return earlier
end

---The problem from its goal.
---@param caller string
---@param rules table
---@param source? moonlab.search.Data
---@return table
local function backward(caller, rules, source)
  local goal = rules.goal
  if type(goal) == "function" then
    errors.raise("%s: it also searches from the goal, so `goal` must be a state, not a function.", caller)
  elseif source then
    return { data = source.native, start = goal, backward = true }
  elseif not (rules.predecessors or rules.reversible) then
    errors.raise(
      "%s: the problem does not say how to go backward.\nIf every action can be undone, add reversible = true. "
        .. "If not, add predecessors(state), which lists the states that lead to it.",
      caller
    )
  end
  if type(goal) == "table" and type(rules.start) == "table" and not getmetatable(goal) then
    goal = debug.setmetatable(core.copy(goal), debug.getmetatable(rules.start))
  end
  return {
    start = goal,
    actions = rules.predecessors and listing_predecessors(rules.predecessors) or rules.actions,
    result = rules.predecessors and go_to or rules.result,
    cost = backward_cost(caller, rules),
  }
end

---Explains a step of a plan that no action makes.
---@param caller string
---@param rules table
---@param from any
---@param to any
---@param is_two_sided boolean Whether the search also goes backward from the goal.
function M.raise_missing_step(caller, rules, from, to, is_two_sided)
  local brief = require("moonlab.support.show").brief
  local cause = "An action did so earlier in the search. The rules must give the same answer each time:\n"
    .. "look for math.random, or a variable outside the state that they change."
  if is_two_sided then
    cause = rules.predecessors and "Yet predecessors(state) lists the first for the second. Make it agree with result."
      or "Yet one leads the other way, so the problem is not reversible. Give it predecessors(state) instead."
  end
  errors.raise("%s: no action makes this step.\n  from: %s\n  to:   %s\n%s", caller, brief(from), brief(to), cause)
end

---@param caller string
---@param name string
---@param subject any
local function refuse_map_or_game(caller, name, subject)
  if type(subject) ~= "table" then
    return
  elseif require("moonlab.support.kinds").of(subject) == "search.Map" then
    errors.raise("%s: this is a map. Search map:problem{ start = {x, y}, goal = {x, y} }.", caller)
  elseif subject.utility and subject.player and subject.goal == nil then
    local goal = name == "explore" and "" or ", { goal = f }"
    errors.raise("%s: this is a game. Search its positions with search.from_game(game%s).", caller, goal)
  end
end

---@class moonlab.search.Task
---@field caller string
---@field problem moonlab.search.Problem
---@field rules table The problem's fields, as the options amend them.
---@field options table
---@field forward table What the native module is given.
---@field backward? table
---@field source? moonlab.search.Data

local STAND_INS = { "start", "goal", "cost", "heuristic" }
local USUAL_CAP, USUAL_CAP_ON_A_PATH = 1e7, 1e8

---The default of `max_nodes`.
---@param keeps_states boolean
---@param chosen table
---@param is_finite boolean Whether the problem is a graph or a grid.
---@return number
local function usual_cap(keeps_states, chosen, is_finite)
  if not keeps_states then
    return USUAL_CAP_ON_A_PATH
  end
  local must_end = is_finite and (chosen.repeats or "graph") == "graph"
  return must_end and math.huge or USUAL_CAP
end

---@param caller string
---@param algorithm moonlab.search.Algorithm
---@param problem moonlab.search.Problem
---@param chosen table Checked options. They gain `algorithm` and `max_nodes`.
---@return moonlab.search.Task
function M.task(caller, algorithm, problem, chosen)
  local name = algorithm.name:sub(#"search." + 1)
  refuse_map_or_game(caller, name, problem)
  local rules = options.fields(caller, "problem", problem, FIELDS, REQUIRED[name] or REQUIRED.search)
  if chosen.depth == math.huge then
    chosen.depth = nil
  end
  local keeps_states = not (algorithm.keeps_only_path and algorithm.keeps_only_path(chosen))
  if not keeps_states and (chosen.repeats == "graph" or chosen.goal_test) then
    local message = '%s: with a depth it keeps only its path, so it takes neither goal_test nor repeats = "graph".'
    errors.raise(message, caller)
  end
  if chosen.start ~= nil then
    rules.start = chosen.start
  end
  for _, field in ipairs(STAND_INS) do
    rules[field] = uniform.original(rules[field])
  end
  if algorithm.options.heuristic then
    rules.heuristic = chosen.heuristic or rules.heuristic
  else
    rules.heuristic = nil
  end
  local source = data.behind(rules)
  if source then
    source.check_state(caller, rules.start)
    if rules.goal ~= nil and type(rules.goal) ~= "function" then
      source.check_state(caller, rules.goal)
    end
  end
  chosen.algorithm = name
  chosen.max_nodes = chosen.max_nodes or usual_cap(keeps_states, chosen, source ~= nil)
  return {
    caller = caller,
    problem = problem,
    rules = rules,
    options = chosen,
    source = source,
    forward = {
      data = source and source.native,
      start = rules.start,
      actions = rules.actions,
      result = rules.result,
      goal = rules.goal,
      cost = name ~= "explore" and rules.cost or nil,
      heuristic = rules.heuristic,
    },
    backward = native.is_two_sided(chosen) and backward(caller, rules, source) or nil,
  }
end

---A value as one short line; a string goes without quotes.
---@param shown any
---@return string
function M.line(shown)
  local text = require("moonlab.support.text")
  if type(shown) ~= "string" then
    return require("moonlab.support.show").brief(shown)
  end
  local lines = text.lines(text.cut(text.trim(shown), 300))
  for i, line in ipairs(lines) do
    lines[i] = text.trim(line)
  end
  return table.concat(lines, " / ")
end

---A state as one short line.
---@param problem moonlab.search.Problem
---@param state any
---@return string
function M.label(problem, state)
  return M.line(problem.show and tostring(problem.show(state)) or state)
end

return M
