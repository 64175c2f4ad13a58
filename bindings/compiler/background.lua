-- Compiles in a copy of this process, while the job goes on in the interpreter.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.compiler")
local process = require("moonlab.native.process")

local M = {}

---@class moonlab.compiler.Background
---@field order moonlab.compiler.Order
---@field child any
---@field parent integer
local Background = {}
Background.__index = Background

---@param value any Plain data.
---@param parts string[]
local function spell(value, parts)
  if type(value) ~= "table" then
    parts[#parts + 1] = ("%q"):format(value)
    return
  end
  parts[#parts + 1] = "{"
  for i = 1, value.n or #value do
    spell(value[i], parts)
    parts[#parts + 1] = ","
  end
  for key, field in next, value do
    if type(key) == "string" then
      parts[#parts + 1] = key .. "="
      spell(field, parts)
      parts[#parts + 1] = ","
    end
  end
  parts[#parts + 1] = "}"
end

---The user's finalisers must not run a second time here, nor their hooks at all.
local function work(order, parent)
  collectgarbage("stop")
  debug.sethook()
  native.step_back()
  local parts = { "return " }
  spell(require("moonlab.compiler.compile").compile(order), parts)
  parent:send(string.dump(assert(load(table.concat(parts), "=outcome", "t")), true))
end

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Background? started
---@return string? why
function M.start(order)
  local ok, child = errors.catch(process.fork, function(parent)
    work(order, parent)
  end, { capture = "together" })
  if ok then
    return setmetatable({ order = order, child = child, parent = native.process_id() }, Background), nil
  end
  return nil, "no process can be started for the compiler"
end

---@return moonlab.compiler.Outcome|"running"|"lost" outcome It is lost to a process that was forked meanwhile.
function Background:poll()
  if native.process_id() ~= self.parent then
    return "lost"
  end
  local message, reason = self.child:receive(0)
  if reason == "timeout" then
    return "running"
  end
  local child <close> = self.child
  if not message then
    return { facts = { n = 0 }, why = "the compiler stopped: " .. child:output():match("[^\n]*") }
  end
  return assert(load(message, "=outcome", "b", {}))()
end

return M
