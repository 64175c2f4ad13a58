-- Each kind of layer as ONNX operators. Values are [rows][height][width][channels], and a stream's steps run down the
-- height. Weights are stored as the engine keeps them, and the graph rearranges them, which a runtime does just once.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")
local size_of = require("moonlab.neural.layer").size_of

local M = {}

-- In a Reshape, this keeps the size that the axis has.
local SAME = 0
local LEAK, NORM_EPSILON = 0.01, 1e-5

---A layer, and what reaches it.
---@class moonlab.neural.OnnxStage
---@field graph moonlab.neural.OnnxGraph
---@field layer moonlab.neural.Layer
---@field x string Its input.
---@field shape integer[] Of its input.
---@field floats string Its weights.
---@field stream boolean
---@field shortcut? string What went into the residual block that it ends.

---@param stage moonlab.neural.OnnxStage
---@param x string
---@return string x In the shape that the layer gives.
local function as_output(stage, x)
  local height, width, channels = table.unpack(stage.layer.shape)
  return stage.graph:apply("Reshape", { x, { SAME, stage.stream and SAME or height, width, channels } })
end

---@param stage moonlab.neural.OnnxStage
---@return string sequence [rows][places][channels]
local function as_places(stage)
  local height, width, channels = table.unpack(stage.shape)
  return stage.graph:apply("Reshape", { stage.x, { SAME, stage.stream and SAME or height * width, channels } })
end

---Some rows of the layer's weights, counted from 0. The last is its biases.
---@param stage moonlab.neural.OnnxStage
---@param first integer
---@param count integer
---@param shape? integer[] By default [count][sums].
---@return string
local function weight_rows(stage, first, count, shape)
  local bytes = 4 * stage.layer.sums
  local floats = stage.floats:sub(first * bytes + 1, (first + count) * bytes)
  return stage.graph:constant("float", floats, shape or { count, stage.layer.sums })
end

---@param layer moonlab.neural.Layer
---@return integer
local function rows_of(layer)
  return layer.weights // layer.sums
end

---@param stage moonlab.neural.OnnxStage
---@param shape? integer[]
---@return string matrix
---@return string biases
local function matrix_and_biases(stage, shape)
  local depth = rows_of(stage.layer) - 1
  return weight_rows(stage, 0, depth, shape), weight_rows(stage, depth, 1, { stage.layer.sums })
end

---@param graph moonlab.neural.OnnxGraph
---@param x string
---@param matrix string
---@param biases string
---@return string
local function weighted_sums(graph, x, matrix, biases)
  return graph:apply("Add", { graph:apply("MatMul", { x, matrix }), biases })
end

---@param graph moonlab.neural.OnnxGraph
---@param x string
---@param order integer[]
---@return string
local function transpose(graph, x, order)
  return graph:apply("Transpose", { x }, { perm = order })
end

---@type table<string, fun(stage: moonlab.neural.OnnxStage): string>
local KINDS = {}

function KINDS.pointwise(stage)
  return weighted_sums(stage.graph, stage.x, matrix_and_biases(stage))
end

function KINDS.dense(stage)
  local flat = { SAME, stage.stream and SAME or 1, 1, rows_of(stage.layer) - 1 }
  return weighted_sums(stage.graph, stage.graph:apply("Reshape", { stage.x, flat }), matrix_and_biases(stage))
end

---ONNX's images have their channels first.
---@param stage moonlab.neural.OnnxStage
---@param operator string
---@param ... string The operator's other inputs.
---@return string
local function slide(stage, operator, ...)
  local graph, down, across = stage.graph, stage.layer.down, stage.layer.across
  ---@cast down -?
  ---@cast across -?
  local result = graph:apply(operator, { transpose(graph, stage.x, { 0, 3, 1, 2 }), ... }, {
    kernel_shape = { down.size, across.size },
    strides = { down.stride, across.stride },
    pads = { down.padding, across.padding, down.padding, across.padding },
  })
  return transpose(graph, result, { 0, 2, 3, 1 })
end

function KINDS.conv(stage)
  local layer = stage.layer
  local filters, biases = matrix_and_biases(stage, { layer.down.size, layer.across.size, stage.shape[3], layer.sums })
  return slide(stage, "Conv", transpose(stage.graph, filters, { 3, 2, 0, 1 }), biases)
end

function KINDS.max_pool(stage)
  return slide(stage, "MaxPool")
end

function KINDS.average_pool(stage)
  return slide(stage, "AveragePool")
end

function KINDS.dropout(stage)
  return stage.x
end

function KINDS.embedding(stage)
  local graph, symbols = stage.graph, rows_of(stage.layer)
  local count = size_of(stage.shape)
  local x = graph:apply("Reshape", { stage.x, { SAME, stage.stream and SAME or count } })
  local is_symbol = graph:apply("And", {
    graph:apply("GreaterOrEqual", { x, graph:scalar("float", 0) }),
    graph:apply("Less", { x, graph:scalar("float", symbols) }),
  })
  local numbers = graph:cast(graph:apply("Where", { is_symbol, x, graph:scalar("float", 0) }), "int64")
  return as_output(stage, graph:apply("Gather", { weight_rows(stage, 0, symbols), numbers }))
end

---@param stage moonlab.neural.OnnxStage
---@param operator "RNN"|"LSTM"
---@param gates integer[] For each of ONNX's gates, ours, from 0.
---@param attributes table
---@return string
local function recur(stage, operator, gates, attributes)
  local graph, layer = stage.graph, stage.layer
  local units, inputs = layer.shape[3], stage.shape[2] * stage.shape[3]
  local function by_sum(first, count)
    local rows = weight_rows(stage, first, count, { count, #gates, units })
    rows = graph:apply("Gather", { rows, gates }, { axis = 1 })
    return graph:apply("Reshape", { transpose(graph, rows, { 1, 2, 0 }), { 1, layer.sums, count } })
  end
  -- ONNX has a second set of biases, for the layer's own outputs.
  local biases = graph:apply("Reshape", { by_sum(inputs + units, 1), { 1, layer.sums } })
  biases = graph:apply("Pad", { biases, { 0, 0, 0, layer.sums } })
  local steps = transpose(graph, graph:apply("Reshape", { stage.x, { SAME, SAME, inputs } }), { 1, 0, 2 })
  attributes.hidden_size = units
  local outputs = graph:apply(operator, { steps, by_sum(0, inputs), by_sum(inputs, units), biases }, attributes)
  outputs = transpose(graph, outputs, { 2, 0, 1, 3 })
  if layer.shape[1] < stage.shape[1] then
    return graph:apply("Gather", { outputs, { -1 } }, { axis = 1 })
  end
  return outputs
end

local RECURRENT_ACTIVATIONS = {
  tanh = { activations = { "Tanh" } },
  sigmoid = { activations = { "Sigmoid" } },
  relu = { activations = { "Relu" } },
  leaky_relu = { activations = { "LeakyRelu" }, activation_alpha = { LEAK } },
  linear = { activations = { "Affine" }, activation_alpha = { 1.0 }, activation_beta = { 0.0 } },
}

function KINDS.recurrent(stage)
  local attributes = options.merge(RECURRENT_ACTIVATIONS[stage.layer.activation])
  return recur(stage, "RNN", { 0 }, attributes)
end

-- ONNX's gates are the input, output, forget and candidate ones.
function KINDS.lstm(stage)
  return recur(stage, "LSTM", { 0, 3, 1, 2 }, {})
end

function KINDS.norm(stage)
  local gains, biases = matrix_and_biases(stage, { stage.layer.sums })
  return stage.graph:apply("LayerNormalization", { stage.x, gains, biases }, { epsilon = NORM_EPSILON })
end

function KINDS.add(stage)
  return stage.graph:apply("Add", { stage.x, stage.shortcut })
end

function KINDS.positions(stage)
  local graph, x = stage.graph, as_places(stage)
  local count = graph:apply("Shape", { x }, { start = 1, ["end"] = 2 })
  local vectors = graph:apply("Slice", { weight_rows(stage, 0, rows_of(stage.layer)), { 0 }, count })
  return as_output(stage, graph:apply("Add", { x, vectors }))
end

function KINDS.attention(stage)
  local graph, layer, width = stage.graph, stage.layer, stage.shape[3]
  local matrices, all_biases = matrix_and_biases(stage)
  local function project(x, part)
    local function columns(whole)
      return graph:apply("Slice", { whole, { (part - 1) * width }, { part * width }, { -1 } })
    end
    return weighted_sums(graph, x, columns(matrices), columns(all_biases))
  end
  local x, head_size = as_places(stage), width // layer.heads
  local function by_head(part, order)
    return transpose(graph, graph:apply("Reshape", { project(x, part), { SAME, SAME, layer.heads, head_size } }), order)
  end
  local scores = graph:apply("MatMul", { by_head(1, { 0, 2, 1, 3 }), by_head(2, { 0, 2, 3, 1 }) })
  scores = graph:apply("Mul", { scores, graph:scalar("float", head_size ^ -0.5) })
  if layer.causal then
    local square = graph:apply("Shape", { scores }, { start = 2 })
    local hidden = graph:apply("Expand", { graph:scalar("float", -math.huge), square })
    scores = graph:apply("Add", { scores, graph:apply("Trilu", { hidden, graph:scalar("int64", 1) }, { upper = 1 }) })
  end
  local mixed = graph:apply("MatMul", { graph:apply("Softmax", { scores }), by_head(3, { 0, 2, 1, 3 }) })
  mixed = graph:apply("Reshape", { transpose(graph, mixed, { 0, 2, 1, 3 }), { SAME, SAME, width } })
  return as_output(stage, project(mixed, 4))
end

local OPERATORS = { relu = "Relu", sigmoid = "Sigmoid", tanh = "Tanh", softmax = "Softmax" }

---@param graph moonlab.neural.OnnxGraph
---@param x string
---@param activation? string
---@return string
local function activate(graph, x, activation)
  if activation == "gelu" then
    local erf = graph:apply("Erf", { graph:apply("Div", { x, graph:scalar("float", math.sqrt(2)) }) })
    local doubled = graph:apply("Mul", { x, graph:apply("Add", { erf, graph:scalar("float", 1) }) })
    return graph:apply("Mul", { doubled, graph:scalar("float", 0.5) })
  elseif activation == "leaky_relu" then
    return graph:apply("LeakyRelu", { x }, { alpha = LEAK })
  elseif activation == nil or activation == "linear" then
    return x
  end
  return graph:apply(OPERATORS[activation], { x })
end

---Sends floats through all the layers.
---@param graph moonlab.neural.OnnxGraph
---@param net moonlab.neural.Network
---@param x string [rows][inputs], or for a stream [rows][steps][inputs]; in any shape after those first axes.
---@param stream boolean
---@return string outputs [rows][outputs], or for a stream [rows][steps][outputs].
function M.apply(graph, net, x, stream)
  local shape = net.shape
  local values = { [0] = graph:apply("Reshape", { x, { SAME, stream and SAME or shape[1], shape[2], shape[3] } }) }
  for i, layer in ipairs(net.layers) do
    if not KINDS[layer.kind] then
      errors.raise("save: layer %d (%s) has no form in ONNX.", i, layer.kind)
    end
    values[i] = KINDS[layer.kind]({
      graph = graph,
      layer = layer,
      x = values[i - 1],
      shape = shape,
      floats = native.weights(net.handle, layer.first, layer.weights),
      stream = stream,
      shortcut = layer.span and values[i - layer.span - 1],
    })
    if layer.kind ~= "recurrent" then
      values[i] = activate(graph, values[i], layer.activation)
    end
    shape = layer.shape
  end
  local size = size_of(shape)
  return graph:apply("Reshape", { values[#net.layers], stream and { SAME, SAME, size } or { SAME, size } })
end

return M
