-- What text and sequence models share: a recurrent net that learns to predict the next item.
local errors = require("moonlab.support.errors")
local layer = require("moonlab.neural.layer")
local layers = require("moonlab.neural.layers")
local native = require("moonlab.native.neural")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")
local texts = require("moonlab.model.texts")
local training = require("moonlab.neural.training")

local M = {}

M.MOST_SYMBOLS = 1 << 16

local COUNT, UNITS = options.integer(1, training.LONGEST), options.integer(1, layer.MOST_UNITS)

local SETTINGS = options.merge(training.SETTINGS, {
  steps = options.cap(0, nil, training.LONGEST):describe("Updates: 2,000 for a text, and 500 for a sequence."),
  sequence = COUNT:describe("How many items back the errors are sent: 64 for a text, and 32 for a sequence."),
})

---The options of a training.
---@param items moonlab.OptionType What the model learns from.
---@return table<string, moonlab.OptionType>
function M.training_options(items)
  return options.merge(training.OPTIONS, SETTINGS, {
    every = COUNT:describe("Steps from one checkpoint to the next; a tenth of the run."),
    validation = options
      .either(items, training.held_out)
      :describe("Items to judge each checkpoint by, or the share to hold out from the end."),
    on_checkpoint = options
      .func()
      :describe("Return false to stop.", "fun(record: moonlab.neural.Record, model: any): boolean?"),
  })
end

local STACK = options.custom("a list of such", function(list)
  return options.list(UNITS).accepts(list) and #list > 0
end, nil, "integer[]")

---The options that shape a new model.
---@param usual { embedding: integer, hidden: integer }
---@return table<string, moonlab.OptionType>
function M.design_options(usual)
  return {
    cell = options.choice({ "lstm", "plain" }, "lstm"):describe("The kind of recurrence."),
    embedding = options.integer(1, layer.MOST_UNITS, usual.embedding):describe("Numbers for each symbol."),
    hidden = options.either(UNITS, STACK, usual.hidden):describe("Recurrent units. A list stacks layers."),
    dropout = layers.SHARE:describe("The share silenced after each recurrent layer; 0."),
  }
end

---What text and sequence models share.
---@class moonlab.neural.Stream: moonlab.neural.Network
---@field symbols? any[] Those that it knows, in the order first met.

---Gives each item the float of its number in `symbols`. Any other is added while `growing`, and else is 0.
---@param symbols any[]
---@param growing? string The caller.
---@return table<any, string>
function M.codes(symbols, growing)
  local codes = {}
  for number, symbol in ipairs(symbols) do
    codes[symbol] = string.pack("f", number)
  end
  return setmetatable(codes, {
    __index = function(_, symbol)
      if growing and #symbols == M.MOST_SYMBOLS then
        errors.raise("%s: there are more than %s different symbols.", growing, text.number(M.MOST_SYMBOLS))
      elseif growing then
        symbols[#symbols + 1] = symbol
      end
      codes[symbol] = string.pack("f", growing and #symbols or 0)
      return codes[symbol]
    end,
  })
end

---An untrained model: of symbols, or without them of `width` numbers a step.
---@param caller string
---@param given table Checked options, with `embedding` and `hidden`.
---@param symbols? any[]
---@param width? integer
---@return any
function M.new(caller, given, symbols, width)
  local list = { symbols and layers.embedding(given.embedding, #symbols) }
  for _, units in ipairs(type(given.hidden) == "table" and given.hidden or { given.hidden }) do
    list[#list + 1] = given.cell == "lstm" and layers.lstm(units) or layers.recurrent(units)
    if (given.dropout or 0) > 0 then
      list[#list + 1] = layers.dropout(given.dropout)
    end
  end
  list[#list + 1] = symbols and layers.dense(#symbols + 1, "softmax") or layers.dense(width --[[@as integer]])
  local design = { shape = { 1, 1, width or 1 }, layers = list }
  design.classes, design.loss = symbols and #symbols + 1, symbols and "cross_entropy"
  local model = network.random(caller, design, given.seed)
  model.symbols = symbols
  return model
end

---A model from the checked fields of its file.
---@param fields table
---@return any
function M.restore(fields)
  local symbols, seen = fields.symbols, {}
  local classes = symbols and #symbols + 1 or 0
  local model = network.restore(fields, { classes = classes, counter = "step", settings = SETTINGS })
  if symbols then
    for _, item in ipairs(symbols) do
      store.expect(not seen[item], "a symbol is listed twice")
      seen[item] = true
    end
    local first, last = model.layers[1], model.layers[#model.layers]
    local fits = first.symbols == #symbols + 1 and last.units == first.symbols and last.activation == "softmax"
    store.expect(fits and layer.size_of(model.shape) == 1, "the symbols do not fit the layers")
    model.symbols = symbols
  end
  return model
end

---@param model moonlab.neural.Stream
---@return any[]?
function M.outcomes(model)
  return model.symbols
end

---@param caller string
---@param model moonlab.neural.Stream
---@param floats string
---@param name string
---@return { stream: string }
local function examples_of(caller, model, floats, name)
  if #floats < 2 * 4 * model.shape[3] then
    errors.raise("%s: %s is too short: it takes two items for one to follow another.", caller, name)
  end
  return { stream = floats }
end

---@param caller string
---@param model moonlab.neural.Stream
---@param floats string
---@param validation? string|number Floats, or a share.
---@param given table Checked options.
---@param usual { steps: integer, sequence: integer, annotate?: fun(record: moonlab.neural.Record) }
function M.train(caller, model, floats, validation, given, usual)
  if type(validation) == "number" then
    local item = 4 * model.shape[3]
    local cut = math.floor(#floats // item * (1 - validation) + 0.5) * item
    floats, validation = floats:sub(1, cut), floats:sub(cut + 1)
  end
  local steps = given.steps or training.length_to_keep(model.settings.steps) or usual.steps
  training.run(model, {
    caller = caller,
    kept = SETTINGS,
    examples = examples_of(caller, model, floats, "what it is to learn"),
    validation = validation and examples_of(caller, model, validation --[[@as string]], "the validation"),
    defaults = {
      steps = steps,
      sequence = usual.sequence,
      every = given.every or math.max(math.ceil((steps < math.huge and steps or usual.steps) / 10), 1),
      clip = 1,
      schedule = "linear",
      rates = { adam = 0.01, sgd = 1 },
    },
    callback = function(record)
      if usual.annotate then
        usual.annotate(record)
      end
      return not given.on_checkpoint or given.on_checkpoint(record, model)
    end,
  }, given)
end

---How well it predicts each item but the first, given those before it.
---@param caller string
---@param model moonlab.neural.Stream
---@param floats string
---@return number loss
---@return number accuracy
function M.judge(caller, model, floats)
  return native.judge(model.handle, examples_of(caller, model, floats, "the argument"), {})
end

---The probability of each known symbol to follow.
---@param model moonlab.neural.Stream
---@param floats string
---@return table<any, number>
function M.probabilities(model, floats)
  local _, outputs = native.sample(model.handle, floats, {})
  local total, probabilities = 0, {}
  for number = 2, #outputs do
    total = total + outputs[number]
  end
  for number, symbol in ipairs(model.symbols) do
    probabilities[symbol] = outputs[number + 1] / total
  end
  return probabilities
end

---@param model moonlab.neural.Stream
---@param floats string
---@param count? integer
---@return any[] symbols The likeliest first.
function M.likeliest(model, floats, count)
  return texts.likeliest(model.symbols, M.probabilities(model, floats), count)
end

---@param model moonlab.neural.Stream
---@param floats string
---@param given table Checked options.
---@return any[] items Symbols; or the numbers that the net gave, all in one list.
function M.sample(model, floats, given)
  local items = native.sample(model.handle, floats, given)
  if model.symbols then
    for i, number in ipairs(items) do
      items[i] = model.symbols[number]
    end
  end
  return items
end

---@param model moonlab.neural.Stream
---@param noun string
---@param item string What it predicts.
---@return string
function M.report(model, noun, item)
  local cells = {}
  for _, each in ipairs(model.layers) do
    if layer.descriptor(each).reads == "steps" then
      table.insert(cells, each.kind .. " " .. each.units)
    end
  end
  local known = model.symbols and text.count(#model.symbols, "symbol") or "numbers"
  local size = text.count(model.size, "weight")
  local head = ("%s model of %s, %s, %s, "):format(noun, known, table.concat(cells, " → "), size)
  return head .. training.report(model, function(loss)
    return model.symbols and ("%.3f bits %s"):format(loss / math.log(2), item) or "loss " .. text.number(loss)
  end)
end

return M
