-- What scripts see of an encoder.
local native = require("moonlab.native.data")

local M = {}

---@class moonlab.data.Feature
---@field input integer Of the schema.
---@field level? integer Of that input, when the feature is 1 for that level and else 0.
---@field baseline? integer The level of that input that has no feature of its own.
---@field fill number What a missing value counts as.
---@field center number A number becomes (value - center) / spread.
---@field spread number See `center`.

---How a model turns a row into numbers, learned from its training rows.
---@class moonlab.Encoder
---@field schema moonlab.Schema
---@field width integer
---@field names string[] Of the features, such as "km" and "wear=heavy".
---@field features moonlab.data.Feature[]
local Encoder = {}
Encoder.__index = Encoder

---The row as `width` numbers.
---@type fun(self: moonlab.Encoder, row: table): number[]
Encoder.encode = native.encode

---The encoder and its schema as plain data.
---@return table
function Encoder:fields()
  local features, schema = native.features(self)
  return { features = features, schema = schema:fields() }
end

---@param encoder moonlab.Encoder
---@return table
function M.facts(encoder)
  local features, schema = native.features(encoder)
  local names = {}
  for place, feature in ipairs(features) do
    local input = schema.inputs[feature.input]
    names[place] = feature.level and input.name .. "=" .. tostring(input.levels[feature.level]) or input.name
  end
  return setmetatable({ schema = schema, width = #features, names = names, features = features }, Encoder)
end

return M
