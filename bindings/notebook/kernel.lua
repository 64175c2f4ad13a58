-- The line from the process that runs the cells to the kernel, which bindings/jupyter is.
local message = require("moonlab.process.message")
local process = require("moonlab.native.process")
local system = require("moonlab.native.system")

local M = {}

local channel, owner = process.parent(), system.pid()

---The number of the order that is being carried out. Both sides ignore what belongs to another.
M.order = 0

---False in a job that a cell has forked. That inherits this module, and must not speak for its parent.
---@return boolean
function M.is_connected()
  return system.pid() == owner
end

---@param report table
function M.report(report)
  report.order = M.order
  channel:send((message.encode(table.pack(report))))
end

---Waits for the kernel's next message. The program ends here when the kernel does.
---@return table
function M.receive()
  local bytes = channel:receive()
  local received = bytes and message.decode(bytes)[1]
  if not received or received.kind == "leave" then
    os.exit(0, true)
  end
  return received
end

---Sends a report, and waits for the kernel's answer to it.
---@param report table
---@param kind string Of that answer.
---@return table
function M.ask(report, kind)
  io.stdout:flush()
  M.report(report)
  while true do
    local answer = M.receive()
    if answer.kind == kind and answer.order == M.order then
      return answer
    end
  end
end

---Puts something under the cell.
---@param message_type "display_data"|"update_display_data"|"execute_result"
---@param content table As Jupyter's protocol has it.
function M.show(message_type, content)
  M.ask({ kind = "show", type = message_type, content = content }, "shown")
end

return M
