-- Goes through one block, on types instead of values. What each instruction does is written once, against this builder.
-- During analysis it only learns types. Once they have settled, it lowers the block to the statements of ir/.
local errors = require("moonlab.support.errors")
local ops = require("moonlab.compiler.ir.operations")
local prelude = require("moonlab.compiler.infer.prelude")
local refusal = require("moonlab.compiler.refusal")
local statements = require("moonlab.compiler.ir.statements")
local types = require("moonlab.compiler.infer.types")
local world = require("moonlab.compiler.read.world")

local M = {}

---@class moonlab.compiler.Builder
---@field program moonlab.compiler.Program
---@field instance moonlab.compiler.Instance
---@field node moonlab.compiler.Node
---@field instruction moonlab.compiler.Instruction
---@field statements? moonlab.compiler.Statement[] Only while lowering.
---@field registers table<integer, moonlab.compiler.Value>
---@field boxed table<integer, true>
---@field known table<moonlab.compiler.Value, moonlab.compiler.Value>
---@field open moonlab.compiler.Values The results that the next instruction takes.
local Builder = {}
Builder.__index = Builder
M.Builder = Builder

---Raised to leave the way that is being built, when the compiled code never gets any further along it.
local DEAD_END = {}

---@param value nil|boolean|number|string
---@return moonlab.compiler.Value
function M.constant(value)
  return { type = types.of(value) }
end

local function copy(original)
  local result = {}
  for key, value in next, original do
    result[key] = value
  end
  return result
end

---@param instance moonlab.compiler.Instance
---@param node moonlab.compiler.Node
---@return moonlab.compiler.Builder
function M.new(instance, node)
  if instance.program.is_settled then
    node.statements = {}
  end
  local b = {
    program = instance.program, instance = instance, node = node, statements = node.statements, registers = {},
    boxed = copy(node.block.boxed), known = {}, instruction = node.block.instructions[1],
  }
  for register, t in next, node.types do
    b.registers[register] = { type = t, register = register }
  end
  return setmetatable(b, Builder)
end

---@return string place The user's line. The library's own Lua code stands for its caller.
function Builder:place()
  local proto = self.instance.callee.proto
  local is_called_by_user = self.instance.depth > 1 and not errors.is_library(self.instance.place)
  if not proto or self.instance.callee.internal or is_called_by_user and errors.is_library(proto.file) then
    return self.instance.place
  end
  return ("%s:%d"):format(proto.file, proto.lines[self.instruction.pc] or proto.line)
end

---Leaves all the code to the interpreter.
---@param format string
---@param ... any
function Builder:refuse(format, ...)
  local reason, instance, outermost = format:format(...), self.instance, nil
  while instance and instance.callee.proto and errors.is_library(instance.callee.proto.file) do
    if not (outermost and instance.callee.internal) then
      outermost = instance.callee
    end
    instance = instance.caller
  end
  -- What stands in the way inside the library is nothing that the user has written.
  local is_users_call = outermost and outermost.name and instance and instance.callee.proto and not outermost.internal
  if outermost and is_users_call then
    reason = ("moonlab's %s is not compiled here. Inside it, %s"):format(outermost.name, reason)
  end
  refusal.raise(self:place(), reason)
end

---@param statement moonlab.compiler.Statement
function Builder:add(statement)
  if self.statements then
    self.statements[#self.statements + 1] = statement
  end
end

---Leaves the rest of this call to the interpreter.
---@param reason? string Left out when Lua raises an error here.
---@return any never It does not come back.
function Builder:stop(reason)
  self:add(statements.stop(reason and refusal.word(self:place(), reason)))
  error(DEAD_END)
end

---@param thrown moonlab.compiler.Value
function Builder:raise(thrown)
  self.program:learn(self.program, "thrown", types.with(thrown.type, { old = true }), true)
  self:add(statements.raise(thrown))
  error(DEAD_END)
end

---@param build fun(): any
---@return boolean goes_on False when it came to a stop.
---@return any result
function M.attempt(build)
  local ok, result = errors.try(build)
  if not ok and result ~= DEAD_END then
    error(result, 0)
  end
  return ok, result
end

---@param t moonlab.compiler.Type
---@return moonlab.compiler.Value
function Builder:temporary(t)
  return { type = t, id = self.program:new_id() }
end

---@param operation moonlab.compiler.Operation
---@param t moonlab.compiler.Type? Of its result, if it has one.
---@param ... any As the operation takes them.
---@return moonlab.compiler.Value
function Builder:compute(operation, t, ...)
  local out = t and self:temporary(t)
  if out then
    out.tagged = operation.gives == "value"
  end
  if self.statements then
    local arguments = { ... }
    for i, takes in ipairs(operation.takes) do
      local given = arguments[i]
      if takes == "why" then
        arguments[i] = refusal.word(self:place(), given)
      elseif type(given) ~= "table" then
        arguments[i] = M.constant(given)
      end
    end
    self:add(statements.compute(operation, arguments, out))
  end
  return out --[[@as moonlab.compiler.Value]]
end

---@param value moonlab.compiler.Value
---@return moonlab.compiler.Value same With all that tests have shown about it.
function Builder:current(value)
  local known = self.known[value.from or value]
  if known and known.type.kinds & ~value.type.kinds == 0 then
    return known
  end
  return value
end

---Notes that a test has shown the value to be of those kinds.
---@param value moonlab.compiler.Value
---@param kinds integer
---@return moonlab.compiler.Value
function Builder:assume(value, kinds)
  value = self:current(value)
  if value.type.kinds & ~kinds ~= 0 then
    value = { type = types.only(value.type, kinds), from = value.from or value }
    self.known[value.from] = value
  end
  return value
end

---@param value moonlab.compiler.Value
---@param kinds integer
---@return moonlab.compiler.Value boolean
function Builder:is(value, kinds)
  value = self:current(value)
  if value.type.kinds & kinds == 0 or value.type.kinds & ~kinds == 0 then
    return M.constant(value.type.kinds & kinds ~= 0)
  end
  local out = self:temporary(types.boolean)
  self:add(statements.is(out, value, kinds))
  out.test = { value = value, kinds = kinds }
  return out
end

---Goes on only with a value of those kinds.
---@param value moonlab.compiler.Value
---@param kinds integer
---@param reason? string Left out when Lua raises an error for the other kinds.
---@return moonlab.compiler.Value
function Builder:narrow(value, kinds, reason)
  local others = self:current(value).type.kinds & ~kinds
  if others == 0 then
    return self:current(value)
  end
  if reason and value.type.userdata then
    reason = "a dataset, a heap from outside or other userdata is used, which is not compiled"
  end
  if others == types.NIL and self.instance.is_protected then
    self:choose(self:is(value, kinds), function() return {} end, function() self:raise({ type = types.opaque }) end)
    return self:assume(value, kinds)
  end
  if others == types.NIL then
    reason = nil -- a nil here is an error in Lua too
  end
  self:guard(self:is(value, kinds), reason)
  return self:assume(value, kinds)
end

---Stops unless the condition holds.
---@param condition moonlab.compiler.Value
---@param reason? string
function Builder:guard(condition, reason)
  if condition.type.kinds == types.FALSE then
    self:stop(reason)
  elseif condition.type.kinds ~= types.TRUE and self.statements then
    self:add(statements.branch(condition, {}, { statements.stop(reason and refusal.word(self:place(), reason)) }))
  end
end

---Builds one way of a branch, on a copy of what is known.
---@param condition moonlab.compiler.Value
---@param outcome boolean
---@param build fun(): moonlab.compiler.Values?
---@return moonlab.compiler.Statement[]? own
---@return moonlab.compiler.Values? results Nil when it does not come back.
function Builder:arm(condition, outcome, build)
  local outer, registers, boxed, known = self.statements, self.registers, self.boxed, self.known
  local own, test = outer and {}, condition.test
  self.statements, self.registers, self.boxed, self.known = own, copy(registers), copy(boxed), copy(known)
  local goes_on, results = M.attempt(function()
    if test and (outcome or not test.one_way) then
      if self:assume(test.value, outcome and test.kinds or ~test.kinds).type.kinds == 0 then
        self:stop()
      end
    end
    local values = build()
    return values and self:flatten(values)
  end)
  self.statements, self.registers, self.boxed, self.known = outer, registers, boxed, known
  return own, goes_on and results or nil
end

---Builds one way or both. A way that leaves the block gives nil.
---@param condition moonlab.compiler.Value A boolean.
---@param yes fun(): moonlab.compiler.Values?
---@param no fun(): moonlab.compiler.Values?
---@return moonlab.compiler.Values
function Builder:choose(condition, yes, no)
  if condition.type.kinds ~= types.BOOLEAN then
    return (condition.type.kinds == types.TRUE and yes or no)() or error(DEAD_END)
  end
  local ways, arms, results = {}, {}, {}
  for i, build in ipairs({ yes, no }) do
    local own, values = self:arm(condition, i == 1, build)
    ways[i] = own
    if values then
      table.insert(arms, { statements = own or {}, values = values })
    end
  end
  self:add(statements.branch(condition, ways[1], ways[2]))
  local first, second = arms[1] or error(DEAD_END), arms[#arms]
  results.least = math.min(first.values.least or #first.values, second.values.least or #second.values)
  for i = 1, math.max(#first.values, #second.values) do
    results[i] = self:temporary(types.none)
    for _, arm in ipairs(arms) do
      local value = arm.values[i] or M.constant(nil)
      results[i].type = types.join(results[i].type, value.type)
      table.insert(arm.statements, statements.assign(results[i], value))
    end
  end
  return results
end

---`choose`, for one value.
---@param condition moonlab.compiler.Value
---@param yes fun(): moonlab.compiler.Value
---@param no fun(): moonlab.compiler.Value
---@return moonlab.compiler.Value
function Builder:pick(condition, yes, no)
  return self:choose(condition, function() return { (yes()) } end, function() return { (no()) } end)[1]
end

---`pick` by the kind of a value, which each way is given.
---@param value moonlab.compiler.Value
---@param kinds integer
---@param yes fun(value: moonlab.compiler.Value): moonlab.compiler.Value
---@param no fun(value: moonlab.compiler.Value): moonlab.compiler.Value
---@return moonlab.compiler.Value
function Builder:split(value, kinds, yes, no)
  value = self:current(value)
  if value.type.kinds & kinds == 0 or value.type.kinds & ~kinds == 0 then
    return (value.type.kinds & kinds ~= 0 and yes or no)(value)
  end
  return self:pick(self:is(value, kinds), function() return yes(self:current(value)) end,
    function() return no(self:current(value)) end)
end

---What belongs to this instruction for good, such as the shape of the tables that it makes.
---@generic T
---@param key any
---@param make fun(): T
---@return T
function Builder:own(key, make)
  local owned = self.node.owned[self.instruction] or {}
  self.node.owned[self.instruction] = owned
  owned[key] = owned[key] or make()
  return owned[key]
end

---@param list moonlab.compiler.Value
---@param key moonlab.compiler.Value An integer.
---@return moonlab.compiler.Value raw
function Builder:item(list, key)
  local shape = types.shape(list.type)
  return self:compute(ops.item, shape:find(key.type), { shape = shape }, list, key)
end

---Counts one turn of a loop, so that Ctrl-C is looked for now and then. A tick is cheaper than a charge, but it drops
---its count when the function returns. So a loop that calls a function with loops of its own must charge.
function Builder:charge_turn()
  self.instance.has_loops = true
  if self.node.block.leaf_loop and not self.instance.calls_loops then
    self:add(statements.tick())
  else
    self:compute(ops.charge, nil, 1)
  end
end

---Calls a function of the prelude.
---@param name string
---@param ... moonlab.compiler.Value
---@return moonlab.compiler.Values
function Builder:in_lua(name, ...)
  return self:call(self:from_prelude(name), { ... })
end

---@param name string
---@return moonlab.compiler.Value
function Builder:from_prelude(name)
  local program = self.program
  program.own_world = program.own_world or world.new(prelude)
  return { type = program:type_of(prelude[name], program.own_world) }
end

---@param values moonlab.compiler.Values
---@param count integer
---@return moonlab.compiler.Value[] exactly That many.
function Builder:take(values, count)
  local taken = {}
  for i = 1, count do
    if values[i] then
      taken[i] = values[i]
    elseif values.rest then
      taken[i] = self:item(values.rest, M.constant(i - #values))
    else
      taken[i] = M.constant(nil)
    end
  end
  return taken
end

local MOST_SPREAD = 12

---@param values moonlab.compiler.Values
---@return moonlab.compiler.Values flat With no `rest`.
function Builder:flatten(values)
  if not values.rest then
    return values
  end
  local flat = self:take(values, #values + MOST_SPREAD + 1) --[[@as moonlab.compiler.Values]]
  self:narrow(table.remove(flat), types.NIL, ("more than %d values are passed on at once"):format(MOST_SPREAD))
  flat.least = #values
  return flat
end

---@param values moonlab.compiler.Values
---@return moonlab.compiler.Value[] all For a function that tells nil from nothing.
function Builder:all(values)
  values = self:flatten(values)
  local all = {}
  for i, value in ipairs(values) do
    if i > (values.least or i) then
      self:guard(self:is(value, ~types.NIL), "the number of arguments varies")
      self:assume(value, ~types.NIL)
    end
    all[i] = self:current(value)
  end
  return all
end

return M
