-- The user's own calls on a stack, with their variables.
local errors = require("moonlab.support.errors")

local M = {}

---Looking at a level takes as long as it is deep, so an endless recursion is not searched to its end.
local DEEPEST_LOOK = 400

---@class moonlab.Variable
---@field name string
---@field value any
---@field index integer For debug.setlocal or debug.setupvalue.
---@field is_upvalue? boolean

---@class moonlab.Frame: debuginfo
---@field level integer Where it stood on its stack.
---@field declared moonlab.Variable[] Upvalues, then locals. A later one hides an earlier one of its name.
---@field variables table<string, any> The values of those.

---@param frame moonlab.Frame
---@param name string
---@param value any
---@param index integer
---@param is_upvalue? boolean
local function declare(frame, name, value, index, is_upvalue)
  if name:find("^[%a_]") and name ~= "_ENV" then
    table.insert(frame.declared, { name = name, value = value, index = index, is_upvalue = is_upvalue })
    frame.variables[name] = value
  end
end

---Innermost first.
---@param thread thread
---@param first integer The level to start at. In the running coroutine, 1 is this function.
---@return moonlab.Frame[]
function M.of(thread, first)
  local frames = {}
  for level = first, first + DEEPEST_LOOK do
    local frame = debug.getinfo(thread, level, "Slnfut") --[[@as moonlab.Frame?]]
    if not frame then
      break
    elseif frame.currentline > 0 and not errors.is_library(frame.source) then
      frame.level, frame.declared, frame.variables = level, {}, {}
      for index = 1, frame.nups do
        local name, value = debug.getupvalue(frame.func, index)
        declare(frame, name, value, index, true)
      end
      for index = 1, math.maxinteger do
        local name, value = debug.getlocal(thread, level, index)
        if not name then
          break
        end
        declare(frame, name, value, index)
      end
      table.insert(frames, frame)
    end
  end
  return frames
end

return M
