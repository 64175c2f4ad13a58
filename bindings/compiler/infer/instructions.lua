-- What each instruction does to the registers, and how a block hands them to the next.
local builder = require("moonlab.compiler.infer.builder")
local loops = require("moonlab.compiler.infer.loops")
local numbers = require("moonlab.compiler.infer.numbers")
local operators = require("moonlab.compiler.infer.operators")
local ops = require("moonlab.compiler.ir.operations")
local statements = require("moonlab.compiler.ir.statements")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")

local M = {}

local constant = builder.constant
local CELL = constant("value")

---@class moonlab.compiler.Builder
local Builder = builder.Builder

---@param cell moonlab.compiler.Value
---@return moonlab.compiler.Value
function Builder:read_cell(cell)
  return tables.raw_get(self, cell, CELL)
end

---@param index integer
---@return moonlab.compiler.Value stored The cell itself, for a variable that has one.
function Builder:upvalue(index)
  local callee = self.instance.callee
  if callee.captured then
    return { type = callee.captured[index], upvalue = index }
  end
  local value = callee.world:look("upvalue", callee.closure, index)
  return { type = self.program:type_of(value, callee.world) }
end

---@param operand moonlab.compiler.Operand
---@return moonlab.compiler.Value
function Builder:read(operand)
  if math.type(operand) then
    local value = self.registers[operand] or constant(nil)
    return self.boxed[operand] and self:read_cell(value) or self:current(value)
  elseif not operand.upvalue then
    return { type = types.of(operand.constant), literal = true }
  end
  local callee, value = self.instance.callee, self:upvalue(operand.upvalue)
  value.upvalue_name = callee.proto.upvalues[operand.upvalue].name
  return callee.cells and callee.cells[operand.upvalue] and self:read_cell(value) or value
end

---@param register integer
---@param value moonlab.compiler.Value
function Builder:write(register, value)
  if self.boxed[register] then
    tables.set(self, self.registers[register], CELL, value)
  else
    self.registers[register] = value
  end
end

---@param register integer
function Builder:box(register)
  if not self.boxed[register] then
    self.registers[register], self.boxed[register] = tables.new_cell(self, self:read(register), register), true
  end
end

---Ends the block.
---@param pc integer
---@param loop? table Begins a `pairs` loop, or moves it on: see loops.lua.
function Builder:jump(pc, loop)
  local target = self.instance:node(pc, self.node.loops, loop)
  local values, grew = {}, false
  for _, register in ipairs(target.block.live) do
    if target.block.boxed[register] then
      self:box(register)
    end
    values[register] = self:current(self.registers[register] or constant(nil))
    grew = self.program:learn(target.types, register, values[register].type, target.block.loop_head) or grew
  end
  self:add(statements.jump(target, values))
  self.instance:reach(target, grew)
end

local function go(b, pc)
  if pc <= b.instruction.pc then
    b:compute(ops.charge, nil, 1)
  end
  b:jump(pc)
end

local function branch(b, condition)
  local targets = b.instruction.targets
  b:choose(condition, function() go(b, targets[1]) end, function() go(b, targets[2]) end)
end

---The operands from `first`, and then the open results of the instruction before.
local function spread(b, ins, first)
  local values = table.move(ins, first, #ins, 1, {})
  if b.instruction.spread then
    values.least, values.rest = b.open.least and #values + b.open.least, b.open.rest
    table.move(b.open, 1, #b.open, #values + 1, values)
  end
  return values
end

local function deliver(b, results)
  b.open = results
  return table.unpack(b:take(results, #b.instruction.outs))
end

local function make_closure(b, instruction)
  local child, own = instruction.child, instruction.outs[1]
  local callee = b:own("closure", function()
    return { id = b.program:new_id(), proto = child, captured = {}, cells = {}, internal = b.instance.callee.internal }
  end)
  local closure, captured = b:temporary({ kinds = types.FUNCTION, callees = { callee } }), {}
  for i, source in ipairs(child.upvalues) do
    if not source.in_stack then
      local outer = b.instance.callee.cells
      captured[i], callee.cells[i] = b:upvalue(source.index + 1), outer and outer[source.index + 1]
    elseif instruction.cells[source.index] then
      if source.index == own and not b.boxed[own] then
        b.registers[own] = nil
      end
      b:box(source.index)
      captured[i], callee.cells[i] = b.registers[source.index], true
    else
      captured[i] = source.index == own and closure or b:read(source.index)
    end
    b.program:learn(callee.captured, i, captured[i].type, true)
  end
  b:add(statements.closure(closure, callee, captured))
  return closure
end

---Each is given its operands' values, and gives those of its `outs`.
---@alias moonlab.compiler.Inference
---| fun(b: moonlab.compiler.Builder, ins: moonlab.compiler.Value[], i: moonlab.compiler.Instruction): ...

---@type table<string, moonlab.compiler.Inference>
local RUN = {
  move = function(_, ins) return ins[1] end,
  get = function(b, ins) return tables.get(b, ins[1], ins[2]) end,
  set = function(b, ins) tables.set(b, ins[1], ins[2], ins[3]) end,
  method = function(b, ins) return tables.get(b, ins[1], ins[2]), ins[1] end,
  table = function(b, _, i) return tables.new(b, i.items) end,
  fill = function(b, ins, i) tables.fill(b, ins[1], i.filled, spread(b, ins, 2)) end,
  arithmetic = function(b, ins, i) return operators.arithmetic(b, i.operator, i.event, ins[1], ins[2]) end,
  negate = function(b, ins) return operators.negate(b, ins[1]) end,
  invert = function(b, ins) return numbers.arithmetic(b, "bxor", ins[1], constant(-1)) end,
  deny = function(b, ins) return b:is(ins[1], types.FALSY) end,
  length = function(b, ins) return operators.length(b, ins[1]) end,
  concat = operators.concat,
  refuse = function(b, _, i) b:refuse("%s", i.reason) end,
  jump = function(b, _, i) go(b, i.targets[1]) end,
  test = function(b, ins) branch(b, operators.truth(b, ins[1])) end,
  equal = function(b, ins) branch(b, operators.equal(b, ins[1], ins[2])) end,
  order = function(b, ins, i) branch(b, operators.order(b, i.operator, ins[1], ins[2])) end,
  call = function(b, ins) return deliver(b, b:call(ins[1], spread(b, ins, 2))) end,
  vararg = function(b) return deliver(b, b.instance:varargs()) end,
  leave = function(b, ins) b.instance:leave(b, b:flatten(spread(b, ins, 1))) end,
  count_from = loops.count_from,
  count_on = loops.count_on,
  iterate_from = loops.iterate_from,
  iterate_on = loops.iterate_on,
  set_upvalue = function(b, ins, i)
    local callee = b.instance.callee
    if not (callee.cells and callee.cells[i.upvalue]) then
      b:refuse("the outer variable %s is changed, which is a side effect", callee.proto.upvalues[i.upvalue].name or "?")
    end
    tables.set(b, b:upvalue(i.upvalue), CELL, ins[1])
  end,
  close = function(b, _, i)
    for register in next, b.boxed do
      b.boxed[register] = register < i.from or nil
    end
  end,
}

---@param b moonlab.compiler.Builder
---@param instruction moonlab.compiler.Instruction
function M.run(b, instruction)
  b.instruction = instruction
  if instruction.op == "closure" then
    return b:write(instruction.outs[1], make_closure(b, instruction))
  end
  local ins = {}
  for i, operand in ipairs(instruction.ins) do
    ins[i] = b:read(operand)
  end
  local outs = { RUN[instruction.op](b, ins, instruction) }
  for i, register in ipairs(instruction.targets and {} or instruction.outs) do
    local value = outs[i] or outs[1] --[[@as moonlab.compiler.Value]]
    if value.type == b.program:builtin("error") then
      b:stop() -- whatever words the message is left to the interpreter too
    end
    b:write(register, value)
  end
end

return M
