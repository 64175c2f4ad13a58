-- A net as an ONNX file. The graph takes the data as the user has it, and gives the answers that `predict` does.
local graphs = require("moonlab.neural.onnx.graph")
local json = require("moonlab.native.json")
local layers = require("moonlab.neural.onnx.layers")
local native = require("moonlab.native.neural")
local size_of = require("moonlab.neural.layer").size_of

local M = {}

local OUTPUTS = { "prediction", "probabilities", "outputs" }
local UNKNOWN, MISSING = 0, -1

---@param values any[]
---@return string[]
local function texts_of(values)
  local texts = {}
  for i, value in ipairs(values) do
    texts[i] = tostring(type(value) == "number" and math.tointeger(value) or value)
  end
  return texts
end

---Turns each string into its number, and any other into UNKNOWN.
---@param graph moonlab.neural.OnnxGraph
---@param strings string
---@param levels any[]
---@param numbers? number[] By default their places.
---@param empty? integer The number for "", unless that is a level.
---@return string floats
local function look_up(graph, strings, levels, numbers, empty)
  local keys, values, seen = {}, {}, {}
  local function add(key, value)
    if not seen[key] then
      seen[key] = true
      table.insert(keys, key)
      table.insert(values, math.tointeger(value))
    end
  end
  for i, key in ipairs(texts_of(levels)) do
    add(key, numbers and numbers[i] or i)
  end
  add("", empty or UNKNOWN)
  local attributes = { keys_strings = keys, values_int64s = values, default_int64 = UNKNOWN }
  return graph:cast(graph:apply("LabelEncoder", { strings }, attributes), "float")
end

---@param list table[]
---@param name string
---@return any[]
local function each(list, name)
  local values = {}
  for i, item in ipairs(list) do
    values[i] = item[name]
  end
  return values
end

---Amounts are scaled as doubles, since a float may be too coarse for their differences.
---@param graph moonlab.neural.OnnxGraph
---@param amounts string
---@param scales moonlab.neural.Scale[] Along the last axis.
---@return string floats
local function scale(graph, amounts, scales)
  local centred = graph:apply("Sub", { amounts, graph:constant("double", each(scales, "center")) })
  return graph:cast(graph:apply("Div", { centred, graph:constant("double", each(scales, "spread")) }), "float")
end

---@param graph moonlab.neural.OnnxGraph
---@param floats string
---@param scales moonlab.neural.Scale[]
---@return string amounts
local function unscale(graph, floats, scales)
  local spread = graph:apply("Mul", { graph:cast(floats, "double"), graph:constant("double", each(scales, "spread")) })
  return graph:apply("Add", { spread, graph:constant("double", each(scales, "center")) })
end

---@param graph moonlab.neural.OnnxGraph
---@param cells string [rows][1]
---@param levels? any[]
---@param features table[] Those of this column, as in a model file.
---@return string floats [rows][features]
local function encode_column(graph, cells, levels, features)
  if not levels then
    local fill = graph:constant("double", each(features, "fill"))
    return scale(graph, graph:apply("Where", { graph:apply("IsNaN", { cells }), fill, cells }), features)
  end
  local codes = look_up(graph, cells, levels, nil, MISSING)
  local one_hot = graph:cast(graph:apply("Equal", { codes, graph:constant("float", each(features, "level")) }), "float")
  local is_missing = graph:apply("Equal", { codes, graph:scalar("float", MISSING) })
  return graph:apply("Where", { is_missing, graph:constant("float", each(features, "fill")), one_hot })
end

---@param graph moonlab.neural.OnnxGraph
---@param net moonlab.neural.Net
---@return string floats
local function read_table(graph, net)
  local fields, cells, features = net.encoder:fields(), {}, {}
  for i, column in ipairs(fields.schema.inputs) do
    cells[i], features[i] = graph:input(column.name, column.levels and "string" or "double", { "rows" }), {}
  end
  for _, feature in ipairs(fields.features) do
    table.insert(features[feature.input], feature)
  end
  local parts = {}
  for i, column in ipairs(fields.schema.inputs) do
    local cell = graph:apply("Unsqueeze", { cells[i], { 1 } })
    if net.maps then
      table.insert(parts, look_up(graph, cell, column.levels, native.unpack(net.maps[i])))
    elseif #features[i] > 0 then
      table.insert(parts, encode_column(graph, cell, column.levels, features[i]))
    end
  end
  return graph:apply("Concat", parts, { axis = 1 })
end

---A list has one axis, and a sequence of lists two.
---@param shape integer[]
---@return (integer|string)[]
local function axes_of(shape)
  if shape[2] > 1 then
    return { "rows", shape[1], shape[2], shape[3] }
  elseif shape[1] > 1 and shape[3] > 1 then
    return { "rows", shape[1], shape[3] }
  end
  return { "rows", size_of(shape) }
end

---@param graph moonlab.neural.OnnxGraph
---@param net moonlab.neural.Net
---@return string floats
local function read_inputs(graph, net)
  local schema = net.schema
  if not schema then
    return graph:input("inputs", "float", axes_of(net.shape))
  elseif not schema.height then
    return read_table(graph, net)
  end
  local pixels = graph:input("pixels", "uint8", { "rows", schema.height, schema.width, schema.channels })
  return graph:apply("Div", { graph:cast(pixels, "float"), graph:scalar("float", 255) })
end

---Gives the graph its `prediction` and `probabilities`.
---@param graph moonlab.neural.OnnxGraph
---@param scores string For each class, along the last axis.
---@param classes any[]
---@param axes string[] Those before the last.
---@param last? boolean Whether the last of equal scores wins.
local function choose(graph, scores, classes, axes, last)
  local element = "double"
  for _, class in ipairs(classes) do
    element = type(class) == "number" and element or "string"
  end
  local names = graph:constant(element, element == "string" and texts_of(classes) or classes)
  local best = graph:apply("ArgMax", { scores }, { axis = -1, keepdims = 0, select_last_index = last and 1 or 0 })
  graph:output("prediction", graph:apply("Gather", { names, best }), element, axes)

  local zero = graph:scalar("float", 0)
  local held = graph:apply("Clip", { scores, zero, graph:scalar("float", 1) })
  local total = graph:apply("ReduceSum", { held, { -1 } })
  local shares = graph:apply("Where", {
    graph:apply("Greater", { total, zero }),
    graph:apply("Div", { held, total }),
    graph:scalar("float", 1 / #classes),
  })
  local shape = { table.unpack(axes) }
  table.insert(shape, #classes)
  graph:output("probabilities", shares, "float", shape)
end

---@param net moonlab.neural.Net
---@return string bytes
function M.of_net(net)
  local graph, width = graphs.new(OUTPUTS), size_of(net.layers[#net.layers].shape)
  local outputs = layers.apply(graph, net, read_inputs(graph, net), false)
  if net.classes and width == 1 then
    local first = graph:apply("Sub", { graph:scalar("float", 1), outputs })
    choose(graph, graph:apply("Concat", { first, outputs }, { axis = 1 }), net.classes, { "rows" }, true)
  elseif net.classes then
    choose(graph, outputs, net.classes, { "rows" })
  elseif net.schema then
    local amounts = graph:apply("Squeeze", { unscale(graph, outputs, { net.scale }), { 1 } })
    graph:output("prediction", amounts, "double", { "rows" })
  end
  graph:output("outputs", outputs, "float", { "rows", width })
  return graph:bytes("net", net.classes and { classes = json.encode(net.classes) } or {})
end

---At each step it answers about the next.
---@param model moonlab.neural.Text|moonlab.neural.Sequence
---@return string bytes
function M.of_stream(model)
  local graph, symbols, axes = graphs.new(OUTPUTS), model.symbols, { "rows", "steps" }
  if symbols then
    local outputs = layers.apply(graph, model, look_up(graph, graph:input("items", "string", axes), symbols), true)
    -- The first output is for the unknown symbol.
    choose(graph, graph:apply("Slice", { outputs, { 1 }, { #symbols + 1 }, { -1 } }), symbols, axes)
    return graph:bytes("net", { classes = json.encode(symbols) })
  end
  local scales = model.scales --[[@as moonlab.neural.Scale[] ]]
  local shape = model.lists and { "rows", "steps", #scales } or axes
  local floats = scale(graph, graph:input("items", "double", shape), scales)
  local amounts = unscale(graph, layers.apply(graph, model, floats, true), scales)
  graph:output("prediction", model.lists and amounts or graph:apply("Squeeze", { amounts, { 2 } }), "double", shape)
  return graph:bytes("net", {})
end

return M
