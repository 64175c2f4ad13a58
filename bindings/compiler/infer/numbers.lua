-- Arithmetic and order on numbers, with the range of each integer result.
local builder = require("moonlab.compiler.infer.builder")
local ops = require("moonlab.compiler.ir.operations")
local types = require("moonlab.compiler.infer.types")

local M = {}

local INTEGER, FLOAT, NUMBER = types.INTEGER, types.FLOAT, types.NUMBER

local FOLD = {
  add = function(x, y) return x + y end,
  sub = function(x, y) return x - y end,
  mul = function(x, y) return x * y end,
  div = function(x, y) return x / y end,
  pow = function(x, y) return x ^ y end,
  mod = function(x, y) return x % y end,
  idiv = function(x, y) return x // y end,
  band = function(x, y) return x & y end,
  bor = function(x, y) return x | y end,
  bxor = function(x, y) return x ~ y end,
  shl = function(x, y) return x << y end,
  shr = function(x, y) return x >> y end,
}
local BITWISE = { band = true, bor = true, bxor = true, shl = true, shr = true }
local SAFE = 2.0 ^ 62

---The range of an operation that is monotonic in each operand, unless it may wrap around.
local function corners(operator, x, y)
  local low, high = math.maxinteger, math.mininteger
  for _, pair in ipairs({ { x.low, y.low }, { x.low, y.high }, { x.high, y.low }, { x.high, y.high } }) do
    if math.abs(FOLD[operator](pair[1] + 0.0, pair[2])) > SAFE then
      return types.integer
    end
    local value = FOLD[operator](pair[1], pair[2])
    low, high = math.min(low, value), math.max(high, value)
  end
  return types.range(low, high)
end

local function integer_type(operator, x, y)
  if operator == "add" or operator == "sub" or operator == "mul" or operator == "idiv" and y.low > 0 then
    return corners(operator, x, y)
  elseif operator == "mod" and y.low >= 0 and y.high > 0 then
    return types.range(0, y.high - 1)
  elseif operator == "band" and (x.low >= 0 or y.low >= 0) then
    return types.range(0, math.min(x.low >= 0 and x.high or y.high, y.low >= 0 and y.high or x.high))
  end
  return types.integer
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.number(b, value)
  return b:narrow(value, NUMBER, "a value that is no number stands for one")
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.float(b, value)
  value = M.number(b, value)
  local known, number = types.scalar(value.type)
  if value.type.kinds == FLOAT then
    return value
  end
  return known and builder.constant(number + 0.0) or b:compute(ops.to_float, types.float, value)
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.integer(b, value)
  value = M.number(b, value)
  return value.type.kinds == INTEGER and value or b:compute(ops.to_integer, types.integer, value)
end

local function on_integers(b, operator, x, y)
  local t = integer_type(operator, x.type, y.type)
  if (operator == "mod" or operator == "idiv") and x.type.low >= 0 and y.type.low > 0 then
    local wraps_once = operator == "mod" and x.type.high // 2 < y.type.low
    operator = wraps_once and "mod_once" or operator .. "_natural"
  elseif operator == "add" and (x.is_length and y.type.high == 1 or y.is_length and x.type.high == 1) then
    t = types.with(t, { sequential = true })
  end
  return b:compute(ops[operator .. "_integers"], t, x, y)
end

---@param b moonlab.compiler.Builder
---@param operator string
---@param x moonlab.compiler.Value
---@param y moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.arithmetic(b, operator, x, y)
  x, y = M.number(b, x), M.number(b, y)
  local x_known, x_value = types.scalar(x.type)
  local y_known, y_value = types.scalar(y.type)
  if x_known and y_known then
    local ok, value = pcall(FOLD[operator], x_value, y_value)
    if not ok then
      b:stop()
    elseif value == value then
      return builder.constant(value)
    end
  end
  if BITWISE[operator] then
    return on_integers(b, operator, M.integer(b, x), M.integer(b, y))
  end
  local function on_floats()
    return b:compute(ops[operator .. "_floats"], types.float, M.float(b, x), M.float(b, y))
  end
  if operator == "div" or operator == "pow" or x.type.kinds == FLOAT or y.type.kinds == FLOAT then
    return on_floats()
  end
  return b:split(x, INTEGER, function(whole_x)
    return b:split(y, INTEGER, function(whole_y) return on_integers(b, operator, whole_x, whole_y) end, on_floats)
  end, on_floats)
end

---@param b moonlab.compiler.Builder
---@param x moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.negate(b, x)
  return b:split(M.number(b, x), INTEGER, function(whole)
    return M.arithmetic(b, "sub", builder.constant(0), whole)
  end, function(float)
    return float.type.float and builder.constant(-float.type.float) or b:compute(ops.negate_float, types.float, float)
  end)
end

local function is_exact_as_float(t)
  return t.kinds & INTEGER == 0 or t.low >= -(1 << 53) and t.high <= 1 << 53
end

---@param b moonlab.compiler.Builder
---@param operator "lt"|"le"|"eq"
---@param x moonlab.compiler.Value A number.
---@param y moonlab.compiler.Value
---@return moonlab.compiler.Value boolean
function M.compare(b, operator, x, y)
  local s, t = x.type, y.type
  if s.kinds == INTEGER and t.kinds == INTEGER then
    if s.low > t.high or operator == "lt" and s.low == t.high or operator == "eq" and s.high < t.low then
      return builder.constant(false)
    elseif s.high < t.low or operator == "le" and s.high == t.low or s.low == t.high and s.high == t.low then
      return builder.constant(true)
    end
    return b:compute(ops[operator .. "_integers"], types.boolean, x, y)
  elseif is_exact_as_float(s) and is_exact_as_float(t) then
    return b:compute(ops[operator .. "_floats"], types.boolean, M.float(b, x), M.float(b, y))
  end
  return b:compute(ops[operator .. "_numbers"], types.boolean, x, y)
end

return M
