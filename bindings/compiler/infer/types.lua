-- What is known of a value: the kinds that it may have, and more about each. Types are never changed.
local world = require("moonlab.compiler.read.world")

local M = {}

---@class moonlab.compiler.Type
---@field kinds integer A bit for each, in the order of the tags in runtime/abi.h.
---@field low? integer Of an integer.
---@field high? integer
---@field grown? integer How often that range has grown.
---@field sequential? boolean The integer counts up from 1, so that storing at it leaves no gap.
---@field float? number The only float that it can be.
---@field strings? string[] All that a string can be, sorted; nil for any.
---@field object? moonlab.compiler.Object The one constant that a table can be; or else
---@field shape? moonlab.compiler.Shape
---@field old? boolean The table may be older than the running rule, which then must not change it.
---@field userdata? userdata The one that an opaque value can be.
---@field callees? moonlab.compiler.Callee[] All that a function can be, by id.

local NIL, FALSE, TRUE, INTEGER, FLOAT, STRING, TABLE, FUNCTION = 1, 2, 4, 8, 16, 32, 64, 128
M.NIL, M.FALSE, M.TRUE, M.INTEGER, M.FLOAT, M.STRING, M.TABLE, M.FUNCTION = 1, 2, 4, 8, 16, 32, 64, 128
M.OPAQUE = 256 -- true, and nothing else is known
M.BOOLEAN, M.NUMBER, M.FALSY, M.ANY = FALSE | TRUE, INTEGER | FLOAT, NIL | FALSE, 511
M.LONGEST = 1 << 28 -- no table or string in the arena is longer
M.SHORT_STRING = 7 -- the bytes that a string's own word holds

local MOST_STRINGS, EXACT_GROWTHS = 64, 3
-- A range that keeps growing jumps to the limits of the ways to store an integer.
local LOWS, HIGHS = { 0, -8, -0x7FFFFFFF, math.mininteger }, { 95, 0x7FFFFFFF, math.maxinteger }

---@param low integer
---@param high integer
---@return moonlab.compiler.Type
function M.range(low, high)
  return { kinds = INTEGER, low = low, high = high }
end

M.none, M.null, M.boolean = { kinds = 0 }, { kinds = NIL }, { kinds = M.BOOLEAN }
M.float, M.string, M.opaque = { kinds = FLOAT }, { kinds = STRING }, { kinds = M.OPAQUE }
M.integer, M.length = M.range(math.mininteger, math.maxinteger), M.range(0, M.LONGEST)

---@param value nil|boolean|number|string
---@return moonlab.compiler.Type
function M.of(value)
  if math.type(value) == "integer" then
    return { kinds = INTEGER, low = value, high = value, sequential = value > 0 }
  elseif type(value) == "number" then
    return { kinds = FLOAT, float = value }
  elseif type(value) == "string" then
    return { kinds = STRING, strings = { value } }
  elseif value == nil then
    return M.null
  end
  return { kinds = value and TRUE or FALSE }
end

---@param t moonlab.compiler.Type
---@return boolean known Whether the type has just one value, a scalar.
---@return any value Nil unless it is known.
function M.scalar(t)
  local kinds = t.kinds
  if kinds == INTEGER and t.low == t.high then
    return true, t.low
  elseif kinds == FLOAT and t.float then
    return true, t.float
  elseif kinds == STRING and t.strings and #t.strings == 1 then
    return true, t.strings[1]
  elseif kinds == FALSE or kinds == TRUE then
    return true, kinds == TRUE
  end
  return kinds == NIL, nil
end

---@param t moonlab.compiler.Type
---@return any value The one scalar that it can be, or else nil.
function M.value_of(t)
  local _, value = M.scalar(t)
  return value
end

---@param t moonlab.compiler.Type
---@return moonlab.compiler.Callee[] callees None for a type that cannot be a function.
function M.callees(t)
  return t.kinds & FUNCTION ~= 0 and t.callees or {}
end

---@param t moonlab.compiler.Type
---@return boolean constant Whether it has just one value, which then needs no variable.
function M.is_constant(t)
  if t.kinds == FUNCTION then
    return #t.callees == 1 and not t.callees[1].captured
  end
  return t.kinds == TABLE and t.object ~= nil or (M.scalar(t))
end

---@param t moonlab.compiler.Type
---@param changes table
---@return moonlab.compiler.Type
function M.with(t, changes)
  for name, value in next, t do
    if changes[name] == nil then
      changes[name] = value
    end
  end
  return changes
end

---@param t moonlab.compiler.Type
---@param kinds integer
---@return moonlab.compiler.Type part
function M.only(t, kinds)
  if t.kinds & ~kinds == 0 then
    return t
  end
  local part = M.with(t, { kinds = t.kinds & kinds })
  if kinds & TABLE == 0 then
    part.object = nil
  end
  if kinds & FUNCTION == 0 then
    part.callees = nil
  end
  return part
end

---@param t moonlab.compiler.Type Of a table.
---@return moonlab.compiler.Shape
function M.shape(t)
  return (t.object and t.object:as_shape() or t.shape --[[@as moonlab.compiler.Shape]]):root()
end

---Of two lists that are sorted by `before`.
local function union(a, b, before)
  local all, i, j = {}, 1, 1
  while a[i] or b[j] do
    if a[i] == b[j] then
      all[#all + 1], i, j = a[i], i + 1, j + 1
    elseif not b[j] or a[i] and before(a[i], b[j]) then
      all[#all + 1], i = a[i], i + 1
    else
      all[#all + 1], j = b[j], j + 1
    end
  end
  return all
end

local function less(a, b)
  return a < b
end

local function by_id(a, b)
  return a.id < b.id
end

local function widen_down(low)
  for _, limit in ipairs(LOWS) do
    if limit <= low then
      return limit
    end
  end
end

local function widen_up(high)
  for _, limit in ipairs(HIGHS) do
    if limit >= high then
      return limit
    end
  end
end

local function join_ranges(a, b, widen)
  local low, high, grown = math.min(a.low, b.low), math.max(a.high, b.high), a.grown
  if widen and (low < a.low or high > a.high) then
    grown = (grown or 0) + 1
    if grown > EXACT_GROWTHS and low < a.low then
      low = widen_down(low)
    end
    if grown > EXACT_GROWTHS and high > a.high then
      high = widen_up(high)
    end
  end
  return low, high, grown, a.sequential and b.sequential
end

---Whether one sorted list has all the items of the other. Nil stands for every possible item.
local function includes(list, other)
  if list == other or not list then
    return true
  elseif not other then
    return false
  end
  local found = 0
  for _, item in ipairs(list) do
    if item == other[found + 1] then
      found = found + 1
    end
  end
  return found == #other
end

local function covers(a, b)
  local kinds = b.kinds
  return kinds & ~a.kinds == 0
    and (kinds & INTEGER == 0 or a.low <= b.low and a.high >= b.high and (b.sequential or not a.sequential))
    and (kinds & FLOAT == 0 or not a.float or world.same(a.float, b.float))
    and (kinds & STRING == 0 or includes(a.strings, b.strings))
    and (kinds & FUNCTION == 0 or includes(a.callees, b.callees))
    and (kinds & M.OPAQUE == 0 or not a.userdata or a.userdata == b.userdata)
    and (kinds & TABLE == 0 or (a.old or not b.old) and (not a.object or a.object == b.object))
end

---The first of the two types that may be of that kind.
local function source(a, b, kind)
  return a.kinds & kind == 0 and b or a
end

---A type for the values of both. Two shapes that meet become one.
---@param a moonlab.compiler.Type
---@param b moonlab.compiler.Type
---@param widen? boolean Grow by leaps, so that repeated joins come to an end.
---@return moonlab.compiler.Type joined `a` itself when it covers `b`.
function M.join(a, b, widen)
  if a == b or b.kinds == 0 then
    return a
  elseif a.kinds == 0 then
    return b.grown and M.with(b, { grown = 0 }) or b
  end
  local both = a.kinds & b.kinds
  local shapes_meet = both & TABLE ~= 0 and not (a.object and a.object == b.object)
  if shapes_meet then
    M.shape(a):merge(M.shape(b))
  end
  if covers(a, b) then
    return a
  end
  local integer, table = source(a, b, INTEGER), source(a, b, TABLE)
  local t = {
    kinds = a.kinds | b.kinds, low = integer.low, high = integer.high, sequential = integer.sequential,
    float = (both & FLOAT == 0 or world.same(a.float, b.float)) and source(a, b, FLOAT).float or nil,
    strings = source(a, b, STRING).strings, object = table.object, shape = table.shape, old = table.old,
    callees = both & FUNCTION ~= 0 and union(a.callees, b.callees, by_id) or source(a, b, FUNCTION).callees,
  }
  if both & INTEGER ~= 0 then
    t.low, t.high, t.grown, t.sequential = join_ranges(a, b, widen)
  end
  if both & STRING ~= 0 then
    t.strings = a.strings and b.strings and union(a.strings, b.strings, less)
    t.strings = t.strings and #t.strings <= MOST_STRINGS and t.strings or nil
  end
  if shapes_meet then
    t.object, t.shape, t.old = nil, M.shape(a), a.old or b.old
  end
  return t
end

---@param t moonlab.compiler.Type
---@return moonlab.compiler.Type
function M.or_nil(t)
  return t.kinds & NIL ~= 0 and t or M.with(t, { kinds = t.kinds | NIL })
end

---@param t moonlab.compiler.Type
---@return moonlab.compiler.Type stored What is known of it when it is read back from a table.
function M.stored(t)
  local stored = M.with(t, { kinds = t.kinds & ~NIL, sequential = false })
  if t.kinds & TABLE ~= 0 then
    stored.shape, stored.object, stored.old = M.shape(t), nil, true
  end
  return stored
end

M.number = M.join(M.integer, M.float)

return M
