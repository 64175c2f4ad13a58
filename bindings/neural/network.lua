-- What every trainable net has: layers, weights to look at and to set, and a file.
local errors = require("moonlab.support.errors")
local layers = require("moonlab.neural.layer")
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")
local training = require("moonlab.neural.training")

require("moonlab.neural.blocks") -- a file may name any kind of layer

local M = {}

---What nets, text models and sequence models share.
---@class moonlab.neural.Network: moonlab.Model
---@field layers moonlab.neural.Layer[] With their shapes.
---@field shape integer[] Height, width and channels of the input.
---@field size integer How many weights there are, biases included.
---@field history moonlab.neural.Record[] One record for each epoch or checkpoint so far.
---@field settings table The options of the last training, which the next one keeps.
---@field stopped? "finished"|"patience"|"seconds"|"callback"|"interrupted" Why the last training ended.
---@field best? integer After early stopping: the place in `history` whose weights the net has.
---@field steps integer Updates of the weights so far.
---@field objective "squared"|"cross_entropy" The loss.
---@field handle userdata The engine's net.
local Network = {}

---@class moonlab.neural.Design
---@field shape integer[]
---@field layers moonlab.neural.Layer[]
---@field loss? "squared"|"cross_entropy"
---@field classes? integer

---A net whose weights are all 0.
---@param caller string
---@param design moonlab.neural.Design
---@return any
function M.build(caller, design)
  local shape = design.shape
  local handle, sizes = native.new({
    input = { height = shape[1], width = shape[2], channels = shape[3] },
    layers = design.layers,
    loss = design.loss,
    classes = design.classes,
  })
  if not handle then
    errors.raise("%s: %s", caller, sizes)
  end
  local net = { handle = handle, shape = shape, objective = design.loss or "squared", layers = {}, size = 0 }
  for i, size in ipairs(sizes) do
    net.layers[i], net.size = layers.placed(design.layers[i], size), net.size + size.weights
  end
  net.history, net.settings, net.steps, net.status, net.seconds = {}, {}, 0, "done", 0
  return net
end

---As `build`, with random weights. The seed also serves the training.
---@param caller string
---@param design moonlab.neural.Design
---@param seed? integer
---@return any
function M.random(caller, design, seed)
  local net = M.build(caller, design)
  net.settings.seed = native.randomise(net.handle, { seed = seed })
  return net
end

---Every weight and bias as one list: layer by layer, for each input its weights to all the units, and then the biases.
---@return number[]
function Network:weights()
  return native.unpack(native.weights(self.handle))
end

---Sets all the weights, in the order of `weights()`.
---@param weights number[]
function Network:set_weights(weights)
  native.set_weights(self.handle, native.pack(weights, "set_weights: the weights", self.size))
end

---One layer's weights, by unit.
---@param index integer
---@return moonlab.neural.LayerWeights
function Network:layer(index)
  index = options.argument("layer", "the layer's number", index, options.integer(1, #self.layers))
  local weights = native.unpack(native.weights(self.handle, self.layers[index].first, self.layers[index].weights))
  return layers.arrange(self.layers[index], function(place)
    return weights[place]
  end)
end

---Appends the numbers of lists within lists, in order.
---@param list table
---@param flat integer[]
---@return integer[] flat
local function flatten(list, flat)
  for _, item in ipairs(list) do
    if type(item) == "table" then
      flatten(item, flat)
    else
      table.insert(flat, item)
    end
  end
  return flat
end

---Sets one layer's weights, its biases or both, in the form that `layer` gives.
---@param index integer
---@param values { weights?: table, biases?: number[] }
function Network:set_layer(index, values)
  index = options.argument("set_layer", "the layer's number", index, options.integer(1, #self.layers))
  values = options.check("set_layer", values, { weights = options.table(), biases = options.table() })
  local layer = self.layers[index]
  local weights = native.unpack(native.weights(self.handle, layer.first, layer.weights))
  local places = layers.arrange(layer, math.tointeger)
  for _, part in ipairs({ "weights", "biases" }) do
    local wanted = flatten(places[part], {})
    if values[part] and (#wanted > 0 or #values[part] > 0) then
      local numbers = native.unpack(native.pack(values[part], "set_layer: the " .. part, #wanted))
      if #values[part] ~= #places[part] then
        local message = "set_layer: the %s must be a list of %d, one for each unit, got %d."
        errors.raise(message, part, #places[part], #values[part])
      end
      for i, place in ipairs(wanted) do
        weights[place] = numbers[i]
      end
    end
  end
  if layer.weights > 0 then
    native.set_weights(self.handle, native.pack(weights, "the weights"), layer.first)
  end
end

---A table of the layers, with the shape that each gives and its number of weights.
---@return string
function Network:summary()
  local rows = { { "", "input", layers.shape_text(self.shape) } }
  for i, layer in ipairs(self.layers) do
    local weights = layer.weights > 0 and layer.weights or nil
    rows[i + 1] = { i, layers.describe(layer), layers.shape_text(layer.shape), weights }
  end
  rows[#rows + 1] = { "", "total", "", self.size }
  return text.table({ "", "layer", "shape", "weights" }, rows)
end

---What its file holds, as plain data.
---@return table
function Network:fields()
  return (store.fields(self))
end

---A net of its own, with the same weights.
---@return any
function Network:copy()
  local copy = store.copy(self)
  copy.own_loss = self --[[@as moonlab.neural.Net]].own_loss
  return copy
end

local COUNT = options.integer(0, training.LONGEST)

local SAVED = {
  shape = options.list(COUNT),
  layers = options.list(options.table()),
  loss = options.choice({ "squared", "cross_entropy" }),
  weights = options.string(),
  history = options.list(options.table()),
  settings = options.table(),
  steps = options.integer(0),
}
local OPTIONAL = { memory = options.table(), stopped = options.string(), best = options.integer(1) }

local FORMAT_1_KINDS = { "dense", "conv", "max_pool", "average_pool", "dropout", "embedding", "recurrent", "lstm" }
local FORMAT_1_LAYERS = 64

---The earliest format of model file that can hold the net.
---@param net moonlab.neural.Net
---@return integer
local function format_of(net)
  local format_1_kind = options.choice(FORMAT_1_KINDS)
  for _, layer in ipairs(net.layers) do
    if not format_1_kind.accepts(layer.kind) or layer.activation == "gelu" then
      return 2
    end
  end
  return (net.own_loss or net.settings.frozen or #net.layers > FORMAT_1_LAYERS) and 2 or 1
end

---The file holds all that training needs to go on.
---@param net moonlab.neural.Net
---@return table fields
---@return integer format
local function fields_of(net)
  local plain = {}
  for i, placed in ipairs(net.layers) do
    plain[i] = layers.plain(placed)
  end
  return options.merge(net, {
    layers = plain,
    loss = net.objective,
    weights = native.weights(net.handle),
    memory = native.memory(net.handle),
    encoder = net.encoder and net.encoder:fields(),
    own_loss = net.own_loss and true,
  }), format_of(net)
end

local FIGURE = options.custom("a number", function(value)
  return type(value) == "number"
end)
local RECORDED =
  { accuracy = FIGURE, validation_loss = FIGURE, validation_accuracy = FIGURE, sample = options.string() }

---What all nets have, from the checked fields of a file.
---@param fields table
---@param kind { classes: integer, counter: "epoch"|"step", settings: table<string, moonlab.OptionType> }
---@return any
function M.restore(fields, kind)
  local list = {}
  for i, plain in ipairs(fields.layers) do
    list[i] = layers.restore(plain)
  end
  store.expect(#fields.shape == 3, "the input has no shape")
  local net = M.build("the net", { shape = fields.shape, layers = list, loss = fields.loss, classes = kind.classes })
  store.expect(#fields.weights == 4 * net.size, "the weights do not fit the layers")
  native.set_weights(net.handle, fields.weights)
  if fields.memory then
    native.set_memory(net.handle, fields.memory)
  end
  for i, record in ipairs(fields.history) do
    net.history[i] = store.checked(record, { [kind.counter] = COUNT, loss = FIGURE }, RECORDED)
  end
  store.expect((fields.best or 0) <= #net.history, "its best weights are of no epoch")
  net.steps, net.best = fields.steps, fields.best
  net.settings = options.check("the net", fields.settings, kind.settings)
  store.expect(net.settings.seed, "the seed is lacking")
  training.set_ending(net, fields.stopped)
  return net
end

local EXPORTS = {
  onnx = function(net)
    local onnx = require("moonlab.neural.onnx")
    return (net.__kind.reads and onnx.of_stream or onnx.of_net)(net)
  end,
}

---Defines a kind of net. It is a moonlab.model.Kind that lists only the saved fields of its own.
---@param kind table
---@return table class
function M.define(kind)
  local shared = { saved = options.merge(SAVED, kind.saved), optional = options.merge(OPTIONAL, kind.optional) }
  local class = protocol.define(options.merge(kind, shared, { fields = fields_of, exports = EXPORTS }))
  for name, method in next, Network do
    class[name] = method
  end
  return class
end

return M
