-- Tells from a function's bytecode whether it does nothing with its first argument but index it.
-- The layout is that of Lua 5.4's ldump.c, and the instructions are those of its lopcodes.h.
local M = {}

local AFTER_HEADER = 33
local CLOSURE = 79

---For each instruction that uses a register's value as a whole, the operands that may name that register.
---Calls, lists and loops take their values from registers that a MOVE has filled.
local OPERANDS = {
  [0] = "B", -- MOVE
  [10] = "A", -- SETUPVAL
  [12] = "C", -- GETTABLE, as the key
  [15] = "K", [16] = "ABK", [17] = "AK", [18] = "AK", -- SETTABUP, SETTABLE, SETI, SETFIELD
  [20] = "B", -- SELF
  [46] = "AB", [47] = "A", [48] = "A", -- MMBIN, MMBINI, MMBINK, of which one follows all arithmetic
  [57] = "AB", [58] = "AB", [59] = "AB", -- EQ, LT, LE
  [67] = "B", -- TESTSET
  [70] = "A", [72] = "A", -- RETURN, RETURN1
}

---@param bytes string
---@param at integer
---@return integer size
---@return integer after
local function read_size(bytes, at)
  local size = 0
  repeat
    local byte = bytes:byte(at)
    size, at = size << 7 | byte & 0x7F, at + 1
  until byte >= 0x80
  return size, at
end

---@param instruction integer
---@return boolean
local function uses_first_register(instruction)
  local opcode, is_constant = instruction & 0x7F, instruction >> 15 & 1 == 1
  local a, b, c = instruction >> 7 & 0xFF, instruction >> 16 & 0xFF, instruction >> 24
  local registers = { A = a, B = b, C = c }
  if not is_constant then
    registers.K = c -- K is operand C, where a flag says whether that is a constant or a register.
  end
  for operand in (OPERANDS[opcode] or ""):gmatch(".") do
    if registers[operand] == 0 then
      return true
    end
  end
  return opcode == CLOSURE
end

---When in doubt it says no.
---@param body function
---@return boolean
function M.only_indexes(body)
  local shape = debug.getinfo(body, "Su")
  if shape.what == "C" or shape.isvararg or not string.dump then
    return false
  elseif shape.nparams == 0 then
    return true
  end
  local bytes, at = string.dump(body, true), AFTER_HEADER
  for _ = 1, 3 do -- The source, which is stripped, and the first and last lines.
    at = select(2, read_size(bytes, at))
  end
  local count, code = read_size(bytes, at + 3)
  for i = 0, count - 1 do
    if uses_first_register((("=I4"):unpack(bytes, code + 4 * i))) then
      return false
    end
  end
  return true
end

return M
