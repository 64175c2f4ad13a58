-- Weights and thresholds that part two sets of points.
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local text = require("moonlab.support.text")
local units = require("moonlab.neural.classic.unit")

local M = {}

local LARGEST_WHOLE_WEIGHT = 30

---@param weights number[]
---@param list number[][]
---@param sign integer
---@return number sum The greatest, or for a sign of -1 the least.
---@return number[] point
local function extreme(weights, list, sign)
  local unit, best, at = { weights = weights }, -sign * math.huge, {}
  for _, point in ipairs(list) do
    local sum = native.margin(unit, point)
    if sign * sum > sign * best then
      best, at = sum, point
    end
  end
  return best, at
end

---@param weights number[]
---@param yes number[][]
---@param no number[][]
---@return number? low
---@return number|string high_or_reason
local function range(weights, yes, no)
  local low, off = extreme(weights, no, 1)
  local high, on = extreme(weights, yes, -1)
  if #yes == 0 or #no == 0 or native.margin({ weights = weights, threshold = low }, on) > 0 then
    return low, high
  end
  local reason = "no threshold parts them: %s must fire with a sum of %s, and %s must not with a sum of %s"
  return nil, reason:format(points.show(on), text.number(high), points.show(off), text.number(low))
end

---@param weights number[]
---@param yes number[][]
---@param no number[][]
---@return number? low
---@return number|string high_or_reason
function M.thresholds(weights, yes, no)
  options.argument("neural.thresholds", "the weights", weights, points.POINT)
  points.check("neural.thresholds", "the first set", yes, #weights)
  points.check("neural.thresholds", "the second set", no, #weights)
  return range(weights, yes, no)
end

---The unit with these weights whose threshold lies midway between the two sets, when it parts them.
---@param weights number[]
---@param yes number[][]
---@param no number[][]
---@return moonlab.neural.Unit?
local function unit_between(weights, yes, no)
  local low, high = range(weights, yes, no)
  if not low then
    return nil
  end
  local middle = low / 2 + high / 2
  local unit = units.new({ weights = weights, threshold = math.tointeger(middle) or middle })
  return unit:separates(yes, no) and unit or nil
end

---A unit of about the same direction that is easier to check by hand, when there is one.
---@param direction number[]
---@param yes number[][]
---@param no number[][]
---@return moonlab.neural.Unit?
local function rounded(direction, yes, no)
  local largest = 0
  for _, weight in ipairs(direction) do
    largest = math.max(largest, math.abs(weight))
  end
  for size = 1, LARGEST_WHOLE_WEIGHT do
    local weights = {}
    for i, weight in ipairs(direction) do
      weights[i] = math.floor(weight / largest * size + 0.5)
    end
    local unit = unit_between(weights, yes, no)
    if unit then
      return unit
    end
  end
  local scaled = {}
  for i, weight in ipairs(direction) do
    scaled[i] = weight / largest
  end
  return unit_between(scaled, yes, no)
end

---@param yes number[][]
---@param no number[][]
---@return moonlab.neural.Unit?
---@return string? reason
function M.separate(yes, no)
  local caller, rows = "neural.separate", {}
  local width = #(points.check(caller, "the first set", yes)[1] or {})
  if width == 0 or #points.check(caller, "the second set", no, width) == 0 then
    errors.raise("%s: each set needs at least one point.", caller)
  elseif width > native.widest then
    errors.raise("%s: a point may have at most %d numbers, and these have %d.", caller, native.widest, width)
  end
  for i, point in ipairs(points.join(yes, no)) do
    rows[i] = points.join(point, { i <= #yes and 1 or 0 })
  end
  local d = require("moonlab.data").table({ columns = points.names("x", width + 1), rows = rows })
  local schema = encoding.schema(caller, d, "classify", true)
  local found = native.separate(encoding.encoder(schema, d), d, { class = 2 })
  if found.separable then
    return rounded(found.weights, yes, no) or units.new({ weights = found.weights, threshold = found.threshold })
  elseif found.separable == nil then
    return nil, "the sets are so close that rounding hides whether a unit parts them"
  end
  return nil, "no unit parts them: they are not linearly separable"
end

return M
