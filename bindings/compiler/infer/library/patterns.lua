-- string.format and string.gmatch, where the format or the pattern is a constant and a simple one.
local builder = require("moonlab.compiler.infer.builder")
local numbers = require("moonlab.compiler.infer.numbers")
local operators = require("moonlab.compiler.infer.operators")
local types = require("moonlab.compiler.infer.types")

local M = {}

local constant = builder.constant

---@param value moonlab.compiler.Value?
---@return string?
local function known_text(value)
  local text = value and types.value_of(value.type)
  return type(text) == "string" and text or nil
end

---@param b moonlab.compiler.Builder
---@param format moonlab.compiler.Value?
---@param ... moonlab.compiler.Value
---@return moonlab.compiler.Value? text Nil unless the format has only %d and %s, and each has its value.
function M.format(b, format, ...)
  local text, values, parts = known_text(format), { ... }, {}
  local rest, wanted = (text or "%"):gsub("%%%%", ""):gsub("%%[ds]", "")
  if rest:find("%", 1, true) or wanted > #values then
    return nil
  end
  for plain, letter in (text .. "%$"):gmatch("([^%%]*)%%(.)") do
    table.insert(parts, constant(letter == "%" and plain .. "%" or plain))
    if letter == "d" then
      table.insert(parts, numbers.integer(b, table.remove(values, 1)))
    elseif letter == "s" then
      local value = table.remove(values, 1)
      table.insert(parts, value.type.kinds & ~(types.STRING | types.NUMBER) == 0 and value
        or b:call({ type = b.program:builtin("tostring") }, { value })[1])
    end
  end
  return operators.concat(b, parts)
end

---@param pattern string
---@return string? class The pattern of one character, when all of it is that, perhaps with + and in brackets.
---@return boolean? repeats
local function one_class(pattern)
  pattern = pattern:match("^%((.+)%)$") or pattern
  for _, form in ipairs({ "%%[^%dbf]", "%[^?[^]%%^]*%]", "%[^?[^]%%^]*%%[^]][^]%%]*%]", "[^]^$()%%[*+?-]" }) do
    local class, plus = pattern:match("^(" .. form .. ")(%+?)$")
    if class and not class:find("^%[^?%]$") then
      return class, plus == "+"
    end
  end
end

---Lua's own matcher says which bytes are in the class.
---@param b moonlab.compiler.Builder
---@param text moonlab.compiler.Value
---@param pattern moonlab.compiler.Value?
---@return moonlab.compiler.Values? iterator Nil unless the pattern is such as "%a+" or "([^,]+)".
function M.gmatch(b, text, pattern)
  local class, repeats = one_class(known_text(pattern) or "")
  if not class then
    return nil
  end
  local members = {}
  for byte = 0, 255 do
    members[byte + 1] = string.char(byte):find("^" .. class) and "y" or "n"
  end
  return b:in_lua("runs", text, constant(table.concat(members)), constant(repeats))
end

return M
