-- Pictures of threshold units: their wiring, and how they part the plane.
local axes = require("moonlab.plot.axis")
local charts = require("moonlab.plot.charts")
local models = require("moonlab.model.views")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local scatter = require("moonlab.plot.scatter")
local series = require("moonlab.plot.series")
local units = require("moonlab.neural.classic.unit")
local wiring = require("moonlab.neural.views.wiring")

local M = {}

local TRAINING = "A perceptron's training"
local CORNERS = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }
local MOST_NAMED, MOST_LINES, CURVE_STEPS, FEW_ROWS = 4, 32, 400, 30

---@param unit table
---@return string
local function rule_of(unit)
  return (units.rule(unit):gsub(">=", "≥"):gsub("^%l", string.upper))
end

---@param unit table
---@return table picture
function M.unit(unit)
  local picture = wiring.picture(unit.inputs, { { wiring.of_unit(unit) } }, { "y" })
  picture.title = #unit.weights <= MOST_NAMED and rule_of(unit) or nil
  return picture
end

---@param net table
---@return table picture
function M.layered(net)
  local layers = {}
  for l, layer in ipairs(net.layers) do
    layers[l] = {}
    for i, unit in ipairs(layer) do
      layers[l][i] = wiring.of_unit(unit, l < #net.layers and net.names[l][i] or nil)
    end
  end
  return wiring.picture(net.inputs, layers, net.names[#layers])
end

---@param p table
---@param list? table[] Its units at some earlier step.
---@param class? any The class of the one unit in that list.
---@return table picture
function M.perceptron_with(p, list, class)
  local layer, outputs = {}, {}
  for i, unit in ipairs(list or p.units) do
    local answer = p.classes[i]
    if p.unit then
      answer = p.positive
    elseif class ~= nil then
      answer = class
    end
    layer[i], outputs[i] = wiring.of_unit(unit), ("%s = %s"):format(p.target, answer)
    outputs[i] = #outputs[i] > 24 and tostring(answer) or outputs[i]
  end
  return wiring.picture(p.encoder.names, { layer }, outputs)
end

---@param p table
---@return table picture
function M.perceptron(p)
  local picture = M.perceptron_with(p)
  picture.heading = TRAINING
  return picture
end

---@param unit table
---@return table picture
function M.output(unit)
  local curve = { kind = "line", x = {}, y = {} }
  for i = 0, CURVE_STEPS do
    local margin = 8 * i / CURVE_STEPS - 4
    curve.x[i + 1] = unit.threshold + margin
    curve.y[i + 1] = units.OUTPUTS[unit.output](margin, units.fires(unit, margin))
  end
  local title = ("%s, with a threshold of %s"):format(unit.output, nodes.number(unit.threshold))
  return { form = "chart", layers = { curve }, x_label = "weighted sum", y_label = "output", title = title }
end

---The corners of the unit square, and where the units' lines meet the axes and each other.
---@param list table[]
---@return number[] x_range
---@return number[] y_range
local function ranges_for(list)
  local x, y, lines = axes.extent(), axes.extent(), { { 1, 0, 0 }, { 0, 1, 0 } }
  for i = 1, math.min(#list, MOST_LINES) do
    lines[i + 2] = { list[i].weights[1] + 0.0, list[i].weights[2] + 0.0, list[i].threshold }
  end
  axes.cover(x, { 0, 1 })
  axes.cover(y, { 0, 1 })
  for i = 3, #lines do
    -- The sides of a polygon come in order, so each meets the one before it in a corner.
    for _, other in ipairs(#list <= 2 and { lines[1], lines[2] } or { lines[i > 3 and i - 1 or #lines] }) do
      local a, b, c = table.unpack(lines[i])
      local cross = a * other[2] - b * other[1]
      if math.abs(cross) > 0.05 * math.sqrt((a * a + b * b) * (other[1] ^ 2 + other[2] ^ 2)) then
        axes.cover(x, { (c * other[2] - b * other[3]) / cross })
        axes.cover(y, { (a * other[3] - c * other[1]) / cross })
      end
    end
  end
  local half = math.max(x.high - x.low, y.high - y.low)
  half = half / 2 + math.max(0.4, half / 10)
  local across, up = (x.low + x.high) / 2, (y.low + y.high) / 2
  return { across - half, across + half }, { up - half, up + half }
end

---The plane, coloured by what a unit or a net gives, under the rows of a dataset or of the truth table.
---@param thing table
---@param first table[] The units that see the inputs.
---@param last table The unit that answers.
---@param d any
---@return table picture
local function plane_of(thing, first, last, d)
  local graded = last.output ~= "step" and last.output ~= "sign"
  local picture
  local answers = { last.output == "sign" and -1 or 0, 1 }
  local inputs = d and scatter.numeric_inputs(d) or {}
  if #inputs == 2 then
    picture = scatter.points(
      d,
      inputs[1],
      inputs[2],
      d:column(d.target),
      not graded and d:type(d.target) == "number" and answers or nil
    )
  else
    local rows = {}
    for i, corner in ipairs(CORNERS) do
      rows[i] = { corner[1], corner[2], (thing(corner)) }
    end
    d = require("moonlab.data").table({ columns = { "x", "y", "output" }, rows = rows })
    picture = scatter.points(d, "x", "y", not graded and d:column("output") or nil, not graded and answers or nil)
    picture.x_label, picture.y_label, picture.width, picture.height = thing.inputs[1], thing.inputs[2], 440, 420
    picture.x_range, picture.y_range = ranges_for(first)
    local shows_corners = not graded and picture.x_range[2] - picture.x_range[1] < 4
    for _, layer in ipairs(picture.layers) do
      layer.radius, layer.name = 7, layer.name and "gives " .. layer.name
      if not shows_corners then
        layer.x, layer.y = {}, {}
      end
    end
  end
  local low = (last.output == "tanh" or last.output == "linear") and -1 or 0
  picture.shading = graded and palette.shading(low, 1) or nil
  function picture.field(xs, ys)
    local values = {}
    for i, x in ipairs(xs) do
      local output = thing(x, ys[i])
      values[i] = graded and output or (output == 1 and 2 or 1)
    end
    return values
  end
  return picture
end

---@param unit table
---@param name? string
---@return moonlab.plot.Layer
local function line_of(unit, name)
  local plane = { unit.weights[1], unit.weights[2], unit.threshold }
  return { kind = "line", x = {}, y = {}, plane = plane, name = name, colour = palette.INK, dashed = unit.strict }
end

---@param unit table
---@param settings table
---@return table? picture
function M.half_plane(unit, settings)
  if #unit.weights ~= 2 then
    return nil
  end
  local picture, line = plane_of(unit, { unit }, unit, settings.data), line_of(unit, unit:equation())
  line.sides = not picture.shading and { 1, 2 } or nil
  picture.layers[#picture.layers + 1], picture.title = line, rule_of(unit)
  return picture
end

---@param net table
---@param settings table
---@return table? picture
function M.regions(net, settings)
  if #net.inputs ~= 2 then
    return nil
  end
  local first = net.layers[1]
  local picture = plane_of(net, first, net.layers[#net.layers][1], settings.data)
  for i = 1, math.min(#first, MOST_LINES) do
    local line = line_of(first[i], #first <= MOST_NAMED and net.names[1][i] .. ": " .. first[i]:equation() or nil)
    line.colour, line.thickness = line.name and palette.series(i + 2) or palette.SOFT, not line.name and 1 or nil
    table.insert(picture.layers, line)
  end
  return picture
end

---A perceptron's rows, and one unit's line among them.
---@param p table
---@param d any
---@param unit table
---@param class? any The class that it fires for, when each has a unit.
---@return table? picture
function M.boundary_with(p, d, unit, class)
  local features, names = p.encoder.features, p.encoder.names
  if
    not d
    or #names ~= 2
    or #p.encoder.schema.inputs ~= 2
    or #scatter.numeric_inputs(d) < 2
    or features[1].level
    or features[2].level
  then
    return nil
  end
  local picture = scatter.points(d, names[1], names[2], d:column(d.target), p.classes)
  local a, b = unit.weights[1] / features[1].spread, unit.weights[2] / features[2].spread
  local line = line_of({
    weights = { a, b },
    threshold = unit.threshold + a * features[1].center + b * features[2].center,
    strict = unit.strict,
  })
  if p.unit then
    class = p.positive
  end
  local on = picture.places[class]
  line.sides = { p.unit and 3 - on or 0, on }
  if #d <= FEW_ROWS then
    for _, layer in ipairs(picture.layers) do
      layer.radius = 7
    end
    picture.padding = math.min(0.75, 3 / #d)
  end
  table.insert(picture.layers, line)
  return picture
end

---@param p table
---@param settings table
---@return table? picture
function M.boundary(p, settings)
  local picture = M.boundary_with(p, settings.data or p.data, p.units[1], p.classes[1])
  if picture then
    models.add_field(picture, p)
    if not p.unit then
      table.remove(picture.layers) -- one line would mislead where each class has a unit
    end
    picture.title, picture.heading = p.unit and rule_of(p.unit), TRAINING
  end
  return picture
end

---@param p table
---@return table? picture
function M.filters(p)
  local schema, lists, labels = p.encoder.schema, {}, {}
  if not schema.width then
    return nil
  end
  for i, unit in ipairs(p.units) do
    local extent = axes.extent()
    axes.cover(extent, unit.weights)
    -- A unit that trained for longer has larger weights, so each gets a scale of its own.
    lists[i] = {}
    for k, weight in ipairs(unit.weights) do
      lists[i][k] = weight / math.max(-extent.low, extent.high, 1e-300)
    end
    labels[i] = p.unit and tostring(p.positive) or tostring(p.classes[i])
  end
  return charts.weight_images(lists, { schema.height, schema.width, schema.channels }, labels)
end

---@param p table
---@return table picture
function M.mistakes(p)
  local layers = { series.of_records(p.history, "epoch", "mistakes") }
  return { form = "chart", layers = layers, x_label = "epoch", y_label = "mistakes" }
end

return M
