-- What each instruction does to the registers, and how a block hands them to the next.
local builder = require("moonlab.compiler.infer.builder")
local errors = require("moonlab.compiler.infer.library.errors")
local flow = require("moonlab.compiler.read.flow")
local loops = require("moonlab.compiler.infer.loops")
local numbers = require("moonlab.compiler.infer.numbers")
local operators = require("moonlab.compiler.infer.operators")
local outer = require("moonlab.compiler.infer.outer")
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

---@param callee moonlab.compiler.Callee
---@param index integer
---@return { callee: moonlab.compiler.Callee, index: integer }? origin Of an upvalue that belongs to a constant closure.
local function origin_of(callee, index)
  if callee.captured then
    return callee.origins[index]
  end
  return { callee = callee, index = index }
end

---@param index integer Of an upvalue that has no origin.
---@return moonlab.compiler.Value stored The cell itself, for a variable that has one.
function Builder:captured(index)
  return { type = self.instance.callee.captured[index], upvalue = index }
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
  local callee = self.instance.callee
  local origin = origin_of(callee, operand.upvalue)
  if origin then
    return outer.upvalue(self, origin.callee, origin.index)
  end
  local value = self:captured(operand.upvalue)
  return callee.cells[operand.upvalue] and self:read_cell(value) or value
end

---@param register integer
---@param value moonlab.compiler.Value
function Builder:write(register, value)
  if self.boxed[register] then
    tables.raw_set(self, self.registers[register], CELL, value)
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

-- A sum of floats mostly begins as the integer 0, and would carry a tag through all its loop. So the loop's blocks get
-- a second version, for when the sum has become a float.

local MOST_SUMS = 3

local function version_of(b, block)
  local version = ""
  for _, register in ipairs(b.instance.sums[block.leaf_loop] or {}) do
    local value = not block.boxed[register] and b.registers[register]
    local is_float = value and b:current(value).type.kinds == types.FLOAT
    version = version .. (is_float and "f" or "-")
  end
  return (version:gsub("%-+$", ""))
end

local function note_sum(b, target, register, value)
  local loop = target.block.leaf_loop
  local is_sum = loop and loop == b.node.block.leaf_loop and value.type.kinds == types.FLOAT and value.id
    and target.types[register].kinds == types.NUMBER
  if not is_sum then
    return
  end
  local sums = b.instance.sums[loop] or {}
  if #sums < MOST_SUMS and not sums["r" .. register] then
    table.insert(sums, register)
    sums["r" .. register] = true
    b.instance.sums[loop], b.program.changed = sums, true
  end
end

---Ends the block.
---@param pc integer
---@param loop? table Begins a `pairs` loop, or moves it on: see loops.lua.
function Builder:jump(pc, loop)
  local version = version_of(self, flow.blocks(self.instance.callee.proto)[pc])
  local target = self.instance:node(pc, self.node.loops, loop, version)
  local values, grew = {}, false
  for _, register in ipairs(target.block.live) do
    if target.block.boxed[register] then
      self:box(register)
    end
    values[register] = self:current(self.registers[register] or constant(nil))
    grew = self.program:learn(target.types, register, values[register].type, target.block.loop_head) or grew
    note_sum(self, target, register, values[register])
  end
  self:add(statements.jump(target, values))
  self.instance:reach(target, grew)
end

local function go(b, pc)
  if pc <= b.instruction.pc then
    b:charge_turn()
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
    values.counted = b.open.counted and #values + b.open.counted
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
    local internal = b.instance.callee.internal
    return { id = b.program:new_id(), proto = child, captured = {}, cells = {}, origins = {}, internal = internal }
  end)
  local closure, captured = b:temporary({ kinds = types.FUNCTION, callees = { callee } }), {}
  for i, source in ipairs(child.upvalues) do
    callee.origins[i] = not source.in_stack and origin_of(b.instance.callee, source.index + 1) or nil
    if callee.origins[i] then
      captured[i] = constant(nil)
    elseif not source.in_stack then
      captured[i], callee.cells[i] = b:captured(source.index + 1), b.instance.callee.cells[source.index + 1]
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
  ["not"] = function(b, ins) return b:is(ins[1], types.FALSY) end,
  length = function(b, ins) return operators.length(b, ins[1]) end,
  concat = operators.concat,
  refuse = function(b, _, i) b:refuse("%s", i.reason) end,
  jump = function(b, _, i) go(b, i.targets[1]) end,
  test = function(b, ins) branch(b, operators.truth(b, ins[1])) end,
  equal = function(b, ins) branch(b, operators.equal(b, ins[1], ins[2])) end,
  order = function(b, ins, i) branch(b, operators.order(b, i.operator, ins[1], ins[2])) end,
  call = function(b, ins)
    loops.check_call(b, ins[1])
    return deliver(b, b:call(ins[1], spread(b, ins, 2)))
  end,
  vararg = function(b) return deliver(b, b.instance:varargs()) end,
  leave = function(b, ins) b.instance:leave(b, b:flatten(spread(b, ins, 1))) end,
  count_from = loops.count_from,
  count_on = loops.count_on,
  iterate_from = loops.iterate_from,
  iterate_on = loops.iterate_on,
  set_upvalue = function(b, ins, i)
    local origin = origin_of(b.instance.callee, i.upvalue)
    if origin then
      outer.set_upvalue(b, origin.callee, origin.index, ins[1])
    else
      tables.raw_set(b, b:captured(i.upvalue), CELL, ins[1])
    end
  end,
  close = function(b, _, i)
    for register in next, b.boxed do
      if register >= i.from then
        b.boxed[register] = nil
      end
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
  if instruction.targets then
    return -- it has written its own registers, before its jumps
  end
  for i, register in ipairs(instruction.outs) do
    local value = outs[i] or outs[1] --[[@as moonlab.compiler.Value]]
    if value.type == b.program:builtin("decline")
      or value.type == b.program:builtin("error") and not errors.may_be_caught(b) then
      b:stop() -- whatever words the message is left to the interpreter too
    end
    b:write(register, value)
  end
end

return M
