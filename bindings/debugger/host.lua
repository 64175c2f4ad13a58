-- What a host, such as the REPL or the page, needs of the debugger. It does not load the rest.

---@class moonlab.debugger.Host
---@field waits_by_yielding? boolean Set by a host that can wait for a line only by suspending a coroutine.
---@field pending? fun() Left by a coroutine that the hook has suspended. Its resumer calls this, and resumes it.
local M = {}

---Forgets the breakpoints, and the step that was under way, so that the next entry runs freely.
function M.end_entry()
  local debugger = package.loaded["moonlab.debugger"]
  if debugger then
    debugger.finish()
  end
end

return M
