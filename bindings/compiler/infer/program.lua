-- All that is known about one set of rules, and the constants that they reach.
local bytecode = require("moonlab.compiler.read.bytecode")
local refusal = require("moonlab.compiler.refusal")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")
local wholes = require("moonlab.compiler.whole")
local world = require("moonlab.compiler.read.world")

local M = {}

local MOST_METATABLES = 63
-- Past this many values, a whole function's data is copied in much sooner than it is analysed and compiled.
local MOST_BUILT_IN = 4000

---A constant table. Its fields are read while compiling, and only if that will not do does it become data.
---@class moonlab.compiler.Object
---@field program moonlab.compiler.Program
---@field world moonlab.compiler.World
---@field value table
---@field shape? moonlab.compiler.Shape
---@field keys? any[] Set with the shape.
---@field metatable_number? integer
local Object = {}
Object.__index = Object

---A function: one of the library, a constant closure, or those made at one place in the rules.
---@class moonlab.compiler.Callee
---@field id integer
---@field builtin? string|false The library's name for a C function; false when it is unknown.
---@field proto? moonlab.compiler.Prototype
---@field name? string By which a constant one was first reached.
---@field closure? function A constant one.
---@field world? moonlab.compiler.World
---@field captured? moonlab.compiler.Type[] The upvalues, of one that is made while the rules run.
---@field cells? table<integer, true> Which of those are cells.
---@field origins? table<integer, { callee: moonlab.compiler.Callee, index: integer }> Those of a constant closure.
---@field internal? boolean Part of the compiler's prelude.
---@field shared? moonlab.compiler.Instance For all its further calls, once there are too many instances.
---@field leaves? boolean It is among the program's `leaving`.

---@class moonlab.compiler.Program
---@field world moonlab.compiler.World
---@field own_world? moonlab.compiler.World The prelude's, whose facts always hold.
---@field recursive? boolean A state can be nested without end.
---@field changed boolean Whether anything was learned in this pass.
---@field is_settled? boolean The analysis is over.
---@field pass integer
---@field place? string Of the latest call that the analysis has entered.
---@field constants table<any, moonlab.compiler.Type>
---@field metatables moonlab.compiler.Object[]
---@field tasks function[]
---@field ids integer
---@field instances integer
---@field strings moonlab.compiler.Type The strings' metatable.
---@field loaded moonlab.compiler.Object package.loaded
---@field state moonlab.compiler.Type
---@field irregular boolean A state that a rule gives may be no state, or may hold whole floats.
---@field entries table<string, table> By rule: a function that takes and gives tagged values.
---@field action? moonlab.compiler.Type
---@field genes? table
---@field is_whole? boolean It is a function for moonlab.compile.
---@field objects moonlab.compiler.Object[] Of `world`.
---@field functions moonlab.compiler.Callee[] The constant ones of `world`.
---@field imports moonlab.compiler.Imports
---@field is_outdated? boolean More has become imported, so the analysis must start again.
---@field mismatches integer How often imported data has not fitted a build of these rules.
---@field group_of table<table, moonlab.compiler.Group> The tables that variables reach.
---@field measured table<table, true> The constant tables whose size has been counted.
---@field variables moonlab.compiler.Variable[]
---@field variables_of table<any, table> By an upvalue's id, or by a table and then a key.
---@field written_at? string A place that may write a table of an earlier call.
---@field has_effects? boolean It draws random numbers, or sets a net's weights.
---@field collects boolean What a call makes may outlive it, so the build needs the collector. Set after each pass.
---@field crossings moonlab.compiler.Crossing[] Of this pass, but for the variables.
---@field leaving moonlab.compiler.Callee[] Made while the code runs, and they cross.
---@field calls_out moonlab.compiler.CallOut[]
---@field thrown moonlab.compiler.Type What pcall may catch.
local Program = {}
Program.__index = Program

---@param seen moonlab.compiler.World
---@param imports moonlab.compiler.Imports
---@return moonlab.compiler.Program
function M.new(seen, imports)
  return setmetatable({
    world = seen, changed = true, pass = 0, constants = {}, metatables = {}, tasks = {}, ids = 0, instances = 0,
    state = types.none, entries = {}, objects = {}, functions = {}, imports = imports, mismatches = 0, measured = {},
    group_of = {}, variables = {}, variables_of = {}, crossings = {}, calls_out = {}, leaving = {}, thrown = types.none,
    collects = false,
  }, Program)
end

---@param reason string
function Program:refuse(reason)
  refusal.raise(self.place, reason)
end

---@param set table One of those in `imports`.
---@param member any
function Program:add_import(set, member)
  if not set[member] then
    set[member], self.is_outdated = true, true
  end
end

---@param value table
---@return boolean
function Program:is_imported(value)
  return self.imports.tables[value] or self.group_of[value] ~= nil
end

---@return integer
function Program:new_id()
  self.ids = self.ids + 1
  return self.ids
end

---Runs a change to the shapes now, or after the one that is under way: merging two shapes merges more.
---@param task function
function Program:in_turn(task)
  local tasks = self.tasks
  tasks[#tasks + 1] = task
  if #tasks == 1 then
    for _, waiting in ipairs(tasks) do
      waiting()
    end
    self.tasks = {}
  end
end

---Joins a type into `holder[key]`.
---@param holder table
---@param key any
---@param t moonlab.compiler.Type
---@param widen? boolean
---@return boolean grew
function Program:learn(holder, key, t, widen)
  local before = holder[key] or types.none
  local after = types.join(before, t, widen)
  holder[key] = after
  self.changed = self.changed or after ~= before
  return after ~= before
end

---@param name string
---@return moonlab.compiler.Type function_type Of a function that only the compiler has.
function Program:builtin(name)
  self.constants[name] = self.constants[name]
    or { kinds = types.FUNCTION, callees = { { id = self:new_id(), builtin = name } } }
  return self.constants[name]
end

---@param value any
---@param seen moonlab.compiler.World Through which it was reached.
---@return moonlab.compiler.Type
function Program:type_of(value, seen)
  local kind = type(value)
  if kind == "userdata" or kind == "thread" then
    return { kinds = types.OPAQUE, userdata = value }
  elseif kind ~= "table" and kind ~= "function" then
    return types.of(value)
  elseif kind == "function" then
    return self:function_type(value, seen)
  elseif not self.constants[value] then
    local object = setmetatable({ program = self, world = seen, value = value }, Object)
    self.constants[value] = { kinds = types.TABLE, object = object, old = true }
    if seen == self.world then
      table.insert(self.objects, object)
    end
  end
  return self.constants[value]
end

---@param value function
---@param seen moonlab.compiler.World
---@return moonlab.compiler.Type
function Program:function_type(value, seen)
  local code = seen:look("code", value)
  if wholes.of(value) then
    return self:function_type(seen:look("body", value), seen)
  end
  local t = world.library[value] and self:builtin(code) or self.constants[value]
  if not t then
    local callee = code and { proto = bytecode.read(value), world = seen } or { builtin = false }
    callee.id, callee.internal = self:new_id(), seen ~= self.world
    t = { kinds = types.FUNCTION, callees = { callee } }
    self.constants[value] = t
  end
  local callee = t.callees[1]
  if not callee.closure then
    callee.closure = value
    table.insert(self.functions, callee)
  end
  return t
end

---@param metatable moonlab.compiler.Object
function Program:number_metatable(metatable)
  if not metatable.metatable_number then
    if #self.metatables == MOST_METATABLES then
      refusal.raise(nil, ("the rules use more than %d metatables"):format(MOST_METATABLES))
    end
    table.insert(self.metatables, metatable)
    metatable.metatable_number = #self.metatables
    for _, event in ipairs(shapes.UNCOMPILED_EVENTS) do
      if metatable:field(event).kinds ~= types.NIL then
        refusal.raise(nil, ("a metatable with %s is not compiled"):format(event))
      end
    end
  end
end

---@param key any
---@return moonlab.compiler.Type raw
function Object:field(key)
  return self.program:type_of(self.world:look("field", self.value, key), self.world)
end

---@return moonlab.compiler.Object?
function Object:metatable()
  local program, metatable = self.program, self.world:look("metatable", self.value)
  if metatable and program:is_imported(metatable) then
    program:add_import(program.imports.tables, self.value)
  end
  return program:type_of(metatable, self.world).object
end

---@return boolean has Whether one of its fields changes, or holds a table that does.
function Object:has_variables()
  for _, value in next, self.value do
    if type(value) == "table" and self.program:is_imported(value) then
      return true
    end
  end
  return self.program.imports.fields[self.value] ~= nil
end

---@return boolean is_bulky Whether it reaches many values that were not counted before, and only plain data.
function Object:is_bulky()
  local measured, waiting, count = self.program.measured, {}, 0
  local function reach(value)
    if type(value) == "table" and not measured[value] then
      measured[value] = true
      table.insert(waiting, value)
    end
    return type(value) == "table" or world.is_scalar(value)
  end
  reach(self.value)
  for _, reached in ipairs(waiting) do
    for key, value in next, reached do
      if not (reach(key) and reach(value)) then
        return false
      end
      count = count + 1
    end
  end
  return count > MOST_BUILT_IN
end

---@return moonlab.compiler.Shape
function Object:as_shape()
  if not self.shape then
    if self.program.is_whole and not self.program:is_imported(self.value) and self:is_bulky() then
      self.program:add_import(self.program.imports.tables, self.value)
      self.program:refuse("the analysis starts again")
    end
    local shape = shapes.new(self.program)
    self.shape, self.keys, self.program.changed = shape, self.world:keys(self.value), true
    self.program:in_turn(function()
      shape:absorb(self.keys, function(key)
        local held = self:field(key)
        return self.program:type_of(key, self.world), held
      end)
      local metatable = self:metatable()
      if metatable then
        shape:add_metatable(metatable)
      end
    end)
  end
  return self.shape
end

return M
