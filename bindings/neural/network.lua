-- What every trainable net has: layers, weights to look at and to set, and a file.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local layers = require("moonlab.neural.layers")
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---What nets, text models and sequence models share.
---@class moonlab.neural.Network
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
  net.history, net.settings, net.steps = {}, {}, 0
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

---@class moonlab.neural.LayerWeights
---@field weights table `[unit][input]`; of a convolution `[filter][channel][y][x]`; of an embedding `[symbol][i]`.
---@field biases number[] One for each unit. An embedding has none.

---Where each of a layer's weights stands in the flat list, in the form of moonlab.neural.LayerWeights.
---@param net moonlab.neural.Network
---@param index integer
---@param item fun(place: integer): any Gives what is to stand there; places start at 1 in each layer.
---@return moonlab.neural.LayerWeights
function M.arrange(net, index, item)
  local layer = net.layers[index]
  local function grid(first, count, step, ...)
    local list = {}
    for i = 1, count do
      list[i] = ... and grid(first + (i - 1) * step, ...) or item(first + (i - 1) * step)
    end
    return list
  end
  if layer.weights == 0 then
    return { weights = {}, biases = {} }
  elseif layer.kind == "embedding" then
    return { weights = grid(1 + layer.units, layer.symbols - 1, layer.units, layer.units, 1), biases = {} }
  end
  local units = layer.units * (layer.kind == "lstm" and 4 or 1)
  local inputs = layer.weights // units - 1
  local biases = grid(inputs * units + 1, units, 1)
  if layer.kind ~= "conv" then
    return { weights = grid(1, units, 1, inputs, units), biases = biases }
  end
  local height, width = layer.down.size, layer.across.size
  local pixel = inputs // (height * width) * units
  return { weights = grid(1, units, 1, pixel // units, units, height, width * pixel, width, pixel), biases = biases }
end

---One layer's weights, by unit.
---@param index integer
---@return moonlab.neural.LayerWeights
function Network:layer(index)
  index = options.argument("layer", "the layer's number", index, options.integer(1, #self.layers))
  local weights = native.unpack(native.weights(self.handle, self.layers[index].first, self.layers[index].weights))
  return M.arrange(self, index, function(place)
    return weights[place]
  end)
end

---Sets one layer's weights, its biases or both, in the form that `layer` gives.
---@param index integer
---@param values { weights?: table, biases?: number[] }
function Network:set_layer(index, values)
  index = options.argument("set_layer", "the layer's number", index, options.integer(1, #self.layers))
  values = options.check("set_layer", values, { weights = options.table(), biases = options.table() })
  local layer = self.layers[index]
  local weights = native.unpack(native.weights(self.handle, layer.first, layer.weights))
  local places = M.arrange(self, index, math.tointeger)
  for _, part in ipairs({ "weights", "biases" }) do
    local wanted = {}
    local function gather(list)
      for _, item in ipairs(list) do
        if type(item) == "table" then
          gather(item)
        else
          wanted[#wanted + 1] = item
        end
      end
    end
    gather(places[part])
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

---What the file of any net holds.
---@param net moonlab.neural.Network
---@return table
function M.fields(net)
  local plain = {}
  for i, layer in ipairs(net.layers) do
    plain[i] = layers.plain(layer)
  end
  return {
    shape = net.shape,
    layers = plain,
    loss = net.objective,
    weights = native.weights(net.handle),
    memory = native.memory(net.handle),
    history = net.history,
    settings = net.settings,
    stopped = net.stopped,
    best = net.best,
    steps = net.steps,
  }
end

---Writes the model, with all that training needs to go on. `moonlab.load` reads it.
---@param path string
function Network:save(path)
  require("moonlab.model.encoding").save(path, kinds.of(self) --[[@as string]], getmetatable(self).fields(self))
end

---A net of its own, with the same weights.
---@return any
function Network:copy()
  local restore = require("moonlab.neural.restore")[assert(kinds.of(self)):match("%a+$")]
  return restore(core.copy(getmetatable(self).fields(self)))
end

---A kind of net, with the methods that all share.
---@param name string
---@param report fun(net: any): string
---@return table
function M.define(name, report)
  local kind = kinds.define(name, report)
  for key, method in next, Network do
    kind[key] = method
  end
  return kind
end

return M
