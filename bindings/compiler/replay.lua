-- When the interpreter makes a failed call again, it must not write what the compiled code has written. Until it has
-- come that far, the output functions do nothing, and the clocks give what they gave before.
local world = require("moonlab.compiler.read.world")

local M = {}

---@class moonlab.compiler.Failure
---@field outputs integer The calls that wrote.
---@field readings? number[] Of the clocks.
---@field facts table
---@field objects any[]

local function give_file(file)
  return file
end

local function give_output()
  return io.output()
end

---A __tostring may have effects, which were undone with the rest.
local function call_tostrings(values)
  for i = 1, values.n do
    local metatable = debug.getmetatable(values[i])
    if metatable and rawget(metatable, "__tostring") then
      values[i] = tostring(values[i])
    end
  end
end

---What each gives in place of writing.
local OUTPUT = {
  print = function() end, ["io.write"] = give_output, ["io.flush"] = give_output, ["file.write"] = give_file,
  ["file.flush"] = give_file,
}
local CLOCKS = { ["os.clock"] = true, ["os.time"] = true, ["moonlab.clock"] = true }

---@param name string|false|nil The library's for a function.
---@return boolean
function M.stands_in_for(name)
  return (OUTPUT[name] or CLOCKS[name]) ~= nil
end

local function set(look, holder, key, value)
  if look == "upvalue" then
    debug.setupvalue(holder, key, value)
  else
    rawset(holder, key, value)
  end
end

---@param failure moonlab.compiler.Failure
---@return table? guard Close it after the call.
function M.skip_output(failure)
  local to_skip, readings, read, replaced = failure.outputs, failure.readings or {}, 0, {}
  if to_skip == 0 then
    return nil
  end
  local function restore()
    to_skip = 0
    for _, edge in ipairs(replaced) do
      if world.peek(edge.look, edge.holder, edge.key) == edge.stand_in then
        set(edge.look, edge.holder, edge.key, edge.original)
      end
    end
  end
  local function stand_in_for(original, name)
    return function(...)
      local values = table.pack(...)
      if name == "print" and to_skip > 0 then
        call_tostrings(values)
      end
      if to_skip == 0 then
        return original(table.unpack(values, 1, values.n))
      elseif CLOCKS[name] then
        read = read + 1
        return readings[read] or original(...)
      end
      to_skip = to_skip - 1
      if to_skip == 0 then
        restore()
      end
      return OUTPUT[name](...)
    end
  end
  local facts, objects = failure.facts, failure.objects
  for i = 1, facts.n, world.FACT_SIZE do
    local look, holder, key, seen = facts[i], objects[facts[i + 1]], facts[i + 2], facts[i + 3]
    local original = type(seen) == "table" and objects[seen[1]]
    local name = original and world.library[original]
    if type(key) == "table" then
      key = objects[key[1]]
    end
    if M.stands_in_for(name) and (look == "field" or look == "upvalue") then
      local edge = { look = look, holder = holder, key = key, original = original }
      edge.stand_in = stand_in_for(original, name)
      table.insert(replaced, edge)
      set(look, holder, key, edge.stand_in)
    end
  end
  return setmetatable({}, { __close = restore })
end

local CALL = "local pass, body, arguments, unpack = ... return pass(body(unpack(arguments, 1, arguments.n)))"

local function pass(...)
  return ...
end

---Calls the body from what seems to be the caller's line, which `error(message, 2)` names.
---@param caller? { source: string, currentline: integer }
---@param body function
---@param arguments table
---@return any ...
function M.call_as(caller, body, arguments)
  local line = caller and caller.currentline or 0
  local call = assert(load(("\n"):rep(line - 1) .. CALL, caller and caller.source))
  if line <= 0 then -- the caller is C, which has no line to name
    call = assert(load(string.dump(call, true)))
  end
  return call(pass, body, arguments, table.unpack)
end

return M
