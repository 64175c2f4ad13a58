-- The C functions that are written for one shape: to make, read, copy, compare and encode its tables.
local core = require("moonlab.native.core")
local forms = require("moonlab.compiler.emit.forms")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")

local M = {}

local TABLE = types.TABLE
local LEAST_ROOM, MOST_ROOM = 8, 256

---Writes a helper once for each layout and key, and gives its name. `write` gives its head, with %s for the name and
---the first parameter, and the lines of its body. In those, $S stands for the rt_shape and $N for its number.
local function define(unit, layout, key, stem, write)
  return unit:name(("%s %d"):format(key, layout.number), stem, function(name)
    local head, body = write()
    local text = ("static inline %s\n{\n%s\n}"):format(head:format(name .. "(rt_run *run, "), table.concat(body, "\n"))
    unit:add("helpers", "%s", (text:gsub("%$S", "shapes[$N]"):gsub("%$N", layout.number):gsub(", %)", ")", 1)))
  end)
end

local function field_value(place, t)
  return ("rt_read_field(&fields$N[%d], %s)"):format(place, t)
end

local function holds_tables(t)
  return t.kinds & TABLE ~= 0
end

local function is_recursive(layout)
  return shapes.each_within({ kinds = TABLE, shape = layout.shape }, function() end)
end

---Each takes the unit, the layout and the statement's own request, and gives the name of a function.
---@type table<string, fun(unit: moonlab.compiler.Unit, layout: moonlab.compiler.Layout, request: table): string>
local HELPERS = {}

for name, head in next, {
  item = "rt_value %sconst rt_table *t, rt_int k)",
  set_item = "void %srt_table *t, rt_int k, rt_value v)",
  length = "rt_int %sconst rt_table *t, const char *why)",
  get_meta = "rt_value %sconst rt_table *t)",
  set_meta = "void %srt_table *t, rt_value v)",
  check_unpack = "void %sconst rt_table *t)",
  sorted_keys = "rt_int %sconst rt_table *t, int all)",
} do
  HELPERS[name] = function(unit, layout)
    return define(unit, layout, name, name, function()
      local arguments = {}
      for argument in head:gmatch("(%w+)[,)]") do
        arguments[#arguments + 1] = argument
      end
      return "__attribute__((always_inline)) " .. head,
        { ("    return %s(run, &$S, %s);"):format(name, table.concat(arguments, ", ")) }
    end)
  end
end

function HELPERS.extend(unit, layout, request)
  local source = unit:layout(request.source).number
  return define(unit, layout, "extend from " .. source, "extend", function()
    return "void %srt_table *t, rt_int filled, const rt_table *source)",
      { ("    extend(run, &$S, &shapes[%d], t, filled, source);"):format(source) }
  end)
end

---A list that is built item by item gets room for as many as the lists that it will stand beside.
function HELPERS.new(unit, layout, request)
  local room, known = request.items, layout.shape.length
  if room == 0 and layout.shape:slot(shapes.ITEM).kinds ~= 0 then
    room = math.max(LEAST_ROOM, known.kinds ~= 0 and math.min(known.high, MOST_ROOM) or 0)
  end
  return define(unit, layout, "new " .. room, "new", function()
    local body = { ("    rt_table *t = rt_new_table(run, &$S, $N, %d);"):format(room) }
    for i = 1, #layout.fields do
      body[#body + 1] = ("    rt_write_field(&fields$N[%d], t, RT_NO_VALUE);"):format(i - 1)
    end
    body[#body + 1] = "    return t;"
    return "__attribute__((always_inline)) rt_table *%s)", body
  end)
end

function HELPERS.field(unit, layout, request)
  local place = layout.places[request.field]
  return define(unit, layout, "field " .. place, "field", function()
    return "__attribute__((always_inline)) rt_value %sconst rt_table *t)",
      { "    return " .. field_value(place, "t") .. ";" }
  end)
end

function HELPERS.set_field(unit, layout, request)
  local place = layout.places[request.field]
  return define(unit, layout, "set field " .. place, "set_field", function()
    return "__attribute__((always_inline)) void %srt_table *t, rt_value v)",
      { ("    rt_write_field(&fields$N[%d], t, v);"):format(place) }
  end)
end

---A name from a known set is a constant, and a short one is its own word: either is told by its bits alone.
local function has_plain_names(layout, request)
  if request.names then
    return true
  end
  for _, field in ipairs(layout.fields) do
    if #field.name > types.SHORT_STRING then
      return false
    end
  end
  return true
end

---If all the fields are held alike, this gives the place of one whose description serves for them all.
local function typical_field(layout)
  local typical = 1
  for i, field in ipairs(layout.fields) do
    local t, first = field.type, layout.fields[1]
    if field.storage ~= first.storage or t.kinds ~= first.type.kinds then
      return nil
    end
    if t.kinds & types.INTEGER ~= 0 and t.low < 0 then
      typical = i
    end
  end
  return layout.fields[1] and typical - 1
end

---Which name is asked for is hard to foresee, so where it can this takes no branch.
---@param layout moonlab.compiler.Layout
---@param is_plain boolean
---@param use string A statement, with a %s for a slot and then one for an offset.
---@return string[] body It goes on to its end for a name that is no field's.
local function by_name(layout, is_plain, use)
  local body, typical = {}, is_plain and typical_field(layout)
  local is_named = is_plain and "name == %s.name" or "rt_same_string(name, %s.name)"
  for i in ipairs(layout.fields) do
    local field = ("fields$N[%d]"):format(i - 1)
    if typical then
      body[i] = ("    offset |= -(name == %s.name) & %s.offset;"):format(field, field)
    else
      body[i] = ("    if (%s)\n        %s")
        :format(is_named:format(field), use:format(field .. ".slot", field .. ".offset"))
    end
  end
  if typical then
    table.insert(body, 1, "    unsigned offset = 0;")
    table.insert(body, "    if (offset)\n        " .. use:format(("fields$N[%d].slot"):format(typical), "offset"))
  end
  return body
end

function HELPERS.named(unit, layout, request)
  local is_plain = has_plain_names(layout, request)
  return define(unit, layout, "named " .. tostring(is_plain), "named", function()
    local body = by_name(layout, is_plain, "return rt_read(&%s, (const char *)t + %s, 0, 1);")
    table.insert(body, "    return RT_NO_VALUE;")
    return "rt_value %sconst rt_table *t, rt_string name)", body
  end)
end

---There is a field for every name that is given anything but nil.
function HELPERS.set_named(unit, layout, request)
  local is_plain = has_plain_names(layout, request)
  return define(unit, layout, "set named " .. tostring(is_plain), "set_named", function()
    return "void %srt_table *t, rt_string name, rt_value v)",
      by_name(layout, is_plain, "return rt_write(&%s, (char *)t + %s, 0, v);")
  end)
end

function HELPERS.extent(unit, layout)
  return define(unit, layout, "extent", "extent", function()
    local body = { "    rt_int extent = key_count(t, keys, all);" }
    for i in ipairs(layout.fields) do
      body[i + 1] = ("    extent |= (rt_int)(%s.tag != RT_NIL) << %d;"):format(field_value(i - 1, "t"), 31 + i)
    end
    body[#body + 1] = "    return extent;"
    return "rt_int %sconst rt_table *t, rt_int keys, int all)", body
  end)
end

local function inner(unit, name, t)
  return HELPERS[name](unit, unit:layout(types.shape(t)), {})
end

function HELPERS.copy(unit, layout)
  return define(unit, layout, "copy", "copy", function()
    local head, item = "rt_table *%sconst rt_table *source)", layout.shape:slot(shapes.ITEM)
    if is_recursive(layout) then
      return head, { "    return run->host->copy(run, source);" }
    end
    local body = {
      "    if (may_have_map(&$S) && source->map)\n        return run->host->copy(run, source);",
      "    rt_table *t = clone(run, &$S, source);\n    rt_value v;",
    }
    local copied = "rt_tag(RT_TABLE, (rt_bits)%s(run, rt_as_table(v)))"
    if holds_tables(item) then
      body[#body + 1] = "    for (rt_bits i = 0, count = source->count; i < count; i++)\n"
        .. "        if ((v = rt_read(&$S.item, source->items, i, !$S.dense)).tag == RT_TABLE)\n"
        .. ("            rt_write(&$S.item, t->items, i, %s);"):format(copied:format(inner(unit, "copy", item)))
    end
    for i, field in ipairs(layout.fields) do
      if holds_tables(field.type) then
        body[#body + 1] = ("    if ((v = %s).tag == RT_TABLE)\n        rt_write_field(&fields$N[%d], t, %s);")
          :format(field_value(i - 1, "source"), i - 1, copied:format(inner(unit, "copy", field.type)))
      end
    end
    body[#body + 1] = "    return t;"
    return head, body
  end)
end

---@param unit moonlab.compiler.Unit
---@param t moonlab.compiler.Type
---@return string condition Whether the values x and y, of a state, have the same content.
function M.same(unit, t)
  if holds_tables(t) then
    return ("(x.tag == RT_TABLE && y.tag == RT_TABLE ? %s(run, rt_as_table(x), rt_as_table(y)) : rt_equal(x, y))")
      :format(inner(unit, "same", t))
  end
  return "rt_equal(x, y)"
end

local BY_BYTES = { CODE = true, INT32 = true, INT64 = true, WIDE = true }

function HELPERS.same(unit, layout)
  return define(unit, layout, "same", "same", function()
    local head, item = "int %sconst rt_table *a, const rt_table *b)", layout.shape:slot(shapes.ITEM)
    local general = "return same_content(run, rt_tag(RT_TABLE, (rt_bits)a), rt_tag(RT_TABLE, (rt_bits)b));"
    if is_recursive(layout) then
      return head, { "    " .. general }
    end
    local body = { "    rt_value x, y;\n    if (may_have_map(&$S) && (a->map || b->map))\n        " .. general }
    for i, field in ipairs(layout.fields) do
      body[#body + 1] = ("    if (x = %s, y = %s, !%s)\n        return 0;")
        :format(field_value(i - 1, "a"), field_value(i - 1, "b"), M.same(unit, field.type))
    end
    if BY_BYTES[layout.storage] then
      body[#body + 1] = "    return a->count == b->count && same_bytes(&$S, a, b);"
    else
      body[#body + 1] = "    for (rt_bits i = 0; a != b && i < a->count && i < b->count; i++)\n"
        .. "        if (x = rt_read(&$S.item, a->items, i, !$S.dense), y = rt_read(&$S.item, b->items, i, !$S.dense),\n"
        .. ("            !%s)\n            return 0;\n    return a->count == b->count;"):format(M.same(unit, item))
    end
    return head, body
  end)
end

---@param unit moonlab.compiler.Unit
---@param t moonlab.compiler.Type
---@param slot string The C name of its description.
---@return string expression Encodes the value v, of a state.
function M.put(unit, t, slot)
  local scalar = ("put_scalar(run, &%s, at, v)"):format(slot)
  return holds_tables(t)
    and ("v.tag == RT_TABLE ? %s(run, at, rt_as_table(v)) : %s"):format(inner(unit, "put", t), scalar) or scalar
end

local function state_has_metatables(program)
  local found = false
  shapes.each_within(program.state, function(shape) found = found or shape.metatables[1] ~= nil end)
  return found
end

function HELPERS.put(unit, layout)
  return define(unit, layout, "put", "put", function()
    local head = "unsigned char *%sunsigned char *at, const rt_table *t)"
    local general = "return run->host->put(run, at, rt_tag(RT_TABLE, (rt_bits)t));"
    if is_recursive(layout) then
      return head, { "    " .. general }
    end
    local body = {
      "    rt_value v;\n    unsigned count = $S.item.kinds ? t->count : 0, pairs = 0;",
      "    if (!is_plain(&$S, t) || count >= 128)\n        " .. general,
    }
    if state_has_metatables(unit.program) then
      body[#body + 1] = "    run->host->note_table(run, t);"
    end
    for i in ipairs(layout.fields) do
      body[#body + 1] = ("    pairs += %s.tag != RT_NIL;"):format(field_value(i - 1, "t"))
    end
    body[#body + 1] = "    at = put_table(run, at, count, pairs);"
    if layout.storage == "CODE" then
      body[#body + 1] = "    copy_chunks(at, t->items, count);\n    at += count;"
    else
      body[#body + 1] = "    for (rt_bits i = 0; i < count; i++)\n        v = rt_read(&$S.item, t->items, i, 0), at = "
        .. M.put(unit, layout.shape:slot(shapes.ITEM), "$S.item") .. ";"
    end
    if layout.fields[1] then
      table.insert(body, "    if (pairs)\n        at = put_room(run, at, 1), *at++ = pairs;")
    end
    for i, field in ipairs(layout.fields) do
      local name = core.key(field.name)
      body[#body + 1] = ("    if ((v = %s).tag != RT_NIL)\n        at = put_bytes(run, at, %s, %d), at = %s;"):format(
        field_value(i - 1, "t"), forms.text(name), #name, M.put(unit, field.type, ("fields$N[%d].slot"):format(i - 1)))
    end
    body[#body + 1] = "    return at;"
    return head, body
  end)
end

---@param unit moonlab.compiler.Unit
---@param name string
---@param request moonlab.compiler.Request
---@return string name Of the operation for that shape.
function M.name(unit, name, request)
  return HELPERS[name](unit, unit:layout(request.shape), request)
end

return M
