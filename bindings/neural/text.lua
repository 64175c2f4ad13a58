-- A model of text, a character at a time.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local stream = require("moonlab.neural.stream")
local texts = require("moonlab.model.texts")

---The floats of a text's characters, whichever system's line ends and byte-order mark it has.
---@param caller string
---@param name string
---@param text string
---@param codes table<string, string>
---@return string
local function encode(caller, name, text, codes)
  return (texts.clean(caller, name, text):gsub(utf8.charpattern, codes))
end

---With no beginning, the model starts as it would after a line's end, or else after its first character.
---@param caller string
---@param model moonlab.neural.Text
---@param prime string
---@return string
local function beginning(caller, model, prime)
  local codes = stream.codes(model.symbols)
  local floats = encode(caller, "the beginning", prime, codes)
  return floats ~= "" and floats or rawget(codes, "\n") or rawget(codes, " ") or codes[model.symbols[1]]
end

local CHARACTER = options.custom("a character", function(symbol)
  return type(symbol) == "string" and utf8.len(symbol) == 1
end)

---A model from `neural.text`. `predict` and `probabilities` take a beginning, and are about the next character.
---`score` is the share of a text's characters that it predicts.
---@class moonlab.neural.Text: moonlab.neural.Stream
---@field symbols string[] The characters that it knows.
local Text = network.define({
  name = "neural.Text",
  reads = options.string(),
  outcomes = stream.outcomes,
  report = function(model)
    return stream.report(model, "Text", "a character")
  end,
  predict = function(model, prime)
    return stream.likeliest(model, beginning("predict", model, prime))[1]
  end,
  probabilities = function(model, prime)
    return stream.probabilities(model, beginning("probabilities", model, prime))
  end,
  score = function(model, text)
    return (select(2, stream.judge("score", model, encode("score", "the text", text, stream.codes(model.symbols)))))
  end,
  saved = { symbols = options.list(CHARACTER) },
  restore = stream.restore,
})

local USUAL = { embedding = 64, hidden = 128, sequence = 64, steps = 2000 }
local SAMPLING = texts.sampling_options(options.string(""), 200)
local CHECKPOINT_SAMPLING = texts.sampling_options(options.string(""), 100)
local TRAINING = options.merge(stream.training_options(options.string()), {
  sample = options
    .either(SAMPLING.length, options.table())
    :describe("What each checkpoint writes: a length (100), or the options of `sample`."),
})

---@param caller string
---@param model moonlab.neural.Text
---@param floats string
---@param given table Checked options.
local function train(caller, model, floats, given)
  local validation = given.validation
  if type(validation) == "string" then
    validation = encode(caller, "the validation", validation, stream.codes(model.symbols))
  end
  local sampling = type(given.sample) == "table" and given.sample or { length = given.sample }
  sampling = options.check(caller .. ": sample", sampling, CHECKPOINT_SAMPLING)
  stream.train(caller, model, floats, validation, given, USUAL, function(record)
    record.sample = model:sample(options.merge({ seed = model.settings.seed + record.step }, sampling))
  end)
end

declare.algorithm({
  name = "neural.text",
  help = "Trains a recurrent net or a transformer to predict the next character of a UTF-8 text.",
  example = [[
local writer = neural.text(("to be or not to be "):rep(20), { hidden = 32, steps = 100 })
print(writer:sample({ prime = "to ", length = 40 }))]],
  takes = { { "text", options.string() } },
  options = options.merge(TRAINING, stream.design_options(USUAL)),
  gives = "moonlab.neural.Text",
  run = function(text, given)
    local symbols = {}
    local floats = encode("neural.text", "the text", text, stream.codes(symbols, "neural.text"))
    if #symbols == 0 then
      errors.raise("neural.text: the text is empty.")
    end
    texts.refuse_file_name("neural.text", text)
    local model = setmetatable(stream.new("neural.text", given, USUAL, symbols), Text)
    train("neural.text", model, floats, given)
    return model
  end,
})

Text.train = declare.algorithm({
  name = "neural.Text:train",
  help = "Goes on training, on the same text or another, and gives the model itself.\n"
    .. "Characters that it does not know count as one unknown.",
  example = 'print(neural.text("to be or not", { hidden = 8, steps = 0 }):train("not to be", { steps = 20 }))',
  takes = { { "text", options.string() } },
  options = TRAINING,
  gives = "moonlab.neural.Text",
  run = function(model, text, given)
    train("train", model, encode("train", "the text", text, stream.codes(model.symbols)), given)
    return model
  end,
})

Text.sample = declare.call({
  name = "neural.Text:sample",
  help = "Writes: the prime, and then `length` characters of its own.",
  example = 'print(neural.text("to be or not", { hidden = 8, steps = 20 }):sample({ prime = "to", length = 10 }))',
  takes = {},
  options = SAMPLING,
  gives = "string",
  run = function(model, given)
    return given.prime .. table.concat(stream.sample(model, beginning("sample", model, given.prime), given))
  end,
})

---The characters that are likeliest to follow, the likeliest first.
---@param prime string The beginning of a text.
---@param count? integer 1 by default.
---@return string[]
function Text:next(prime, count)
  return stream.likeliest(self, beginning("next", self, prime), count)
end

---Where each head of a transformer looks as it reads a text, or the last `sequence` characters of a longer one.
---`plot.show` draws it.
---@param text string
---@return moonlab.neural.Attention
function Text:attention(text)
  local characters = {}
  for character in texts.clean("attention", "the text", text):gmatch(utf8.charpattern) do
    table.insert(characters, character)
  end
  if #characters == 0 then
    errors.raise("attention: the text is empty.")
  end
  return stream.attention(self, encode("attention", "the text", text, stream.codes(self.symbols)), characters)
end

---How surprising a text is, in bits a character. The first character is given.
---@param text string
---@return number
function Text:bits(text)
  return stream.judge("bits", self, encode("bits", "the text", text, stream.codes(self.symbols))) / math.log(2)
end
