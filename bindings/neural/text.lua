-- A model of text, a character at a time.
local errors = require("moonlab.support.errors")
local network = require("moonlab.neural.network")
local options = require("moonlab.support.options")
local stream = require("moonlab.neural.stream")
local training = require("moonlab.neural.training")

local M = {}

---A model from `neural.text`.
---@class moonlab.neural.Text: moonlab.neural.Stream
---@field symbols string[] The characters that it knows.
local Text = network.define("neural.Text", function(model)
  return stream.report(model, "Text", "a character")
end)
M.Text = Text

---@param model moonlab.neural.Text
---@return table
function Text.fields(model)
  return options.merge(network.fields(model), { symbols = model.symbols })
end

---The floats of a text's characters, whichever system's line ends and byte-order mark it has.
---@param caller string
---@param name string
---@param text string
---@param codes table<string, string>
---@return string
local function encode(caller, name, text, codes)
  options.argument(caller, name, text, options.string())
  local length, bad = utf8.len(text)
  if not length or text:find("\0", 1, true) then
    bad = bad or text:find("\0", 1, true)
    local _, lines = text:sub(1, bad):gsub("\n", "")
    errors.raise("%s: %s is not UTF-8: see byte %d, in line %d. Save it as UTF-8.", caller, name, bad, lines + 1)
  end
  return (text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gsub(utf8.charpattern, codes))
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

---@class moonlab.neural.TextOptions: moonlab.neural.StreamOptions
---@field sample? integer|moonlab.neural.Sampling What each checkpoint writes: a length (100), or options.

---@class moonlab.neural.Sampling
---@field length? integer How many new items; 200 of a text, and 20 of a sequence.
---@field prime? string|any[] The beginning, which the result includes.
---@field temperature? number 0 always takes the likeliest, and above 1 is wilder than what it learned; 1.
---@field seed? integer

local SAMPLING = options.merge(stream.SAMPLING, { prime = options.string("") })
local TRAINING = options.merge(stream.TRAINING, {
  validation = options.either(options.string(), training.held_out),
  sample = options.either(stream.SAMPLING.length, options.table()),
})
local OPTIONS = options.merge(TRAINING, stream.DESIGN)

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
  sampling = options.merge({ length = 100 }, options.check(caller .. ": sample", sampling, SAMPLING))
  stream.train(caller, model, floats, validation, given, {
    steps = 2000,
    sequence = 64,
    annotate = function(record)
      record.sample = model:sample(options.merge({ seed = model.settings.seed + record.step }, sampling))
    end,
  })
end

---@param text string
---@param given? moonlab.neural.TextOptions
---@return moonlab.neural.Text
function M.new(text, given)
  local checked = options.merge({ embedding = 64, hidden = 128 }, options.check("neural.text", given, OPTIONS))
  local symbols = {}
  local floats = encode("neural.text", "the text", text, stream.codes(symbols, "neural.text"))
  if #symbols == 0 then
    errors.raise("neural.text: the text is empty.")
  elseif #text < 4096 and text:find("^[^\n%z]+%.%a+$") and require("moonlab.support.files").kind(text) == "file" then
    errors.raise('neural.text: "%s" is the name of a file. Give its text: io.open(name):read("a").', text)
  end
  local model = setmetatable(stream.new("neural.text", checked, symbols), Text)
  train("neural.text", model, floats, checked)
  return model
end

---Goes on training, on the same text or another. Characters that the model does not know count as one unknown.
---@param text string
---@param given? moonlab.neural.StreamTraining
---@return moonlab.neural.Text self
function Text:train(text, given)
  local checked = options.check("train", given, TRAINING)
  train("train", self, encode("train", "the text", text, stream.codes(self.symbols)), checked)
  return self
end

---Writes: the prime, and then `length` characters of its own.
---@param given? moonlab.neural.Sampling
---@return string
function Text:sample(given)
  local checked = options.check("sample", given, SAMPLING)
  checked.length = checked.length or 200
  return checked.prime .. table.concat(stream.sample(self, beginning("sample", self, checked.prime), checked))
end

---The characters that are likeliest to follow, the likeliest first.
---@param prime string
---@param count? integer 1 by default.
---@return string[]
function Text:next(prime, count)
  return stream.likeliest(self, beginning("next", self, prime), count)
end

---How likely each character is to follow.
---@param prime string
---@return table<string, number>
function Text:probabilities(prime)
  return stream.probabilities(self, beginning("probabilities", self, prime))
end

---How surprising a text is, in bits a character. The first character is given.
---@param text string
---@return number
function Text:bits(text)
  return stream.loss("bits", self, encode("bits", "the text", text, stream.codes(self.symbols))) / math.log(2)
end

return M
