-- Making a net: to fit a dataset, or from its sizes alone.
local coding = require("moonlab.neural.coding")
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local layer = require("moonlab.neural.layer")
local layers = require("moonlab.neural.layers")
local learner = require("moonlab.model.learner")
local nets = require("moonlab.neural.net")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local SHAPE = options.custom("{height, width} or {height, width, channels}", function(shape)
  return options.list(layer.UNITS).accepts(shape) and (#shape == 2 or #shape == 3)
end, nil, "integer[]")
local LOSS = options.either(options.choice({ "squared", "cross_entropy" }), nets.OPTIONS.loss)

---The first layer that cares how its input is arranged.
---@param list moonlab.neural.Layer[]
---@return moonlab.neural.Layer
local function first_reader(list)
  for _, each in ipairs(list) do
    if layer.descriptor(each).reads or not layer.descriptor(each).keeps_shape then
      return each
    end
  end
  return list[1]
end

---The shape in which the first layer reads its input.
---@param caller string
---@param list moonlab.neural.Layer[]
---@param inputs integer|integer[]
---@return integer[]
local function shape_for(caller, list, inputs)
  if type(inputs) == "table" then
    return { math.tointeger(inputs[1]), math.tointeger(inputs[2]), math.tointeger(inputs[3] or 1) }
  end
  local first = first_reader(list)
  local reads = layer.descriptor(first).reads
  if reads == "image" then
    local advice = ("If they are pixels, say how they lie: %s = {height, width}."):format(
      caller == "neural.net" and "inputs" or "shape"
    )
    local given = text.count(inputs, "number")
    errors.raise("%s: %s needs an image, and the input is a list of %s.\n%s", caller, first, given, advice)
  end
  return reads and { inputs, 1, 1 } or { 1, 1, inputs }
end

---@param given? "squared"|"cross_entropy"|function
---@param last moonlab.neural.Layer
---@param amounts? boolean The targets are not probabilities.
---@return "squared"|"cross_entropy"
local function loss_for(given, last, amounts)
  if type(given) == "string" then
    return given
  end
  local probable = last.activation == "softmax" or last.activation == "sigmoid"
  return probable and layer.descriptor(last).fully_connected and not amounts and "cross_entropy" or "squared"
end

---@param list moonlab.neural.Layer[]
---@return boolean
local function reads_symbols(list)
  return layer.descriptor(list[1]).reads == "symbols"
end

local INPUTS = options.either(layer.UNITS, SHAPE)

declare.call({
  name = "neural.net",
  help = "An untrained net that takes and gives lists of numbers: to set by hand, to evolve, or to train.",
  example = [[
local net = neural.net({ inputs = 2, layers = { neural.dense(1, "tanh") } })
net:set_weights({ 0.5, -1, 0 })
print(net:forward({ 1, 0 })[1])]],
  takes = {},
  options = {
    inputs = INPUTS:describe("How many, or the `{height, width, channels}` of an image. It is required."),
    layers = layer.list:describe("Every layer, the output too. It is required."),
    loss = LOSS:describe("Cross-entropy after softmax or sigmoid, and else half the squared error; or your own."),
    seed = options.seed,
  },
  gives = "moonlab.neural.Net",
  run = function(given)
    local list = layer.flatten(options.argument("neural.net", "layers", given.layers, layer.list))
    local shape = shape_for("neural.net", list, options.argument("neural.net", "inputs", given.inputs, INPUTS))
    if reads_symbols(list) and not list[1].symbols then
      errors.raise("neural.net: say how many symbols there are, as in neural.%s(%d, 26).", list[1].kind, list[1].units)
    end
    local design = { shape = shape, layers = list, loss = loss_for(given.loss, list[#list]) }
    local net = nets.new(network.random("neural.net", design, given.seed))
    net.own_loss = type(given.loss) == "function" and given.loss or nil
    return net
  end,
})

local CALLER = "neural.train"

---@param schema moonlab.Schema
---@param classes integer
---@return moonlab.neural.Layer[]
local function default_layers(schema, classes)
  local output = classes > 0 and layers.dense(classes, "softmax") or layers.dense(1)
  return { layers.dense(schema.height and 128 or 32, "relu"), output }
end

---@param encoder moonlab.Encoder
---@param classes integer
---@param given table
---@return moonlab.neural.Design
local function design_for(encoder, classes, given)
  local schema, inputs = encoder.schema, encoder.width
  local list = layer.flatten(given.layers or default_layers(schema, classes))
  if reads_symbols(list) and #schema.inputs > 0 then
    local symbols = #coding.symbols_of(CALLER, schema) + 1 -- with the unknown one
    list[1], inputs = layer.restore(options.merge(layer.plain(list[1]), { symbols = symbols })), #schema.inputs
  end
  if inputs == 0 then
    errors.raise('%s: the dataset has no column to learn "%s" from.', CALLER, schema.target)
  end
  local image = schema.height and { schema.height, schema.width, schema.channels }
  local shape = shape_for(CALLER, list, given.shape or image or inputs)
  if layer.size_of(shape) ~= inputs then
    local message = "%s: the shape %s does not hold the %s that a row gives."
    errors.raise(message, CALLER, table.concat(shape, "×"), text.count(inputs, "input"))
  end
  return { shape = shape, layers = list, classes = classes, loss = loss_for(given.loss, list[#list], classes == 0) }
end

---@param all moonlab.Dataset
---@param given table Checked options.
---@return moonlab.neural.Net
local function train(all, given)
  local last = given.layers and given.layers[#given.layers]
  local ends_in_softmax = last and last.activation == "softmax"
  if ends_in_softmax and given.task == "regress" then
    errors.raise("%s: softmax gives classes. To predict a number, end with neural.dense(1).", CALLER)
  end
  -- An embedding shares its symbols among the columns, so a value that is rare in one of them is no identifier.
  local keep_identifiers = given.identifiers or given.layers and reads_symbols(given.layers)
  local schema, complete = encoding.schema(CALLER, all, ends_in_softmax and "classify" or given.task, keep_identifiers)
  encoding.refuse_only_identifiers(CALLER, schema)
  local classes = schema.task == "classify" and #schema.classes or 0
  if classes == 1 then
    errors.raise('%s: the target "%s" has only one class, so there is nothing to learn.', CALLER, schema.target)
  end
  local seed = given.seed or core.random(0)
  local d, validation = nets.hold_out(CALLER, complete, given.validation, seed)
  local encoder = encoding.encoder(schema, d, { scale = given.scale })
  local net = network.random(CALLER, design_for(encoder, classes, given), seed)
  local output, scale = net.layers[#net.layers], nil
  if classes == 0 and layer.size_of(output.shape) ~= 1 then
    local message = '%s: the last layer gives %s numbers, but the target "%s" is one. End with neural.dense(1).'
    errors.raise(message, CALLER, layer.shape_text(output.shape), schema.target)
  elseif classes == 0 and given.scale == "none" then
    scale = { center = 0, spread = 1 }
  elseif classes == 0 then
    scale = coding.scale_of(schema:targets(d), output.activation ~= "linear")
  end
  nets.train(CALLER, nets.new(net, encoder, scale), d, validation, given)
  return net
end

learner.declare({
  name = CALLER,
  help = "Trains a net on a table or on images. It learns its own encoding of categories, missing values and scales.",
  example = [[
local net = neural.train(data.load("iris"), {
  layers = { neural.dense(8, "relu"), neural.dense(3, "softmax") },
  epochs = 100,
})]],
  options = options.merge(nets.OPTIONS, {
    layers = layer.list:describe("Every layer, the output too. By default one hidden layer of relu."),
    loss = LOSS:describe("By default cross-entropy for classes under softmax or sigmoid; or a function of your own."),
    task = encoding.task:describe("For a target of numbers. A net that ends in softmax classifies."),
    scale = encoding.scale("standard"):describe('Of numeric columns. "none" also leaves the target as it is.'),
    shape = SHAPE:describe("Reads a table's columns as an image of `{height, width, channels}`."),
  }),
  gives = "moonlab.neural.Net",
  run = train,
})
