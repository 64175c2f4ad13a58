-- A model of a list of symbols, of numbers, or of lists of numbers.
local coding = require("moonlab.neural.coding")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local layer = require("moonlab.neural.layer")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local stream = require("moonlab.neural.stream")
local texts = require("moonlab.model.texts")

local USUAL = { embedding = 16, hidden = 32, sequence = 32, steps = 500 }

local NUMBER = options.custom("a finite number", function(value)
  return type(value) == "number" and math.abs(value + 0.0) < math.huge
end)
local SYMBOL = options.custom("a string, a number or a boolean", function(value)
  return type(value) == "string" or type(value) == "boolean" or NUMBER.accepts(value)
end)
local ITEMS = options.custom("a list with no nil in it, and not empty", function(items)
  return options.list(options.any()).accepts(items) and #items > 0
end, nil, "any[]")

---@param caller string
---@param items any[]
---@param kind moonlab.OptionType
local function check_items(caller, items, kind)
  for i, item in ipairs(options.argument(caller, "the sequence", items, ITEMS)) do
    if not kind.accepts(item) then
      options.argument(caller, "item " .. i, item, kind)
    end
  end
end

---@param width? integer Of an item that is a list.
---@return moonlab.OptionType
local function amounts(width)
  if not width then
    return NUMBER
  end
  local numbers = options.list(NUMBER).accepts
  return options.custom(("a list of %d numbers, as the first is"):format(width), function(item)
    return numbers(item) and #item == width
  end)
end

---@param caller string
---@param items any[]
---@param codes table<any, string>
---@return string
local function encode_symbols(caller, items, codes)
  check_items(caller, items, SYMBOL)
  local floats = {}
  for i, item in ipairs(items) do
    floats[i] = codes[item]
  end
  return table.concat(floats)
end

---@param caller string
---@param model moonlab.neural.Sequence
---@param items any[]
---@return string
local function encode(caller, model, items)
  if model.symbols then
    return encode_symbols(caller, items, stream.codes(model.symbols))
  end
  check_items(caller, items, amounts(model.lists and #model.scales or nil))
  local numbers = {}
  for _, item in ipairs(items) do
    for k, scale in ipairs(model.scales) do
      numbers[#numbers + 1] = ((model.lists and item[k] or item) - scale.center) / scale.spread
    end
  end
  return native.pack(numbers, caller .. ": the scaled items")
end

---@param caller string
---@param model moonlab.neural.Sequence
---@param items any[]
---@param given table Checked options.
local function train(caller, model, items, given)
  local validation = type(given.validation) == "table" and encode(caller, model, given.validation) or given.validation
  stream.train(caller, model, encode(caller, model, items), validation, given, USUAL)
end

local CALLER = "neural.sequence"

---Numbers follow the rule for the target of any learner.
---@param items any[]
---@return "classify"|"regress"
local function task_of(items)
  local rows = {}
  for i, item in ipairs(items) do
    if not NUMBER.accepts(item) then
      return (type(item) == "table" or type(item) == "number") and "regress" or "classify"
    end
    rows[i] = { item }
  end
  return encoding.task_of(CALLER, require("moonlab.data").table({ columns = { "item" }, rows = rows }))
end

---@param items any[]
---@param given table Checked options.
---@return any
local function model_of_amounts(items, given)
  local width = type(items[1]) == "table" and math.max(#items[1], 1) or nil
  check_items(CALLER, items, amounts(width))
  local model = stream.new(CALLER, given, USUAL, nil, width or 1)
  model.scales, model.lists = {}, width and true
  for k = 1, width or 1 do
    local values = {}
    for i, item in ipairs(items) do
      values[i] = width and item[k] or item
    end
    model.scales[k] = coding.scale_of(values)
  end
  return model
end

---@param model moonlab.neural.Sequence
---@param given table Checked options.
---@return any[]
local function sample(model, given)
  local prime = options.argument("sample", "prime", given.prime or model.symbols and { model.symbols[1] }, ITEMS)
  ---@cast prime any[]
  local drawn = stream.sample(model, encode("sample", model, prime), given)
  local items = given.prime and table.move(prime, 1, #prime, 1, {}) or {}
  if model.symbols then
    return table.move(drawn, 1, #drawn, #items + 1, items)
  end
  for i = 0, given.length - 1 do
    local item = {}
    for k, scale in ipairs(model.scales) do
      item[k] = drawn[i * #model.scales + k] * scale.spread + scale.center
    end
    items[#items + 1] = model.lists and item or item[1]
  end
  return items
end

---Accuracy for symbols. For numbers it is R², on the scale that the model learns them in.
---@param model moonlab.neural.Sequence
---@param items any[]
---@return number
local function score(model, items)
  local floats = encode("score", model, items)
  local loss, accuracy = stream.judge("score", model, floats)
  if model.symbols then
    return accuracy
  end
  local numbers, width, variance = native.unpack(floats), #model.scales, 0
  for k = 1, width do
    local sum, squares, count = 0, 0, #items - 1
    for i = 1, count do
      local offset = numbers[i * width + k] - numbers[width + k]
      sum, squares = sum + offset, squares + offset ^ 2
    end
    variance = variance + squares / count - (sum / count) ^ 2
  end
  return variance > 0 and 1 - 2 * loss / variance or 0 -- the loss is half the squared error
end

---@param fields table
---@return table
local function restore(fields)
  local model = stream.restore(fields)
  if model.symbols then
    return model
  end
  model.scales, model.lists = {}, fields.lists or nil
  for k, scale in ipairs(fields.scales or {}) do
    model.scales[k] = coding.restore_scale(scale)
  end
  local width, outputs = #model.scales, layer.size_of(model.layers[#model.layers].shape)
  local fits = layer.size_of(model.shape) == width and model.shape[3] == width and (model.lists or width == 1)
  store.expect(fits and outputs == width, "the scales do not fit the layers")
  return model
end

---A model from `neural.sequence`. `predict` and `probabilities` take a list of items, and are about the next one.
---@class moonlab.neural.Sequence: moonlab.neural.Stream
---@field scales? moonlab.neural.Scale[] Of each number in an item.
---@field lists? boolean Whether an item is a list of numbers.
local Sequence = network.define({
  name = "neural.Sequence",
  reads = ITEMS,
  outcomes = stream.outcomes,
  report = function(model)
    return stream.report(model, "Sequence", "a symbol")
  end,
  predict = function(model, items)
    return sample(model, { prime = items, length = 1, temperature = 0, seed = 0 })[#items + 1]
  end,
  probabilities = function(model, items)
    return stream.probabilities(model, encode("probabilities", model, items))
  end,
  score = score,
  optional = { symbols = options.list(SYMBOL), scales = options.list(options.table()), lists = options.boolean() },
  restore = restore,
})

local TRAINING = stream.training_options(options.table())

declare.algorithm({
  name = CALLER,
  help = "Trains a net to predict the next item of a list: of symbols, of numbers, or of lists of numbers.",
  example = 'print(neural.sequence({ "a", "b", "a", "b", "a" }, { steps = 50 }):predict({ "a" }))',
  takes = { { "sequence", ITEMS } },
  options = options.merge(TRAINING, stream.design_options(USUAL), {
    task = encoding.task:describe("Whether numbers are symbols or amounts, where that is in doubt."),
  }),
  gives = "moonlab.neural.Sequence",
  run = function(items, given)
    local model
    if (given.task or task_of(items)) == "classify" then
      local symbols = {}
      encode_symbols(CALLER, items, stream.codes(symbols, CALLER))
      model = stream.new(CALLER, given, USUAL, symbols)
    else
      model = model_of_amounts(items, given)
    end
    train(CALLER, setmetatable(model, Sequence), items, given)
    return model
  end,
})

Sequence.train = declare.algorithm({
  name = "neural.Sequence:train",
  help = "Goes on training, on the same sequence or another, and gives the model itself.",
  example = 'print(neural.sequence({ "a", "b" }, { steps = 0 }):train({ "b", "a", "b" }, { steps = 20 }))',
  takes = { { "sequence", ITEMS } },
  options = TRAINING,
  gives = "moonlab.neural.Sequence",
  run = function(model, items, given)
    train("train", model, items, given)
    return model
  end,
})

Sequence.sample = declare.call({
  name = "neural.Sequence:sample",
  help = "Continues a sequence: the prime, and then `length` items of its own.\n"
    .. "Numbers need a prime, and are never random.",
  example = 'print(neural.sequence({ "a", "b", "a" }, { steps = 20 }):sample({ length = 3 })[1])',
  takes = {},
  options = texts.sampling_options(ITEMS, 20),
  gives = "any[]",
  run = sample,
})

---@param caller string
---@param model moonlab.neural.Sequence
---@param items any[]
---@return string
local function encode_for_symbols(caller, model, items)
  if not model.symbols then
    errors.raise("%s: this model gives numbers, not symbols. Use predict or loss.", caller)
  end
  return encode(caller, model, items)
end

---The symbols that are likeliest to follow, the likeliest first.
---@param items any[]
---@param count? integer 1 by default.
---@return any[]
function Sequence:next(items, count)
  return stream.likeliest(self, encode_for_symbols("next", self, items), count)
end

---How surprising a sequence is, in bits a symbol. The first is given.
---@param items any[]
---@return number
function Sequence:bits(items)
  return stream.judge("bits", self, encode_for_symbols("bits", self, items)) / math.log(2)
end

---Where each head of a transformer looks as it reads the items, or the last `sequence` of them.
---@param items any[]
---@return moonlab.neural.Attention
function Sequence:attention(items)
  return stream.attention(self, encode("attention", self, items), items)
end

---The mean loss of predicting each item but the first.
---@param items any[]
---@return number
function Sequence:loss(items)
  return (stream.judge("loss", self, encode("loss", self, items)))
end
