-- How C holds a value of each type, and how C spells a scalar.
local core = require("moonlab.native.core")
local types = require("moonlab.compiler.infer.types")

local M = {}

local NIL, INTEGER, FLOAT, STRING = types.NIL, types.INTEGER, types.FLOAT, types.STRING

---@type table<moonlab.compiler.Form, string>
M.C_TYPES = {
  integer = "rt_int", float = "double", boolean = "int", string = "rt_string", table = "rt_table *",
  closure = "rt_closure *", value = "rt_value",
}
M.TAGS = { string = "RT_STRING", table = "RT_TABLE", closure = "RT_FUNCTION" }

---@type table<integer, integer> The tag of runtime/abi.h for each single kind.
M.TAG_OF = {}
for tag = 0, 8 do
  M.TAG_OF[1 << tag] = tag
end

---By the end of its name in rt_storage: the C type of a cell, its bytes, and how it spells nil.
---@type table<string, { c_type: string, size: integer, absent: string? }>
M.CELLS = {
  CODE = { c_type = "rt_code", size = 1, absent = "RT_CODE_NIL" },
  INT32 = { c_type = "int", size = 4, absent = "RT_NIL_INT32" },
  INT64 = { c_type = "rt_int", size = 8, absent = "RT_NIL_INT64" },
  WIDE = { c_type = "rt_int", size = 8 },
  FLOAT = { c_type = "double", size = 8, absent = '__builtin_nans("0xBAD")' },
  WORD = { c_type = "rt_bits", size = 8, absent = "0" },
  VALUE = { c_type = "rt_value", size = 16, absent = "{0}" },
}

local WORDS = { [STRING] = "string", [types.TABLE] = "table", [types.FUNCTION] = "closure" }
local UNBOX = {
  integer = "(rt_int)%s.bits", float = "rt_as_float(%s)", boolean = "(%s.tag == RT_TRUE)", string = "%s.bits",
  table = "rt_as_table(%s)", closure = "(rt_closure *)%s.bits",
}

---A string, a table and a closure are words, with 0 for nil.
---@param t moonlab.compiler.Type
---@return moonlab.compiler.Form
function M.of(t)
  if t.kinds == INTEGER then
    return "integer"
  elseif t.kinds == FLOAT then
    return "float"
  elseif t.kinds ~= 0 and t.kinds & ~types.BOOLEAN == 0 then
    return "boolean"
  end
  return WORDS[t.kinds & ~NIL] or "value"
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

---Whether each value of the type has a code of one byte in src/core/state.h.
local function fits_a_code(t)
  local kinds = t.kinds
  return kinds & ~(types.BOOLEAN | INTEGER | STRING) == 0
    and (kinds & STRING == 0 or all_letters(t.strings))
    and (kinds & INTEGER == 0 or t.low >= -8 and t.high < 96)
end

---@param value integer|string|boolean One that fits a code.
---@return integer code
function M.code(value)
  if type(value) == "boolean" then
    return value and 0x69 or 0x68
  elseif type(value) == "string" then
    return value:byte() + 0x80
  end
  return value < 0 and value + 0x68 or value
end

---@param t moonlab.compiler.Type What a slot holds.
---@param may_be_nil boolean
---@param wide? boolean An integer must take eight bytes.
---@return string storage The end of a name in rt_storage.
function M.storage(t, may_be_nil, wide)
  local kinds = t.kinds
  if not wide and fits_a_code(t) then
    return "CODE"
  elseif kinds == INTEGER and not wide and t.low >= -0x7FFFFFFF and t.high <= 0x7FFFFFFF then
    return "INT32"
  elseif kinds == INTEGER and not may_be_nil then
    return "WIDE"
  elseif kinds == INTEGER and t.low > math.mininteger then -- the least integer stands for nil
    return "INT64"
  elseif kinds == FLOAT then
    return "FLOAT"
  end
  return WORDS[kinds] and "WORD" or "VALUE"
end

---@param value integer
---@return string
function M.integer(value)
  if value == math.mininteger then
    return "RT_NIL_INT64"
  end
  return (value < 0 and "(%d)" or "%d"):format(value)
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

---@param members table<string, string|integer|boolean|nil> A boolean is a flag, which C takes to be 0 when left out.
---@return string initialiser Of a structure, with its members by name.
function M.structure(members)
  local parts = {}
  for name, value in core.pairs(members) do
    if value then
      table.insert(parts, (".%s = %s"):format(name, value == true and 1 or value))
    end
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---Every byte that could mean something to C is escaped.
---@param text string
---@return string literal
function M.text(text)
  return '"' .. text:gsub("[^A-Za-z0-9 .,:;_#-]", function(char) return ("\\%03o"):format(char:byte()) end) .. '"'
end

return M
