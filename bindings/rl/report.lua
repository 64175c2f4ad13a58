-- Results as text.
local grids = require("moonlab.rl.grid")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

---Value iteration gives a "sweep" for each pass, and policy iteration a "round" for each improvement.
---When value iteration has to solve for the values that its sweeps do not reach, it ends with "solved".
---Q-learning and SARSA give an "update" for each step, and an "episode" when one ends.
---`rl.dqn` gives a "step" in place of an update.
---@class moonlab.rl.Event: moonlab.rl.Record
---@field kind "sweep"|"round"|"solved"|"update"|"step"|"episode"
---@field values? number[] In the order of `result.states`; left out after two million in all.
---@field policy? any[] In the same order, with nil where the episode ends.
---@field state? any
---@field action? any
---@field new_state? any
---@field rate? number
---@field target? number The reward plus the discounted value of what follows.
---@field before? number The action's q.
---@field after? number With a table, it is before + rate * (target - before).
---@field weights? number[] After the update: those of the first twelve of `result.features`.
---@field q? number[] Of a net: one for each of `result.outputs`.
---@field explored? boolean Whether the action was a random one.

local MOST_STATES, MOST_COLUMNS, WIDEST_GRID, RECENT_EPISODES = 20, 12, 40, 100

---@param count integer
---@param shown number
---@return string line
local function rest(count, shown)
  return count > shown and ("\n... %s more"):format(text.number(count - shown)) or ""
end

---@param result moonlab.rl.Result
---@param most number
---@return string
local function state_table(result, most)
  local rows = {}
  for i = 1, math.min(#result.states, most) do
    local state = result.states[i]
    local action = result:action(state)
    rows[i] = { worlds.label(state), result.values[i], action ~= nil and worlds.label(action) or nil }
  end
  return text.table({ "state", "value", "action" }, rows) .. rest(#result.states, most)
end

---What has been learnt: the weight of each feature, the layers of a net, or the table.
---@param result moonlab.rl.Result
---@param most number Rows.
---@return string
local function knowledge_table(result, most)
  if result.net then
    return result.net:summary()
  elseif not result.features then
    return state_table(result, most)
  end
  local rows = {}
  for i = 1, math.min(#result.features, most) do
    rows[i] = { worlds.label(result.features[i]), result.weights[result.features[i]] }
  end
  return text.table({ "feature", "weight" }, rows) .. rest(#result.features, most)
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

---@param history moonlab.rl.Record[]
---@return boolean
local function has_loss(history)
  for _, record in ipairs(history) do
    if record.loss then
      return true
    end
  end
  return false
end

---@param result moonlab.rl.Result
---@return string
local function headline(result)
  local name, states = "rl." .. result.method, text.count(#result.states, "state")
  if result.episodes then
    local ran = ({ seconds = "ran out of time after", callback = "stopped after" })[result.reason] or "ran"
    local learnt = "met " .. states
    if result.net and not has_loss(result.history) then
      learnt = "took too few steps to update its net"
    elseif result.features or result.net then
      learnt = "learnt " .. text.count(result.net and result.net.size or #result.features, "weight")
    end
    local episodes = text.count(result.episodes, "episode")
    return text.trim(("%s %s %s and %s. %s"):format(name, ran, episodes, learnt, M.earnings(result.history)))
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
  if kinds.of(world) ~= "rl.Grid" or math.max(world.width, world.height) > WIDEST_GRID then
    return headline(result) .. "\n" .. knowledge_table(result, MOST_STATES)
  end
  local cells = assert(result:cells())
  local values = world.width <= MOST_COLUMNS and "\n\n" .. grids.draw(cells, grids.value) or ""
  local weights = result.features and "\n\n" .. knowledge_table(result, MOST_STATES) or ""
  return headline(result) .. "\n" .. grids.draw(cells, grids.arrow) .. values .. weights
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
    if event.values then
      for i, place in ipairs(places) do
        row[i + 2], actions[i + 2] = event.values[place], worlds.label(event.policy[place])
      end
    end
    table.insert(rows, row)
    if event.kind == "round" then
      table.insert(rows, actions)
    end
  end
  return text.table(header, rows)
end

local UPDATE_COLUMNS = { "episode", "state", "action", "reward", "new_state", "rate", "target", "before", "after" }
local STEP_COLUMNS = { "episode", "state", "action", "explored", "reward" }
local LABELLED = { state = true, action = true, new_state = true, explored = true }

---A row for each step. It ends with the weights of the features, or with the net's q for each action.
---@param result moonlab.rl.Result
---@return string
local function step_table(result)
  local columns, rows = result.net and STEP_COLUMNS or UPDATE_COLUMNS, {}
  local header, names = { table.unpack(columns) }, result.outputs or result.features or {}
  for i = 1, math.min(#names, MOST_COLUMNS) do
    table.insert(header, (result.net and "q " or "w ") .. worlds.label(names[i]))
  end
  for _, event in ipairs(result.trace) do
    if event.kind ~= "episode" then
      local row = {}
      for i, name in ipairs(columns) do
        row[i] = event[name]
        if LABELLED[name] and event[name] ~= nil then
          row[i] = worlds.label(event[name])
        end
      end
      table.insert(rows, table.move(event.q or event.weights or {}, 1, #header - #columns, #columns + 1, row))
    end
  end
  return text.table(header, rows)
end

---@param result moonlab.rl.Result
---@return string
function M.table(result)
  if not result.trace then
    return knowledge_table(result, math.huge)
  end
  return result.episodes and step_table(result) or sweep_table(result)
end

return M
