-- The process that runs the cells, seen from the kernel. With the cells apart, the kernel answers Jupyter while one
-- runs, and outlives whatever one does. bindings/notebook is the other end.
local message = require("moonlab.process.message")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")

local M = {}

local SECONDS_TO_LEAVE = 1

-- A pipe holds at most this many of the pieces that `take` gives. Whatever comes after them was printed later.
local PIECES_IN_A_PIPE = 16

---@class moonlab.jupyter.Runner
---@field package child any Nil from the end of one process until the next is needed.
---@field package output moonlab.jupyter.Output
local Runner = {}
Runner.__index = Runner

---@return any child
local function spawn()
  return process.spawn({ programs.moonlab(), "-l", "moonlab.notebook.main" }, { capture = "streams" })
end

---@param output moonlab.jupyter.Output
---@return moonlab.jupyter.Runner
function M.start(output)
  return setmetatable({ child = spawn(), output = output }, Runner)
end

---@param order table
function Runner:send(order)
  self.child = self.child or spawn()
  self.child:send((message.encode(table.pack(order))))
end

---Its next report, with all that was printed before it now in the output. It does not wait.
---@return table? report Once the process has ended, its kind is "ended", and `how` says how.
function Runner:receive()
  if not self.child then
    return nil
  end
  local bytes, why = self.child:receive(0)
  if why == "timeout" then
    if not self.output:is_full() then
      self.output:add(self.child:take())
    end
    return nil
  end
  for _ = 1, PIECES_IN_A_PIPE do
    local printed, warned = self.child:take()
    if printed == "" and warned == "" then
      break
    end
    self.output:add(printed, warned)
  end
  if bytes then
    return message.decode(bytes)[1]
  end
  local child <close> = self.child
  self.child = nil
  local ending = child:wait(SECONDS_TO_LEAVE) or child:kill()
  return { kind = "ended", how = ending.cause or ("exit code %d"):format(ending.code) }
end

---What can be read when `receive` has work to do.
---@return integer[]
function Runner:descriptors()
  if not self.child then
    return {}
  end
  local channel, printed, warned = self.child:descriptors()
  return self.output:is_full() and { channel } or { channel, printed, warned }
end

---A cell that waits in `os.execute` ignores Ctrl-C, so its command must get that too.
function Runner:interrupt()
  self.child:interrupt(true)
end

---Gives it a moment to close the files that cells left open.
function Runner:stop()
  if self.child then
    self:send({ kind = "leave" })
    self.child:wait(SECONDS_TO_LEAVE)
    self.child:kill()
  end
end

return M
