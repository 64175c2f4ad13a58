-- A progress bar for work that is counted in Lua. It shows only when standard error is a terminal.
local core = require("moonlab.native.core")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local WIDTH, PERIOD = 24, 0.1

---@class moonlab.Progress
---@field package total integer
---@field package noun string
---@field package started number
---@field package due number When it is next drawn.
local Progress = {}
Progress.__index = Progress

---Keep it in a <close> variable, which wipes the bar.
---@param total integer
---@param noun string Such as "runs".
---@return moonlab.Progress
function M.new(total, noun)
  local now = core.clock()
  local due = system.terminal(2) and now + PERIOD or math.huge
  return setmetatable({ total = total, noun = noun, started = now, due = due }, Progress)
end

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 90 then
    return ("%.0f s"):format(seconds)
  end
  return seconds < 5400 and ("%.0f min"):format(seconds / 60) or ("%.1f h"):format(seconds / 3600)
end

---@param done integer
function Progress:show(done)
  local now = core.clock()
  if now >= self.due then
    self.due = now + PERIOD
    local left = done > 0 and (", %s left"):format(duration((now - self.started) * (self.total - done) / done))
    local bar = text.pad(("#"):rep(WIDTH * done // math.max(1, self.total)), WIDTH)
    io.stderr:write(("[%s] %d of %d %s%s\27[K\r"):format(bar, done, self.total, self.noun, left or ""))
  end
end

---Clears the line, so that something else can be printed.
function Progress:wipe()
  if self.due < math.huge then
    io.stderr:write("\r\27[K")
  end
end
Progress.__close = Progress.wipe

return M
