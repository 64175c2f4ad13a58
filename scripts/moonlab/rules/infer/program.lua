-- All that is known about one set of rules, and the constants that they reach.
local bytecode = require("moonlab.rules.read.bytecode")
local refusal = require("moonlab.rules.refusal")
local shapes = require("moonlab.rules.infer.shapes")
local types = require("moonlab.rules.infer.types")
local world = require("moonlab.rules.read.world")

local M = {}

local MOST_METATABLES = 63

---A constant table. Its fields are read while compiling, and only if that will not do does it become data.
---@class moonlab.rules.Object
---@field program moonlab.rules.Program
---@field world moonlab.rules.World
---@field value table
---@field shape? moonlab.rules.Shape
---@field keys? any[] Set with the shape.
---@field metatable_number? integer
local Object = {}
Object.__index = Object

---A function: one of the library, a constant closure, or those made at one place in the rules.
---@class moonlab.rules.Callee
---@field id integer
---@field builtin? string|false The library's name for a C function; false when it is unknown.
---@field proto? moonlab.rules.Prototype
---@field closure? function A constant one.
---@field world? moonlab.rules.World
---@field captured? moonlab.rules.Type[] The upvalues, of one that is made while the rules run.
---@field cells? table<integer, true> Which of those are cells.
---@field internal? boolean Part of the compiler's prelude.
---@field shared? moonlab.rules.Instance

---@class moonlab.rules.Program
---@field world moonlab.rules.World
---@field own_world? moonlab.rules.World The prelude's, whose facts always hold.
---@field recursive? boolean A state can be nested without end.
---@field changed boolean Whether anything was learned in this pass.
---@field pass integer
---@field constants table<any, moonlab.rules.Type>
---@field metatables moonlab.rules.Object[]
---@field tasks function[]
---@field ids integer
---@field instances integer
---@field identities { a: moonlab.rules.Type, b: moonlab.rules.Type, place: string }[] Tables compared by address.
---@field strings moonlab.rules.Type The strings' metatable.
---@field loaded moonlab.rules.Object package.loaded
---@field state moonlab.rules.Type
---@field irregular boolean A state that a rule gives may be no state, or may hold whole floats.
---@field entries table<string, table> By rule: a function that takes and gives tagged values.
---@field genes? table
local Program = {}
Program.__index = Program

---@param seen moonlab.rules.World
---@return moonlab.rules.Program
function M.new(seen)
  return setmetatable({
    world = seen, changed = true, pass = 0, constants = {}, metatables = {}, tasks = {}, ids = 0, instances = 0,
    identities = {}, state = types.none, entries = {},
  }, Program)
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
---@param t moonlab.rules.Type
---@param widen? boolean
---@return boolean grew
function Program:learn(holder, key, t, widen)
  local before = holder[key] or types.none
  local after = types.join(before, t, widen)
  holder[key], self.changed = after, self.changed or after ~= before
  return after ~= before
end

---@param name string
---@return moonlab.rules.Type function_type Of a function that only the compiler has.
function Program:builtin(name)
  self.constants[name] = self.constants[name]
    or { kinds = types.FUNCTION, callees = { { id = self:new_id(), builtin = name } } }
  return self.constants[name]
end

---@param value any
---@param seen moonlab.rules.World Through which it was reached.
---@return moonlab.rules.Type
function Program:type_of(value, seen)
  local kind = type(value)
  if kind == "userdata" or kind == "thread" then
    return types.opaque
  elseif kind ~= "table" and kind ~= "function" then
    return types.of(value)
  end
  local code = kind == "function" and seen:look("code", value)
  if world.library[value] then
    return self:builtin(code)
  elseif self.constants[value] then
    return self.constants[value]
  elseif kind == "table" then
    local object = setmetatable({ program = self, world = seen, value = value }, Object)
    self.constants[value] = { kinds = types.TABLE, object = object, old = true }
  else
    local callee = code and { proto = bytecode.read(value), closure = value, world = seen } or { builtin = false }
    callee.id, callee.internal = self:new_id(), seen ~= self.world
    self.constants[value] = { kinds = types.FUNCTION, callees = { callee } }
  end
  return self.constants[value]
end

---@param metatable moonlab.rules.Object
function Program:number_metatable(metatable)
  if not metatable.metatable_number then
    if #self.metatables == MOST_METATABLES then
      refusal.raise(nil, ("the rules use more than %d metatables"):format(MOST_METATABLES))
    end
    table.insert(self.metatables, metatable)
    metatable.metatable_number = #self.metatables
    for _, event in ipairs({ "__mode", "__gc", "__metatable" }) do
      if metatable:field(event).kinds ~= types.NIL then
        refusal.raise(nil, ("a metatable with %s is not compiled"):format(event))
      end
    end
  end
end

---@param key any
---@return moonlab.rules.Type raw
function Object:field(key)
  return self.program:type_of(self.world:look("field", self.value, key), self.world)
end

---@return moonlab.rules.Object?
function Object:metatable()
  return self.program:type_of(self.world:look("metatable", self.value), self.world).object
end

---@return moonlab.rules.Shape
function Object:as_shape()
  if not self.shape then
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
