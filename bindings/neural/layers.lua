-- The layers. The engine finds each by its name.
local errors = require("moonlab.support.errors")
local layer = require("moonlab.neural.layer")
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")

local M = {}

local UNITS = layer.UNITS
M.ACTIVATION = options.choice(native.activations(), "linear"):describe("What each sum is put through.")
M.SHARE = options.custom("a number from 0 to below 1", function(value)
  return type(value) == "number" and value >= 0 and value < 1
end, nil, "number")

M.dense = layer.declare({
  name = "neural.dense",
  help = 'A layer in which every unit sees every input. The activation is "linear" by default.',
  example = 'print(neural.dense(8, "relu"))',
  takes = { { "units", UNITS }, { "activation?", M.ACTIVATION } },
  fully_connected = true,
})

---@param least integer
---@return moonlab.OptionType
local function one_or_two(least)
  return options.one_or_pair(options.integer(least, layer.MOST_UNITS))
end

M.SIZE = one_or_two(1)

---A window's movement along one axis, in a file.
---@param most_padding integer
---@return moonlab.OptionType
local function window_type(most_padding)
  local padding = options.integer(0, most_padding)
  return options.custom("a window", function(window)
    local is_table = type(window) == "table"
    return is_table and UNITS.accepts(window.size) and UNITS.accepts(window.stride) and padding.accepts(window.padding)
  end)
end

---@param size integer|integer[]
---@param stride integer|integer[]
---@param padding integer|integer[]|"same"
---@return { down: moonlab.neural.Window, across: moonlab.neural.Window }
local function windows(size, stride, padding)
  local found = {}
  for axis, name in ipairs({ "down", "across" }) do
    local function along(value)
      return math.tointeger(type(value) == "table" and value[axis] or value)
    end
    if padding == "same" and along(size) % 2 == 0 then
      errors.raise('neural.conv: padding = "same" needs an odd size, so that the filter has a middle.')
    end
    found[name] = {
      size = along(size),
      stride = along(stride),
      padding = padding == "same" and along(size) // 2 or along(padding),
    }
  end
  return found
end

M.CONV = {
  stride = M.SIZE:describe("How far the filter moves; 1."),
  padding = options
    .either(one_or_two(0), options.choice({ "same" }), 0)
    :describe('Zeroes around the image. "same" keeps its size.'),
  activation = M.ACTIVATION,
}

local PADDED, UNPADDED = window_type(layer.MOST_UNITS), window_type(0)

M.conv = layer.declare({
  name = "neural.conv",
  help = "A layer of filters that slide over an image. The size is one number, or `{height, width}`.",
  example = 'print(neural.conv(16, 5, "relu", { padding = "same" }))',
  takes = {
    { "filters", UNITS, "How many. Each makes one channel." },
    { "size", M.SIZE, "Of each filter." },
    { "activation?", options.choice(M.ACTIVATION.names), "The options may stand in its place." },
  },
  options = M.CONV,
  overloads = { "fun(filters: integer, size: integer|integer[], options: $Options): moonlab.neural.Layer" },
  arrange = function(filters, size, activation, given)
    if type(activation) == "table" and given == nil then
      return filters, size, nil, activation
    end
    return filters, size, activation, given
  end,
  fields = { units = UNITS, activation = M.ACTIVATION, down = PADDED, across = PADDED },
  make = function(filters, size, activation, given)
    local fields = { units = filters, activation = activation or given.activation }
    return options.merge(fields, windows(size, given.stride or 1, given.padding))
  end,
  reads = "image",
  layout = function(conv)
    local filters, height, width = conv.units, conv.down.size, conv.across.size
    local channels = (conv.weights // filters - 1) // (height * width)
    return {
      first = 1,
      { count = filters, step = 1 },
      { count = channels, step = filters },
      { count = height, step = width * channels * filters },
      { count = width, step = channels * filters },
    }
  end,
})

local POOL = {
  stride = M.SIZE:describe("How far the window moves; by default its size."),
  kind = options.choice({ "max", "average" }, "max"):describe("It may be given in place of the options."),
}

M.pool = layer.declare({
  name = "neural.pool",
  help = "A layer that keeps the greatest or the mean value of each window.",
  example = 'print(neural.pool(2), neural.pool(3, "average"))',
  takes = { { "size", M.SIZE, "Of the window: one number, or `{height, width}`." } },
  options = POOL,
  overloads = { 'fun(size: integer|integer[], kind: "max"|"average"): moonlab.neural.Layer' },
  arrange = function(size, given)
    return size, type(given) == "string" and { kind = given } or given
  end,
  kinds = { "max_pool", "average_pool" },
  fields = { down = UNPADDED, across = UNPADDED },
  make = function(size, given)
    return options.merge({ kind = given.kind .. "_pool" }, windows(size, given.stride or size, 0))
  end,
  reads = "image",
})

M.dropout = layer.declare({
  name = "neural.dropout",
  help = "A layer that silences a random share of its inputs, in training only.",
  example = "print(neural.dropout(0.2))",
  takes = { { "rate", M.SHARE, "The share that is set to 0." } },
  keeps_shape = true,
})

M.embedding = layer.declare({
  name = "neural.embedding",
  help = "A first layer that gives each symbol `size` numbers.",
  example = "print(neural.embedding(8))",
  takes = { { "size", UNITS }, { "symbols?", UNITS, "How many there are. Only `neural.net` needs it." } },
  -- The engine's first symbol stands for every unknown one.
  fields = { units = UNITS, symbols = options.integer(2, layer.MOST_UNITS + 1) },
  make = function(size, symbols)
    return { units = size, symbols = symbols and symbols + 1 }
  end,
  reads = "symbols",
  lacks_biases = true,
  layout = function(embedding)
    local size = embedding.units
    return { first = 1 + size, { count = embedding.symbols - 1, step = size }, { count = size, step = 1 } }
  end,
})

M.recurrent = layer.declare({
  name = "neural.recurrent",
  help = 'A layer that reads a sequence, and sees its own last output at each step.\n'
    .. 'The activation is "tanh" by default.',
  example = "print(neural.recurrent(16))",
  takes = {
    { "units", UNITS },
    { "activation?", options.choice({ "tanh", "sigmoid", "relu", "leaky_relu", "linear" }, "tanh") },
  },
  reads = "steps",
})

M.lstm = layer.declare({
  name = "neural.lstm",
  help = "A recurrent layer with gates, which remembers for longer.",
  example = "print(neural.lstm(16))",
  takes = { { "units", UNITS } },
  reads = "steps",
})

return M
