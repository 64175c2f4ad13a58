-- Value iteration a sweep at a time, and policy iteration a round at a time.
local charts = require("moonlab.plot.charts")
local core = require("moonlab.native.core")
local grids = require("moonlab.rl.views.grids")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local text_grids = require("moonlab.rl.grid")
local worlds = require("moonlab.rl.world")

local MOST_BARS, MOST_TERMS, MOST_BOXES = 16, 4, 400
local ROUNDING = 1e-12 -- terms that cancel leave no more than this share of themselves

---@alias moonlab.rl.Moment { values: number[], policy: any[] }

---@param result table
---@param shading moonlab.plot.Shading
---@param moment moonlab.rl.Moment
---@param place integer? Of the state that the step is about.
---@return table picture
local function grid_at(result, shading, moment, place)
  local cells = core.copy(result.world.cells)
  for i, state in ipairs(result.states) do
    local cell = cells[state[2]][state[1]]
    cell.value, cell.action = moment.values[i], moment.policy[i]
  end
  local picture = grids.policy(cells, shading)
  picture.current, picture.most_boxes = result.states[place], MOST_BOXES
  function picture.text()
    return text_grids.draw(cells, function(cell)
      if cell.value and not cell.exit then
        return ("%.3f %s"):format(cell.value, text_grids.arrow(cell) or " ")
      end
    end)
  end
  return picture
end

---@param result table
---@param shading moonlab.plot.Shading Its range keeps the axis still.
---@param moment moonlab.rl.Moment
---@return table picture
local function bars_at(result, shading, moment)
  local bars = { y = {}, labels = {} }
  for i = 1, math.min(#result.states, MOST_BARS) do
    bars.y[i], bars.labels[i] = moment.values[i], worlds.short_label(result.states[i])
  end
  local picture = charts.bar(bars)
  picture.y_label, picture.note = "value", charts.first_of(#bars.y, #result.states, "state")
  picture.y_range = shading.low < shading.high and { shading.low, shading.high } or nil
  return picture
end

---Each action's sum over its outcomes, written out.
---@param result table
---@param state any
---@param values table<string, number> By the states' keys.
---@param chosen any The action that won.
---@return any[][] rows
local function backup(result, state, values, chosen)
  local rows = {}
  for i, action in ipairs(result.world.actions(core.copy(state))) do
    local terms, q, largest = {}, 0, 0
    for place, outcome in ipairs(result.world.transitions(core.copy(state), action)) do
      local reward, later = outcome[3] or 0, outcome[1] ~= nil and values[core.key(outcome[1])] or 0
      local worth = reward + result.discount * later
      q, largest = q + outcome[2] * worth, math.max(largest, math.abs(worth))
      local term = ("%s × %s"):format(nodes.number(outcome[2]), nodes.number(worth))
      terms[math.min(place, MOST_TERMS + 1)] = place <= MOST_TERMS and term or "…"
    end
    q = math.abs(q) < ROUNDING * largest and 0 or q
    rows[i] = { worlds.label(action), table.concat(terms, " + "), q, marked = core.equal(action, chosen) }
  end
  return rows
end

---@param now moonlab.rl.Moment
---@param before moonlab.rl.Moment
---@return integer place Of the first state whose value changed most.
local function most_changed(now, before)
  local place, most = 1, 0
  for i, value in ipairs(now.values) do
    if math.abs(value - before.values[i]) > most then
      place, most = i, math.abs(value - before.values[i])
    end
  end
  return place
end

local OPENINGS = {
  sweep = "Sweep %d. Each state takes the value of its best action.",
  round = "Round %d. The policy is evaluated, and each state takes its best action.",
  solved = "After sweep %d, the values that are left are solved for.",
}

---@param result table
---@param event moonlab.rl.Event
---@param before moonlab.rl.Moment
---@param picture_at fun(moment: any, place: integer?): table
---@return moonlab.plot.Step
local function step_for(result, event, before, picture_at)
  local place = most_changed(event --[[@as moonlab.rl.Moment]], before)
  local state, old, new = result.states[place], before.values[place], event.values[place]
  local change = (" The greatest change is at %s, from %s to %s."):format(
    worlds.label(state),
    nodes.number(old),
    nodes.number(new)
  )
  local step = { sentence = OPENINGS[event.kind]:format(event.sweep) }
  step.sentence = step.sentence .. (old == new and " No value changes." or change)
  if event.kind == "round" then
    step.sentence = ("%s New actions: %d."):format(step.sentence, event.changed)
  elseif event.kind == "sweep" and result.world.transitions and result.method == "value_iteration" then
    local values = {}
    for i, known in ipairs(result.states) do
      values[core.key(known)] = before.values[i]
    end
    step.caption, step.header = "At " .. worlds.label(state), { "action", "chance × (reward + γ × value)", "q" }
    step.rows = backup(result, state, values, event.policy[place])
  end
  step.picture = picture_at(event, old ~= new and place or nil)
  return step
end

---@param result table With a trace.
---@return integer
---@return fun(index: integer): moonlab.plot.Step
return function(result)
  local moments, all_values, last = { { values = {}, policy = {} } }, { 0 }, { values = result.values, policy = {} }
  for i, state in ipairs(result.states) do
    moments[1].values[i], last.policy[i] = 0, result:action(state)
  end
  for _, event in ipairs(result.trace) do
    if event.values then
      table.insert(moments, event)
      table.move(event.values, 1, #event.values, #all_values + 1, all_values)
    end
  end
  local shading, draw = grids.shading(all_values, "pale"), kinds.of(result.world) == "rl.Grid" and grid_at or bars_at
  local function picture_at(moment, place)
    return draw(result, shading, moment, place)
  end
  return #moments + 1,
    function(index)
      if index == 1 then
        return { sentence = "Every value starts at 0.", picture = picture_at(moments[1]) }
      elseif index > #moments then
        return { sentence = tostring(result):match("[^\n]*"), picture = picture_at(last) }
      end
      return step_for(result, moments[index], moments[index - 1], picture_at)
    end
end
