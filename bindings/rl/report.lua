-- Results as text.
local grids = require("moonlab.rl.grid")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

---Value iteration gives a "sweep" for each pass, and policy iteration a "round" for each improvement.
---When value iteration has to solve for the values that its sweeps do not reach, it ends with "solved".
---Q-learning and SARSA give an "update" for each step, and an "episode" when one ends.
---@class moonlab.rl.Event: moonlab.rl.Record
---@field kind "sweep"|"round"|"solved"|"update"|"episode"
---@field values? number[] In the order of `result.states`; left out after two million in all.
---@field policy? any[] In the same order, with nil where the episode ends.
---@field state? any
---@field action? any
---@field new_state? any
---@field rate? number
---@field target? number The reward plus the discounted value of what follows.
---@field before? number The action's q.
---@field after? number It is before + rate * (target - before).

local MOST_STATES, MOST_COLUMNS, WIDEST_GRID, RECENT_EPISODES = 20, 12, 40, 100

---@param result moonlab.rl.Result
---@param most integer
---@return string
local function state_table(result, most)
  local rows = {}
  for i = 1, math.min(#result.states, most) do
    local state = result.states[i]
    local action = result:action(state)
    rows[i] = { worlds.label(state), result.values[i], action ~= nil and worlds.label(action) or nil }
  end
  local more = #result.states > most and ("\n... %s more"):format(text.number(#result.states - most)) or ""
  return text.table({ "state", "value", "action" }, rows) .. more
end

---"The last 100 earned 0.7 on average."
---@param history moonlab.rl.Record[]
---@return string
function M.earnings(history)
  local count, total = math.min(#history, RECENT_EPISODES), 0
  for i = #history - count + 1, #history do
    total = total + history[i].reward
  end
  return count > 0 and ("The last %d earned %s on average."):format(count, text.number(total / count)) or ""
end

---@param result moonlab.rl.Result
---@return string
local function headline(result)
  local name, states = "rl." .. result.method, text.count(#result.states, "state")
  if result.episodes then
    local ran = result.reason == "seconds" and "ran out of time after" or "ran"
    local episodes = text.count(result.episodes, "episode")
    return text.trim(("%s %s %s and met %s. %s"):format(name, ran, episodes, states, M.earnings(result.history)))
  end
  local endings = { converged = "converged in", sweeps = "did not converge in", seconds = "ran out of time after" }
  local passes = text.count(result.sweeps, result.rounds == result.sweeps and "round" or "sweep")
  local line = ("%s %s %s of %s."):format(name, endings[result.reason], passes, states)
  if result.samples then
    line = ("%s\nThe model is an estimate, from %s of each action."):format(line, text.count(result.samples, "step"))
  end
  if result.has_no_sum then
    line = line
      .. "\nFrom some state, rewards or costs go on for ever and have no sum. If that is meant, set discount = 0.9."
  end
  return line
end

---@param result moonlab.rl.Result
---@return string
function M.summary(result)
  local world = result.world
  local cells = kinds.of(world) == "rl.Grid" and math.max(world.width, world.height) <= WIDEST_GRID and result:cells()
  if not cells then
    return headline(result) .. "\n" .. state_table(result, MOST_STATES)
  end
  local values = world.width <= MOST_COLUMNS and "\n\n" .. grids.draw(cells, grids.value) or ""
  return headline(result) .. "\n" .. grids.draw(cells, grids.arrow) .. values
end

---@param result moonlab.rl.Result
---@return string
local function sweep_table(result)
  local header, rows, places = { result.rounds and "round" or "sweep", "change" }, {}, {}
  for place, state in ipairs(result.states) do
    if #places < MOST_COLUMNS and result:action(state) ~= nil then
      places[#places + 1], header[#header + 1] = place, worlds.label(state)
    end
  end
  for _, event in ipairs(result.trace) do
    local row, actions = { event.kind == "solved" and "solved" or event.sweep, event.change }, {}
    for i, place in ipairs(event.values and places or {}) do
      row[i + 2], actions[i + 2] = event.values[place], worlds.label(event.policy[place])
    end
    table.insert(rows, row)
    if event.kind == "round" then
      table.insert(rows, actions)
    end
  end
  return text.table(header, rows)
end

local UPDATE_COLUMNS = { "episode", "state", "action", "reward", "new_state", "rate", "target", "before", "after" }
local LABELLED = { state = true, action = true, new_state = true }

---@param trace moonlab.rl.Event[]
---@return string
local function update_table(trace)
  local rows = {}
  for _, event in ipairs(trace) do
    if event.kind == "update" then
      local row = {}
      for i, name in ipairs(UPDATE_COLUMNS) do
        row[i] = LABELLED[name] and event[name] ~= nil and worlds.label(event[name]) or event[name]
      end
      rows[#rows + 1] = row
    end
  end
  return text.table(UPDATE_COLUMNS, rows)
end

---@param result moonlab.rl.Result
---@return string
function M.table(result)
  if not result.trace then
    return state_table(result, #result.states)
  end
  return result.episodes and update_table(result.trace) or sweep_table(result)
end

return M
