-- Metatables. A constant one is a number in its table's head, and its fields are known while compiling. One that is
-- made while the code runs is dynamic: it is held in a slot, and read like any other table.
local builder = require("moonlab.compiler.infer.builder")
local ops = require("moonlab.compiler.ir.operations")
local outer = require("moonlab.compiler.infer.outer")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")

local M = {}

local NIL, TABLE = types.NIL, types.TABLE
local constant = builder.constant

---@param t moonlab.compiler.Type
---@return moonlab.compiler.Object[]
function M.constant_metatables(t)
  if t.kinds & TABLE == 0 then
    return {}
  end
  return t.object and { t.object:metatable() } or types.shape(t).metatables
end

local function dynamic_metatables(t)
  return t.kinds & TABLE ~= 0 and not t.object and types.shape(t):slot(shapes.META) or types.none
end

local function dynamic_handler(t, event)
  local made = dynamic_metatables(t)
  return made.kinds ~= 0 and types.shape(made):find(types.of(event)) or types.null
end

---@param t moonlab.compiler.Type
---@param event string
---@return boolean
function M.may_have(t, event)
  for _, metatable in ipairs(M.constant_metatables(t)) do
    local variable = outer.field_variable(metatable, event)
    if (variable and variable.type or metatable:field(event)).kinds ~= NIL then
      return true
    end
  end
  return dynamic_handler(t, event).kinds ~= NIL
end

local function give_nil()
  return constant(nil)
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@param event string? Without one, the metatable itself is wanted.
---@return moonlab.compiler.Value
local function from_dynamic_metatable(b, value, event)
  if dynamic_metatables(value.type).kinds == 0 or event and dynamic_handler(value.type, event).kinds == NIL then
    return constant(nil)
  end
  return b:split(value, TABLE, function(t)
    local shape = types.shape(t.type)
    local made = b:compute(ops.get_meta, types.or_nil(dynamic_metatables(t.type)), { shape = shape }, t)
    if not event then
      return made
    end
    return b:split(made, TABLE, function(metatable) return b:raw_get(metatable, constant(event)) end, give_nil)
  end, give_nil)
end

---Builds a way for each metatable of a value that has a handler for the event.
---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@param event string? Without one, `found` is given the metatable itself.
---@param found fun(handler: moonlab.compiler.Value): moonlab.compiler.Values
---@param otherwise fun(): moonlab.compiler.Values
---@return moonlab.compiler.Values
function M.by_metatable(b, value, event, found, otherwise)
  local metatables = M.constant_metatables(value.type)
  local function if_any(handler)
    return b:choose(b:is(handler, ~NIL), function() return found(b:current(handler)) end, otherwise)
  end
  local function from(i)
    local metatable = metatables[i]
    if not metatable then
      return if_any(from_dynamic_metatable(b, value, event))
    end
    b.program:number_metatable(metatable)
    local handler = event and outer.field(b, metatable, event)
      or { type = b.program:type_of(metatable.value, metatable.world) }
    if handler.type.kinds == NIL then
      return from(i + 1)
    end
    local has = types.is_constant(value.type) and constant(true)
      or b:compute(ops.has_metatable, types.boolean, value, metatable.metatable_number)
    return b:choose(has, function() return if_any(handler) end, function() return from(i + 1) end)
  end
  return from(1)
end

---`by_metatable`, for one value.
---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value
---@param event string
---@param found fun(handler: moonlab.compiler.Value): moonlab.compiler.Value
---@param otherwise fun(): moonlab.compiler.Value
---@return moonlab.compiler.Value
function M.by_event(b, value, event, found, otherwise)
  return M.by_metatable(b, value, event, function(handler) return { (found(handler)) } end,
    function() return { (otherwise()) } end)[1]
end

---@param b moonlab.compiler.Builder
---@param t moonlab.compiler.Value A table that may be written.
---@param metatable moonlab.compiler.Value A table or nil.
function M.set(b, t, metatable)
  local shape = types.shape(t.type)
  local object = metatable.type.kinds & TABLE ~= 0 and metatable.type.object
  if object then
    shape:add_metatable(object)
  elseif metatable.type.kinds & TABLE ~= 0 then
    shape:hold(shapes.META, metatable.type)
    for _, event in ipairs(shapes.UNCOMPILED_EVENTS) do
      if dynamic_handler(t.type, event).kinds ~= NIL then
        b:refuse("a metatable with %s is not compiled", event)
      end
    end
  end
  b:compute(ops.set_metatable, nil, t, object and object.metatable_number or 0, b:is(metatable, TABLE))
  if shape:slot(shapes.META).kinds ~= 0 then
    b:compute(ops.set_meta, nil, { shape = shape }, t, object and constant(nil) or metatable)
  end
end

return M
