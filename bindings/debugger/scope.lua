-- The variables of one call on a stopped stack, as the scope of typed Lua.
local native = require("moonlab.native.debugger")

local M = {}

---@class moonlab.debugger.Frame: moonlab.Frame
---@field thread? thread Nil when the call is over, as after an error. Its variables are then copies.
---@field depth? integer The calls on that thread up to this one.

---@class moonlab.debugger.Scope: moonlab.Scope
---@field locals table<string, { frame: moonlab.debugger.Frame?, variable: moonlab.Variable }>
---@field typed table<string, moonlab.Variable> The locals that were declared at the prompt.
local Scope = {}
Scope.__index = Scope

---A function holds only those of its file's locals that it uses, so the others are taken from the file's own call.
---@param frames moonlab.debugger.Frame[]
---@param at integer
---@param typed table<string, moonlab.Variable>
---@return moonlab.debugger.Scope
function M.new(frames, at, typed)
  local locals = {}
  for i = #frames, at, -1 do
    local frame = frames[i]
    if i == at or (frame.what == "main" and frame.source == frames[at].source) then
      for _, variable in ipairs(frame.declared) do
        locals[variable.name] = { frame = frame, variable = variable }
      end
    end
  end
  for name, variable in next, typed do
    locals[name] = locals[name] or { variable = variable }
  end
  return setmetatable({ locals = locals, typed = typed }, Scope)
end

---@param frame moonlab.debugger.Frame
---@return integer
local function level_of(frame)
  return native.depth(frame.thread) - frame.depth
end

---@param name string
---@return any
function Scope:lookup(name)
  if not self.locals[name] then
    return _G[name]
  end
  local frame, variable = self.locals[name].frame, self.locals[name].variable
  if frame and variable.is_upvalue then
    return (select(2, debug.getupvalue(frame.func, variable.index)))
  elseif frame and frame.thread then
    return (select(2, debug.getlocal(frame.thread, level_of(frame), variable.index)))
  end
  return variable.value
end

---@param name string
---@param value any
function Scope:assign(name, value)
  if not self.locals[name] then
    _G[name] = value
    return
  end
  local frame, variable = self.locals[name].frame, self.locals[name].variable
  variable.value = value
  if frame and variable.is_upvalue then
    debug.setupvalue(frame.func, variable.index, value)
  elseif frame and frame.thread then
    debug.setlocal(frame.thread, level_of(frame), variable.index, value)
  end
end

---Compiles an expression, whose values are returned, or else statements. Raises for a mistake of syntax.
---@param code string
---@return function
function Scope:compile(code)
  local declared = code:match("^local%s+([%a_][%w_]*)%s*=")
  if declared and not self.locals[declared] then
    self.typed[declared] = { name = declared, index = 0 }
    self.locals[declared] = { variable = self.typed[declared] }
  end
  if declared then
    code = code:gsub("^local", "")
  end
  local environment = setmetatable({}, {
    __index = function(_, name)
      return self:lookup(name)
    end,
    __newindex = function(_, name, value)
      self:assign(name, value)
    end,
  })
  local chunk, reason = load("return " .. code, "=typed", "t", environment)
  if not chunk then
    chunk, reason = load(code, "=typed", "t", environment)
  end
  return chunk or error(reason, 0)
end

return M
