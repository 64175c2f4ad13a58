-- The numeric and the generic `for`.
local builder = require("moonlab.compiler.infer.builder")
local copying = require("moonlab.compiler.read.copying")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local ops = require("moonlab.compiler.ir.operations")
local shapes = require("moonlab.compiler.infer.shapes")
local tables = require("moonlab.compiler.infer.tables")
local types = require("moonlab.compiler.infer.types")

local M = {}

local NIL, INTEGER, FLOAT, NUMBER, TABLE = types.NIL, types.INTEGER, types.FLOAT, types.NUMBER, types.TABLE
local constant = builder.constant
local SHORT_LOOP, LONGEST_COUNT, MOST_UNROLLED = 256, 1 << 20, 1500

-- A loop looks for Ctrl-C as it repeats, unless it is innermost and sure to end soon. Such a loop is charged for at
-- its start, which leaves the C compiler free to vectorise it.
local function is_bounded(b, counter)
  local span = counter.kinds == INTEGER and counter.high + 0.0 - counter.low or math.huge
  local is_over_a_table = math.abs(span - types.LONGEST) <= SHORT_LOOP
  return b.instruction.innermost and (span <= LONGEST_COUNT or is_over_a_table)
end

---Builds `yes` where the condition holds, and leaves the loop where it does not.
local function go_on_if(b, condition, yes)
  b:choose(condition, yes, function() b:jump(b.instruction.targets[2]) end)
end

local function enter_body(b, registers)
  for i, value in ipairs(registers) do
    b:write(b.instruction.outs[i], value)
  end
  b:jump(b.instruction.targets[1])
end

local function counter_type(first, limit, step)
  local low, high = math.min(first.low, limit.low), math.max(first.high, limit.high)
  if step.low > 0 then
    low, high = first.low, limit.high
  elseif step.high < 0 then
    low, high = limit.low, first.high
  end
  local t = types.range(math.min(low, high), high)
  t.sequential = first.low == 1 and first.high == 1 and step.low == 1 and step.high == 1
  return t
end

local function count_integers(b, first, limit, step)
  b:guard(b:pick(numbers.compare(b, "eq", step, constant(0)), function() return constant(false) end,
    function() return constant(true) end))
  if limit.type.kinds ~= INTEGER then
    limit = b:compute(ops.integer_limit, types.integer, limit, step)
  end
  local enters = b:pick(numbers.compare(b, "lt", constant(0), step),
    function() return numbers.compare(b, "le", first, limit) end,
    function() return numbers.compare(b, "le", limit, first) end)
  go_on_if(b, enters, function()
    local t = counter_type(first.type, limit.type, step.type)
    if is_bounded(b, t) and t.high - t.low > SHORT_LOOP then
      b:compute(ops.charge_between, nil, first, limit)
    end
    local counter = b:compute(ops.same_integer, t, first)
    enter_body(b, { counter, limit, step, counter })
  end)
end

---@param b moonlab.compiler.Builder
---@param values moonlab.compiler.Value[]
function M.count_from(b, values)
  local first, limit, step = numbers.number(b, values[1]), numbers.number(b, values[2]), numbers.number(b, values[3])
  local function count_floats()
    local from, to, by = numbers.float(b, first), numbers.float(b, limit), numbers.float(b, step)
    local enters = b:compute(ops.floats_begin, types.boolean, from, to, by)
    go_on_if(b, enters, function() enter_body(b, { from, to, by, from }) end)
  end
  b:choose(b:is(first, INTEGER), function()
    b:choose(b:is(step, INTEGER), function() count_integers(b, b:current(first), limit, b:current(step)) end,
      count_floats)
  end, count_floats)
end

---@param b moonlab.compiler.Builder
---@param values moonlab.compiler.Value[]
function M.count_on(b, values)
  if not is_bounded(b, values[1].type) then
    b:charge_turn()
  end
  b:choose(b:is(values[1], INTEGER), function()
    local counter, limit, step = b:current(values[1]), b:narrow(values[2], INTEGER), b:narrow(values[3], INTEGER)
    go_on_if(b, b:compute(ops.integers_go_on, types.boolean, counter, limit, step), function()
      counter = b:compute(ops.next_integer, counter.type, counter, step)
      enter_body(b, { counter, counter })
    end)
  end, function()
    local limit, step = b:narrow(values[2], FLOAT), b:narrow(values[3], FLOAT)
    local counter = b:compute(ops.add_floats, types.float, b:current(values[1]), step)
    go_on_if(b, b:compute(ops.floats_go_on, types.boolean, counter, limit, step), function()
      enter_body(b, { counter, counter })
    end)
  end)
end

local function iterator_name(b, iterator)
  local callees = types.callees(iterator.type)
  for _, callee in ipairs(callees) do
    if callee.builtin == "ipairs step" or callee.builtin == "pairs step" then
      if #callees > 1 then
        b:refuse("a loop over ipairs or pairs at one time, and over something else at another, is not compiled")
      end
      b:narrow(iterator, types.FUNCTION)
      return callee.builtin
    end
  end
end

-- A record's fields differ in type, so `pairs` gets a copy of the loop's body for each. The node's version tells how
-- far such a loop has come: "list" for the numbers, ">name" after that field, "all" for one loop over every key.
local function first_phase(b, shape)
  local body = b.instruction.targets[1] - b.instruction.pc
  local copies = (#shape:fields() + 1) * (b.node.copies or 1)
  if shape:slot(shapes.KEY).kinds & ~NUMBER ~= 0 or copies * body > MOST_UNROLLED then
    return "all", 1
  end
  return "list", #shape:fields() + 1
end

---The registers of a `pairs` loop: the iterator, the table, the keys done, the sorted keys, their count. The table's
---fields, as they stood at the start, are bits above that count.
local function begin_pairs(b, iterator, t, is_copy)
  local shape = types.shape(t.type)
  local phase, copies = first_phase(b, shape)
  local keys = b:compute(ops.sorted_keys, types.integer, { shape = shape }, t, phase == "all")
  local extent = b:compute(ops.extent, types.integer, { shape = shape }, t, keys, phase == "all")
  for i, value in ipairs({ iterator, t, constant(0), keys, extent }) do
    b:write(b.instruction.outs[i], value)
  end
  b:jump(b.instruction.targets[1], { first = b.instruction.pc + 1, last = b.instruction.targets[1], phase = phase,
    copies = copies, is_copy = is_copy })
end

---@param b moonlab.compiler.Builder
---@param values moonlab.compiler.Value[]
function M.iterate_from(b, values)
  b:narrow(values[4], types.FALSY, "a loop with a value to close is not compiled")
  local is_copy = values[1].type == b.program:builtin("next")
    and copying.only_copies(b.instance.callee.proto, b.instruction)
  if is_copy then
    values[1] = { type = b.program:builtin("pairs step") }
  end
  local name = iterator_name(b, values[1])
  if name then
    values[2] = b:narrow(values[2], TABLE, "only tables are iterated in compiled code")
    local fixed = types.shape(values[2].type):fixed_length()
    if b.instruction.innermost and not (fixed and fixed <= SHORT_LOOP) then
      b:compute(ops.charge_for, nil, values[2])
    end
  end
  if name == "pairs step" then
    b:narrow(values[3], NIL, "pairs is started in the middle")
    return begin_pairs(b, values[1], values[2], is_copy)
  elseif name then
    b:guard(numbers.compare(b, "eq", b:narrow(values[3], INTEGER, "ipairs is misused"), constant(0)),
      "ipairs is misused")
    values[3] = constant(0)
  end
  enter_body(b, { b:current(values[1]), values[2], values[3], constant(nil), constant(nil) })
end

---A loop that `next` drives may call only what read/copying.lua takes it to.
---@param b moonlab.compiler.Builder
---@param called moonlab.compiler.Value
function M.check_call(b, called)
  local loop = b.node.loops[#b.node.loops]
  if not (loop and loop.is_copy) then
    return
  elseif not called.type.callees then
    b:refuse(copying.REFUSAL)
  end
  for _, callee in ipairs(called.type.callees) do
    if callee.builtin ~= "type" and callee.proto ~= b.instance.callee.proto then
      b:refuse(copying.REFUSAL)
    end
  end
end

local function set_control(b, value)
  b:write(b.instruction.ins[3], value)
end

local function visit(b, results, version)
  for i, value in ipairs(b:take(results, #b.instruction.outs)) do
    b:write(b.instruction.outs[i], value)
  end
  b:jump(b.instruction.targets[1], version)
end

local COUNTER = types.with(types.range(1, types.LONGEST), { sequential = true })

local function step_ipairs(b, t, done)
  local index = b:compute(ops.next_integer, COUNTER, done, constant(1))
  if not b.instruction.innermost or metatables.may_have(t.type, "__index") then
    b:compute(ops.charge_below, nil, index, types.LONGEST)
  end
  local value = tables.get(b, t, index)
  go_on_if(b, b:is(value, ~NIL), function()
    set_control(b, index)
    visit(b, { index, b:current(value) })
  end)
end

local function key_type(shape, phase)
  local t = shape:slot(shapes.KEY)
  if phase == "list" then
    t = types.only(t, NUMBER)
  else
    for _, name in ipairs(shape:fields()) do
      t = types.join(t, types.of(name))
    end
  end
  return types.with(t, { sequential = phase == "list" and not shape:root().marks.sparse })
end

local function step_keys(b, loop, values, finish)
  local t, done, keys, extent = table.unpack(values, 2, 5)
  local shape = types.shape(t.type)
  local keys_type = key_type(shape, loop.phase)
  if keys_type.kinds == 0 then
    return finish()
  elseif not b.instruction.innermost then
    b:charge_turn()
  end
  b:choose(b:compute(ops.has_more_keys, types.boolean, t, done, keys, extent), function()
    local index = b:compute(ops.next_integer, COUNTER, done, constant(1))
    local key = b:compute(ops.key_at, keys_type, keys, index)
    local value = tables.raw_get(b, t, key)
    set_control(b, index)
    b:choose(b:is(value, ~NIL), function() visit(b, { key, b:current(value) }) end,
      function() b:jump(b.instruction.pc) end)
  end, finish)
end

local function step_pairs(b, values)
  local loop, t = b.node.loops[#b.node.loops], values[2]
  local function after(name)
    return { first = loop.first, last = loop.last, phase = ">" .. name, after = name, copies = loop.copies,
      is_copy = loop.is_copy }
  end
  local function leave()
    b:jump(b.instruction.targets[2])
  end
  local fields = types.shape(t.type):fields()
  local function step_field(place)
    local name = fields[place]
    if not name then
      return leave()
    end
    local value = tables.raw_get(b, t, constant(name))
    local function skip()
      b:jump(b.instruction.pc, after(name))
    end
    b:choose(b:compute(ops.had_field, types.boolean, values[5], place - 1), function()
      b:choose(b:is(value, ~NIL), function() visit(b, { constant(name), b:current(value) }, after(name)) end, skip)
    end, skip)
  end
  if not loop.after then
    return step_keys(b, loop, values, loop.phase == "all" and leave or function() step_field(1) end)
  end
  for place, name in ipairs(fields) do
    if name == loop.after then
      return step_field(place + 1)
    end
  end
  b:stop() -- the record has become a dictionary, and the next pass will not come here
end

---@param b moonlab.compiler.Builder
---@param values moonlab.compiler.Value[]
function M.iterate_on(b, values)
  local name = iterator_name(b, values[1])
  if name == "pairs step" then
    return step_pairs(b, values)
  elseif name then
    return step_ipairs(b, values[2], values[3])
  end
  b:charge_turn()
  local results = b:take(b:call(values[1], { values[2], values[3] }), #b.instruction.outs)
  go_on_if(b, b:is(results[1], ~NIL), function()
    results[1] = b:current(results[1])
    set_control(b, results[1])
    visit(b, results)
  end)
end

return M
