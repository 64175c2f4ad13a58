-- Whether results remember how they were computed. Each coroutine has a setting of its own.
local paused = require("moonlab.native.tensor").paused

local M = {}

---Calls a function with tracking on or off, and puts the setting back however the call ends.
---@param is_tracking boolean
---@param body function
---@param ... any
---@return any ...
function M.call(is_tracking, body, ...)
  local thread = coroutine.running()
  local before = paused[thread]
  local _ <close> = setmetatable({}, {
    __close = function()
      paused[thread] = before
    end,
  })
  paused[thread] = not is_tracking or nil
  return body(...)
end

return M
