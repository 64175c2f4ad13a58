-- Pictures of trained nets: their wiring, their training, and what their layers make of an image.
local charts = require("moonlab.plot.charts")
local errors = require("moonlab.support.errors")
local figures = require("moonlab.plot.figure")
local layer_kinds = require("moonlab.neural.layer")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local points = require("moonlab.neural.classic.points")
local series = require("moonlab.plot.series")
local text = require("moonlab.support.text")
local wiring = require("moonlab.neural.views.wiring")

local M = {}

local SMALL_NET, MOST_MAPS = 10, 16

local shape_text, size_of = layer_kinds.shape_text, layer_kinds.size_of

---@param net table
---@param count integer
---@return string[]
local function output_names(net, count)
  if net.classes and count == #net.classes then
    return net.classes
  elseif net.classes then
    return { ("%s = %s"):format(net.target, net.classes[#net.classes]) }
  end
  return count == 1 and { net.target or "y" } or points.names("y", count)
end

---@param net table
---@param settings table
---@return table? picture
function M.wiring(net, settings)
  local widest, is_dense = size_of(net.shape), true
  for _, layer in ipairs(net.layers) do
    widest = math.max(widest, size_of(layer.shape))
    is_dense = is_dense and (layer.kind == "dense" or layer.kind == "dropout")
  end
  if not is_dense or (widest > SMALL_NET and not settings.view) then
    return settings.view and M.layers(net)
  end
  local layers, activations = {}, {}
  for index, layer in ipairs(net.layers) do
    if layer.kind == "dense" then
      local values, wired = net:layer(index), {}
      for unit, weights in ipairs(values.weights) do
        local bias = ("%+.2f"):format(values.biases[unit]):gsub("^%-", "−")
        wired[unit] = {
          weights = weights,
          lines = { math.abs(values.biases[unit]) < 100 and bias or nodes.number(values.biases[unit]) },
        }
      end
      table.insert(layers, wired)
      table.insert(activations, layer.activation or "linear")
    end
  end
  if not layers[1] then
    return nil
  end
  local inputs = net.encoder and net.encoder.names or points.names("x", size_of(net.shape))
  local picture = wiring.picture(inputs, layers, output_names(net, #layers[#layers]))
  picture.note = ("Layers: %s. Each circle holds its bias.%s %s"):format(
    table.concat(activations, ", then "),
    net.encoder and " The weights act on the net's own scaling of the inputs." or "",
    picture.note or ""
  )
  return picture
end

---@param net table
---@return table picture
function M.layers(net)
  local picture = { form = "graph", edges = {}, text = net:summary() }
  picture.nodes = { { lines = { "input", shape_text(net.shape) }, small = 1 } }
  for i, layer in ipairs(net.layers) do
    local node = { lines = { figures.label(layer_kinds.describe(layer)) } }
    nodes.annotate(node, shape_text(layer.shape))
    if layer.weights > 0 then
      nodes.annotate(node, text.count(layer.weights, "weight"))
      node.fill = palette.tint(palette.BLUE)
    end
    picture.nodes[i + 1], picture.edges[i] = node, { from = i, to = i + 1 }
  end
  for i, layer in ipairs(net.layers) do
    if layer.span then
      table.insert(picture.edges, { from = i - layer.span, to = i + 1 })
    end
  end
  picture.sideways = #net.layers <= 4
  return picture
end

---@param net table
---@return table? picture
function M.curves(net)
  local history, panels = net.history, {}
  local x = history[1] and history[1].epoch and "epoch" or "step"
  for _, measure in ipairs({ "loss", "accuracy" }) do
    local held_out = series.of_records(history, x, "validation_" .. measure, "validation")
    local layers = { series.of_records(history, x, measure, held_out and "training"), held_out }
    if held_out and net.best then
      local kept = history[net.best]
      layers[3] =
        { kind = "points", x = { kept[x] }, y = { kept["validation_" .. measure] }, name = "kept", radius = 6 }
    end
    if layers[1] then
      table.insert(panels, { form = "chart", layers = layers, x_label = x, y_label = measure })
    end
  end
  if #panels < 2 then
    return panels[1]
  end
  for _, panel in ipairs(panels) do
    panel.width, panel.height = 440, 340
  end
  panels[1].keyless = true
  return { form = "panels", panels = panels }
end

---@param net table
---@param settings table
---@return integer?
local function chosen_layer(net, settings)
  if settings.layer and settings.layer > #net.layers then
    errors.raise("plot: layer is %d, and the net has %s.", settings.layer, text.count(#net.layers, "layer"))
  end
  return settings.layer
end

---@param filter number[][][] By channel, y and x.
---@return number[] weights In the order of an image, where channels vary fastest.
local function pixels_of(filter)
  local weights = {}
  for y = 1, #filter[1] do
    for x = 1, #filter[1][1] do
      for _, channel in ipairs(filter) do
        table.insert(weights, channel[y][x])
      end
    end
  end
  return weights
end

---@param net table
---@param settings table
---@return table? picture
function M.filters(net, settings)
  local index = chosen_layer(net, settings)
  for i, layer in ipairs(net.layers) do
    if not index and layer.weights > 0 then
      index = i
    end
  end
  local layer, seen = net.layers[index], (net.layers[(index or 1) - 1] or net).shape
  if not layer or not (layer.kind == "conv" or (layer.kind == "dense" and seen[1] > 1)) then
    return nil
  end
  local lists, labels, shape = net:layer(index).weights, {}, seen
  local are_classes = index == #net.layers and net.classes and #net.classes == #lists
  for unit, filter in ipairs(lists) do
    labels[unit] = are_classes and tostring(net.classes[unit]) or tostring(unit)
    if layer.kind == "conv" then
      lists[unit], shape = pixels_of(filter), { #filter[1], #filter[1][1], #filter }
    end
  end
  local picture = charts.weight_images(lists, shape, labels)
  picture.title = ("The weights of layer %d"):format(index)
  return picture
end

---@param values moonlab.neural.Values
---@return table picture An image for each channel.
local function channels_of(values)
  local height, width, channels = table.unpack(values.shape)
  local maps = {}
  for channel = 1, math.min(channels, MOST_MAPS) do
    maps[channel] = charts.channel(values, { height, width, channels }, channel)
  end
  local picture = charts.images(maps)
  picture.note, picture.columns, picture.side = charts.first_of(#maps, channels, "map"), 8, 76
  return picture
end

---@param net table
---@param settings table
---@return table? picture
function M.maps(net, settings)
  local row, d, only = settings.row or 1, settings.data or net.data, chosen_layer(net, settings)
  if type(row) == "number" then
    if not d or row > #d then
      errors.raise("plot: feature maps need an input. Give { row = a_row }, or { data = d, row = n } with n up to #d.")
    end
    row = d:row(row)
  end
  local activations, panels = net:activations(row), {}
  for index = 0, #net.layers do
    local values = activations[index]
    local is_image = values.shape[1] > 1
    local is_wanted = index == 0 or (not only and net.layers[index].kind ~= "dropout")
    if index == only or (is_image and is_wanted) then
      local picture = is_image and channels_of(values) or charts.bar({ table.unpack(values, 1, math.min(#values, 64)) })
      picture.note = picture.note or charts.first_of(#(picture.names or values), #values, "unit")
      picture.title = index == 0 and "The input" or ("Layer %d: %s"):format(index, net.layers[index])
      panels[#panels + 1] = picture
    end
  end
  if not panels[1] then
    return nil
  end
  return { form = "panels", panels = panels, columns = 1 }
end

return M
