-- Calls. Each place that calls a function gets its own instance of it, typed for the arguments given there.
local builder = require("moonlab.compiler.infer.builder")
local flow = require("moonlab.compiler.read.flow")
local instructions = require("moonlab.compiler.infer.instructions")
local library = require("moonlab.compiler.infer.library")
local metatables = require("moonlab.compiler.infer.metatables")
local ops = require("moonlab.compiler.ir.operations")
local outside = require("moonlab.compiler.infer.library.outside")
local statements = require("moonlab.compiler.ir.statements")
local types = require("moonlab.compiler.infer.types")

local M = {}

-- Past these, all further calls of a function share one instance.
local MOST_INSTANCES, DEEPEST_INSTANCE = 250, 16
local MOST_NODES = 20000

---A block, in one version.
---@class moonlab.compiler.Node
---@field id integer
---@field block moonlab.compiler.Block
---@field types table<integer, moonlab.compiler.Type> Of the live registers.
---@field loops table[] The `pairs` loops around it, each in one phase.
---@field copies? integer
---@field statements? moonlab.compiler.Statement[]
---@field owned table
---@field visit? integer
---@field waiting? boolean

---The types of arguments or results.
---@class moonlab.compiler.Signature
---@field [integer] moonlab.compiler.Type
---@field least? integer Nil until there is a first list.

---@class moonlab.compiler.Instance
---@field program moonlab.compiler.Program
---@field callee moonlab.compiler.Callee
---@field caller? moonlab.compiler.Instance
---@field place string Of the call.
---@field depth integer
---@field parameters moonlab.compiler.Signature
---@field results moonlab.compiler.Signature
---@field nodes table<string, moonlab.compiler.Node>
---@field sums table<table, integer[]> By loop: the registers that it turns from integers into floats.
---@field reached moonlab.compiler.Node[] By the last analysis; the first is the entry.
---@field entry moonlab.compiler.Node
---@field visit integer
---@field result? moonlab.compiler.Type Of a function through which the host calls a rule.
---@field pass? integer
---@field is_protected? boolean It is called under a pcall.
---@field counts? boolean Its results may be those of the whole function, whose number matters.
---@field has_loops? boolean That charge by the turn.
---@field calls_loops? boolean It calls a function that has, at any depth.
---@field active? boolean
---@field recursive? boolean
local Instance = {}
Instance.__index = Instance

---@class moonlab.compiler.Builder
local Builder = builder.Builder

local START = { pc = 0, boxed = {}, instructions = { { pc = 1, open = true } } }

---@param program moonlab.compiler.Program
---@param callee moonlab.compiler.Callee
---@param caller moonlab.compiler.Instance?
---@param place string
---@return moonlab.compiler.Instance
function M.instance(program, callee, caller, place)
  program.instances = program.instances + 1
  return setmetatable({
    program = program, callee = callee, caller = caller, place = place, depth = caller and caller.depth + 1 or 0,
    is_protected = caller and caller.is_protected, parameters = {}, results = {}, nodes = {}, sums = {}, visit = 0,
    entry = { id = program:new_id(), block = START, types = {}, loops = {}, owned = {} },
  }, Instance)
end

---@param program moonlab.compiler.Program
---@param signature moonlab.compiler.Signature
---@param values moonlab.compiler.Values
---@return boolean grew
local function learn_all(program, signature, values)
  local least = math.min(values.least or #values, signature.least or #values)
  local grew = least ~= signature.least
  for i = 1, math.max(#values, #signature) do
    if signature.least and not signature[i] then
      signature[i] = types.null -- the earlier lists were shorter
    end
    grew = program:learn(signature, i, values[i] and values[i].type or types.null, true) or grew
  end
  signature.least, program.changed = least, program.changed or grew
  return grew
end

---@param pc integer
---@param around table[] The loops around the block that jumps.
---@param changed? table
---@param version string
---@return moonlab.compiler.Node
function Instance:node(pc, around, changed, version)
  local loops, name, copies = {}, pc .. version, 1
  for _, loop in ipairs(around) do
    if pc >= loop.first and pc <= loop.last and not (changed and changed.first == loop.first) then
      loops[#loops + 1] = loop
    end
  end
  if changed then
    table.insert(loops, changed)
  end
  for _, loop in ipairs(loops) do
    name, copies = name .. string.pack("s4", loop.phase), copies * loop.copies
  end
  if not self.nodes[name] then
    local block = flow.blocks(self.callee.proto)[pc]
    self.nodes[name] = {
      id = self.program:new_id(), block = block, types = {}, loops = loops, copies = copies, owned = {},
    }
    self.program.changed = true
  end
  return self.nodes[name]
end

---Puts a node on the work list when it is first reached, and again when its types have grown.
---@param node moonlab.compiler.Node
---@param grew boolean
function Instance:reach(node, grew)
  if node.visit ~= self.visit then
    node.visit, node.waiting = self.visit, true
    table.insert(self.reached, node)
  end
  node.waiting = node.waiting or grew
end

---@param i integer
---@return moonlab.compiler.Value
function Instance:parameter(i)
  return { type = self.parameters[i], parameter = i }
end

---@return moonlab.compiler.Values
function Instance:varargs()
  local named = self.callee.proto.parameters
  local values = { least = self.parameters.least - named }
  for i = named + 1, #self.parameters do
    values[i - named] = self:parameter(i)
  end
  return values
end

---Where nothing has counted them, the nils at the end are taken to be absent.
---@param values moonlab.compiler.Values
function Builder:note_count(values)
  local least = values.least or #values
  local function up_to(i)
    if i == least then
      return builder.constant(i)
    end
    return self:split(values[i], types.NIL, function() return up_to(i - 1) end,
      function() return builder.constant(i) end)
  end
  local count
  if values.counted and least < #values then
    count = self:compute(ops.add_integers, types.integer, self:compute(ops.result_count, types.integer), values.counted)
  else
    count = up_to(#values)
  end
  self:compute(ops.set_result_count, nil, count)
end

---@param b moonlab.compiler.Builder
---@param values moonlab.compiler.Values
function Instance:leave(b, values)
  learn_all(self.program, self.results, values)
  if self.counts and self.results.least < #self.results then
    b:note_count(values)
  end
  b:add(statements.leave(values))
end

---@return moonlab.compiler.Node? earliest Of those that wait, so that loops settle before what follows them.
function Instance:next_node()
  local earliest
  for _, node in ipairs(self.reached) do
    if node.waiting and not (earliest and earliest.block.pc <= node.block.pc) then
      earliest = node
    end
  end
  return earliest
end

---@param start fun(b: moonlab.compiler.Builder) Builds the entry.
function Instance:analyse(start)
  self.active, self.pass, self.visit, self.reached = true, self.program.pass, self.visit + 1, { self.entry }
  builder.attempt(function() start(builder.new(self, self.entry)) end)
  for node in self.next_node, self do
    local b = builder.new(self, node)
    node.waiting = false
    if #self.reached > MOST_NODES then
      b:refuse("the function is too large to compile")
    end
    builder.attempt(function()
      for _, instruction in ipairs(node.block.instructions) do
        instructions.run(b, instruction)
      end
    end)
  end
  self.active = false
end

local function enter_function(b)
  b.program.place = b:place()
  for i = 1, b.instance.callee.proto.parameters do
    b.registers[i - 1] = b.instance:parameter(i)
  end
  b:jump(1)
end

---Whether the call goes down into its first argument, as a deep copy does. Each level then gets its own types.
local function descends(ancestor, argument)
  local outer = ancestor.parameters[1]
  if not (argument and outer and outer.kinds & types.TABLE ~= 0) then
    return false
  elseif argument.type.kinds & types.TABLE == 0 then
    return true
  elseif argument.type.object and outer.object then
    return argument.type.object ~= outer.object
  end
  local shape = types.shape(argument.type)
  for _, held in next, types.shape(outer).slots do
    if held.kinds & types.TABLE ~= 0 and types.shape(held) == shape then
      return shape ~= types.shape(outer)
    end
  end
  return false
end

local function instance_for(b, callee, arguments)
  local ancestor = b.instance
  while ancestor and ancestor.callee ~= callee do
    ancestor = ancestor.caller
  end
  local is_at_limit = b.program.instances >= MOST_INSTANCES or b.instance.depth >= DEEPEST_INSTANCE
  if ancestor and (is_at_limit or not descends(ancestor, arguments[1])) then
    return ancestor
  elseif is_at_limit then
    callee.shared = callee.shared or M.instance(b.program, callee, b.instance, b:place())
    return callee.shared
  end
  local instance = M.instance(b.program, callee, b.instance, b:place())
  instance.counts = b.instance.counts and b.instruction.open
  return instance
end

local function call_lua(b, callee, closure, values, succeeded)
  local proto = callee.proto
  local arguments = proto.vararg and b:flatten(values) or {}
  if #arguments <= proto.parameters then
    arguments = b:take(values, proto.parameters)
  end
  local current = { least = math.max(arguments.least or #arguments, proto.parameters) }
  for i, argument in ipairs(arguments) do
    current[i] = b:current(argument)
  end
  local instance = b:own(callee, function() return instance_for(b, callee, current) end)
  local grew = learn_all(b.program, instance.parameters, current)
  instance.is_protected = instance.is_protected or succeeded ~= nil
  if instance.active then
    b.program.changed = b.program.changed or not instance.recursive
    instance.recursive = true
  elseif grew or instance.pass ~= b.program.pass then
    instance:analyse(enter_function)
  end
  b.instance.calls_loops = b.instance.calls_loops or instance.has_loops or instance.calls_loops
  local results = { least = instance.results.least, counted = instance.counts and 0 or nil }
  for i, t in ipairs(instance.results) do
    results[i] = b:temporary(t)
  end
  b:add(statements.call(instance, callee.captured and closure, current, results, succeeded))
  if not (results.least or succeeded) then
    b:stop()
  end
  return results
end

---@param arguments moonlab.compiler.Values The function, and its own.
---@return moonlab.compiler.Value succeeded
---@return moonlab.compiler.Values results With no `least` if it never does.
function Builder:call_protected(arguments)
  local succeeded, apply = self:temporary(types.boolean), self:from_prelude("apply")
  return succeeded, call_lua(self, apply.type.callees[1], apply, arguments, succeeded)
end

---Where the value may be one of several functions, a binary search on its id picks the call.
local function call_function(b, callable, arguments)
  callable = b:narrow(callable, types.FUNCTION, "this value cannot be called in compiled code")
  local callees = callable.type.callees --[[@as moonlab.compiler.Callee[] ]]
  local function among(first, last)
    local callee, middle = callees[first], (first + last) // 2
    if first == last and callee.proto then
      return outside.call_method(b, callee, arguments) or call_lua(b, callee, callable, arguments)
    elseif first == last then
      return library.call(b, callee, arguments)
    end
    return b:choose(b:compute(ops.is_function_up_to, types.boolean, callable, callees[middle].id),
      function() return among(first, middle) end, function() return among(middle + 1, last) end)
  end
  return among(1, #callees)
end

---@param callable moonlab.compiler.Value
---@param arguments moonlab.compiler.Values
---@return moonlab.compiler.Values
function Builder:call(callable, arguments)
  return metatables.by_metatable(self, callable, "__call", function(handler)
    local all = { callable, least = arguments.least and arguments.least + 1, rest = arguments.rest }
    return call_function(self, handler, table.move(arguments, 1, #arguments, 2, all))
  end, function() return call_function(self, callable, arguments) end)
end

return M
