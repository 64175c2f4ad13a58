-- A perceptron's training, a row at a time, and a recall, a flip at a time.
local memories = require("moonlab.neural.views.memories")
local palette = require("moonlab.plot.palette")
local patterns = require("moonlab.neural.classic.patterns")
local points = require("moonlab.neural.classic.points")
local text = require("moonlab.support.text")
local unit_views = require("moonlab.neural.views.units")

local M = {}

local FEW_EVENTS, ROWS, MOST_WRITTEN = 120, 10, 6

---@param list number[]
---@return string
local function written(list)
  return #list <= MOST_WRITTEN and points.show(list) or ("(%s)"):format(text.count(#list, "number"))
end

---@param p table
---@param event table
---@return string
local function sentence_for(p, event)
  local shown = ("Epoch %d, row %d%s: the inputs %s"):format(
    event.epoch,
    event.row,
    p.unit and "" or ", the unit for " .. tostring(event.class),
    written(event.inputs)
  )
  local now = ("The weights become %s, and the threshold %s."):format(
    written(event.weights),
    text.number(event.threshold)
  )
  if p.rule == "hebb" then
    return ("%s have the target %d. %s"):format(shown, 2 * event.target - 1, now)
  end
  local answer = ("%s sum to %s, and the unit %s"):format(
    shown,
    text.number(event.sum),
    event.output == 1 and "fires" or "does not fire"
  )
  if event.kind == "keep" then
    return answer .. ". That is right, so nothing changes."
  end
  return ("%s, but it should%s. %s"):format(answer, event.target == 1 and "" or " not", now)
end

---@param p table
---@param event table? Nil at the start.
---@return table picture
local function picture_at(p, event)
  local unit, class = p.start, p.classes[1]
  if event then
    unit = { weights = event.weights, threshold = event.threshold, strict = unit.strict, output = "step" }
    class = event.class
  end
  -- Hebb's rule may have read 0 as -1, and then its line does not lie among the rows.
  local picture = p.rule == "delta" and unit_views.boundary_with(p, p.data, unit, class)
  if picture and event then
    local row, names = p.data:row(event.row), p.encoder.names
    local colour = event.kind == "keep" and palette.GREEN or palette.RED
    table.insert(picture.layers, {
      kind = "points",
      x = { row[names[1]] or (0 / 0) },
      y = { row[names[2]] or (0 / 0) },
      ring = true,
      radius = 13,
      index = 1,
      colour = colour,
    })
  end
  return picture or unit_views.perceptron_with(p, { unit }, class)
end

---@param p table
---@param settings table
---@return integer?
---@return function?
function M.Perceptron(p, settings)
  if not p.trace then
    return nil
  end
  local events = {}
  for _, event in ipairs(p.trace) do
    if #p.trace <= FEW_EVENTS or event.kind == "update" then
      table.insert(events, event)
    end
  end
  return #events + 2,
    function(step)
      local at, rows = math.min(step - 1, #events), {}
      for i = math.max(1, at - ROWS + 1), at do
        local e = events[i]
        rows[#rows + 1] =
          { e.epoch, e.row, e.target, e.output, written(e.weights), e.threshold, marked = i == step - 1 }
      end
      local shown = { header = { "epoch", "row", "target", "output", "weights", "threshold" }, rows = rows }
      if step > #events + 1 then
        shown.sentence = p.reason
        shown.picture = p.rule == "delta" and unit_views.boundary(p, settings) or unit_views.perceptron(p)
      else
        local start = "It starts with the weights %s and the threshold %s."
        shown.sentence = events[at] and sentence_for(p, events[at])
          or start:format(written(p.start.weights), text.number(p.start.threshold))
        shown.picture = picture_at(p, events[at])
      end
      return shown
    end
end

---@param recall table
---@return integer?
---@return function?
function M.Recall(recall)
  local trace, start = recall.trace, patterns.read("the pattern", recall.start)
  return trace and #trace + 2,
    function(step)
      local at, flipped, rows, flip = math.min(step - 1, #trace), {}, {}, trace[step - 1]
      for i = 1, at do
        local e = trace[i]
        flipped[e.unit] = not flipped[e.unit]
        if i > at - ROWS then
          table.insert(rows, { e.sweep, e.unit, e.sum, e.value, e.energy, marked = e == flip })
        end
      end
      local sentence = step == 1 and ("It starts with an energy of %s."):format(text.number(recall.energies[1]))
        or require("moonlab.neural.classic.hopfield").outcome(recall)
      if flip then
        local change = "Unit %d has a sum of %s, so it turns %s. The energy falls to %s."
        sentence =
          change:format(flip.unit, text.number(flip.sum), flip.value > 0 and "on" or "off", text.number(flip.energy))
      end
      local image = memories.image(recall.memory, patterns.flip(start, flipped), "", flip and flip.unit)
      local picture = { form = "images", images = { image }, side = 360 }
      return {
        sentence = sentence,
        picture = picture,
        header = { "sweep", "unit", "sum", "becomes", "energy" },
        rows = rows,
      }
    end
end

return M
