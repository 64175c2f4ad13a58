-- Lua's operators on values of any kind.
local builder = require("moonlab.compiler.infer.builder")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local ops = require("moonlab.compiler.ir.operations")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")

local M = {}

local NUMBER, STRING, TABLE = types.NUMBER, types.STRING, types.TABLE
local constant = builder.constant

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value boolean
function M.truth(b, value)
  return value.type.kinds == types.BOOLEAN and value.test and value or b:is(value, ~types.FALSY)
end

---Calls the handler of the first operand that has one, and otherwise builds `plain`.
local function with_handlers(b, event, x, y, plain, finish)
  if (x.type.kinds | y.type.kinds) & TABLE == 0 then
    return plain()
  end
  local function call(handler)
    local result = b:take(b:call(handler, { x, y }), 1)[1]
    if finish then
      return finish(b, result)
    end
    return result
  end
  return metatables.by_event(b, x, event, call, function() return metatables.by_event(b, y, event, call, plain) end)
end

---Lua's strings stand for numbers in arithmetic.
local function as_number(b, value)
  if value.type.kinds & ~types.NIL ~= STRING then
    return value
  end
  return b:take(b:call({ type = b.program:builtin("tonumber") }, { b:narrow(value, STRING) }), 1)[1]
end

---@param b moonlab.compiler.Builder
---@param operator string
---@param event string
---@param x moonlab.compiler.Value
---@param y moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.arithmetic(b, operator, event, x, y)
  return with_handlers(b, event, x, y, function()
    if event:find("^__b") or event:find("^__sh") then
      return numbers.arithmetic(b, operator, x, y)
    end
    -- Lua runs x - 0 as x + 0 only for a number: see read/opcodes.lua.
    local subtracts_from_text = event == "__sub" and x.type.kinds & NUMBER == 0
    return numbers.arithmetic(b, subtracts_from_text and "sub" or operator, as_number(b, x), as_number(b, y))
  end)
end

---@param b moonlab.compiler.Builder
---@param x moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.negate(b, x)
  return with_handlers(b, "__unm", x, x, function() return numbers.negate(b, x) end)
end

---@param b moonlab.compiler.Builder
---@param x moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.length(b, x)
  return b:split(b:narrow(x, TABLE | STRING, "this value has no length in compiled code"), TABLE, function(t)
    return tables.length(b, t)
  end, function(text)
    local known, value = types.scalar(text.type)
    return known and constant(#value) or b:compute(ops.string_length, types.length, text)
  end)
end

---@param b moonlab.compiler.Builder
---@param parts moonlab.compiler.Value[]
---@return moonlab.compiler.Value
function M.concat(b, parts)
  local arguments, texts = {}, {}
  for i, part in ipairs(parts) do
    part = b:narrow(part, STRING | NUMBER, "only strings and numbers are joined in compiled code")
    local known, value = types.scalar(part.type)
    arguments[i] = part
    if known then
      table.insert(texts, value .. "")
    end
  end
  if #texts == #parts then
    return constant(table.concat(texts))
  end
  return b:compute(ops.concat, types.string, arguments)
end

---@param b moonlab.compiler.Builder
---@param operator "lt"|"le"
---@param x moonlab.compiler.Value
---@param y moonlab.compiler.Value
---@return moonlab.compiler.Value boolean
function M.order(b, operator, x, y)
  if operator == "le" and (metatables.may_have(x.type, "__lt") or metatables.may_have(y.type, "__lt"))
    and not (metatables.may_have(x.type, "__le") or metatables.may_have(y.type, "__le")) then
    b:refuse("<= through __lt is not compiled")
  end
  return with_handlers(b, "__" .. operator, x, y, function()
    return b:split(b:narrow(x, NUMBER | STRING), NUMBER, function(number)
      return numbers.compare(b, operator, number, b:narrow(y, NUMBER))
    end, function(text)
      return b:compute(ops[operator .. "_strings"], types.boolean, text, b:narrow(y, STRING))
    end)
  end, M.truth)
end

local function all_short(t)
  for _, text in ipairs(t.strings or {}) do
    if #text > types.SHORT_STRING then
      return false
    end
  end
  return t.strings ~= nil
end

local function share_a_string(s, t)
  for _, text in ipairs(s.strings) do
    for _, other in ipairs(t.strings) do
      if text == other then
        return true
      end
    end
  end
  return false
end

---The kinds in which the two types may have an equal value.
local function common_kinds(s, t)
  local common = s.kinds & t.kinds
  if s.kinds & NUMBER ~= 0 and t.kinds & NUMBER ~= 0 then
    common = common | NUMBER
  end
  if common & STRING ~= 0 and s.strings and t.strings and not share_a_string(s, t) then
    common = common & ~STRING
  end
  return common
end

local KINDS = {
  ["nil"] = types.NIL, boolean = types.BOOLEAN, number = NUMBER, string = STRING, table = TABLE,
  ["function"] = types.FUNCTION,
}
M.KINDS = KINDS

---@param b moonlab.compiler.Builder
---@param x moonlab.compiler.Value
---@param y moonlab.compiler.Value
---@return moonlab.compiler.Value boolean
function M.raw_equal(b, x, y)
  if types.scalar(x.type) and not types.scalar(y.type) then
    x, y = y, x
  end
  local known, value = types.scalar(y.type)
  if known and (not value or value == true and x.type.kinds & types.OPAQUE == 0) then
    return b:is(x, y.type.kinds)
  elseif known and x.type_of and KINDS[value] then
    return b:is(x.type_of, KINDS[value])
  end
  local reason = "this value cannot be compared in compiled code"
  x, y = b:narrow(x, ~types.OPAQUE, reason), b:narrow(y, ~types.OPAQUE, reason)
  local s, t = x.type, y.type
  local common = common_kinds(s, t)
  if common == 0 then
    return constant(false)
  elseif types.is_constant(s) and types.is_constant(t) then
    return constant(s.object == t.object and types.callees(s)[1] == types.callees(t)[1]
      and types.value_of(s) == types.value_of(t))
  elseif (s.kinds | t.kinds) & ~NUMBER == 0 then
    return numbers.compare(b, "eq", x, y)
  end
  tables.check_identity(b, x, t)
  -- Long strings from a known set are constants, each with one address.
  local by_bits = (common & NUMBER == 0 or (s.kinds | t.kinds) & types.FLOAT == 0)
    and (s.kinds & t.kinds & STRING == 0 or s.strings and t.strings or all_short(s) or all_short(t))
  local equal = b:compute(by_bits and ops.identical or ops.equal, types.boolean, x, y)
  equal.test = { value = x, kinds = common, one_way = true }
  return equal
end

---@param b moonlab.compiler.Builder
---@param x moonlab.compiler.Value
---@param y moonlab.compiler.Value
---@return moonlab.compiler.Value boolean
function M.equal(b, x, y)
  local has_handler = metatables.may_have(x.type, "__eq") or metatables.may_have(y.type, "__eq")
  if x.type.kinds & y.type.kinds & TABLE == 0 or not has_handler then
    return M.raw_equal(b, x, y)
  end
  local function plain()
    return M.raw_equal(b, b:current(x), b:current(y))
  end
  return b:split(x, TABLE, function(left)
    return b:split(y, TABLE, function(right)
      return b:pick(b:compute(ops.identical, types.boolean, left, right),
        function() return constant(true) end,
        function()
          return with_handlers(b, "__eq", left, right, function()
            return b:stop("tables with and without __eq are compared")
          end, M.truth)
        end)
    end, plain)
  end, plain)
end

return M
