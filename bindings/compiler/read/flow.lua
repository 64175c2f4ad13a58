-- Cuts a function into blocks, and finds its loops, its live registers and the variables that closures change.
local opcodes = require("moonlab.compiler.read.opcodes")

local M = {}

---@class moonlab.compiler.Block
---@field pc integer
---@field instructions moonlab.compiler.Instruction[] The last has targets.
---@field live integer[] The registers that are read before they are written, ascending.
---@field boxed table<integer, true> The registers that hold a cell on entry, shared with a closure.
---@field loop_head? boolean
---@field leaf_loop? table The loop that it is in, if that has no other inside it.

---Gives the basic blocks by their first pc, and in order.
local function cut(translated)
  local starts = { [1] = true }
  for _, instructions in ipairs(translated) do
    for _, instruction in ipairs(instructions) do
      for _, target in ipairs(instruction.targets or {}) do
        starts[target] = true
      end
    end
  end
  local blocks, ordered, current = {}, {}, nil
  for pc, instructions in ipairs(translated) do
    if starts[pc] then
      if current then
        table.insert(current.instructions, { op = "jump", ins = {}, outs = {}, targets = { pc }, pc = pc - 1 })
      end
      current = { pc = pc, instructions = {}, boxed = {} }
      blocks[pc] = current
      table.insert(ordered, current)
    end
    for _, instruction in ipairs(instructions) do
      if current then
        table.insert(current.instructions, instruction)
        if instruction.targets then
          current = nil -- what follows is dead code, until the next block starts
        end
      end
    end
  end
  return blocks, ordered
end

local function last(block)
  return block.instructions[#block.instructions]
end

---The instructions that begin or repeat a loop with no loop, call or `..` inside it are `innermost`.
local function mark_loops(blocks, ordered)
  local loops = {}
  for _, block in ipairs(ordered) do
    for _, target in ipairs(last(block).targets) do
      if target <= last(block).pc then
        blocks[target].loop_head = true
        loops[#loops + 1] = { first = target, last = last(block).pc }
      end
    end
  end
  for _, loop in ipairs(loops) do
    local innermost, is_leaf, ends = true, true, {}
    for _, other in ipairs(loops) do
      local is_apart = other.last < loop.first or other.last > loop.last
      innermost = innermost and (other == loop or is_apart)
      is_leaf = is_leaf and (other.first == loop.first or is_apart) -- a `while` may jump back from several places
    end
    for _, block in ipairs(ordered) do
      if is_leaf and block.pc >= loop.first and block.pc <= loop.last then
        block.leaf_loop = loop
      end
      for _, instruction in ipairs(block.instructions) do
        if instruction.pc >= loop.first and instruction.pc <= loop.last then
          innermost = innermost and instruction.op ~= "call" and instruction.op ~= "concat"
        end
        if instruction.pc == loop.last or instruction.pc == loop.first - 1 then
          table.insert(ends, instruction)
        end
      end
    end
    for _, instruction in ipairs(ends) do
      instruction.innermost = instruction.innermost or innermost
    end
  end
end

---@param proto moonlab.compiler.Prototype
---@param upvalue integer
---@return boolean
local function assigns_upvalue(proto, upvalue)
  for _, block in pairs(M.blocks(proto)) do
    for _, instruction in ipairs(block.instructions) do
      if instruction.op == "set_upvalue" and instruction.upvalue == upvalue then
        return true
      end
    end
  end
  for _, child in ipairs(proto.children) do
    for i, source in ipairs(child.upvalues) do
      if not source.in_stack and source.index + 1 == upvalue and assigns_upvalue(child, i) then
        return true
      end
    end
  end
  return false
end

---@param instruction moonlab.compiler.Instruction
---@param open table<integer, true> The registers that a closure has captured, before and then after the instruction.
---@param assigned table<integer, boolean> Gains those that are assigned while they are captured.
local function follow_captures(instruction, open, assigned)
  for _, register in ipairs(instruction.outs) do
    assigned[register] = assigned[register] or open[register]
  end
  if instruction.op == "closure" then
    for i, source in ipairs(instruction.child.upvalues) do
      if source.in_stack then
        open[source.index] = true
        assigned[source.index] = assigned[source.index] or assigns_upvalue(instruction.child, i)
      end
    end
  elseif instruction.op == "close" then
    for register in pairs(open) do
      if register >= instruction.from then
        open[register] = nil
      end
    end
  end
end

---Follows which registers are captured, and gives those that are assigned while they are.
local function find_captured(blocks, ordered)
  local assigned = {}
  repeat
    local changed = false
    for _, block in ipairs(ordered) do
      local open = {}
      for register in pairs(block.boxed) do
        open[register] = true
      end
      for _, instruction in ipairs(block.instructions) do
        follow_captures(instruction, open, assigned)
      end
      for _, target in ipairs(last(block).targets) do
        for register in pairs(open) do
          changed = changed or not blocks[target].boxed[register]
          blocks[target].boxed[register] = true
        end
      end
    end
  until not changed
  return assigned
end

---A variable that never changes after its capture is copied into the closure. Any other lives in a cell.
local function mark_cells(blocks, ordered)
  local assigned = find_captured(blocks, ordered)
  for _, block in ipairs(ordered) do
    for register in pairs(block.boxed) do
      block.boxed[register] = assigned[register] or nil
    end
    for _, instruction in ipairs(block.instructions) do
      instruction.cells = instruction.child and assigned
    end
  end
end

---Writing a cell reads the register that holds it.
local function reads_and_writes(block)
  local read, written = {}, {}
  for _, instruction in ipairs(block.instructions) do
    for _, operand in ipairs(instruction.ins) do
      local is_own_name = instruction.child and operand == instruction.outs[1] and not block.boxed[operand]
      if math.type(operand) and not written[operand] and not is_own_name then
        read[operand] = true
      end
    end
    for _, register in ipairs(instruction.outs) do
      if block.boxed[register] and not written[register] then
        read[register] = true
      end
      written[register] = true
    end
  end
  return read, written
end

local function mark_live(blocks, ordered)
  local live, written = {}, {}
  for _, block in ipairs(ordered) do
    live[block], written[block] = reads_and_writes(block)
  end
  repeat
    local changed = false
    for i = #ordered, 1, -1 do
      local block = ordered[i]
      for _, target in ipairs(last(block).targets) do
        for register in pairs(live[blocks[target]]) do
          if not live[block][register] and not written[block][register] then
            live[block][register], changed = true, true
          end
        end
      end
    end
  until not changed
  for _, block in ipairs(ordered) do
    block.live = {}
    for register in pairs(live[block]) do
      table.insert(block.live, register)
    end
    table.sort(block.live)
  end
end

---@param proto moonlab.compiler.Prototype
---@return table<integer, moonlab.compiler.Block> blocks By their first pc.
function M.blocks(proto)
  if not proto.blocks then
    local blocks, ordered = cut(opcodes.translate(proto))
    mark_loops(blocks, ordered)
    mark_cells(blocks, ordered)
    mark_live(blocks, ordered)
    proto.blocks = blocks
  end
  return proto.blocks
end

return M
