-- Tells a loop that only copies the pairs of a table. Such a loop gives the same in any order, so `next` may drive it,
-- though compiled code cannot follow the order in which Lua's own `next` goes.
local flow = require("moonlab.compiler.read.flow")

local M = {}

M.REFUSAL = "next is compiled only to ask whether a table is empty, or to copy one; use pairs"

local HARMLESS = {
  move = true, get = true, jump = true, test = true, equal = true, ["not"] = true, iterate_on = true,
}

---@param proto moonlab.compiler.Prototype
---@param first integer
---@param last integer
---@return moonlab.compiler.Instruction[]
local function between(proto, first, last)
  local blocks, instructions = flow.blocks(proto), {}
  for pc = first, last do
    local block = blocks[pc] and blocks[pc].instructions or {}
    table.move(block, 1, #block, #instructions + 1, instructions)
  end
  return instructions
end

---The loop must store only under its own key, or under what a call makes of that. It must not read the table that it
---stores in, change a variable, or end early. The caller sees to it that it calls only its own function, or `type`.
---@param proto moonlab.compiler.Prototype
---@param start moonlab.compiler.Instruction The `iterate_from`.
---@return boolean
function M.only_copies(proto, start)
  local first, last, key = start.pc + 1, start.targets[1], start.ins[1] + 4
  local is_key, stored_in, read = { [key] = true }, {}, {}
  for _, instruction in ipairs(between(proto, first, last)) do
    local op, ins = instruction.op, instruction.ins
    if op == "set" and is_key[ins[2]] and math.type(ins[1]) and ins[1] < key then
      stored_in[ins[1]] = true
    elseif not (HARMLESS[op] or op == "call") then
      return false
    elseif op ~= "iterate_on" then
      for _, target in ipairs(instruction.targets or {}) do
        if target < first or target > last then
          return false
        end
      end
      for _, operand in ipairs(ins) do
        read[operand] = true
      end
      for _, register in ipairs(instruction.outs) do
        if register < key then
          return false
        end
        is_key[register] = op == "move" and is_key[ins[1]] or op == "call" and is_key[ins[2]]
      end
    end
  end
  for register in next, stored_in do
    if read[register] then
      return false
    end
  end
  return true
end

return M
