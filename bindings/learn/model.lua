-- What the models of `learn` share. A model is its facts, its encoder, and the parts that the engine reads.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.learn.Model
---@field target? string The column that it predicts.
---@field task? "classify"|"regress" What it predicts.
---@field classes? any[] What it can answer, when it classifies.
---@field encoder moonlab.Encoder How it turns a row into numbers; `model.encoder:encode(row)` shows them.
---@field data? moonlab.Dataset The training rows, unless it was loaded.
---@field package parts table
local Model = {}

local SUBJECT = options.either(options.table(), models.dataset)

---The answer for a row, or a list of them for a dataset.
---@param subject table|moonlab.Dataset
---@return any
function Model:predict(subject)
  if type(subject) ~= "table" then
    options.argument("predict", "the row", subject, SUBJECT)
  end
  return native.predict(self.encoder, subject, self.parts)
end

---Each class's probability for a row.
---@param row table
---@return table<any, number>
function Model:probabilities(row)
  if not self.classes then
    errors.raise("probabilities: this model does not classify. Use predict.")
  end
  return native.shares(self.encoder, options.argument("probabilities", "the row", row, options.table()), self.parts)
end

---Accuracy, or R² for numbers.
---@param d moonlab.Dataset
---@return number
function Model:score(d)
  return models.score(
    self.encoder.schema,
    d,
    self:predict(options.argument("score", "the argument", d, models.dataset))
  )
end

---Writes it to a file, for `moonlab.load`.
---@param path string
function Model:save(path)
  local parts = options.merge(self.parts)
  parts.threads = nil
  models.save(path, kinds.of(self) --[[@as string]], { encoder = self.encoder:fields(), parts = parts })
end

---@param name string
---@param report fun(model: any): string
---@return table class
function M.define(name, report)
  local class = kinds.define("learn." .. name, report)
  for method, body in next, Model do
    class[method] = body
  end
  return class
end

---@param class table
---@param encoder moonlab.Encoder
---@param parts table
---@param d moonlab.Dataset?
---@return any model
function M.new(class, encoder, parts, d)
  local schema = encoder.schema
  local model = { target = schema.target, task = schema.task, classes = schema.classes }
  model.encoder, model.parts, model.data = encoder, parts, d
  return setmetatable(model, class)
end

---@param bytes string
---@return number[]
function M.unpack_numbers(bytes)
  local numbers = {}
  for i = 1, #bytes // 8 do
    numbers[i] = ("d"):unpack(bytes, 8 * i - 7)
  end
  return numbers
end

---@param numbers number[]
---@return string
function M.pack_numbers(numbers)
  local parts = {}
  for i, number in ipairs(numbers) do
    parts[i] = ("d"):pack(number)
  end
  return table.concat(parts)
end

return M
