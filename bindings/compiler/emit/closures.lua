-- Describes the closures that leave compiled code, so that the host can make each anew in Lua.
local bytecode = require("moonlab.compiler.read.bytecode")
local forms = require("moonlab.compiler.emit.forms")
local structs = require("moonlab.compiler.emit.structs")
local writer = require("moonlab.compiler.emit.writer")

local M = {}

---@param unit moonlab.compiler.Unit
---@param callee moonlab.compiler.Callee
---@return string name Of a C function that gives an upvalue of such a closure, by its place from 0.
local function upvalue_reader(unit, callee)
  local values = {}
  for i, t in ipairs(callee.captured) do
    values[i] = { type = t, upvalue = i }
  end
  return unit:name("upvalues " .. callee.id, "upvalue", function(name)
    unit:add("functions", "static rt_value %s(rt_run *run, const rt_closure *closure, unsigned place)\n{\n"
      .. "    const %s *self = (const void *)closure;\n    return %s;\n}\n", name, structs.closure(unit, callee),
      values[1] and writer.new(unit):array(values) .. "[place]" or "RT_NO_VALUE")
  end)
end

---@param unit moonlab.compiler.Unit
---@param callee moonlab.compiler.Callee
---@return string initialiser Of an rt_maker.
local function describe(unit, callee)
  local upvalues = {}
  for i in ipairs(callee.proto.upvalues) do
    local origin = callee.origins[i]
    if origin then
      upvalues[i] = ("{%d, %d}, "):format(unit.program.world.numbers[origin.callee.closure], origin.index)
    elseif callee.cells[i] then
      upvalues[i] = "{.is_cell = 1}, "
    else
      upvalues[i] = "{0}, "
    end
  end
  local chunk = bytecode.chunk_of(callee.proto)
  return ("{%d, %s, %d, %s, %d, (const rt_upvalue[]){%s{0}}}"):format(callee.id, forms.text(chunk), #chunk,
    upvalue_reader(unit, callee), #upvalues, table.concat(upvalues))
end

---@param unit moonlab.compiler.Unit
---@return string[] rows
function M.rows(unit)
  local rows = {}
  for i, callee in ipairs(unit.program.leaving) do
    rows[i] = describe(unit, callee)
  end
  return rows
end

return M
