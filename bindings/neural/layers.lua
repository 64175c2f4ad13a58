-- Descriptions of layers. They hold no weights, so one may serve many nets.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

M.MOST_UNITS = 1 << 23

---@alias moonlab.neural.Activation "linear"|"relu"|"leaky_relu"|"sigmoid"|"tanh"|"softmax"

---@class moonlab.neural.Window
---@field size integer
---@field stride integer
---@field padding integer

---A layer. `shape`, `weights` and `first` are known once it stands in a net.
---@class moonlab.neural.Layer
---@field kind "dense"|"conv"|"max_pool"|"average_pool"|"dropout"|"embedding"|"recurrent"|"lstm"
---@field activation? moonlab.neural.Activation
---@field units? integer Units, filters, or numbers for each symbol.
---@field down? moonlab.neural.Window The window's height, and how it moves down.
---@field across? moonlab.neural.Window Its width, and how it moves across.
---@field rate? number The share that dropout silences.
---@field symbols? integer How many symbols an embedding knows, with the unknown one.
---@field shape integer[] Height, width and channels of what it gives.
---@field weights integer How many it has, biases included.
---@field first integer The place of its first weight in `net:weights()`.
local Layer = kinds.define("neural.Layer", function(layer)
  return M.describe(layer)
end)

---@param down integer
---@param across integer
---@return string
local function pair(down, across)
  return down == across and tostring(down) or down .. "×" .. across
end

---Such as "conv 8 of 5×5, relu".
---@param layer moonlab.neural.Layer
---@return string
function M.describe(layer)
  local amount, down, across = layer.units or layer.rate, layer.down, layer.across
  local words = { layer.kind:gsub("_", " ") .. (amount and " " .. text.number(amount) or "") }
  if down and across then
    words[1] = ("%s%s %d×%d"):format(words[1], layer.units and " of" or "", down.size, across.size)
    local usual = layer.units and 1 or down.size
    if down.stride ~= usual or across.stride ~= (layer.units and 1 or across.size) then
      words[#words + 1] = "stride " .. pair(down.stride, across.stride)
    end
    words[#words + 1] = down.padding + across.padding > 0 and "padding " .. pair(down.padding, across.padding) or nil
  end
  words[#words + 1] = layer.activation
  return table.concat(words, ", ")
end

local UNITS = options.integer(1, M.MOST_UNITS)
M.activation = options.choice({ "linear", "relu", "leaky_relu", "sigmoid", "tanh", "softmax" }, "linear")

---@param least integer
---@return moonlab.OptionType
local function one_or_two(least)
  local one = options.integer(least, M.MOST_UNITS)
  return options.either(one, options.custom("{height, width}", function(value)
    return options.list(one).accepts(value) and #value == 2
  end))
end

local SIZE = one_or_two(1)
M.CONV = { stride = SIZE, padding = options.either(one_or_two(0), options.choice({ "same" }), 0) }
M.POOL = { stride = SIZE, kind = options.choice({ "max", "average" }, "max") }

---@param layer table
---@param size integer|integer[]
---@param stride integer|integer[]
---@param padding integer|integer[]|"same"
---@return moonlab.neural.Layer
local function with_window(layer, size, stride, padding)
  for axis, name in ipairs({ "down", "across" }) do
    local function along(value)
      return math.tointeger(type(value) == "table" and value[axis] or value)
    end
    if padding == "same" and along(size) % 2 == 0 then
      errors.raise('neural.conv: padding = "same" needs an odd size, so that the filter has a middle.')
    end
    layer[name] = {
      size = along(size),
      stride = along(stride),
      padding = padding == "same" and along(size) // 2 or along(padding),
    }
  end
  return setmetatable(layer, Layer)
end

---@param units integer
---@param activation? moonlab.neural.Activation
---@return moonlab.neural.Layer
function M.dense(units, activation)
  return setmetatable({
    kind = "dense",
    units = options.argument("neural.dense", "the number of units", units, UNITS),
    activation = options.argument("neural.dense", "the activation", activation, M.activation),
  }, Layer)
end

---@param filters integer
---@param size integer|integer[]
---@param activation? moonlab.neural.Activation|table The options may stand here.
---@param given? table
---@return moonlab.neural.Layer
function M.conv(filters, size, activation, given)
  if type(activation) == "table" and given == nil then
    activation, given = nil, activation
  end
  given = options.check("neural.conv", given, options.merge(M.CONV, { activation = M.activation }))
  local layer = {
    kind = "conv",
    units = options.argument("neural.conv", "the number of filters", filters, UNITS),
    activation = options.argument("neural.conv", "the activation", activation or given.activation, M.activation),
  }
  return with_window(layer, options.argument("neural.conv", "the size", size, SIZE), given.stride or 1, given.padding)
end

---@param size integer|integer[]
---@param given? "max"|"average"|table
---@return moonlab.neural.Layer
function M.pool(size, given)
  size = options.argument("neural.pool", "the size", size, SIZE)
  local named = type(given) == "string" and { kind = given } or given
  local checked = options.check("neural.pool", named --[[@as table]], M.POOL)
  return with_window({ kind = checked.kind .. "_pool" }, size, checked.stride or size, 0)
end

M.share = options.custom("a number from 0 to below 1", function(value)
  return type(value) == "number" and value >= 0 and value < 1
end)

---@param rate number
---@return moonlab.neural.Layer
function M.dropout(rate)
  return setmetatable({ kind = "dropout", rate = options.argument("neural.dropout", "the rate", rate, M.share) }, Layer)
end

---@param size integer
---@param symbols? integer
---@return moonlab.neural.Layer
function M.embedding(size, symbols)
  return setmetatable({
    kind = "embedding",
    units = options.argument("neural.embedding", "the size", size, UNITS),
    symbols = symbols and options.argument("neural.embedding", "the number of symbols", symbols, UNITS) + 1,
  }, Layer)
end

local RECURRENT_ACTIVATION = options.choice({ "tanh", "sigmoid", "relu", "leaky_relu", "linear" }, "tanh")

---@param units integer
---@param activation? moonlab.neural.Activation
---@return moonlab.neural.Layer
function M.recurrent(units, activation)
  return setmetatable({
    kind = "recurrent",
    units = options.argument("neural.recurrent", "the number of units", units, UNITS),
    activation = options.argument("neural.recurrent", "the activation", activation, RECURRENT_ACTIVATION),
  }, Layer)
end

---@param units integer
---@return moonlab.neural.Layer
function M.lstm(units)
  units = options.argument("neural.lstm", "the number of units", units, UNITS)
  return setmetatable({ kind = "lstm", units = units }, Layer)
end

M.list = options.custom(
  'a list of layers, such as { neural.dense(8, "relu"), neural.dense(3, "softmax") }',
  function(list)
    return options.list(options.custom("", function(layer)
      return kinds.of(layer) == "neural.Layer"
    end)).accepts(list) and #list > 0
  end
)

---Just what describes the layer, as plain data.
---@param layer moonlab.neural.Layer
---@return table
function M.plain(layer)
  local copy = {}
  for _, name in ipairs({ "kind", "activation", "units", "down", "across", "rate", "symbols" }) do
    copy[name] = layer[name]
  end
  return copy
end

---The layer with the sizes that the engine has worked out.
---@param layer moonlab.neural.Layer
---@param sizes table
---@return moonlab.neural.Layer
function M.placed(layer, sizes)
  local placed = M.plain(layer)
  placed.shape, placed.weights, placed.first = { sizes.height, sizes.width, sizes.channels }, sizes.weights, sizes.first
  return setmetatable(placed, Layer)
end

---@param layer moonlab.neural.Layer
---@return boolean
function M.recurs(layer)
  return layer.kind == "recurrent" or layer.kind == "lstm"
end

---Such as "24×24×8", or "10" for a plain list.
---@param shape integer[]
---@return string
function M.shape_text(shape)
  if shape[1] == 1 and shape[2] == 1 then
    return text.number(shape[3])
  end
  return shape[2] == 1 and shape[1] .. "×" .. shape[3] or table.concat(shape, "×")
end

return M
