-- One C function under way: its lines, its variables, and how it spells each value. code.lua adds the statements.
local forms = require("moonlab.compiler.emit.forms")
local types = require("moonlab.compiler.infer.types")

local M = {}

---@class moonlab.compiler.Writer
---@field unit moonlab.compiler.Unit
---@field instance moonlab.compiler.Instance
---@field lines string[]
---@field indent string
---@field variables string[] Declarations.
---@field names table<any, string>
---@field count integer
local Writer = {}
Writer.__index = Writer
M.Writer = Writer

---@param unit moonlab.compiler.Unit
---@param instance? moonlab.compiler.Instance
---@return moonlab.compiler.Writer
function M.new(unit, instance)
  return setmetatable({
    unit = unit, instance = instance, lines = {}, indent = "", variables = {}, names = {}, count = 0,
  }, Writer)
end

---@param format string
---@param ... any
function Writer:line(format, ...)
  self.lines[#self.lines + 1] = self.indent .. format:format(...)
end

---Names are counted within the function, so that two instances with the same code have the same text.
---@param key any
---@param stem string
---@param form? moonlab.compiler.Form Declares a variable.
---@return string
function Writer:name(key, stem, form)
  if not self.names[key] then
    self.count = self.count + 1
    self.names[key] = stem .. self.count
    if form then
      table.insert(self.variables, ("    %s %s;"):format(forms.C_TYPES[form], self.names[key]))
    end
  end
  return self.names[key]
end

---@param value moonlab.compiler.Value
---@return moonlab.compiler.Form form Of the C variable that holds it.
local function form_held(value)
  return value.tagged and "value" or forms.of(value.type)
end
M.form_held = form_held

---@param register integer
---@param form moonlab.compiler.Form
---@return string
function Writer:register(register, form)
  return self:name(register .. form, "r", form)
end

---@param value moonlab.compiler.Value Not a view of another.
---@return string
function Writer:variable(value)
  if value.id then
    return self:name(value.id, "t", form_held(value))
  elseif value.register then
    return self:register(value.register, form_held(value))
  end
  return value.parameter and "p" .. value.parameter or "self->u" .. value.upvalue
end

---@param value moonlab.compiler.Value
---@param form? moonlab.compiler.Form One that covers its type; by default the type's own.
---@return string
function Writer:value(value, form)
  local t, source = value.type, value.from or value
  local own = forms.of(t)
  local text
  if t.kinds == types.NIL then
    return forms.TAGS[form] and "0" or "RT_NO_VALUE"
  elseif types.is_constant(t) then
    text = self.unit:literal(t)
  elseif t.kinds == types.OPAQUE then
    text = "opaque(run)"
  else
    text = self:variable(source)
    if form_held(source) == "value" and t.kinds & types.NIL ~= 0 and form == "value" then
      return text
    end
    if form_held(source) == "value" then
      text = forms.unbox(text, own)
    end
  end
  return form == "value" and forms.box(text, t) or text
end

---@param values moonlab.compiler.Value[]
---@return string array Of tagged values.
function Writer:array(values)
  local items = {}
  for i, value in ipairs(values) do
    items[i] = self:value(value, "value")
  end
  return items[1] and ("(rt_value[]){%s}"):format(table.concat(items, ", ")) or "0"
end

---@param takes moonlab.compiler.Takes
---@param argument any
---@return string
function Writer:argument(takes, argument)
  if takes == "why" then
    return forms.text(argument)
  elseif takes == "list" then
    return ("%d, %s"):format(#argument, self:array(argument))
  end
  assert(takes == "value" or takes == forms.of(argument.type), "an operation is given a value of another form")
  return self:value(argument, takes --[[@as moonlab.compiler.Form]])
end

---@param out moonlab.compiler.Value?
---@return string start Of a statement that sets it.
function Writer:setting(out)
  return out and not types.is_constant(out.type) and self:variable(out) .. " = " or ""
end

---Adds to `list` the values that are no constants, and joins it all with commas.
---@param signature moonlab.compiler.Type[]
---@param values moonlab.compiler.Value[]
---@param list string[]
---@return string
function Writer:passed(signature, values, list)
  for i, t in ipairs(signature) do
    if not types.is_constant(t) then
      table.insert(list, self:value(values[i] or { type = types.null }, forms.of(t)))
    end
  end
  return table.concat(list, ", ")
end

return M
