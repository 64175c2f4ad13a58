-- A language model that counts which symbol follows the last few.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.text")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")
local texts = require("moonlab.model.texts")

local ORDER = options.integer(1, native.highest_order)
local UNIT = options.choice({ "character", "word" }, "character")
local SMOOTHING = options.either(options.choice({ "kneser_ney" }), options.number(0, 1e12), "kneser_ney")
local DISCOUNT = options.number(1e-9, 1)

local USUAL_ORDER = { character = 6, word = 3 }

---@param settings { order: integer, unit: string, smoothing: string|number, discount?: number }
---@return table
local function for_engine(settings)
  local add = type(settings.smoothing) == "number" and settings.smoothing or nil
  return { order = settings.order, words = settings.unit == "word", add = add, discount = settings.discount }
end

local Ngram

---@param handle userdata
---@param settings table
---@return moonlab.learn.Ngram
local function new(handle, settings)
  local model = native.ngram_facts(handle)
  model.order, model.unit, model.smoothing = settings.order, settings.unit, settings.smoothing
  model.discount, model.reason, model._handle = settings.discount, settings.reason, handle
  return setmetatable(model, Ngram)
end

---@param caller string
---@param model moonlab.learn.Ngram
---@param subject string
---@return number bits For each symbol.
---@return number share That it predicted.
local function judge(caller, model, subject)
  local count, bits, right = native.judge(model._handle, texts.clean(caller, "the text", subject))
  if count == 0 then
    errors.raise("%s: the text is too short: it takes two %ss for one to follow another.", caller, model.unit)
  end
  return bits / count, right / count
end

---@param caller string
---@param model moonlab.learn.Ngram
---@param prime string
---@return table<string, number>
local function following(caller, model, prime)
  local probabilities = {}
  for place, probability in ipairs(native.following(model._handle, texts.clean(caller, "the beginning", prime))) do
    probabilities[model.symbols[place]] = probability
  end
  return probabilities
end

---@param model moonlab.learn.Ngram
---@return string
local function report(model)
  local smoothing = "Kneser-Ney smoothing"
  if model.smoothing ~= "kneser_ney" then
    smoothing = model.smoothing == 0 and "no smoothing" or ("%g added to each count"):format(model.smoothing)
  end
  return ("%d-gram model of %s, with %s: %s from %s%s"):format(
    model.order,
    text.count(#model.symbols, "symbol"),
    smoothing,
    text.count(model.size, "n-gram"),
    text.count(model.length, model.unit),
    model.reason and " (the time ran out)" or ""
  )
end

---A model from `learn.ngram`. `predict` and `probabilities` take a beginning, and are about the next symbol.
---`score` is the share of a text's symbols that it predicts.
---@class moonlab.learn.Ngram: moonlab.Model
---@field order integer The symbols in its longest n-grams.
---@field unit "character"|"word" What a symbol is.
---@field smoothing string|number As it was given.
---@field discount? number Likewise.
---@field symbols string[] Those that it knows, in the order first met.
---@field uses integer[] How often it met each.
---@field length integer The symbols that it learned from.
---@field size integer Its different n-grams, of every length.
---@field package _handle userdata
Ngram = protocol.define({
  name = "learn.Ngram",
  reads = options.string(),
  report = report,
  outcomes = function(model)
    return model.symbols
  end,
  predict = function(model, prime)
    return model.symbols[native.sample(model._handle, texts.clean("predict", "the beginning", prime), {})[1]]
  end,
  probabilities = function(model, prime)
    return following("probabilities", model, prime)
  end,
  score = function(model, subject)
    return (select(2, judge("score", model, subject)))
  end,
  saved = { order = ORDER, unit = UNIT, smoothing = SMOOTHING, symbols = options.table(), nodes = options.string() },
  optional = { discount = DISCOUNT, reason = options.choice({ "seconds" }) },
  fields = function(model)
    return options.merge(model, { nodes = native.ngram_nodes(model._handle) })
  end,
  restore = function(fields)
    store.expect(#fields.symbols > 0, "it has no symbols")
    local settings = options.merge(for_engine(fields), { nodes = fields.nodes })
    return new(native.restore_ngrams(fields.symbols, settings), fields)
  end,
})

declare.algorithm({
  name = "learn.ngram",
  help = "An n-gram language model: it counts which character or word follows the last few, in a UTF-8 text.",
  example = [[
local writer = learn.ngram(("to be or not to be "):rep(300), { order = 4 })
print(writer:sample({ prime = "to ", length = 40 }))]],
  takes = { { "text", options.string() } },
  options = {
    order = ORDER:describe("The n: it looks back at one fewer. 6 for characters, and 3 for words."),
    unit = UNIT:describe("What a symbol is. Among words, each mark of punctuation is one too."),
    smoothing = SMOOTHING:describe("Interpolated Kneser-Ney; or a number to add to every count, such as 1 or 0."),
    discount = DISCOUNT:describe("What Kneser-Ney takes from every count; by default, estimates from the text."),
  },
  gives = "moonlab.learn.Ngram",
  run = function(given, settings)
    local caller = "learn.ngram"
    texts.refuse_file_name(caller, given)
    if settings.discount and settings.smoothing ~= "kneser_ney" then
      errors.raise("%s: `discount` belongs to Kneser-Ney smoothing. Leave out either it or `smoothing`.", caller)
    end
    settings.order = settings.order or USUAL_ORDER[settings.unit]
    local counting = options.merge(for_engine(settings), { seconds = settings.seconds })
    local handle, is_late = native.count_ngrams(texts.clean(caller, "the text", given), counting)
    if not handle then
      errors.raise("%s: the text has no %ss.", caller, settings.unit)
    end
    settings.reason = is_late and "seconds" or nil
    return new(handle, settings)
  end,
})

local CLOSING, OPENING = {}, {}
for _, code in utf8.codes(".,;:!?)]}…’”»") do
  CLOSING[utf8.char(code)] = true
end
for _, code in utf8.codes("([{‘“«¿¡") do
  OPENING[utf8.char(code)] = true
end

---@param prime string
---@param words string[]
---@return string
local function joined(prime, words)
  local parts, is_open = { prime }, not prime:find("%S$")
  for place, word in ipairs(words) do
    parts[place + 1] = (is_open or CLOSING[word]) and word or " " .. word
    is_open = OPENING[word]
  end
  return table.concat(parts)
end

Ngram.sample = declare.call({
  name = "learn.Ngram:sample",
  help = "Writes: the prime, and then `length` symbols of its own.",
  example = 'print(learn.ngram("to be or not to be", { order = 3 }):sample({ prime = "to", length = 10 }))',
  takes = {},
  options = texts.sampling_options(options.string(""), 200),
  gives = "string",
  run = function(model, given)
    -- With no beginning, it starts as it would after a line or a sentence.
    local prime = given.prime
    if prime == "" then
      prime = model.unit == "word" and "." or "\n"
    end
    local symbols = native.sample(model._handle, texts.clean("sample", "the beginning", prime), given)
    for place, number in ipairs(symbols) do
      symbols[place] = model.symbols[number]
    end
    return model.unit == "word" and joined(given.prime, symbols) or given.prime .. table.concat(symbols)
  end,
})

---The symbols that are likeliest to follow, the likeliest first.
---@param prime string
---@param count? integer 1 by default.
---@return string[]
function Ngram:next(prime, count)
  return texts.likeliest(self.symbols, following("next", self, prime), count)
end

---How surprising a text is, in bits a character or a word. As for `neural.text`, the first is given, and all that it
---does not know count as one symbol.
---@param subject string
---@return number
function Ngram:bits(subject)
  return (judge("bits", self, subject))
end

---Two to the power of `bits`: it is as unsure as if it chose among so many symbols alike.
---@param subject string
---@return number
function Ngram:perplexity(subject)
  return 2 ^ judge("perplexity", self, subject)
end
