-- The script's own variables and tables, where the code cannot take them for constant. The host imports these before a
-- job, and writes them back after it. Each upvalue or field that leads to them is a variable.
local ops = require("moonlab.compiler.ir.operations")
local imported_types = require("moonlab.compiler.infer.imported_types")
local types = require("moonlab.compiler.infer.types")
local world = require("moonlab.compiler.read.world")

local M = {}

local MOST_VARIABLES = 1000

---What is imported. The analysis starts again whenever it finds more, since it may have folded that into the code.
---@class moonlab.compiler.Imports
---@field tables table<table, true>
---@field fields table<table, table<any, true>> Of tables that are otherwise constant.
---@field cells table<lightuserdata, true> Upvalues, by `debug.upvalueid`.
---@field logs? boolean Rules change tables that are older than their call.

---@class moonlab.compiler.Variable
---@field holder table|function
---@field look "upvalue"|"field"
---@field key any The upvalue's index, or the field's key.
---@field name string For a message.
---@field type moonlab.compiler.Type
---@field written_at? string The place of a change.
---@field index? integer Among the run's variables, once the analysis is over.

---@param program moonlab.compiler.Program
---@param holder table|function
---@param look "upvalue"|"field"
---@param key any
---@param name string
---@return moonlab.compiler.Variable? variable Nil for a constant.
local function find(program, holder, look, key, name)
  local imports = program.imports
  local owner, entry = holder, key
  local is_listed
  if look == "upvalue" then -- closures that share an upvalue share its variable
    owner, entry = debug.upvalueid(holder --[[@as function]], key), true
    is_listed = imports.cells[owner]
    if next(imports.cells) then
      program.world:look("cell", holder, key)
    end
  else
    is_listed = imports.fields[holder] and imports.fields[holder][key]
  end
  local value = world.peek(look, holder, key)
  if not (is_listed or type(value) == "table" and program:is_imported(value)) then
    return nil
  end
  local known = program.variables_of[owner] or {}
  program.variables_of[owner] = known
  if not known[entry] then
    local variable = { holder = holder, look = look, key = key, name = name, type = types.none }
    known[entry] = variable
    table.insert(program.variables, variable)
    if #program.variables > MOST_VARIABLES then
      program:refuse(("more than %d outer variables change"):format(MOST_VARIABLES))
    end
    program:learn(variable, "type", imported_types.of(program, variable))
  end
  return known[entry]
end

---@param object moonlab.compiler.Object
---@param key any
---@return moonlab.compiler.Variable?
function M.field_variable(object, key)
  if object.world == object.program.world and type(key) ~= "table" and type(key) ~= "function" then
    return find(object.program, object.value, "field", key, tostring(key))
  end
end

---An unknown function is later refused under the name by which it was first reached.
local function named(t, name)
  local callee = t.kinds == types.FUNCTION and t.callees[1]
  if callee and type(name) == "string" then
    callee.name = callee.name or name
  end
  return { type = t }
end

local function read(b, variable)
  return b:compute(ops.variable, variable.type, variable.index or 0)
end

local function write(b, variable, value)
  value = b:current(value)
  variable.written_at = variable.written_at or b:place()
  b.program:learn(variable, "type", types.with(value.type, { old = true, sequential = false }), true)
  b:compute(ops.set_variable, nil, variable.index or 0, value)
end

---@param b moonlab.compiler.Builder
---@param object moonlab.compiler.Object
---@param key any
---@return moonlab.compiler.Value raw
function M.field(b, object, key)
  local variable = M.field_variable(object, key)
  return variable and read(b, variable) or named(object:field(key), key)
end

---@param b moonlab.compiler.Builder
---@param object moonlab.compiler.Object
---@param key string
---@param value moonlab.compiler.Value
function M.set_field(b, object, key, value)
  local fields = b.program.imports.fields
  fields[object.value] = fields[object.value] or {}
  b.program:add_import(fields[object.value], key)
  write(b, M.field_variable(object, key), value)
end

---@param callee moonlab.compiler.Callee A constant closure.
---@param index integer
local function upvalue_variable(program, callee, index)
  if not callee.internal then
    return find(program, callee.closure, "upvalue", index, callee.proto.upvalues[index].name or "?")
  end
end

---@param b moonlab.compiler.Builder
---@param callee moonlab.compiler.Callee A constant closure.
---@param index integer
---@return moonlab.compiler.Value
function M.upvalue(b, callee, index)
  local variable = upvalue_variable(b.program, callee, index)
  if variable then
    return read(b, variable)
  end
  local value = callee.world:look("upvalue", callee.closure, index)
  return named(b.program:type_of(value, callee.world), callee.proto.upvalues[index].name)
end

---@param b moonlab.compiler.Builder
---@param callee moonlab.compiler.Callee A constant closure.
---@param index integer
---@param value moonlab.compiler.Value
function M.set_upvalue(b, callee, index, value)
  b.program:add_import(b.program.imports.cells, debug.upvalueid(callee.closure, index))
  write(b, upvalue_variable(b.program, callee, index), value)
end

return M
