-- One C file under way: its sections, and the constants that its code names.
local constant_tables = require("moonlab.compiler.emit.constant_tables")
local crossing = require("moonlab.compiler.infer.crossing")
local forms = require("moonlab.compiler.emit.forms")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")

local M = {}

local SECTIONS = { "types", "texts", "declarations", "shapes", "data", "helpers", "functions", "module" }

---What is settled about a shape once inference is over.
---@class moonlab.compiler.Layout
---@field number integer
---@field shape moonlab.compiler.Shape
---@field dense boolean
---@field from_zero? boolean
---@field storage string Of the items.
---@field fields { name: string, type: moonlab.compiler.Type, storage: string }[]
---@field places table<string, integer> Of the fields, from 0.

---@class moonlab.compiler.Unit
---@field program moonlab.compiler.Program
---@field expects_gaps boolean A guess that a list has no gaps was wrong, so make none.
---@field collects boolean
---@field crosses boolean Values pass between the code and Lua.
---@field sections table<string, string[]>
---@field names table<any, any>
---@field layouts moonlab.compiler.Layout[]
---@field later function[] What is still to be written.
---@field written integer Of those.
---@field maps string[]
---@field library table The names of the functions of Lua that are called, and by name their places.
---@field count integer
local Unit = {}
Unit.__index = Unit

---@param program moonlab.compiler.Program
---@param expects_gaps boolean
---@return moonlab.compiler.Unit
function M.new(program, expects_gaps)
  local unit = {
    program = program, expects_gaps = expects_gaps, sections = {}, names = {}, layouts = {}, later = {}, maps = {},
    library = {}, count = 0, written = 0, collects = program.collects,
    crosses = program.is_whole or crossing.has_effects(program) or #program.variables + #program.calls_out > 0,
  }
  for _, section in ipairs(SECTIONS) do
    unit.sections[section] = {}
  end
  return setmetatable(unit, Unit)
end

---@param section string
---@param format string
---@param ... any
function Unit:add(section, format, ...)
  table.insert(self.sections[section], format:format(...))
end

---The C name of something, which `define` is asked to write the first time.
---@param key any
---@param stem string
---@param define fun(name: string)
---@return string
function Unit:name(key, stem, define)
  if not self.names[key] then
    self.count = self.count + 1
    self.names[key] = stem .. self.count
    define(self.names[key])
  end
  return self.names[key]
end

---@param text string
---@return string word
function Unit:string(text)
  if #text <= types.SHORT_STRING then
    return ("0x%XULL"):format((string.unpack("<i8", string.pack("<Bc7", 2 * #text + 1, text))))
  end
  return "(rt_bits)&" .. self:name("text " .. text, "text", function(name)
    self:add("texts", "static const rt_text %s = {%d, {%s}};", name, #text, forms.text(text))
  end)
end

local function bits_of(float)
  return (string.unpack("i8", string.pack("d", float)))
end

local function is_dense(unit, shape)
  local marks = shape.marks
  if shape:slot(shapes.ITEM).kinds == 0 then
    return true
  elseif marks.sparse or unit.expects_gaps and marks.changed then
    return false
  elseif marks["from zero"] then
    return not (marks["from one"] or marks.changed or marks.state or marks.copied)
  end
  return marks.filled or not marks.scattered
end

---@param t moonlab.compiler.Type
---@param storage string
---@return string initialiser Of an rt_slot.
function Unit:slot(t, storage)
  local strings
  if t.kinds & types.STRING ~= 0 and t.strings then
    local words = {}
    for i, text in ipairs(t.strings) do
      words[i] = self:string(text)
    end
    strings = self:name("strings " .. table.concat(words, ","), "strings", function(name)
      self:add("texts", "static const rt_string %s[] = {%s, 0};", name, table.concat(words, ", "))
    end)
  end
  local functions = {}
  if self.crosses then
    for i, callee in ipairs(types.callees(t)) do
      functions[i] = callee.id .. ", "
      if not callee.captured then
        self:literal({ kinds = types.FUNCTION, callees = { callee } })
      end
    end
  end
  local has_integer = t.kinds & types.INTEGER ~= 0
  return forms.structure({
    storage = "RT_AS_" .. storage,
    kinds = t.kinds,
    shape = t.kinds & types.TABLE ~= 0 and self:layout(types.shape(t)).number,
    low = has_integer and forms.integer(t.low),
    high = has_integer and forms.integer(t.high),
    strings = strings,
    functions = functions[1] and ("(const int[]){%s0}"):format(table.concat(functions)),
  })
end

---@param layout moonlab.compiler.Layout
function Unit:describe(layout)
  local shape, number, members, fields, metatables = layout.shape, layout.number, {}, {}, 1
  for i, field in ipairs(layout.fields) do
    members[i] = (" %s f%d;"):format(forms.CELLS[field.storage].c_type, i - 1)
    fields[i] = ("    {%s, __builtin_offsetof(struct table%d, f%d), %s},\n")
      :format(self:string(field.name), number, i - 1, self:slot(field.type, field.storage))
  end
  for _, metatable in ipairs(shape.metatables) do
    metatables = metatables | 1 << metatable.metatable_number
  end
  local marks, meta = shape.marks, shape:slot(shapes.META)
  local is_dated = marks.written and self.collects and not self.program.is_whole
  self:add("types", "struct __attribute__((aligned(RT_CHUNK))) table%d { rt_table head;%s%s%s };", number,
    is_dated and " rt_bits date;" or "", meta.kinds ~= 0 and " rt_bits meta;" or "", table.concat(members))
  self:add("declarations", "static const rt_field fields%d[] = {\n%s    {0}};", number, table.concat(fields))
  local meta_offset = ("__builtin_offsetof(struct table%d, meta)"):format(number)
  self.sections.shapes[number + 1] = ("    %s,"):format(forms.structure({
    size = ("sizeof(struct table%d)"):format(number),
    fixed = shape:fixed_length(),
    dense = layout.dense,
    from_zero = layout.from_zero,
    dictionary = marks.dictionary,
    changes = marks.written,
    is_state = marks.state,
    is_listed = marks.listed,
    is_dated = is_dated,
    metatables = ("0x%XULL"):format(metatables),
    meta = meta.kinds ~= 0 and forms.structure({ offset = meta_offset, slot = self:slot(meta, "WORD") }),
    item = self:slot(shape:slot(shapes.ITEM), layout.storage),
    other = self:slot(shape:slot(shapes.OTHER), "VALUE"),
    key = self:slot(shape:slot(shapes.KEY), "VALUE"),
    field_count = #fields,
    fields = "fields" .. number,
  }))
end

---@param shape moonlab.compiler.Shape
---@return moonlab.compiler.Layout
function Unit:layout(shape)
  shape = shape:root()
  if not self.names[shape] then
    local layout = { number = #self.layouts, shape = shape, dense = is_dense(self, shape), fields = {}, places = {} }
    layout.from_zero = layout.dense and shape.marks["from zero"]
    layout.storage = forms.storage(shape:slot(shapes.ITEM), not layout.dense, shape.marks.wide)
    for i, name in ipairs(shape:fields()) do
      layout.fields[i] = { name = name, type = shape:slot(name), storage = forms.storage(shape:slot(name), true) }
      layout.places[name] = i - 1
    end
    self.names[shape] = layout
    table.insert(self.layouts, layout)
    table.insert(self.later, function() self:describe(layout) end)
  end
  return self.names[shape]
end

---@param t moonlab.compiler.Type With one value.
---@return string literal In the type's own form.
function Unit:literal(t)
  local _, value = types.scalar(t)
  if t.kinds == types.TABLE then
    return "(rt_table *)&" .. self:object(t.object)
  elseif t.kinds == types.FUNCTION then
    return "(rt_closure *)&" .. self:name(t.callees[1], "function", function(name)
      self:add("texts", "static const rt_closure %s = {%d};", name, t.callees[1].id)
    end)
  elseif type(value) == "number" then
    return forms[math.type(value)](value)
  elseif type(value) == "string" then
    return self:string(value)
  elseif value == nil then
    return "RT_NO_VALUE"
  end
  return value and "1" or "0"
end

---@param t moonlab.compiler.Type With one value.
---@param storage string
---@return string initialiser
function Unit:cell(t, storage)
  local _, value = types.scalar(t)
  if t.kinds == types.NIL then
    return forms.CELLS[storage].absent --[[@as string]]
  elseif storage == "CODE" then
    return tostring(forms.code(value))
  elseif storage ~= "VALUE" then
    return (storage == "WORD" and "(rt_bits)" or "") .. self:literal(t)
  elseif t.kinds == types.FLOAT then
    return ("{0x%XULL, RT_FLOAT}"):format(bits_of(value))
  end
  local has_bits = t.kinds & (types.BOOLEAN | types.OPAQUE) == 0
  return ("{%s, %d}"):format(has_bits and "(rt_bits)" .. self:literal(t) or "0", forms.TAG_OF[t.kinds])
end

---@param object moonlab.compiler.Object
---@return string name
function Unit:object(object)
  return self:name(object, "constant", function(name) constant_tables.define(self, object, name) end)
end

function Unit:write_the_rest()
  while self.written < #self.later do
    self.written = self.written + 1
    self.later[self.written]()
  end
end

---@return string source All the sections.
function Unit:finish()
  self:write_the_rest()
  local parts = {}
  for i, section in ipairs(SECTIONS) do
    parts[i] = table.concat(self.sections[section], "\n")
    if section == "shapes" then
      parts[i] = "static const rt_shape shapes[] = {\n" .. parts[i] .. "\n    {0}};"
    end
  end
  return table.concat(parts, "\n\n")
end

return M
