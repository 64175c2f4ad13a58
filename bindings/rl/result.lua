-- The values and the policy that a method arrived at.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local episodes = require("moonlab.rl.episode")
local errors = require("moonlab.support.errors")
local grids = require("moonlab.rl.grid")
local kinds = require("moonlab.support.kinds")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.rl.Result: moonlab.Outcome
---@field method string Such as "value_iteration".
---@field world moonlab.rl.World
---@field states any[] All that were met, the start first.
---@field values number[] One for each of them.
---@field discount number
---@field reason "converged"|"sweeps"|"episodes"|"seconds"|"memory" What ended the run.
---@field converged? boolean For value and policy iteration: whether the values are known to be within the tolerance.
---@field has_no_sum? boolean With no discount, whether some state was found to have rewards that go on for ever.
---@field sweeps? integer Passes over all states. A round of policy iteration counts as one.
---@field rounds? integer Of policy iteration.
---@field samples? integer Steps of a simulator from which each action's outcomes were estimated.
---@field episodes? integer For Q-learning and SARSA.
---@field steps? integer In all episodes.
---@field compiled boolean Whether the rules ran as native code.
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

-- The engine's flat lists, out of sight when a result is shown.
local tables = setmetatable({}, { __mode = "k" })

---@param result moonlab.rl.Result
---@param state any
---@return integer? place
---@return table lists
local function find(result, state)
  local lists = tables[result] or errors.raise("this is a copy of a result. Only the result itself can be asked.")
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

---What a state is worth. One that learning never met is worth 0.
---@param state any
---@return number
function Result:value(state)
  return self.values[(find_planned(self, state))] or 0.0
end

---The best action. There is none where the episode ends, or in a state that learning never met.
---@param state any
---@return any action
function Result:action(state)
  local place, lists = find_planned(self, state)
  if not place or lists.last[place] < lists.first[place] then
    return nil
  end
  return core.copy(lists.actions[lists.action[lists.chosen[place]]])
end

---What it is worth to take the action now, and to follow the policy afterwards.
---@param state any
---@param action any
---@return number? q Nil in a state that learning never met.
function Result:q(state, action)
  local place, lists = find_planned(self, state)
  if not place then
    return nil
  end
  for choice = lists.first[place], lists.last[place] do
    if core.equal(lists.actions[lists.action[choice]], action) then
      return lists.q[choice]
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
      if find(result, state) and result:action(state) ~= nil then
        return result:action(state)
      end
      return actions[1]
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
      if find(self, state) then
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
---@param lists table
---@return moonlab.rl.Result
function M.new(result, lists)
  tables[result] = lists
  for _, event in ipairs(result.trace or {}) do
    local policy = event.policy or {}
    for place = 1, #policy do
      policy[place] = lists.actions[policy[place]]
    end
  end
  return setmetatable(result, Result)
end

return M
