-- What text and sequence models share: a recurrent net or a transformer, which learns to predict the next item.
local blocks = require("moonlab.neural.blocks")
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

local MOST_SYMBOLS = 1 << 16

local COUNT, UNITS = options.integer(1, training.LONGEST), layer.UNITS

local SETTINGS = options.merge(training.SETTINGS, {
  steps = options.cap(0, nil, training.LONGEST):describe("Updates: 2,000 for a text, and 500 for a sequence."),
  sequence = COUNT:describe("How far back errors go, and a transformer sees: 64 for a text, and 32 for a sequence."),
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

-- The most that fit among a net's layers.
local MOST_BLOCKS = 24

---@class moonlab.neural.StreamDefaults
---@field embedding integer
---@field hidden integer
---@field sequence integer
---@field steps integer

local STACK = options.custom("a list of such", function(list)
  return options.list(UNITS).accepts(list) and #list > 0
end, nil, "integer[]")

---The options that shape a new model.
---@param usual moonlab.neural.StreamDefaults
---@return table<string, moonlab.OptionType>
function M.design_options(usual)
  return {
    cell = options.choice({ "lstm", "plain", "transformer" }, "lstm"):describe("The kind of net."),
    embedding = UNITS:describe(("Numbers for each symbol in a recurrent net; %d."):format(usual.embedding)),
    hidden = options
      .either(UNITS, STACK, usual.hidden)
      :describe("Recurrent units, where a list stacks layers; or a transformer's width."),
    blocks = options.integer(1, MOST_BLOCKS):describe("Of a transformer; 2."),
    heads = UNITS:describe("Of attention, in each of a transformer's blocks; 4."),
    dropout = layers.SHARE:describe("The share silenced after each recurrent layer, or each half of a block; 0."),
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
      if growing and #symbols == MOST_SYMBOLS then
        errors.raise("%s: there are more than %s different symbols.", growing, text.number(MOST_SYMBOLS))
      elseif growing then
        symbols[#symbols + 1] = symbol
      end
      codes[symbol] = string.pack("f", growing and #symbols or 0)
      return codes[symbol]
    end,
  })
end

---@param caller string
---@param given table Checked options.
---@param usual moonlab.neural.StreamDefaults
---@param symbols? any[]
---@return moonlab.neural.Layer[]
local function recurrent_layers(caller, given, usual, symbols)
  if given.blocks or given.heads then
    errors.raise('%s: %s is for cell = "transformer".', caller, given.blocks and "blocks" or "heads")
  end
  local list = { symbols and layers.embedding(given.embedding or usual.embedding, #symbols) }
  for _, units in ipairs(type(given.hidden) == "table" and given.hidden or { given.hidden }) do
    list[#list + 1] = given.cell == "lstm" and layers.lstm(units) or layers.recurrent(units)
    if (given.dropout or 0) > 0 then
      list[#list + 1] = layers.dropout(given.dropout)
    end
  end
  return list
end

---@param caller string
---@param given table Checked options.
---@param usual moonlab.neural.StreamDefaults
---@param symbols? any[]
---@return moonlab.neural.Layer[]
local function transformer_layers(caller, given, usual, symbols)
  local width, heads = given.hidden, given.heads or blocks.HEADS.default
  if type(width) == "table" or (given.embedding or width) ~= width then
    local advice = "Give it as one number, such as hidden = 128, with no embedding; blocks = 4 makes it deeper."
    errors.raise("%s: a transformer has one width throughout.\n%s", caller, advice)
  elseif width % heads ~= 0 or width < 2 then
    local message = "%s: the heads share the width, so hidden (%d) must be a multiple of heads (%d), and 2 or more."
    errors.raise(message, caller, width, heads)
  end
  local list = { symbols and layers.embedding(width, #symbols) or layers.dense(width) }
  table.insert(list, blocks.positions(options.argument(caller, "sequence", given.sequence or usual.sequence, UNITS)))
  for _ = 1, given.blocks or 2 do
    table.insert(list, blocks.transformer(width, { heads = heads, causal = true, dropout = given.dropout }))
  end
  table.insert(list, blocks.norm())
  return layer.flatten(list)
end

---How many items a transformer sees at once; nil for a recurrent net.
---@param model moonlab.neural.Stream
---@return integer?
local function context_of(model)
  for _, each in ipairs(model.layers) do
    if each.kind == "positions" then
      return each.weights // each.sums
    end
  end
  return nil
end

---An untrained model: of symbols, or without them of `width` numbers a step.
---@param caller string
---@param given table Checked options.
---@param usual moonlab.neural.StreamDefaults
---@param symbols? any[]
---@param width? integer
---@return any
function M.new(caller, given, usual, symbols, width)
  local make = given.cell == "transformer" and transformer_layers or recurrent_layers
  local list = make(caller, given, usual, symbols)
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
---@param usual moonlab.neural.StreamDefaults
---@param annotate? fun(record: moonlab.neural.Record)
function M.train(caller, model, floats, validation, given, usual, annotate)
  local context = context_of(model)
  if context and (given.sequence or context) ~= context then
    local message = "%s: this transformer has learned positions for sequence = %d. For another, train a new one."
    errors.raise(message, caller, context)
  end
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
      sequence = context or usual.sequence,
      every = given.every or math.max(math.ceil((steps < math.huge and steps or usual.steps) / 10), 1),
      clip = 1,
      schedule = "linear",
      rates = context and { adam = 0.003, sgd = 0.3 } or { adam = 0.01, sgd = 1 },
    },
    callback = function(record)
      if annotate then
        annotate(record)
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

---Where the heads look in the last items that the model can see at once.
---@param model moonlab.neural.Stream
---@param floats string
---@param items any[] What the floats stand for.
---@return moonlab.neural.Attention
function M.attention(model, floats, items)
  local count = math.min(#items, context_of(model) or 1)
  local last = table.move(items, #items - count + 1, #items, 1, {})
  return require("moonlab.neural.attention").of(model, floats:sub(-4 * model.shape[3] * count), last)
end

---Such as "lstm 128 → lstm 64".
---@param model moonlab.neural.Stream
---@return string
local function design_text(model)
  local cells, attending = {}, {}
  for _, each in ipairs(model.layers) do
    if each.kind == "attention" then
      table.insert(attending, each)
    elseif each.kind == "lstm" or each.kind == "recurrent" then
      table.insert(cells, each.kind .. " " .. each.units)
    end
  end
  local first = attending[1]
  if not first then
    return table.concat(cells, " → ")
  end
  local count, heads = text.count(#attending, "block"), text.count(first.heads, "head")
  return ("transformer %d with %s of %s"):format(first.shape[3], count, heads)
end

---@param model moonlab.neural.Stream
---@param noun string
---@param item string What it predicts.
---@return string
function M.report(model, noun, item)
  local known = model.symbols and text.count(#model.symbols, "symbol") or "numbers"
  local size = text.count(model.size, "weight")
  local head = ("%s model of %s, %s, %s, "):format(noun, known, design_text(model), size)
  return head .. training.report(model, function(loss)
    return model.symbols and ("%.3f bits %s"):format(loss / math.log(2), item) or "loss " .. text.number(loss)
  end)
end

return M
