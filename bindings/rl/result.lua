-- The values and the policy that a method arrived at.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local episodes = require("moonlab.rl.episode")
local errors = require("moonlab.support.errors")
local grids = require("moonlab.rl.grid")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.rl")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

---@class moonlab.rl.Result: moonlab.Outcome
---@field method string Such as "value_iteration".
---@field world moonlab.rl.World
---@field states any[] All that were met, the start first. With features or a net, only a start.
---@field values number[] One for each of them.
---@field discount number
---@field reason "converged"|"sweeps"|"episodes"|"callback"|"seconds"|"memory" What ended the run.
---@field converged? boolean For value and policy iteration: whether the values are known to be within the tolerance.
---@field has_no_sum? boolean With no discount, whether some state was found to have rewards that go on for ever.
---@field sweeps? integer Passes over all states. A round of policy iteration counts as one.
---@field rounds? integer Of policy iteration.
---@field samples? integer Steps of a simulator from which each action's outcomes were estimated.
---@field episodes? integer For the methods that learn by trial.
---@field steps? integer In all episodes.
---@field weights? table<any, number> With features: the weight of each, by its name or its place.
---@field features? any[] Those names, in the order in which they were met.
---@field net? moonlab.neural.Net From `rl.dqn`: it gives a q for each action.
---@field outputs? any[] Those actions.
---@field compiled? boolean Whether the rules ran as native code.
---@field why? string Why they did not.
---@field history moonlab.rl.Record[]
---@field trace? moonlab.rl.Event[]
local Result = kinds.define("rl.Result", function(result)
  return require("moonlab.rl.report").summary(result)
end)

---A sweep of value iteration, a round of policy iteration, or an episode.
---@class moonlab.rl.Record
---@field sweep? integer Sweeps or rounds so far.
---@field change? number The greatest change in a value.
---@field changed? integer States that got a new action.
---@field episode? integer
---@field reward? number The episode's sum, with no discount.
---@field steps? integer
---@field epsilon? number Its chance of a random action.
---@field loss? number Of a net: the mean over the episode's updates.

-- What each result answers from, out of sight when it is shown. That is the engine's flat lists, or with features or a
-- net, the world's `rules` and a function `estimate(state, actions)` that gives each q.
local knowledge = setmetatable({}, { __mode = "k" })

---@param result moonlab.rl.Result
---@return table
local function knowledge_of(result)
  return knowledge[result] or errors.raise("this is a copy of a result. Only the result itself can be asked.")
end

---For a result with no table.
---@param result moonlab.rl.Result
---@param state any
---@return any[] actions
---@return number[] q
---@return integer best The place of the first with the greatest q.
local function estimate(result, state)
  local known = knowledge_of(result)
  local actions = native.actions(known.rules, state)
  local q, best = actions[1] ~= nil and known.estimate(state, actions) or {}, 1
  for i = 2, #q do
    if q[i] > q[best] then
      best = i
    end
  end
  return actions, q, best
end

---@param result moonlab.rl.Result
---@param state any
---@return integer? place
---@return table lists
local function find(result, state)
  local lists = knowledge_of(result)
  if not lists.places then
    local places = {}
    for place, known in ipairs(result.states) do
      places[core.key(known)] = place
    end
    lists.places = places
  end
  return lists.places[core.key(state, "the state")], lists
end

---As `find`, but a plan covers all that can happen, so there an unknown state is a mistake.
---@param result moonlab.rl.Result
---@param state any
---@return integer? place
---@return table lists
local function find_planned(result, state)
  local place, lists = find(result, state)
  if not place and result.sweeps then
    errors.raise(
      "%s is not among the %s that the start leads to, such as %s.\nTo plan for it, list it in the world's `states`.",
      show.brief(state),
      text.count(#result.states, "state"),
      show.brief(result.states[1])
    )
  end
  return place, lists
end

---Whether the result has anything to say about the state.
---@param result moonlab.rl.Result
---@param state any
---@return boolean
local function covers(result, state)
  return knowledge_of(result).estimate ~= nil or find(result, state) ~= nil
end

---What a state is worth. One that a table has no row for is worth 0.
---@param state any
---@return number
function Result:value(state)
  if knowledge_of(self).estimate then
    local _, q, best = estimate(self, state)
    return q[best] or 0.0
  end
  return self.values[(find_planned(self, state))] or 0.0
end

---The best action. There is none where the episode ends, or in a state that a table has no row for.
---@param state any
---@return any action
function Result:action(state)
  if knowledge_of(self).estimate then
    local actions, _, best = estimate(self, state)
    return core.copy(actions[best])
  end
  local place, lists = find_planned(self, state)
  if not place or lists.last[place] < lists.first[place] then
    return nil
  end
  return core.copy(lists.actions[lists.action[lists.chosen[place]]])
end

---What it is worth to take the action now, and to follow the policy afterwards.
---@param state any
---@param action any
---@return number? q Nil in a state that a table has no row for.
function Result:q(state, action)
  if knowledge_of(self).estimate then
    local actions, q = estimate(self, state)
    for i, allowed in ipairs(actions) do
      if core.equal(allowed, action) then
        return q[i]
      end
    end
  else
    local place, lists = find_planned(self, state)
    if not place then
      return nil
    end
    for choice = lists.first[place], lists.last[place] do
      if core.equal(lists.actions[lists.action[choice]], action) then
        return lists.q[choice]
      end
    end
  end
  errors.raise("%s is no action in the state %s.", show.brief(action), show.brief(state))
end

Result.episode = declare.algorithm({
  name = "rl.Result:episode",
  help = "Follows the policy once. Where it knows no action, it takes the first.",
  example = 'print(rl.value_iteration(rl.load("textbook")):episode())',
  takes = {},
  options = episodes.OPTIONS,
  gives = "moonlab.rl.Episode",
  run = function(result, chosen)
    return episodes.run(result.world, function(state, actions)
      local action
      if covers(result, state) then
        action = result:action(state)
      end
      if action == nil then
        return actions[1]
      end
      return action
    end, chosen)
  end,
})

---For a grid world, its cells with their values and actions. Nil for any other world.
---@return moonlab.rl.Cell[][]? rows
function Result:cells()
  if kinds.of(self.world) ~= "rl.Grid" then
    return nil
  end
  local rows = {}
  for y, row in ipairs(self.world.cells) do
    rows[y] = {}
    for x, plain in ipairs(row) do
      local cell, state = core.copy(plain), { x, y }
      if not (cell.wall or cell.cliff) and covers(self, state) then
        cell.value, cell.action = self:value(state), self:action(state)
      end
      rows[y][x] = cell
    end
  end
  return rows
end

---The policy of a grid world, as arrows.
---@return string
function Result:arrows()
  local cells = self:cells() or errors.raise("only a world from rl.grid has arrows. Try result:table().")
  return grids.draw(cells, grids.arrow)
end

---The trace as a worked solution; with no trace, each state's value and action.
---@return string
function Result:table()
  return require("moonlab.rl.report").table(self)
end

---@param result table
---@param known table What it answers from.
---@return moonlab.rl.Result
function M.new(result, known)
  knowledge[setmetatable(result, Result)] = known
  if known.estimate then
    local _ <close> = worlds.seeded(known.rules.seed)
    result.states = { native.start(known.rules) }
    result.values = { result:value(result.states[1]) }
  end
  for _, event in ipairs(result.trace or {}) do
    local policy = event.policy or {}
    for place = 1, #policy do
      policy[place] = known.actions[policy[place]]
    end
  end
  return result
end

return M
