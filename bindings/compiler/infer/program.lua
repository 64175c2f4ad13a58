-- All that is known about one set of rules, and the constants that they reach.
local bytecode = require("moonlab.compiler.read.bytecode")
local refusal = require("moonlab.compiler.refusal")
local shapes = require("moonlab.compiler.infer.shapes")
local types = require("moonlab.compiler.infer.types")
local world = require("moonlab.compiler.read.world")

local M = {}

local MOST_METATABLES = 63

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
---@field closure? function A constant one.
---@field world? moonlab.compiler.World
---@field captured? moonlab.compiler.Type[] The upvalues, of one that is made while the rules run.
---@field cells? table<integer, true> Which of those are cells.
---@field internal? boolean Part of the compiler's prelude.
---@field shared? moonlab.compiler.Instance

---@class moonlab.compiler.Program
---@field world moonlab.compiler.World
---@field own_world? moonlab.compiler.World The prelude's, whose facts always hold.
---@field recursive? boolean A state can be nested without end.
---@field changed boolean Whether anything was learned in this pass.
---@field is_settled? boolean The analysis is over.
---@field pass integer
---@field constants table<any, moonlab.compiler.Type>
---@field metatables moonlab.compiler.Object[]
---@field tasks function[]
---@field ids integer
---@field instances integer
---@field identities { a: moonlab.compiler.Type, b: moonlab.compiler.Type, place: string }[] Tables compared by address.
---@field strings moonlab.compiler.Type The strings' metatable.
---@field loaded moonlab.compiler.Object package.loaded
---@field state moonlab.compiler.Type
---@field irregular boolean A state that a rule gives may be no state, or may hold whole floats.
---@field entries table<string, table> By rule: a function that takes and gives tagged values.
---@field genes? table
local Program = {}
Program.__index = Program

---@param seen moonlab.compiler.World
---@return moonlab.compiler.Program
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
---@param t moonlab.compiler.Type
---@param widen? boolean
---@return boolean grew
function Program:learn(holder, key, t, widen)
  local before = holder[key] or types.none
  local after = types.join(before, t, widen)
  holder[key], self.changed = after, self.changed or after ~= before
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

---@param metatable moonlab.compiler.Object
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
---@return moonlab.compiler.Type raw
function Object:field(key)
  return self.program:type_of(self.world:look("field", self.value, key), self.world)
end

---@return moonlab.compiler.Object?
function Object:metatable()
  return self.program:type_of(self.world:look("metatable", self.value), self.world).object
end

---@return moonlab.compiler.Shape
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
