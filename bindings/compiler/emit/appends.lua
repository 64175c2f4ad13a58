-- Finds `if legal then moves[#moves + 1] = move end`. Which moves are legal is hard for the processor to foresee, so
-- that is written with no branch: the item is always stored, and the count grows by the condition.
local ops = require("moonlab.compiler.ir.operations")
local types = require("moonlab.compiler.infer.types")

local M = {}

---These cannot fail, so it does no harm to do them when nothing is appended.
local HARMLESS = { [ops.add_integers] = true, [ops.sub_integers] = true, [ops.mul_integers] = true }

---@class moonlab.compiler.Append
---@field when boolean The outcome of the condition.
---@field enter moonlab.compiler.Jump To the block that appends.
---@field before moonlab.compiler.Compute[]
---@field store moonlab.compiler.Compute
---@field leave moonlab.compiler.Jump

local function only_jump(statements)
  return #statements == 1 and statements[1].op == "jump" and statements[1] or nil
end

local function is_same(a, b)
  return a == b or a and b and (a.from or a) == (b.from or b) and a.type.kinds == b.type.kinds
end

---Whether going through the block leaves each register as going past it does.
local function changes_no_register(enter, leave, past)
  for _, register in ipairs(past.target.block.live) do
    local kept = types.is_constant(past.target.types[register]) or leave.values[register].register == register
      and is_same(enter.values[register], past.values[register])
    if not kept then
      return false
    end
  end
  return true
end

---@param unit moonlab.compiler.Unit
---@param enter moonlab.compiler.Jump
---@param past moonlab.compiler.Jump
---@return moonlab.compiler.Append?
local function match(unit, enter, past)
  local statements = (enter.target.statements or {}) --[[@as table]]
  local lengths, ends = {}, {}
  local store, leave = statements[#statements - 1], statements[#statements]
  if not (store and store.operation == ops.set_item and leave.op == "jump" and leave.target == past.target) then
    return nil
  end
  local request, list, key, item = table.unpack(store.arguments)
  for i = 1, #statements - 2 do
    local operation, arguments, out = statements[i].operation, statements[i].arguments, statements[i].out
    if operation == ops.length and arguments[2] == list then
      lengths[out] = true
    elseif not HARMLESS[operation] then
      return nil
    end
    ends[out] = operation == ops.add_integers and lengths[arguments[1]] and arguments[2].type.low == 1
      and arguments[2].type.high == 1
  end
  local fits = ends[key] and unit:layout(request.shape).dense and item.type.kinds & types.NIL == 0
  if fits and changes_no_register(enter, leave, past) then
    return { enter = enter, before = table.move(statements, 1, #statements - 2, 1, {}), store = store, leave = leave }
  end
end

---@param unit moonlab.compiler.Unit
---@param branch moonlab.compiler.Branch
---@return moonlab.compiler.Append?
function M.find(unit, branch)
  local yes, no = only_jump(branch.yes), only_jump(branch.no)
  if not (yes and no) then
    return nil
  end
  local append = match(unit, yes, no) or match(unit, no, yes)
  if append then
    append.when = append.enter == yes
  end
  return append
end

return M
