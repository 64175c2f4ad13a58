-- Making, reading and writing tables, and their metatables.
local builder = require("moonlab.compiler.infer.builder")
local ops = require("moonlab.compiler.ir.operations")
local shapes = require("moonlab.compiler.infer.shapes")
local statements = require("moonlab.compiler.ir.statements")
local types = require("moonlab.compiler.infer.types")
local world = require("moonlab.compiler.read.world")

local M = {}

local NIL, INTEGER, STRING, TABLE = types.NIL, types.INTEGER, types.STRING, types.TABLE
local constant = builder.constant
local LONGEST_CHAIN = 8

---@param b moonlab.compiler.Builder
---@param items integer How many the constructor lists.
---@param purpose? any Tells apart the tables of one instruction.
---@return moonlab.compiler.Value
function M.new(b, items, purpose)
  local shape = b:own(purpose or "table", function() return shapes.new(b.program) end)
  shape:mark("changed")
  return b:compute(ops.new, { kinds = TABLE, shape = shape }, { shape = shape, items = items })
end

---Notes a comparison by address, which the copies of a state would not agree on.
---@param b moonlab.compiler.Builder
---@param x moonlab.compiler.Type
---@param y moonlab.compiler.Type
function M.note_identity(b, x, y)
  if x.kinds & y.kinds & TABLE ~= 0 then
    table.insert(b.program.identities, { a = x, b = y, place = b:place() })
  end
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value A table.
---@param key moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.raw_get(b, t, key)
  key = b:narrow(key, ~types.OPAQUE, "this key is not compiled")
  local known, name = types.scalar(key.type)
  if known and t.type.object then
    return name == nil and constant(nil) or { type = t.type.object:field(name) }
  elseif key.type.kinds == TABLE and key.type.object and t.type.object then
    return { type = t.type.object:field(key.type.object.value) }
  end
  local shape = types.shape(t.type)
  M.note_identity(b, key.type, shape:slot(shapes.KEY))
  local function look_up(other)
    local found = shape:find(other.type)
    if found.kinds == NIL then
      return constant(nil)
    elseif other.type.kinds ~= STRING or shape:root().marks.dictionary then
      return b:compute(ops.look_up, found, t, other)
    elseif known then
      return b:compute(ops.field, found, { shape = shape, field = name }, t)
    end
    return b:compute(ops.named, found, { shape = shape }, t, other)
  end
  return b:split(key, INTEGER, function(index) return b:item(t, index) end, function(other)
    return b:split(other, NIL, function() return constant(nil) end, look_up)
  end)
end

---@param t moonlab.compiler.Type
---@return moonlab.compiler.Object[]
function M.metatables(t)
  if t.kinds & TABLE == 0 then
    return {}
  end
  return t.object and { t.object:metatable() } or types.shape(t).metatables
end

---@param t moonlab.compiler.Type
---@param event string
---@return boolean
function M.may_have(t, event)
  for _, metatable in ipairs(M.metatables(t)) do
    if metatable:field(event).kinds ~= NIL then
      return true
    end
  end
  return false
end

---Builds a way for each metatable of a table that `wanted` gives something for.
---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value
---@param wanted fun(metatable: moonlab.compiler.Object): moonlab.compiler.Type
---@param found fun(value: moonlab.compiler.Value): moonlab.compiler.Values
---@param otherwise fun(): moonlab.compiler.Values
---@return moonlab.compiler.Values
function M.by_metatable(b, t, wanted, found, otherwise)
  local metatables = M.metatables(t.type)
  local function from(i)
    local metatable = metatables[i]
    if not metatable then
      return otherwise()
    end
    b.program:number_metatable(metatable)
    local value = { type = wanted(metatable) }
    if value.type.kinds == NIL then
      return from(i + 1)
    end
    local has = types.is_constant(t.type) and constant(true)
      or b:compute(ops.has_metatable, types.boolean, t, metatable.metatable_number)
    return b:choose(has, function() return found(value) end, function() return from(i + 1) end)
  end
  return from(1)
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@param event string
---@param found fun(handler: moonlab.compiler.Value): moonlab.compiler.Value
---@param otherwise fun(): moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.by_event(b, value, event, found, otherwise)
  return M.by_metatable(b, value, function(metatable) return metatable:field(event) end,
    function(handler) return { (found(handler)) } end, function() return { (otherwise()) } end)[1]
end

---@param b moonlab.compiler.Builder
---@param subject moonlab.compiler.Value
---@param key moonlab.compiler.Value
---@param depth? integer
---@return moonlab.compiler.Value
function M.get(b, subject, key, depth)
  depth = (depth or 0) + 1
  local function inherit(handler)
    if depth > LONGEST_CHAIN then
      b:refuse("a chain of more than %d __index tables is not compiled", LONGEST_CHAIN)
    elseif handler.type.kinds == types.FUNCTION then
      return b:take(b:call(handler, { subject, key }), 1)[1]
    end
    return M.get(b, handler, key, depth)
  end
  return b:split(b:narrow(subject, TABLE | STRING, "this value cannot be indexed in compiled code"), TABLE, function(t)
    local raw = M.raw_get(b, t, key)
    if raw.type.kinds & NIL == 0 or not M.may_have(t.type, "__index") then
      return raw
    end
    return b:split(raw, NIL, function()
      return M.by_event(b, t, "__index", inherit, function() return constant(nil) end)
    end, function(present) return present end)
  end, function()
    local strings = b.program.strings.object
    return inherit({ type = strings and strings:field("__index") or types.null })
  end)
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value
---@return moonlab.compiler.Shape shape Of a table that the running rule made.
function M.writable(b, t)
  if t.type.object then
    b:refuse("a table from outside the rule is changed, which is a side effect")
  elseif t.type.old then
    b:compute(ops.check_new, nil, t, "a table from outside the rule is changed")
  end
  local shape = types.shape(t.type)
  shape:mark("changed")
  return shape
end

---As in `self.__index = self`, which classes do on every call.
local function changes_nothing(object, key, value)
  local key_known, name = types.scalar(key.type)
  if not key_known or name == nil then
    return false
  end
  local held, known, scalar = object:field(name), types.scalar(value.type)
  if held.object then
    return value.type.kinds == TABLE and held.object == value.type.object
  end
  return known and types.scalar(held) and world.same(scalar, (select(2, types.scalar(held))))
end

local function note_gaps(shape, key, value)
  if value.literal and value.type.kinds == NIL and not key.is_length or value.literal and value.type.kinds == types.TRUE
    and not shape:root().marks.filled then
    shape:mark("gappy")
  else
    shape:mark(key.type.orderly and "filled" or "scattered")
  end
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value
---@param key moonlab.compiler.Value
---@param value moonlab.compiler.Value
function M.set(b, t, key, value)
  t = b:narrow(t, TABLE, "this value cannot be indexed in compiled code")
  key = b:narrow(key, ~(NIL | types.OPAQUE), "this key is not compiled")
  value = b:current(value)
  M.by_event(b, t, "__newindex", function()
    b:guard(b:is(M.raw_get(b, t, key), ~NIL), "__newindex is not compiled")
    return t
  end, function() return t end)
  local known, name = types.scalar(key.type)
  if t.type.object and changes_nothing(t.type.object, key, value) then
    return
  elseif t.type.object and t.upvalue_name == "_ENV" then
    b:refuse("the global %s is set, which is a side effect; declare it with `local`", tostring(name))
  end
  local shape = M.writable(b, t)
  M.note_identity(b, key.type, key.type)
  shape:store(key.type, value.type)
  if key.type.kinds & types.NUMBER ~= 0 then
    note_gaps(shape, key, value)
  end
  if key.type.kinds == INTEGER then
    b:compute(ops.set_item, nil, { shape = shape }, t, key, value)
  elseif known and key.type.kinds == STRING and shape:slot(name).kinds ~= 0 then
    b:compute(ops.set_field, nil, { shape = shape, field = name }, t, value)
  else
    b:compute(ops.store, nil, t, key, value)
  end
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
      shape:mark("gappy")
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
  return M.by_event(b, t, "__len", function(handler) return b:take(b:call(handler, { t, t }), 1)[1] end,
    function() return M.raw_length(b, t) end)
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value cell For a variable that closures share.
function M.new_cell(b, value, register)
  local cell = M.new(b, 0, register)
  M.set(b, cell, constant("value"), value)
  return cell
end

return M
