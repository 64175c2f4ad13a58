-- Writes a table of the script's that the code only reads as static data, laid out as any other table of its shape.
local forms = require("moonlab.compiler.emit.forms")

local M = {}

local CHUNK = 16 -- RT_CHUNK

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
      if is_positive then
        gaps = gaps + 1
      end
      entries[#entries + 1] = ("{%s, %s}"):format(unit:cell(unit.program:type_of(key, object.world), "VALUE"),
        unit:cell(object:field(key), "VALUE"))
    end
  end
  for i, field in ipairs(layout.fields) do
    fields[i] = (", .f%d = %s"):format(i - 1, unit:cell(object:field(field.name), field.storage))
  end
  local cell = forms.CELLS[layout.storage]
  local in_a_chunk = CHUNK // cell.size
  if items[1] then
    unit:add("data", "static const %s %s_items[%d] = {\n    %s};", cell.c_type, name,
      (count + in_a_chunk - 1) // in_a_chunk * in_a_chunk + 1 - first, table.concat(items))
  end
  local head = forms.structure({
    items = items[1] and ("(struct rt_items *)(%s_items + %d)"):format(name, 1 - first),
    count = count,
    capacity = count,
    map = entries[1] and write_map(unit, name, entries),
    gaps = gaps,
    shape = layout.number,
    metatable = metatable_number(object),
  })
  unit:add("data", "static const struct table%d %s = {.head = %s%s};", layout.number, name, head,
    table.concat(fields))
end

---@param unit moonlab.compiler.Unit
---@param object moonlab.compiler.Object
---@param name string
function M.define(unit, object, name)
  if object.shape then
    unit:add("declarations", "static const struct table%d %s;", unit:layout(object.shape).number, name)
    table.insert(unit.later, function() write_object(unit, object, name) end)
  else -- only its address is used, and its metatable
    unit:add("texts", "static const rt_table %s = {.shape = RT_NO_SHAPE, .metatable = %d};", name,
      metatable_number(object))
  end
end

return M
