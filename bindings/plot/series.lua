-- The ways in which a script may hand over numbers, all turned into layers.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

local LONGEST, MOST_MISSING_AT_END = 100000000, 10000000

---One series. Only `y` is needed.
---@class moonlab.plot.Series
---@field y number[] The values. NaN leaves a gap.
---@field x? number[] By default 1, 2, ...
---@field low? number[] With `high`: a band round a line, or whiskers.
---@field high? number[] The upper ends.
---@field name? string For the legend.
---@field labels? string[] The names of bars, or texts beside points.
---@field dashed? boolean Of a line.

local FIELDS = {
  y = options.table(),
  x = options.table(),
  low = options.table(),
  high = options.table(),
  name = options.either(options.string(), options.number()),
  labels = options.table(),
  dashed = options.boolean(),
}

---A copy of a list of numbers, with NaN for each missing value. A dataset's column gives its length in `n`.
---@param caller string
---@param name string
---@param list table
---@param count? integer What its length must be.
---@return number[]
function M.numbers(caller, name, list, count)
  local copy, length = {}, #list
  if math.type(list.n) == "integer" then
    length = math.min(list.n, length + MOST_MISSING_AT_END)
  end
  if length > LONGEST then
    errors.raise("%s: %s has %d values, and a series holds at most %d.", caller, name, length, LONGEST)
  elseif count and length ~= count then
    errors.raise("%s: %s has %d values, and y has %d. They must be equally long.", caller, name, length, count)
  end
  for i = 1, length do
    local value = list[i] or (0 / 0)
    if not math.type(value) then
      errors.raise("%s: %s[%d] must be a number, got %s.", caller, name, i, show.brief(value))
    end
    copy[i] = value
  end
  return copy
end

---@param value any
---@return boolean
local function is_point(value)
  return type(value) == "table" and ((#value == 2 and math.type(value[1]) ~= nil) or type(value.y) == "number")
end

---@param caller string
---@param given any
---@param name any
---@return moonlab.plot.Layer
local function layer_of(caller, given, name)
  options.argument(caller, name and "the series " .. name or "a series", given, options.table())
  if is_point(given[1]) then
    local points = given
    given = { x = {}, y = {} }
    for i, point in ipairs(points) do
      options.argument(caller, ("point %d"):format(i), point, options.custom("{ x, y }", is_point))
      given.x[i], given.y[i] = point[1] or point.x, point[2] or point.y
    end
  elseif given.y == nil then
    given = { y = given }
  end
  local layer = options.check(caller, given, FIELDS)
  layer.y, layer.name = M.numbers(caller, "y", layer.y), layer.name or name
  if (layer.low == nil) ~= (layer.high == nil) then
    errors.raise("%s: a series needs both low and high, or neither.", caller)
  end
  for _, field in ipairs({ "x", "low", "high" }) do
    layer[field] = layer[field] and M.numbers(caller, field, layer[field], #layer.y)
  end
  if not layer.x then
    layer.x = {}
    for i = 1, #layer.y do
      layer.x[i] = i
    end
  end
  return layer
end

---Takes a list of numbers, a list of { x, y }, a series, or a list or a map of any of these.
---@param caller string
---@param given any
---@param kind "line"|"points"|"bars"
---@return moonlab.plot.Layer[]
function M.layers(caller, given, kind)
  options.argument(caller, "the series", given, options.table())
  local layers = {}
  local first = given[1] == nil and given.n == nil and select(2, next(given)) or given[1]
  if given.y ~= nil or type(first) ~= "table" or is_point(given[1]) then
    if given[1] == nil and given.y == nil and given.n == nil and next(given) then
      errors.raise("%s: a series is a list of numbers, or { x = {...}, y = {...} }, got %s.", caller, show.brief(given))
    end
    layers[1] = layer_of(caller, given)
  else
    for key, series in core.pairs(given) do
      layers[#layers + 1] = layer_of(caller, series, given[1] == nil and tostring(key) or nil)
    end
  end
  for _, layer in ipairs(layers) do
    layer.kind = kind
  end
  return layers
end

---A layer of one field of each record against another.
---@param records table[]
---@param x string
---@param y string
---@param name? string
---@return moonlab.plot.Layer? layer Nil when no record has the field.
function M.of_records(records, x, y, name)
  local layer = { kind = "line", x = {}, y = {}, name = name }
  for i, record in ipairs(records) do
    if record[y] then
      table.insert(layer.x, record[x] or i)
      table.insert(layer.y, record[y])
    end
  end
  return layer.y[1] and layer
end

---Sets bars side by side at 1, 2, ...
---@param layers moonlab.plot.Layer[]
---@return moonlab.plot.Layer[]
function M.as_bars(layers)
  for place, layer in ipairs(layers) do
    layer.kind, layer.breadth, layer.labels = "bars", 0.8 / #layers, nil
    layer.numbered = not layer.low
    for i in ipairs(layer.x) do
      layer.x[i] = i - 0.4 + (place - 0.5) * layer.breadth
    end
  end
  return layers
end

return M
