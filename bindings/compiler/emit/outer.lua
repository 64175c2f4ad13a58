-- Writes the rt_outer of a build: how its code meets the script's own data.
local closures = require("moonlab.compiler.emit.closures")
local crossing = require("moonlab.compiler.infer.crossing")
local forms = require("moonlab.compiler.emit.forms")
local types = require("moonlab.compiler.infer.types")

local M = {}

local function list(unit, c_type, name, rows)
  table.insert(rows, c_type == "unsigned" and "0" or "{0}")
  unit:add("module", "static const %s %s[] = {\n    %s};", c_type, name, table.concat(rows, ",\n    "))
end

local function write_variables(unit)
  local numbers, rows, written = unit.program.world.numbers, {}, 0
  for i, variable in ipairs(unit.program.variables) do
    local t, is_upvalue = variable.type, variable.look == "upvalue"
    local only = t.kinds & types.TABLE ~= 0 and t.object
    if only then
      unit:object(only)
    end
    rows[i] = forms.structure({
      object = numbers[variable.holder],
      upvalue = is_upvalue and variable.key,
      key = not is_upvalue and unit:cell(types.of(variable.key), "VALUE"),
      only = only and numbers[only.value],
      slot = unit:slot(only and types.only(t, ~types.TABLE) or t, "VALUE"),
    })
    if variable.written_at then
      written = written + 1
    end
  end
  list(unit, "rt_variable", "variables", rows)
  return written
end

local function write_calls(unit)
  local rows = {}
  for i, call in ipairs(unit.program.calls_out) do
    rows[i] = ("{%d, RT_%s, %s}"):format(unit.program.world.numbers[call.target], call.kind,
      unit:slot(call.result, "VALUE"))
  end
  list(unit, "rt_call_out", "calls_out", rows)
end

---Comes when all the code and data is written, since only what that names has an address.
local function write_constants(unit)
  local program, rows = unit.program, {}
  local function add(value, key)
    if program.world.numbers[value] then
      local address = unit.names[key] and "&" .. unit.names[key] or "0"
      table.insert(rows, ("{%d, %s}"):format(program.world.numbers[value], address))
    end
  end
  if unit.crosses then
    for _, object in ipairs(program.objects) do
      add(object.value, object)
    end
    for _, callee in ipairs(program.functions) do
      add(callee.closure, callee)
    end
  end
  list(unit, "rt_constant", "constants", rows)
end

---@param unit moonlab.compiler.Unit
---@return string initialiser
function M.write(unit)
  local program, metatables = unit.program, {}
  local written = write_variables(unit)
  write_calls(unit)
  list(unit, "rt_maker", "makers", closures.rows(unit))
  for i, metatable in ipairs(program.metatables) do
    metatables[i] = program.world.numbers[metatable.value]
  end
  list(unit, "unsigned", "metatables", metatables)
  local has_effects = crossing.has_effects(program)
  local action = has_effects and program.action or types.none
  unit:add("module", "static const rt_slot any_action = %s;", unit:slot(action, "VALUE"))
  unit:write_the_rest()
  write_constants(unit)
  return forms.structure({
    collects = unit.collects, has_effects = has_effects, variable_count = #program.variables, written_count = written,
    variables = "variables", constants = "constants", metatables = "metatables", calls = "calls_out", makers = "makers",
    action = "&any_action",
  })
end

return M
