-- Nets from their files. Nothing in the fields is trusted.
local layers = require("moonlab.neural.layers")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.neural")
local nets = require("moonlab.neural.net")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local sequence = require("moonlab.neural.sequence")
local stream = require("moonlab.neural.stream")
local text = require("moonlab.neural.text")
local training = require("moonlab.neural.training")

local M = {}

---@param name string
---@param value any
---@param kind moonlab.OptionType
---@return any
local function field(name, value, kind)
  return options.argument("the net", name, value, kind)
end

---@param holds any
---@param what string
local function expect(holds, what)
  if not holds then
    models.damaged("%s", what)
  end
end

local TABLE, COUNT, FINITE = options.table(), options.integer(0, training.LONGEST), options.number(-1.7e308, 1.7e308)

---The layer, made again by the function that checks what users write.
---@param plain table
---@return moonlab.neural.Layer
local function layer_of(plain)
  local kind = field("a layer's kind", plain.kind, options.string())
  if kind == "conv" or kind == "max_pool" or kind == "average_pool" then
    local down, across = field("a window", plain.down, TABLE), field("a window", plain.across, TABLE)
    local size, stride = { down.size, across.size }, { down.stride, across.stride }
    if kind ~= "conv" then
      return layers.pool(size, { kind = kind:match("%a+"), stride = stride })
    end
    local padding = { down.padding, across.padding }
    return layers.conv(plain.units, size, plain.activation, { stride = stride, padding = padding })
  elseif kind == "embedding" then
    return layers.embedding(plain.units, field("symbols", plain.symbols, COUNT) - 1)
  end
  expect(kind == "dense" or kind == "dropout" or kind == "recurrent" or kind == "lstm", "a layer is of an unknown kind")
  return layers[kind](plain.units or plain.rate, plain.activation)
end

---@param record table
---@param counter "epoch"|"step"
local function check_record(record, counter)
  record[counter] = field(counter, record[counter], COUNT)
  for _, name in ipairs({ "loss", "accuracy", "validation_loss", "validation_accuracy" }) do
    expect(type(record[name]) == "number" or (record[name] == nil and name ~= "loss"), "the history is not numbers")
  end
  expect(counter == "step" or record.step == nil, "the history is of another kind of net")
end

---@param fields table
---@param classes integer
---@param counter "epoch"|"step"
---@return any
local function network_of(fields, classes, counter)
  local list, shape = {}, field("the shape", fields.shape, options.list(COUNT))
  for i, plain in ipairs(field("the layers", fields.layers, options.list(TABLE))) do
    list[i] = layer_of(plain)
  end
  expect(#shape == 3, "the input has no shape")
  local net = network.build("the net", { shape = shape, layers = list, loss = fields.loss, classes = classes })
  expect(#field("the weights", fields.weights, options.string()) == 4 * net.size, "the weights do not fit the layers")
  native.set_weights(net.handle, fields.weights)
  if fields.memory ~= nil then
    native.set_memory(net.handle, field("the optimiser's memory", fields.memory, TABLE))
  end
  net.history = field("the history", fields.history, options.list(TABLE))
  for _, record in ipairs(net.history) do
    check_record(record, counter)
  end
  net.settings = options.check("the net", fields.settings, counter == "step" and stream.SETTINGS or nets.SETTINGS)
  field("the seed", net.settings.seed, options.seed)
  net.steps = field("steps", fields.steps, options.integer(0))
  net.stopped = fields.stopped and field("stopped", fields.stopped, options.string())
  net.best = fields.best and field("best", fields.best, options.integer(1, #net.history))
  return net
end

---@param scale any
---@return moonlab.neural.Scale
local function scale_of(scale)
  field("a scale", scale, TABLE)
  local spread = field("a spread", scale.spread, options.positive())
  return { center = field("a center", scale.center, FINITE), spread = spread }
end

---@param shape integer[]
---@return integer
local function size_of(shape)
  return shape[1] * shape[2] * shape[3]
end

---@param fields table
---@return moonlab.neural.Net
function M.Net(fields)
  if fields.encoder == nil then
    return nets.dress(network_of(fields, 0, "epoch"))
  end
  local encoder = models.restore_encoder(fields.encoder)
  local schema = encoder.schema
  expect(schema.target, "the target is lacking")
  local classifies = schema.task == "classify"
  local net = network_of(fields, classifies and #schema.classes or 0, "epoch")
  nets.dress(net, encoder, not classifies and scale_of(fields.scale) or nil)
  expect(size_of(net.shape) == (net.maps and #net.maps or encoder.width), "the columns do not fit the layers")
  expect(classifies or size_of(net.layers[#net.layers].shape) == 1, "the target does not fit the layers")
  return net
end

---@param fields table
---@param symbol moonlab.OptionType
---@return any
local function model_of_symbols(fields, symbol)
  local symbols, seen = field("the symbols", fields.symbols, options.list(symbol)), {}
  for _, item in ipairs(symbols) do
    expect(not seen[item], "a symbol is listed twice")
    seen[item] = true
  end
  local model = network_of(fields, #symbols + 1, "step")
  local first, last = model.layers[1], model.layers[#model.layers]
  local fits = first.symbols == #symbols + 1 and last.units == first.symbols and last.activation == "softmax"
  expect(fits and size_of(model.shape) == 1, "the symbols do not fit the layers")
  model.symbols = symbols
  return model
end

local CHARACTER = options.custom("a character", function(symbol)
  return type(symbol) == "string" and utf8.len(symbol) == 1
end)

---@param fields table
---@return moonlab.neural.Text
function M.Text(fields)
  return setmetatable(model_of_symbols(fields, CHARACTER), text.Text)
end

---@param fields table
---@return moonlab.neural.Sequence
function M.Sequence(fields)
  if fields.symbols ~= nil then
    return setmetatable(model_of_symbols(fields, sequence.SYMBOL), sequence.Sequence)
  end
  local model = network_of(fields, 0, "step")
  model.scales, model.lists = {}, fields.lists == true or nil
  for k, scale in ipairs(field("the scales", fields.scales, TABLE)) do
    model.scales[k] = scale_of(scale)
  end
  local width = #model.scales
  local fits = size_of(model.shape) == width and model.shape[3] == width and (model.lists or width == 1)
  expect(fits and size_of(model.layers[#model.layers].shape) == width, "the scales do not fit the layers")
  return setmetatable(model, sequence.Sequence)
end

return options.merge(M, (require("moonlab.neural.classic.restore")))
