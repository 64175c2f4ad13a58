-- Describes the closures that leave compiled code, so that the host can make each anew in Lua.
local bytecode = require("moonlab.compiler.read.bytecode")
local code = require("moonlab.compiler.emit.code")
local forms = require("moonlab.compiler.emit.forms")

local M = {}

---@param unit moonlab.compiler.Unit
---@param callee moonlab.compiler.Callee
---@return string initialiser Of an rt_maker.
local function describe(unit, callee)
  local upvalues = {}
  for i in ipairs(callee.proto.upvalues) do
    local origin = callee.origins[i]
    upvalues[i] = origin and ("{%d, %d}, "):format(unit.program.world.numbers[origin.callee.closure], origin.index)
      or callee.cells[i] and "{.is_cell = 1}, " or "{0}, "
  end
  local chunk = bytecode.chunk_of(callee.proto)
  return ("{%d, %s, %d, %s, %d, (const rt_upvalue[]){%s{0}}}"):format(callee.id, forms.text(chunk), #chunk,
    code.upvalue_reader(unit, callee), #upvalues, table.concat(upvalues))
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
