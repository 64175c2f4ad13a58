-- How C holds a value of each type, and how C spells a scalar.
local types = require("moonlab.compiler.infer.types")

local M = {}

local NIL, INTEGER, FLOAT, STRING = types.NIL, types.INTEGER, types.FLOAT, types.STRING

---@type table<moonlab.compiler.Form, string>
M.C_TYPES = {
  integer = "rt_int", float = "double", boolean = "int", string = "rt_string", table = "rt_table *",
  closure = "rt_closure *", value = "rt_value",
}
M.TAGS = { string = "RT_STRING", table = "RT_TABLE", closure = "RT_FUNCTION" }
local WORDS = { [STRING] = "string", [types.TABLE] = "table", [types.FUNCTION] = "closure" }
local UNBOX = {
  integer = "(rt_int)%s.bits", float = "rt_as_float(%s)", boolean = "(%s.tag == RT_TRUE)", string = "%s.bits",
  table = "rt_as_table(%s)", closure = "(rt_closure *)%s.bits",
}

---A string, a table and a closure are words, with 0 for nil.
---@param t moonlab.compiler.Type
---@return moonlab.compiler.Form
function M.of(t)
  if t.kinds == INTEGER or t.kinds == FLOAT then
    return t.kinds == INTEGER and "integer" or "float"
  end
  return t.kinds ~= 0 and t.kinds & ~types.BOOLEAN == 0 and "boolean" or WORDS[t.kinds & ~NIL] or "value"
end

---@param text string An expression in the type's own form.
---@param t moonlab.compiler.Type
---@return string tagged
function M.box(text, t)
  local form = M.of(t)
  if M.TAGS[form] then
    return ("%s(%s, (rt_bits)%s)"):format(t.kinds & NIL ~= 0 and "rt_or_nil" or "rt_tag", M.TAGS[form], text)
  end
  return form == "value" and text or ("rt_%s(%s)"):format(form, text)
end

---@param text string A tagged value.
---@param form moonlab.compiler.Form
---@return string
function M.unbox(text, form)
  return form == "value" and text or UNBOX[form]:format(text)
end

local function all_letters(strings)
  for _, text in ipairs(strings or {}) do
    if #text ~= 1 or text:byte() < 32 or text:byte() > 127 then
      return false
    end
  end
  return strings ~= nil
end

---@param t moonlab.compiler.Type What a slot holds.
---@param may_be_nil boolean
---@param wide? boolean An integer must take eight bytes.
---@return string storage The end of a name in rt_storage.
function M.storage(t, may_be_nil, wide)
  local kinds = t.kinds
  if not wide and kinds & ~(types.BOOLEAN | INTEGER | STRING) == 0 and (kinds & STRING == 0 or all_letters(t.strings))
    and (kinds & INTEGER == 0 or t.low >= -8 and t.high < 96) then
    return "CODE"
  elseif kinds == INTEGER and not wide and t.low >= -0x7FFFFFFF and t.high <= 0x7FFFFFFF then
    return "INT32"
  elseif kinds == INTEGER then
    return not may_be_nil and "WIDE" or t.low > math.mininteger and "INT64" or "VALUE"
  end
  return kinds == FLOAT and "FLOAT" or WORDS[kinds] and "WORD" or "VALUE"
end

---@param value integer
---@return string
function M.integer(value)
  return value == math.mininteger and "RT_NIL_INT64" or (value < 0 and "(%d)" or "%d"):format(value)
end

---@param value number
---@return string
function M.float(value)
  local sign = string.pack(">d", value):byte() >= 0x80 and "-" or ""
  if value ~= value or math.abs(value) == math.huge then
    return ("(%s%s)"):format(sign, value ~= value and '__builtin_nan("")' or "__builtin_inf()")
  end
  return ("(%s)"):format(("%a"):format(value):gsub(",", "."))
end

---Every byte that could mean something to C is escaped.
---@param text string
---@return string literal
function M.text(text)
  return '"' .. text:gsub("[^A-Za-z0-9 .,:;_#-]", function(char) return ("\\%03o"):format(char:byte()) end) .. '"'
end

return M
