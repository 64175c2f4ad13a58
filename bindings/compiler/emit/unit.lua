-- One C file under way: its sections, and the constants that its code names.
local crossing = require("moonlab.compiler.infer.crossing")
local forms = require("moonlab.compiler.emit.forms")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")

local M = {}

local SHORT_STRING, CHUNK = 7, 16
local CELLS = {
  CODE = { "rt_code", 1, "RT_CODE_NIL" }, INT32 = { "int", 4, "RT_NIL_INT32" }, INT64 = { "rt_int", 8, "RT_NIL_INT64" },
  WIDE = { "rt_int", 8 }, FLOAT = { "double", 8, '__builtin_nans("0xBAD")' }, WORD = { "rt_bits", 8, "0" },
  VALUE = { "rt_value", 16, "{0}" },
}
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
---@field cautious boolean A guess that a list has no gaps was wrong, so make none.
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
---@param cautious boolean
---@return moonlab.compiler.Unit
function M.new(program, cautious)
  local unit = {
    program = program, cautious = cautious, sections = {}, names = {}, layouts = {}, later = {}, maps = {},
    library = {}, count = 0, written = 0, collects = crossing.collects(program),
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
  if #text <= SHORT_STRING then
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
  elseif marks.gappy or unit.cautious and marks.changed then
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
  local strings = "0"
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
  for i, callee in ipairs(self.crosses and t.kinds & types.FUNCTION ~= 0 and t.callees or {}) do
    functions[i] = callee.id .. ", "
    if not callee.captured then
      self:literal({ kinds = types.FUNCTION, callees = { callee } })
    end
  end
  local has_integer = t.kinds & types.INTEGER ~= 0
  return ("{RT_AS_%s, %d, %d, %s, %s, %s, %s}"):format(storage, t.kinds,
    t.kinds & types.TABLE ~= 0 and self:layout(types.shape(t)).number or 0,
    forms.integer(has_integer and t.low or 0), forms.integer(has_integer and t.high or 0), strings,
    functions[1] and ("(const int[]){%s0}"):format(table.concat(functions)) or "0")
end

---@param layout moonlab.compiler.Layout
function Unit:describe(layout)
  local shape, number, members, fields, metatables = layout.shape, layout.number, {}, {}, 1
  for i, field in ipairs(layout.fields) do
    members[i] = (" %s f%d;"):format(CELLS[field.storage][1], i - 1)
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
  local function flag(is_set)
    return is_set and 1 or 0
  end
  local facts = ("sizeof(struct table%d), %d, %d, %d, %d, %d, %d, %d, %d, 0x%XULL, %s"):format(number,
    shape:fixed_length() or 0, flag(layout.dense), flag(layout.from_zero), flag(marks.dictionary), flag(marks.written),
    flag(marks.state), flag(marks.listed), flag(is_dated), metatables,
    meta.kinds ~= 0 and ("{0, __builtin_offsetof(struct table%d, meta), %s}"):format(number, self:slot(meta, "WORD"))
      or "{0}")
  self.sections.shapes[number + 1] = ("    {%s,\n     %s,\n     %s,\n     %s, %d, fields%d},"):format(facts,
    self:slot(shape:slot(shapes.ITEM), layout.storage), self:slot(shape:slot(shapes.OTHER), "VALUE"),
    self:slot(shape:slot(shapes.KEY), "VALUE"), #fields, number)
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
    self.names[shape], self.layouts[#self.layouts + 1] = layout, layout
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
  end
  return value == nil and "RT_NO_VALUE" or value and "1" or "0"
end

local TAGS = {}
for tag = 0, 8 do
  TAGS[1 << tag] = tag
end

---@param t moonlab.compiler.Type With one value.
---@param storage string
---@return string initialiser
function Unit:cell(t, storage)
  local _, value = types.scalar(t)
  if t.kinds == types.NIL then
    return CELLS[storage][3]
  elseif storage == "CODE" then
    return tostring(math.type(value) and (value < 0 and value + 0x68 or value)
      or type(value) == "string" and value:byte() + 0x80 or value and 0x69 or 0x68)
  elseif storage ~= "VALUE" then
    return (storage == "WORD" and "(rt_bits)" or "") .. self:literal(t)
  elseif t.kinds == types.FLOAT then
    return ("{0x%XULL, RT_FLOAT}"):format(bits_of(value))
  end
  local has_bits = t.kinds & (types.BOOLEAN | types.OPAQUE) == 0
  return ("{%s, %d}"):format(has_bits and "(rt_bits)" .. self:literal(t) or "0", TAGS[t.kinds])
end

---The host fills a constant's map when it loads the file.
local function write_map(unit, name, entries)
  local size = 4
  while size < 2 * #entries do
    size = 2 * size
  end
  unit:add("data", "static const rt_entry %s_pairs[] = {\n    %s};", name, table.concat(entries, ",\n    "))
  unit:add("data", "static rt_entry %s_entries[%d];\nstatic rt_map %s_map = {%d, 0, 0, %s_entries};", name, size, name,
    size - 1, name)
  table.insert(unit.maps, ("{&%s_map, %s_pairs, %d}, "):format(name, name, #entries))
  return "&" .. name .. "_map"
end

---How many of a constant's keys are held as items: all from 1 up, unless most would be gaps.
local function item_count(object)
  local count, present = 0, 0
  for _, key in ipairs(object.keys) do
    if math.type(key) == "integer" and key > 0 and key <= math.max(count + 1, 4 * present + 64) then
      count, present = key, present + 1
    end
  end
  return count, count - present
end

local function metatable_number(object)
  local metatable = object:metatable()
  return metatable and metatable.metatable_number or 0
end

local function write_object(unit, object, name)
  local layout = unit:layout(object.shape)
  local count, gaps = item_count(object)
  local items, entries, fields = {}, {}, {}
  local first = layout.from_zero and 0 or 1
  for i = first, count do
    items[#items + 1] = unit:cell(object:field(i), layout.storage) .. (i % 16 == 0 and ",\n    " or ", ")
  end
  for _, key in ipairs(object.keys) do
    local is_positive = math.type(key) == "integer" and key > 0
    if not layout.places[key] and not (is_positive and key <= count) then
      gaps = gaps + (is_positive and 1 or 0)
      entries[#entries + 1] = ("{%s, %s}"):format(unit:cell(unit.program:type_of(key, object.world), "VALUE"),
        unit:cell(object:field(key), "VALUE"))
    end
  end
  for i, field in ipairs(layout.fields) do
    fields[i] = (", .f%d = %s"):format(i - 1, unit:cell(object:field(field.name), field.storage))
  end
  local cell = CELLS[layout.storage]
  local in_a_chunk = CHUNK // cell[2]
  if items[1] then
    unit:add("data", "static const %s %s_items[%d] = {\n    %s};", cell[1], name,
      (count + in_a_chunk - 1) // in_a_chunk * in_a_chunk + 1 - first, table.concat(items))
  end
  local head = ("(struct rt_items *)%s, %d, %d, %s, %d, %d, %d"):format(
    items[1] and ("(%s_items + %d)"):format(name, 1 - first) or "0", count, count,
    entries[1] and write_map(unit, name, entries) or "0", gaps, layout.number, metatable_number(object))
  unit:add("data", "static const struct table%d %s = {.head = {%s}%s};", layout.number, name, head,
    table.concat(fields))
end

---@param object moonlab.compiler.Object
---@return string name
function Unit:object(object)
  return self:name(object, "constant", function(name)
    if object.shape then
      self:add("declarations", "static const struct table%d %s;", self:layout(object.shape).number, name)
      table.insert(self.later, function() write_object(self, object, name) end)
    else -- only its address is used, and its metatable
      self:add("texts", "static const rt_table %s = {.shape = RT_NO_SHAPE, .metatable = %d};", name,
        metatable_number(object))
    end
  end)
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
