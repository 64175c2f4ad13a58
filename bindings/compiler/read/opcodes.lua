-- Turns Lua's 83 opcodes (lopcodes.h) into a few instructions with explicit operands.
local M = {}

---A register's number, `{ constant = v }` or `{ upvalue = n }`.
---@alias moonlab.compiler.Operand integer|table

---@class moonlab.compiler.Instruction
---@field op string
---@field ins moonlab.compiler.Operand[]
---@field outs integer[]
---@field targets? integer[] Set when it ends a block: where it goes on success, and otherwise.
---@field open? boolean All its results go to the next instruction.
---@field spread? boolean It takes those results after `ins`.
---@field pc integer
---@field [string] any What is particular to the op.

local EXTRA = 256 -- added to a loop's first register, it gives the loop one more
local FIRST_OPERATOR = 6 -- TM_ADD in ltm.h
local OPERATORS = { "add", "sub", "mul", "mod", "pow", "div", "idiv", "band", "bor", "bxor", "shl", "shr" }
local NAMES = {}
for name in ([[MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP GETTABLE
  GETI GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK
  SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR MMBIN MMBINI MMBINK UNM BNOT NOT LEN CONCAT CLOSE TBC JMP
  EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET CALL TAILCALL RETURN RETURN0 RETURN1 FORLOOP FORPREP TFORPREP TFORCALL
  TFORLOOP SETLIST CLOSURE VARARG VARARGPREP EXTRAARG]]):gmatch("%w+") do
  NAMES[#NAMES + 1] = name
end

local function decode(word)
  return {
    name = NAMES[(word & 0x7F) + 1], a = word >> 7 & 0xFF, k = word >> 15 & 1 == 1, b = word >> 16 & 0xFF,
    c = word >> 24, bx = word >> 15, ax = word >> 7,
  }
end

local function constant(value)
  return { constant = value }
end

local function registers_from(first, count)
  local registers = {}
  for i = 1, count do
    registers[i] = first + i - 1
  end
  return registers
end

local function make(op, ins, outs, more)
  more = more or {}
  more.op, more.ins, more.outs = op, ins, outs or {}
  return more
end

local function move(to, from)
  return make("move", { from }, { to })
end

local function jump(target)
  return make("jump", {}, {}, { targets = { target } })
end

local function jump_target(o)
  return o.pc + 1 + o.ax - 0xFFFFFF
end

---A test is always followed by a jump, which it takes when its outcome is k.
local function branch(o, op, ins, operator)
  local taken = o.name == "TESTSET" and o.pc + 1 or jump_target(o.after)
  return make(op, ins, {}, { operator = operator, targets = o.k and { taken, o.pc + 2 } or { o.pc + 2, taken } })
end

local function immediate(o)
  return constant(o.c == 1 and o.b - 127.0 or o.b - 127)
end

local function stored(o)
  return o.k and o.constant(o.c) or o.c
end

---The fallback that follows an arithmetic opcode holds the operation as it was written.
local function arithmetic(o, other)
  local operator = OPERATORS[o.c - FIRST_OPERATOR + 1]
  local adds_zero = o.name == "MMBINI" and operator == "sub" and o.b == 127 -- as Lua runs x - 0
  return make("arithmetic", o.k and { other, o.a } or { o.a, other }, { o.before.a },
    { operator = adds_zero and "add" or operator, event = "__" .. operator })
end

---The registers from `first`: `count` of them, or with -1 up to the open results before.
local function listed(o, op, first, count, outs, more)
  local instruction = make(op, registers_from(first, count >= 0 and count or o.before.a - first), outs, more)
  instruction.spread = count < 0
  return instruction
end

local function unary(op)
  return function(o) return make(op, { o.b }, { o.a }) end
end

local function loop_registers(o)
  return { o.a, o.a + 1, o.a + 2, o.a + 3, o.a + EXTRA }
end

---@type table<string, fun(o: table, proto: moonlab.compiler.Prototype): ...>
local TRANSLATE = {
  MOVE = function(o) return move(o.a, o.b) end,
  LOADI = function(o) return move(o.a, constant(o.bx - 0xFFFF)) end,
  LOADF = function(o) return move(o.a, constant(o.bx - 0xFFFF + 0.0)) end,
  LOADK = function(o) return move(o.a, o.constant(o.bx)) end,
  LOADKX = function(o) return move(o.a, o.constant(o.after.ax)) end,
  LOADFALSE = function(o) return move(o.a, constant(false)) end,
  LFALSESKIP = function(o) return move(o.a, constant(false)), jump(o.pc + 2) end,
  LOADTRUE = function(o) return move(o.a, constant(true)) end,
  LOADNIL = function(o) return make("move", { constant(nil) }, registers_from(o.a, o.b + 1)) end,
  GETUPVAL = function(o) return move(o.a, { upvalue = o.b + 1 }) end,
  SETUPVAL = function(o) return make("set_upvalue", { o.a }, {}, { upvalue = o.b + 1 }) end,
  GETTABUP = function(o) return make("get", { { upvalue = o.b + 1 }, o.constant(o.c) }, { o.a }) end,
  GETTABLE = function(o) return make("get", { o.b, o.c }, { o.a }) end,
  GETI = function(o) return make("get", { o.b, constant(o.c) }, { o.a }) end,
  GETFIELD = function(o) return make("get", { o.b, o.constant(o.c) }, { o.a }) end,
  SETTABUP = function(o) return make("set", { { upvalue = o.a + 1 }, o.constant(o.b), stored(o) }) end,
  SETTABLE = function(o) return make("set", { o.a, o.b, stored(o) }) end,
  SETI = function(o) return make("set", { o.a, constant(o.b), stored(o) }) end,
  SETFIELD = function(o) return make("set", { o.a, o.constant(o.b), stored(o) }) end,
  NEWTABLE = function(o) return make("table", {}, { o.a }, { items = o.c + (o.k and o.after.ax * 256 or 0) }) end,
  SELF = function(o) return make("method", { o.b, stored(o) }, { o.a, o.a + 1 }) end,
  MMBIN = function(o) return arithmetic(o, o.b) end,
  MMBINI = function(o) return arithmetic(o, constant(o.b - 127)) end,
  MMBINK = function(o) return arithmetic(o, o.constant(o.b)) end,
  UNM = unary("negate"),
  BNOT = unary("invert"),
  NOT = unary("not"),
  LEN = unary("length"),
  CONCAT = function(o) return make("concat", registers_from(o.a, o.b), { o.a }) end,
  CLOSE = function(o) return make("close", {}, {}, { from = o.a }) end,
  TBC = function() return make("refuse", {}, {}, { reason = "a <close> variable is not compiled" }) end,
  JMP = function(o)
    if o.before and o.before.name == "TESTSET" then
      return move(o.before.a, o.before.b), jump(jump_target(o))
    end
    return jump(jump_target(o))
  end,
  EQ = function(o) return branch(o, "equal", { o.a, o.b }) end,
  EQK = function(o) return branch(o, "equal", { o.a, o.constant(o.b) }) end,
  EQI = function(o) return branch(o, "equal", { o.a, immediate(o) }) end,
  LT = function(o) return branch(o, "order", { o.a, o.b }, "lt") end,
  LE = function(o) return branch(o, "order", { o.a, o.b }, "le") end,
  LTI = function(o) return branch(o, "order", { o.a, immediate(o) }, "lt") end,
  LEI = function(o) return branch(o, "order", { o.a, immediate(o) }, "le") end,
  GTI = function(o) return branch(o, "order", { immediate(o), o.a }, "lt") end,
  GEI = function(o) return branch(o, "order", { immediate(o), o.a }, "le") end,
  TEST = function(o) return branch(o, "test", { o.a }) end,
  TESTSET = function(o) return branch(o, "test", { o.b }) end,
  CALL = function(o)
    return listed(o, "call", o.a, o.b > 0 and o.b or -1, registers_from(o.a, o.c - 1), { open = o.c == 0 })
  end,
  TAILCALL = function(o) return listed(o, "call", o.a, o.b > 0 and o.b or -1, {}, { open = true }) end,
  RETURN = function(o) return listed(o, "leave", o.a, o.b - 1, {}, { targets = {} }) end,
  RETURN0 = function(o) return listed(o, "leave", o.a, 0, {}, { targets = {} }) end,
  RETURN1 = function(o) return listed(o, "leave", o.a, 1, {}, { targets = {} }) end,
  FORPREP = function(o)
    local targets = { o.pc + 1, o.pc + o.bx + 2 }
    return make("count_from", registers_from(o.a, 3), registers_from(o.a, 4), { targets = targets })
  end,
  FORLOOP = function(o)
    return make("count_on", registers_from(o.a, 3), { o.a, o.a + 3 }, { targets = { o.pc + 1 - o.bx, o.pc + 1 } })
  end,
  TFORPREP = function(o)
    return make("iterate_from", registers_from(o.a, 4), loop_registers(o), { targets = { o.pc + 1 + o.bx } })
  end,
  TFORCALL = function(o)
    local targets = { o.pc + 2 - o.after.bx, o.pc + 2 }
    return make("iterate_on", loop_registers(o), registers_from(o.a + 4, o.c), { targets = targets })
  end,
  SETLIST = function(o)
    local filled = o.c + (o.k and o.after.ax * 256 or 0)
    return listed(o, "fill", o.a, o.b > 0 and o.b + 1 or -1, {}, { filled = filled })
  end,
  CLOSURE = function(o, proto)
    local child, captured = proto.children[o.bx + 1], {}
    for _, upvalue in ipairs(child.upvalues) do
      if upvalue.in_stack then
        table.insert(captured, upvalue.index)
      end
    end
    return make("closure", captured, { o.a }, { child = child })
  end,
  VARARG = function(o) return make("vararg", {}, registers_from(o.a, o.c - 1), { open = o.c == 0 }) end,
}

---@param proto moonlab.compiler.Prototype
---@return moonlab.compiler.Instruction[][] instructions What each opcode comes to; often one, maybe none.
function M.translate(proto)
  local function constant_at(index)
    return constant(proto.constants[index])
  end
  local opcodes, translated = {}, {}
  for pc, word in ipairs(proto.code) do
    opcodes[pc] = decode(word)
    opcodes[pc].pc, opcodes[pc].constant = pc, constant_at
  end
  for pc, o in ipairs(opcodes) do
    o.before, o.after = opcodes[pc - 1], opcodes[pc + 1]
    translated[pc] = TRANSLATE[o.name] and { TRANSLATE[o.name](o, proto) } or {}
    for _, instruction in ipairs(translated[pc]) do
      instruction.pc = pc
    end
  end
  return translated
end

return M
