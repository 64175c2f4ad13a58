-- A model of a list of symbols, of numbers, or of lists of numbers.
local coding = require("moonlab.neural.coding")
local errors = require("moonlab.support.errors")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local stream = require("moonlab.neural.stream")
local training = require("moonlab.neural.training")

local M = {}

---A model from `neural.sequence`.
---@class moonlab.neural.Sequence: moonlab.neural.Stream
---@field scales? moonlab.neural.Scale[] Of each number in an item.
---@field lists? boolean Whether an item is a list of numbers.
local Sequence = network.define("neural.Sequence", function(model)
  return stream.report(model, "Sequence", "a symbol")
end)
M.Sequence = Sequence

---@param model moonlab.neural.Sequence
---@return table
function Sequence.fields(model)
  return options.merge(network.fields(model), { symbols = model.symbols, scales = model.scales, lists = model.lists })
end

local NUMBER = options.custom("a finite number", function(value)
  return type(value) == "number" and math.abs(value + 0.0) < math.huge
end)
M.SYMBOL = options.custom("a string, a number or a boolean", function(value)
  return type(value) == "string" or type(value) == "boolean" or NUMBER.accepts(value)
end)
local ITEMS = options.custom("a list with no gaps, and not empty", function(items)
  return options.list(options.any()).accepts(items) and #items > 0
end)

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
  local numbers = options.list(NUMBER).accepts
  return not width and NUMBER or options.custom(("a list of %d numbers, as the first is"):format(width), function(item)
    return numbers(item) and #item == width
  end)
end

---@param caller string
---@param items any[]
---@param codes table<any, string>
---@return string
local function encode_symbols(caller, items, codes)
  check_items(caller, items, M.SYMBOL)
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

---@class moonlab.neural.SequenceOptions: moonlab.neural.StreamOptions
---@field task? "classify"|"regress" Whether numbers are symbols or amounts, where that is in doubt.

local TRAINING = options.merge(stream.TRAINING, { validation = options.either(options.table(), training.held_out) })
local OPTIONS = options.merge(TRAINING, stream.DESIGN, { task = models.task })
local SAMPLING = options.merge(stream.SAMPLING, { prime = ITEMS })

---@param caller string
---@param model moonlab.neural.Sequence
---@param items any[]
---@param given table Checked options.
local function train(caller, model, items, given)
  local validation = type(given.validation) == "table" and encode(caller, model, given.validation) or given.validation
  stream.train(caller, model, encode(caller, model, items), validation, given, { steps = 500, sequence = 32 })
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
  return models.task_of(CALLER, require("moonlab.data").table({ columns = { "item" }, rows = rows }))
end

---@param items any[]
---@param given table Checked options.
---@return any
local function model_of_amounts(items, given)
  local width = type(items[1]) == "table" and math.max(#items[1], 1) or nil
  check_items(CALLER, items, amounts(width))
  local model = stream.new(CALLER, given, nil, width or 1)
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

---@param items any[]
---@param given? moonlab.neural.SequenceOptions
---@return moonlab.neural.Sequence
function M.new(items, given)
  local checked = options.merge({ embedding = 16, hidden = 32 }, options.check(CALLER, given, OPTIONS))
  local model
  if (checked.task or task_of(options.argument(CALLER, "the sequence", items, ITEMS))) == "classify" then
    local symbols = {}
    encode_symbols(CALLER, items, stream.codes(symbols, CALLER))
    model = stream.new(CALLER, checked, symbols)
  else
    model = model_of_amounts(options.argument(CALLER, "the sequence", items, ITEMS), checked)
  end
  train(CALLER, setmetatable(model, Sequence), items, checked)
  return model
end

---Goes on training, on the same sequence or another.
---@param items any[]
---@param given? moonlab.neural.StreamTraining
---@return moonlab.neural.Sequence self
function Sequence:train(items, given)
  train("train", self, items, options.check("train", given, TRAINING))
  return self
end

---Continues a sequence: the prime, and then `length` items of its own. Numbers need a prime, and are never random.
---@param given? moonlab.neural.Sampling
---@return any[]
function Sequence:sample(given)
  local checked = options.check("sample", given, SAMPLING)
  local prime = options.argument("sample", "prime", checked.prime or self.symbols and { self.symbols[1] }, ITEMS)
  checked.length = checked.length or 20
  ---@cast prime any[]
  local drawn = stream.sample(self, encode("sample", self, prime), checked)
  local items = table.move(prime, 1, checked.prime and #prime or 0, 1, {})
  if self.symbols then
    return table.move(drawn, 1, #drawn, #items + 1, items)
  end
  for i = 0, checked.length - 1 do
    local item = {}
    for k, scale in ipairs(self.scales) do
      item[k] = drawn[i * #self.scales + k] * scale.spread + scale.center
    end
    items[#items + 1] = self.lists and item or item[1]
  end
  return items
end

---The item that the model expects after these.
---@param items any[]
---@return any
function Sequence:predict(items)
  options.argument("predict", "the sequence", items, ITEMS)
  return self:sample({ prime = items, length = 1, temperature = 0, seed = 0 })[#items + 1]
end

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

---How likely each symbol is to follow.
---@param items any[]
---@return table<any, number>
function Sequence:probabilities(items)
  return stream.probabilities(self, encode_for_symbols("probabilities", self, items))
end

---How surprising a sequence is, in bits a symbol. The first is given.
---@param items any[]
---@return number
function Sequence:bits(items)
  return stream.loss("bits", self, encode_for_symbols("bits", self, items)) / math.log(2)
end

---The mean loss of predicting each item but the first.
---@param items any[]
---@return number
function Sequence:loss(items)
  return stream.loss("loss", self, encode("loss", self, items))
end

return M
