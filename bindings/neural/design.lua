-- Making a net: to fit a dataset, or from its sizes alone.
local coding = require("moonlab.neural.coding")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local layers = require("moonlab.neural.layers")
local models = require("moonlab.model.encoding")
local nets = require("moonlab.neural.net")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local SIZE = options.integer(1, layers.MOST_UNITS)
local SHAPE = options.custom("{height, width} or {height, width, channels}", function(shape)
  return options.list(SIZE).accepts(shape) and (#shape == 2 or #shape == 3)
end)
local LOSS = options.choice({ "squared", "cross_entropy" })

---The shape in which the first layer reads its input.
---@param caller string
---@param list moonlab.neural.Layer[]
---@param inputs integer|integer[]
---@return integer[]
local function shape_for(caller, list, inputs)
  if type(inputs) == "table" then
    return { math.tointeger(inputs[1]), math.tointeger(inputs[2]), math.tointeger(inputs[3] or 1) }
  end
  local first = list[list[1].kind == "dropout" and list[2] and 2 or 1]
  if first.down then
    local advice = ("If they are pixels, say how they lie: %s = {height, width}."):format(
      caller == "neural.net" and "inputs" or "shape"
    )
    local given = text.count(inputs, "number")
    errors.raise("%s: %s needs an image, and the input is a list of %s.\n%s", caller, first, given, advice)
  end
  return (layers.recurs(first) or first.kind == "embedding") and { inputs, 1, 1 } or { 1, 1, inputs }
end

---@param last moonlab.neural.Layer
---@param amounts? boolean The targets are not probabilities.
---@return "squared"|"cross_entropy"
local function loss_for(last, amounts)
  local probable = last.kind == "dense" and (last.activation == "softmax" or last.activation == "sigmoid")
  return probable and not amounts and "cross_entropy" or "squared"
end

---@class moonlab.neural.NetOptions
---@field inputs integer|integer[] How many, or the `{height, width, channels}` of an image.
---@field layers moonlab.neural.Layer[] Every layer, the output too.
---@field loss? "squared"|"cross_entropy" Cross-entropy after softmax or sigmoid, and else half the squared error.
---@field seed? integer

local NET = { inputs = options.either(SIZE, SHAPE), layers = layers.list, loss = LOSS, seed = options.seed }

---@param given moonlab.neural.NetOptions
---@return moonlab.neural.Net
function M.net(given)
  local checked = options.check("neural.net", given, NET)
  local list = options.argument("neural.net", "layers", checked.layers, NET.layers)
  local shape = shape_for("neural.net", list, options.argument("neural.net", "inputs", checked.inputs, NET.inputs))
  if list[1].kind == "embedding" and not list[1].symbols then
    errors.raise("neural.net: say how many symbols there are, as in neural.embedding(%d, 26).", list[1].units)
  end
  local design = { shape = shape, layers = list, loss = checked.loss or loss_for(list[#list]) }
  return nets.dress(network.random("neural.net", design, checked.seed))
end

---@class moonlab.neural.Options: moonlab.neural.TrainingOptions
---@field layers? moonlab.neural.Layer[] Every layer, the output too. By default one hidden layer of relu.
---@field loss? "squared"|"cross_entropy" By default cross-entropy for classes under softmax or sigmoid.
---@field task? "classify"|"regress" For a target of numbers. A net that ends in softmax classifies.
---@field scale? "standard"|"minmax"|"none" Of numeric columns; "standard". "none" also leaves the target as it is.
---@field shape? integer[] Reads a table's columns as an image of `{height, width, channels}`.

M.OPTIONS = options.merge(nets.OPTIONS, {
  layers = layers.list,
  loss = LOSS,
  task = models.task,
  scale = options.choice({ "standard", "minmax", "none" }, "standard"),
  shape = SHAPE,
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
  local list = options.merge(given.layers or default_layers(schema, classes)) --[[@as moonlab.neural.Layer[] ]]
  if list[1].kind == "embedding" then
    list[1], inputs = layers.embedding(list[1].units, #coding.symbols_of(CALLER, schema)), #schema.inputs
  end
  if inputs == 0 then
    errors.raise('%s: the dataset has no column to learn "%s" from.', CALLER, schema.target)
  end
  local image = schema.height and { schema.height, schema.width, schema.channels }
  local shape = shape_for(CALLER, list, given.shape or image or inputs)
  if shape[1] * shape[2] * shape[3] ~= inputs then
    local message = "%s: the shape %s does not hold the %s that a row gives."
    errors.raise(message, CALLER, table.concat(shape, "×"), text.count(inputs, "input"))
  end
  return { shape = shape, layers = list, classes = classes, loss = given.loss or loss_for(list[#list], classes == 0) }
end

---@param all moonlab.Dataset
---@param given table Checked options.
---@return moonlab.neural.Net
function M.train(all, given)
  local last = given.layers and given.layers[#given.layers]
  local ends_in_softmax = last and last.activation == "softmax"
  if ends_in_softmax and given.task == "regress" then
    errors.raise("%s: softmax gives classes. To predict a number, end with neural.dense(1).", CALLER)
  end
  local schema, complete = models.schema(CALLER, all, ends_in_softmax and "classify" or given.task)
  local classes = schema.task == "classify" and #schema.classes or 0
  if classes == 1 then
    errors.raise('%s: the target "%s" has only one class, so there is nothing to learn.', CALLER, schema.target)
  end
  local seed = given.seed or core.random(0)
  local d, validation = nets.hold_out(CALLER, complete, given.validation, seed)
  local encoder = models.encoder(schema, d, { scale = given.scale })
  local net = network.random(CALLER, design_for(encoder, classes, given), seed)
  local output, scale = net.layers[#net.layers], nil
  if classes == 0 and output.shape[1] * output.shape[2] * output.shape[3] ~= 1 then
    local message = '%s: the last layer gives %s numbers, but the target "%s" is one. End with neural.dense(1).'
    errors.raise(message, CALLER, layers.shape_text(output.shape), schema.target)
  elseif classes == 0 and given.scale == "none" then
    scale = { center = 0, spread = 1 }
  elseif classes == 0 then
    scale = coding.scale_of(schema:targets(d), output.activation ~= "linear")
  end
  nets.train(CALLER, nets.dress(net, encoder, scale), d, validation, given)
  return net
end

return M
