-- Q-learning and SARSA, an update at a time.
local charts = require("moonlab.rl.views.charts")
local core = require("moonlab.native.core")
local grids = require("moonlab.rl.views.grids")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local options = require("moonlab.support.options")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local MOST_STEPS = require("moonlab.plot.choose").MOST_STEPS
local ROWS, STATES_SHOWN, ACTIONS_SHOWN = 8, 10, 6

---Draws the q values after an update, or the first ones when it is given none. It is asked in order.
---@alias moonlab.rl.Painter fun(update: moonlab.rl.Event?): table

---@param world moonlab.rl.Grid
---@param initial number
---@param shading moonlab.plot.Shading
---@return moonlab.rl.Painter
local function grid_painter(world, initial, shading)
  local untried, known, marks, layout = { initial, initial, initial, initial }, {}, {}, {}
  local function first_q(x, y)
    local cell = world.cells[y][x]
    return not (cell.wall or cell.cliff or cell.exit) and untried or nil
  end
  return function(update)
    local picture = grids.quartered(world.cells, first_q, shading)
    if update then
      local x, y = table.unpack(update.state)
      local before = known[y * world.width + x] or { q = untried, place = #marks + 1 }
      local now = { q = {}, place = before.place }
      for i, action in ipairs(grids.ACTIONS) do
        now.q[i] = action == update.action and update.after or before.q[i]
      end
      known[y * world.width + x], picture.current = now, update.state
      marks[now.place] = { column = x, row = y, colour = palette.PAPER, sides = grids.sides(now.q, shading) }
    end
    local so_far = options.merge(known)
    picture.text = grids.quartered(world.cells, function(x, y)
      local cell = so_far[y * world.width + x]
      return cell and cell.q or first_q(x, y)
    end, shading).text
    picture.layout, picture.marks = layout, options.merge(marks)
    return picture
  end
end

---Numbers things in the order in which they are met.
---@param updates moonlab.rl.Event[]
---@param field "state"|"action"
---@return string[] labels
---@return table<string, integer> places By key.
local function numbered(updates, field)
  local labels, places = {}, {}
  for _, update in ipairs(updates) do
    if not places[core.key(update[field])] then
      table.insert(labels, worlds.short_label(update[field]))
      places[core.key(update[field])] = #labels
    end
  end
  return labels, places
end

---The stretch of a list that holds a place, when the list is cut into stretches of a length.
---@param list string[]
---@param place integer
---@param length integer
---@return string[] stretch
---@return integer skipped
local function stretch_with(list, place, length)
  local skipped = (place - 1) // length * length
  return table.move(list, skipped + 1, math.min(#list, skipped + length), 1, {}), skipped
end

---For any world: a table with a row for each state and a column for each action.
---@param updates moonlab.rl.Event[]
---@param shading moonlab.plot.Shading
---@return moonlab.rl.Painter
local function table_painter(updates, shading)
  local states, rows = numbered(updates, "state")
  local actions, columns = numbered(updates, "action")
  local q = {}
  return function(update)
    local row, column = 1, 1
    if update then
      row, column = rows[core.key(update.state)], columns[core.key(update.action)]
      q = options.merge(q, { [row * #actions + column] = update.after })
    end
    local row_names, above = stretch_with(states, row, STATES_SHOWN)
    local column_names, before = stretch_with(actions, column, ACTIONS_SHOWN)
    local picture, so_far = { form = "cells", largest = 56, rows = #row_names, columns = #column_names }, q
    picture.row_names, picture.column_names = row_names, column_names
    picture.current = update and { column - before, row - above }
    function picture.cell(x, y)
      local value = so_far[(y + above) * #actions + x + before]
      return value and shading.colour(value) or palette.PAPER, value and grids.q_text(value) or "·"
    end
    picture.note = "A dot is an action that was not tried."
    return picture
  end
end

---@param features any[]
---@return moonlab.rl.Painter
local function weight_painter(features)
  return function(update)
    return charts.bars(features, update and update.weights or {}, "weight")
  end
end

---@param result table
---@param update moonlab.rl.Event
---@return string
local function sentence_for(result, update)
  local function number(value)
    return (text.number(value):gsub("^%-", "−"))
  end
  local way = ("Episode %d. From %s, %s earns %s and %s."):format(
    update.episode,
    worlds.label(update.state),
    worlds.label(update.action),
    number(update.reward),
    update.new_state ~= nil and "leads to " .. worlds.label(update.new_state) or "ends the episode"
  )
  local ahead = result.discount > 0 and (update.target - update.reward) / result.discount or 0
  local target = (" The target is the reward plus %s × the %s there: %s + %s × %s = %s."):format(
    number(result.discount),
    result.method == "sarsa" and "q of the next action" or "best q",
    number(update.reward),
    number(result.discount),
    number(ahead),
    number(update.target)
  )
  if result.features then
    local move = " Each weight moves by its feature's share of the error, and so the q goes from %s to %s."
    return way .. target .. move:format(number(update.before), number(update.after))
  end
  local move = " The q moves %s of the way to it, from %s to %s."
  return way .. target .. move:format(number(update.rate), number(update.before), number(update.after))
end

---@param result table
---@return table picture
local function last_picture(result)
  return require("moonlab.plot.choose").picture("plot", result, { view = result:cells() and "q" or "progress" })
end

---@param result table With a trace.
---@return integer?
---@return function?
return function(result)
  local updates, values = {}, {}
  for _, event in ipairs(result.trace) do
    if event.kind == "update" then
      table.insert(updates, event)
      table.move({ event.before, event.after }, 1, 2, #values + 1, values)
    end
    if #updates == MOST_STEPS then
      break
    end
  end
  if not updates[1] then
    return nil
  end
  local shading, initial, count = grids.shading(values, "signed"), updates[1].before, result.steps + 2
  local paint
  if result.features then
    paint = weight_painter(result.features)
  elseif kinds.of(result.world) == "rl.Grid" then
    paint = grid_painter(result.world, initial, shading)
  else
    paint = table_painter(updates, shading)
  end
  return count,
    function(index)
      if index == 1 then
        return { sentence = ("Every q starts at %s."):format(nodes.number(initial)), picture = paint() }
      elseif index == count then
        return { sentence = tostring(result):match("[^\n]*"), picture = last_picture(result) }
      end
      local rows = {}
      for i = math.max(1, index - ROWS), index - 1 do
        local update = updates[i]
        local state, action = worlds.short_label(update.state), worlds.label(update.action)
        table.insert(rows, { state, action, update.reward, update.target, update.after, marked = i == index - 1 })
      end
      return {
        sentence = sentence_for(result, updates[index - 1]),
        picture = paint(updates[index - 1]),
        header = { "state", "action", "reward", "target", "new q" },
        rows = rows,
      }
    end
end
