-- What every layer shares. A layer is a description: it holds no weights, so one may serve many nets.
local declare = require("moonlab.support.declare")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

M.MOST_UNITS = 1 << 23
M.UNITS = options.integer(1, M.MOST_UNITS)

---@class moonlab.neural.Window
---@field size integer
---@field stride integer How far the window moves at a time.
---@field padding integer The zeros that are added on each side.

---A layer. `shape`, `weights`, `sums` and `first` are known once it stands in a net.
---@class moonlab.neural.Layer
---@field kind string Such as "dense" or "max_pool".
---@field activation? string
---@field units? integer Units, filters, or numbers for each symbol.
---@field down? moonlab.neural.Window The window's height, and how it moves down.
---@field across? moonlab.neural.Window Its width, and how it moves across.
---@field rate? number The share that dropout silences.
---@field symbols? integer How many symbols an embedding knows, with the unknown one.
---@field count? integer How many positions have a vector; 0 for as many as reach the layer.
---@field heads? integer Of attention.
---@field causal? boolean Whether attention sees no later steps.
---@field span? integer Of the kind "add": how many layers before it are in its residual block.
---@field layers? moonlab.neural.Layer[] What a block stands for.
---@field shape integer[] Height, width and channels of what it gives.
---@field weights integer How many it has, biases included.
---@field sums integer How many weighted sums it makes at each place: one for each unit, or for each gate.
---@field first integer The place of its first weight in `net:weights()`.
local Layer = kinds.define("neural.Layer", function(layer)
  return M.describe(layer)
end)

---Where some of a layer's weights stand in its flat list, as a table of several dimensions.
---@class moonlab.neural.Layout
---@field first integer The place of the first, from 1.
---@field [integer] { count: integer, step: integer } For each dimension, the outermost first.

---@class moonlab.neural.LayerDescriptor: moonlab.Descriptor
---@field run? function
---@field kinds? string[] The engine's names for it; by default the call's own name.
---@field fields? table<string, moonlab.OptionType> What describes it, in its file too; by default what it takes.
---@field make? fun(...): table Gives those fields for the checked arguments, where they are not the same.
---@field reads? "image"|"steps"|"symbols" How a net that begins with it takes its input; by default as a list.
---@field keeps_shape? boolean It passes on what it is given, in the same shape.
---@field describe? fun(layer: moonlab.neural.Layer): string By default its kind, its size and its activation.
---@field lacks_biases? boolean
---@field fully_connected? boolean Its outputs may be the probabilities of classes.
---@field layout? fun(layer: moonlab.neural.Layer): moonlab.neural.Layout Of its weights; by default `[sum][input]`.

---@type table<string, moonlab.neural.LayerDescriptor>
local descriptors = {}

---Declares the call that makes a layer.
---@param descriptor moonlab.neural.LayerDescriptor
---@return fun(...): moonlab.neural.Layer
function M.declare(descriptor)
  local engine_names, names, types = descriptor.kinds or { descriptor.name:match("[%w_]+$") }, {}, {}
  for i, parameter in ipairs(descriptor.takes) do
    names[i] = parameter[1]:match("[^?]*")
    types[names[i]] = parameter[2]
  end
  descriptor.fields, descriptor.gives = descriptor.fields or types, "moonlab.neural.Layer"
  function descriptor.run(...)
    local layer = { kind = engine_names[1] }
    if descriptor.make then
      return setmetatable(options.merge(layer, descriptor.make(...)), Layer)
    end
    for i, name in ipairs(names) do
      layer[name] = (select(i, ...))
    end
    return setmetatable(layer, Layer)
  end
  for _, name in ipairs(engine_names) do
    descriptors[name] = descriptor
  end
  return declare.call(descriptor)
end

---@param layer moonlab.neural.Layer
---@return moonlab.neural.LayerDescriptor
function M.descriptor(layer)
  return descriptors[layer.kind]
end

---@param down integer
---@param across integer
---@return string
local function pair(down, across)
  return down == across and tostring(down) or down .. "×" .. across
end

---Such as "conv 8 of 5×5, relu".
---@param layer moonlab.neural.Layer
---@return string
function M.describe(layer)
  if descriptors[layer.kind].describe then
    return descriptors[layer.kind].describe(layer)
  end
  local amount, down, across = layer.units or layer.rate, layer.down, layer.across
  local words = { layer.kind:gsub("_", " ") .. (amount and " " .. text.number(amount) or "") }
  if down and across then
    words[1] = ("%s%s %d×%d"):format(words[1], layer.units and " of" or "", down.size, across.size)
    local usual = layer.units and 1 or down.size
    if down.stride ~= usual or across.stride ~= (layer.units and 1 or across.size) then
      words[#words + 1] = "stride " .. pair(down.stride, across.stride)
    end
    if down.padding + across.padding > 0 then
      words[#words + 1] = "padding " .. pair(down.padding, across.padding)
    end
  end
  if layer.activation then
    table.insert(words, layer.activation)
  end
  return table.concat(words, ", ")
end

local LAYERS = options.list(options.custom("a layer", function(layer)
  return kinds.of(layer) == "neural.Layer"
end))

M.list = options.custom(
  'a list of layers, such as { neural.dense(8, "relu"), neural.dense(3, "softmax") }',
  function(list)
    return LAYERS.accepts(list) and #list > 0
  end,
  nil,
  "moonlab.neural.Layer[]"
)

---A new list, in which each block is replaced by its layers.
---@param list moonlab.neural.Layer[]
---@return moonlab.neural.Layer[]
function M.flatten(list)
  local flat = {}
  for _, each in ipairs(list) do
    local parts = each.layers or { each }
    table.move(parts, 1, #parts, #flat + 1, flat)
  end
  return flat
end

---Just what describes the layer, as plain data.
---@param layer moonlab.neural.Layer
---@return table
function M.plain(layer)
  local copy = { kind = layer.kind }
  for name in next, descriptors[layer.kind].fields do
    copy[name] = layer[name]
  end
  return copy
end

---A layer from a file.
---@param plain table
---@return moonlab.neural.Layer
function M.restore(plain)
  store.expect(descriptors[plain.kind], "a layer is of an unknown kind")
  local layer = store.checked(plain, descriptors[plain.kind].fields)
  layer.kind = plain.kind
  return setmetatable(layer, Layer)
end

---The layer with the sizes that the engine has worked out.
---@param layer moonlab.neural.Layer
---@param sizes table
---@return moonlab.neural.Layer
function M.placed(layer, sizes)
  local placed = M.plain(layer)
  placed.shape, placed.weights, placed.first = { sizes.height, sizes.width, sizes.channels }, sizes.weights, sizes.first
  placed.sums = sizes.columns
  return setmetatable(placed, Layer)
end

---@param layout moonlab.neural.Layout
---@param item fun(place: integer): any
---@param dimension? integer
---@param first? integer
---@return table
local function nest(layout, item, dimension, first)
  local list = {}
  dimension, first = dimension or 1, first or layout.first
  for i = 1, layout[dimension].count do
    local place = first + (i - 1) * layout[dimension].step
    list[i] = dimension < #layout and nest(layout, item, dimension + 1, place) or item(place)
  end
  return list
end

---@class moonlab.neural.LayerWeights
---@field weights table `[unit][input]`; of a convolution `[filter][channel][y][x]`; of an embedding `[symbol][i]`.
---@field biases number[] One for each unit. An embedding has none, nor have positions.

---Arranges something for each of a layer's weights as users see them. The engine keeps them as a matrix
---`[input][sum]`, followed by the biases.
---@param layer moonlab.neural.Layer In a net.
---@param item fun(place: integer): any Gives what is to stand there; places start at 1 in each layer.
---@return moonlab.neural.LayerWeights
function M.arrange(layer, item)
  if layer.weights == 0 then
    return { weights = {}, biases = {} }
  end
  local descriptor, each_sum = descriptors[layer.kind], { count = layer.sums, step = 1 }
  local each_input = { count = layer.weights // layer.sums - 1, step = layer.sums }
  local layout = descriptor.layout and descriptor.layout(layer) or { first = 1, each_sum, each_input }
  local arranged = { weights = nest(layout, item), biases = {} }
  if not descriptor.lacks_biases then
    arranged.biases = nest({ first = layer.weights - layer.sums + 1, each_sum }, item)
  end
  return arranged
end

---How many values a shape holds.
---@param shape integer[]
---@return integer
function M.size_of(shape)
  return shape[1] * shape[2] * shape[3]
end

---Such as "24×24×8", or "10" for a plain list.
---@param shape integer[]
---@return string
function M.shape_text(shape)
  if shape[1] == 1 and shape[2] == 1 then
    return text.number(shape[3])
  end
  return shape[2] == 1 and shape[1] .. "×" .. shape[3] or table.concat(shape, "×")
end

return M
