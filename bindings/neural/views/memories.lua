-- Pictures of a Hopfield memory, and of a recall.
local charts = require("moonlab.plot.charts")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local patterns = require("moonlab.neural.classic.patterns")

local M = {}

local SIDE = 130

---@param memory table
---@param state string
---@param label string
---@param marked? integer A unit that has just flipped.
---@return moonlab.plot.Image
function M.image(memory, state, label, marked)
  local image = { width = memory.width, height = math.ceil(memory.size / memory.width), label = label }
  function image.colour(x, y)
    local unit = (y - 1) * memory.width + x
    local on = state:sub(unit, unit) == "#"
    if unit == marked then
      return palette.tint(palette.RED, on and 1 or 0.3)
    end
    return on and palette.INK or palette.PAPER
  end
  return image
end

---@param memory table
---@return table picture
function M.patterns(memory)
  local images = {}
  for i = 1, math.min(#memory.states, charts.MOST_IMAGES) do
    images[i] = M.image(memory, memory.states[i], memory.stable[i] and tostring(i) or i .. " (lost)")
  end
  local note = charts.first_of(#images, #memory.states, "pattern")
  return { form = "images", images = images, note = note, side = SIDE, inked = true, title = "The stored patterns" }
end

---@param memory table
---@return table picture
function M.weights(memory)
  local picture = charts.heatmap(memory:weights())
  picture.title, picture.x_label, picture.y_label, picture.stretch = "The weights", "unit", "unit", false
  return picture
end

---@param recall table
---@return table picture
function M.recall(recall)
  local function image(pattern, label)
    return M.image(recall.memory, (patterns.read("the pattern", pattern)), label)
  end
  local images = { image(recall.start, "given"), image(recall.pattern, "recalled") }
  local note = ("%s The energy went from %s to %s."):format(
    require("moonlab.neural.classic.hopfield").outcome(recall),
    nodes.number(recall.energies[1]),
    nodes.number(recall.energies[#recall.energies])
  )
  return { form = "images", images = images, note = note, side = SIDE, inked = true, title = "A recall" }
end

---@param recall table
---@return table picture
function M.energy(recall)
  local line = { kind = "line", x = { 0 }, y = { recall.energies[1] } }
  for i = 1, recall.trace and #recall.trace or recall.sweeps do
    line.x[i + 1], line.y[i + 1] = i, recall.trace and recall.trace[i].energy or recall.energies[i + 1]
  end
  return { form = "chart", layers = { line }, x_label = recall.trace and "flips" or "sweeps", y_label = "energy" }
end

return M
