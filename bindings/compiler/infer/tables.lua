-- Making, reading and writing tables.
local builder = require("moonlab.compiler.infer.builder")
local metatables = require("moonlab.compiler.infer.metatables")
local ops = require("moonlab.compiler.ir.operations")
local outer = require("moonlab.compiler.infer.outer")
local shapes = require("moonlab.compiler.infer.shapes")
local statements = require("moonlab.compiler.ir.statements")
local types = require("moonlab.compiler.infer.types")
local world = require("moonlab.compiler.read.world")

local M = {}

local NIL, INTEGER, STRING, TABLE = types.NIL, types.INTEGER, types.STRING, types.TABLE
local constant = builder.constant
local LONGEST_CHAIN = 3
local OPAQUE_KEY = "a key that next gave, or that is a userdata, is not compiled; take a key from pairs"

---@class moonlab.compiler.Builder
local Builder = builder.Builder

---@param b moonlab.compiler.Builder
---@param items integer How many the constructor lists.
---@param purpose? any Tells apart the tables of one instruction.
---@return moonlab.compiler.Value
function M.new(b, items, purpose)
  local shape = b:own(purpose or "table", function() return shapes.new(b.program) end)
  shape:mark("changed")
  return b:compute(ops.new, { kinds = TABLE, shape = shape }, { shape = shape, items = items })
end

local BY_ADDRESS =
  "a table of the state is compared by its address, or used as a key; use moonlab.equal or moonlab.copy"

local function shape_so_far(t)
  local shape = t.kinds & TABLE ~= 0 and (t.object and t.object.shape or t.shape)
  return shape and shape:root()
end

---A state is copied whenever it is stored, so its tables have no lasting address. This comes before a use of one.
---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@param other moonlab.compiler.Type What it is compared with.
---@param keyed? moonlab.compiler.Shape Of the table in which it is a key. That does no harm within one call.
function M.check_identity(b, value, other, keyed)
  local shape, marks = shape_so_far(value.type), keyed and keyed:root().marks
  local is_brief = marks and not (marks.imported or marks.state)
  if not b.program.is_settled or is_brief or not (shape and shape.marks.state and shape == shape_so_far(other)) then
    return
  elseif value.type.kinds & ~(TABLE | NIL) == 0 then
    b:refuse(BY_ADDRESS)
  end
  b:guard(b:is(value, ~TABLE), BY_ADDRESS)
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value A table.
---@param key moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.raw_get(b, t, key)
  key = b:narrow(key, ~types.OPAQUE, OPAQUE_KEY)
  local known, name = types.scalar(key.type)
  if known and t.type.object then
    return name == nil and constant(nil) or outer.field(b, t.type.object, name)
  elseif key.type.kinds == TABLE and key.type.object and t.type.object then
    return { type = t.type.object:field(key.type.object.value) }
  end
  local shape = types.shape(t.type)
  M.check_identity(b, key, shape:slot(shapes.KEY), shape)
  if shape.marks.imported and key.type.kinds & STRING ~= 0 and not key.type.strings then
    shape:mark("dictionary") -- it will have other names in the next job
  end
  local function look_up(other)
    local found = shape:find(other.type)
    if found.kinds == NIL then
      return constant(nil)
    elseif other.type.kinds & types.FLOAT ~= 0 then
      return b:compute(ops.look_up, found, t, other)
    elseif other.type.kinds & STRING == 0 or shape:root().marks.dictionary then
      return b:compute(ops.look_up_in_map, found, t, other)
    elseif other.type.kinds ~= STRING then
      return b:split(other, STRING, look_up, look_up)
    elseif known then
      return b:compute(ops.field, found, { shape = shape, field = name }, t)
    end
    return b:compute(ops.named, found, { shape = shape, names = other.type.strings }, t, other)
  end
  return b:split(key, INTEGER, function(index) return b:item(t, index) end, function(other)
    return b:split(other, NIL, function() return constant(nil) end, look_up)
  end)
end

Builder.raw_get = M.raw_get

---@param b moonlab.compiler.Builder
---@param subject moonlab.compiler.Value
---@param key moonlab.compiler.Value
---@param depth? integer How many __index tables have been followed.
---@return moonlab.compiler.Value
function M.get(b, subject, key, depth)
  depth = (depth or 0) + 1
  local function inherit(handler)
    return b:split(handler, types.FUNCTION, function(called)
      return b:take(b:call(called, { subject, key }), 1)[1]
    end, function(parent)
      local is_far = depth >= (parent.type.object and 4 * LONGEST_CHAIN or LONGEST_CHAIN)
      if is_far then -- a call of the prelude can recurse, where this would go on without end
        return b:take(b:in_lua("index", parent, key), 1)[1]
      end
      return M.get(b, parent, key, depth)
    end)
  end
  if subject.type.kinds == types.OPAQUE and io.type(subject.type.userdata --[[@as file*]]) then
    local methods = b.program:type_of(b.program.world:look("metatable", subject.type.userdata), b.program.world)
    return inherit(outer.field(b, methods.object, "__index"))
  end
  return b:split(b:narrow(subject, TABLE | STRING, "this value cannot be indexed in compiled code"), TABLE, function(t)
    local raw = M.raw_get(b, t, key)
    if raw.type.kinds & NIL == 0 or not metatables.may_have(t.type, "__index") then
      return raw
    end
    return b:split(raw, NIL, function()
      return metatables.by_event(b, t, "__index", inherit, function() return constant(nil) end)
    end, function(present) return present end)
  end, function()
    local strings = b.program.strings.object
    return inherit(strings and outer.field(b, strings, "__index") or constant(nil))
  end)
end

---Comes before a change. A constant becomes imported, and the analysis will start again.
---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value
---@param key moonlab.compiler.Value Nil for a change of the metatable.
---@return moonlab.compiler.Shape
function M.writable(b, t, key)
  local program = b.program
  if t.type.object then
    program.imports.logs = true
    program:add_import(program.imports.tables, t.type.object.value)
    b:stop()
  end
  local shape = types.shape(t.type)
  shape:mark("changed")
  if t.type.old then
    shape:mark("written")
    program.written_at = b:place()
  end
  if t.type.old and program.is_settled and not program.is_whole then
    if program.collects then
      b:compute(ops.save, nil, t, key)
    else
      b:compute(ops.check_new, nil, t, "a table from outside the rule is changed")
    end
  end
  return shape
end

---As in `self.__index = self`, which classes do on every call.
local function changes_nothing(object, key, value)
  local key_known, name = types.scalar(key.type)
  if not key_known or name == nil or outer.field_variable(object, name) then
    return false
  end
  local held, known, scalar = object:field(name), types.scalar(value.type)
  if held.object then
    return value.type.kinds == TABLE and held.object == value.type.object
  end
  return known and types.scalar(held) and world.same(scalar, types.value_of(held))
end

---Gathers evidence on whether the list will have gaps. A wrong guess costs only another build.
local function note_gaps(shape, key, value)
  local clears_an_item = value.literal and value.type.kinds == NIL and not key.is_length
  local is_a_set = value.literal and value.type.kinds == types.TRUE and not shape:root().marks.filled
  if clears_an_item or is_a_set then
    shape:mark("sparse")
  else
    shape:mark(key.type.sequential and "filled" or "scattered")
  end
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value
---@param key moonlab.compiler.Value
---@param value moonlab.compiler.Value
function M.set(b, t, key, value)
  t = b:narrow(t, TABLE, "this value cannot be indexed in compiled code")
  local function plainly()
    M.raw_set(b, t, key, value)
    return {}
  end
  if not metatables.may_have(t.type, "__newindex") then
    plainly()
    return
  end
  b:choose(b:is(M.raw_get(b, t, key), NIL), function()
    return metatables.by_metatable(b, t, "__newindex", function(handler)
      b:in_lua("new_index", handler, t, key, value)
      return {}
    end, plainly)
  end, plainly)
end

local function write(b, shape, t, key, value)
  key = b:current(key)
  local kinds, known, name = key.type.kinds, types.scalar(key.type)
  local has_names = kinds & STRING ~= 0 and not shape:root().marks.dictionary
  if kinds == INTEGER then
    b:compute(ops.set_item, nil, { shape = shape }, t, key, value)
  elseif kinds & types.FLOAT ~= 0 then
    b:compute(ops.store, nil, t, key, value)
  elseif kinds & INTEGER == 0 and not has_names then
    b:compute(ops.store_in_map, nil, t, key, value)
  elseif kinds ~= STRING then
    local function narrowed()
      write(b, shape, t, key, value)
      return {}
    end
    b:choose(b:is(key, kinds & INTEGER ~= 0 and INTEGER or STRING), narrowed, narrowed)
  elseif known and shape:slot(name).kinds ~= 0 then
    b:compute(ops.set_field, nil, { shape = shape, field = name }, t, value)
  else
    b:compute(ops.set_named, nil, { shape = shape, names = key.type.strings }, t, key, value)
  end
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value A table.
---@param key moonlab.compiler.Value
---@param value moonlab.compiler.Value
function M.raw_set(b, t, key, value)
  key = b:narrow(key, ~(NIL | types.OPAQUE), OPAQUE_KEY)
  value = b:current(value)
  local known, name = types.scalar(key.type)
  if t.type.object and changes_nothing(t.type.object, key, value) then
    return
  elseif t.type.object and known and type(name) == "string" then
    return outer.set_field(b, t.type.object, name, value)
  end
  local shape = M.writable(b, t, key)
  M.check_identity(b, key, key.type, shape)
  shape:store(key.type, value.type)
  if key.type.kinds & types.NUMBER ~= 0 then
    note_gaps(shape, key, value)
  end
  write(b, shape, t, key, value)
end

---The list part of a constructor.
---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value
---@param filled integer How many items it has already.
---@param values moonlab.compiler.Values
function M.fill(b, t, filled, values)
  local shape = types.shape(t.type)
  shape:mark("filled")
  for i, value in ipairs(values) do
    shape:store(types.of(filled + i), value.type, value.literal)
    if value.literal and value.type.kinds == NIL and i < #values then
      shape:mark("sparse")
    end
    if value.type.kinds & NIL ~= 0 and (i < #values or values.rest) then
      shape:mark("listed")
    end
  end
  if #values > 0 then
    b:add(statements.fill(shape, t, filled, table.move(values, 1, #values, 1, {})))
  end
  if values.rest then
    local source = types.shape(values.rest.type)
    source:mark("copied")
    shape:store(types.range(1, types.LONGEST), source:find(types.integer))
    b:compute(ops.extend, nil, { shape = shape, source = source }, t, filled + #values, values.rest)
  end
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value A table.
---@return moonlab.compiler.Value
function M.raw_length(b, t)
  local object = t.type.object
  local fixed = object and object.world:look("length", object.value) or types.shape(t.type):fixed_length()
  local length = fixed and constant(fixed) or b:compute(ops.length, types.length, { shape = types.shape(t.type) }, t,
    "# is asked of a list with gaps, where Lua may give any border")
  length.is_length = true
  return length
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value A table.
---@return moonlab.compiler.Value
function M.length(b, t)
  return metatables.by_event(b, t, "__len", function(handler) return b:take(b:call(handler, { t, t }), 1)[1] end,
    function() return M.raw_length(b, t) end)
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value cell For a variable that closures share.
function M.new_cell(b, value, register)
  local cell = M.new(b, 0, register)
  M.raw_set(b, cell, constant("value"), value)
  return cell
end

return M
