-- The progress bar, for work in Lua and for the engines' run loop. It shows when standard error is a terminal.
local core = require("moonlab.native.core")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local WIDTH, PERIOD = 24, 0.1

---A host that has no terminal sets this to show the bar's line. It gets "" when the bar should go.
---@type fun(line: string)?
M.display = nil

---@return boolean
function M.is_shown()
  return M.display ~= nil or system.terminal(2) ~= nil
end

---Leaves the cursor at the start of the line, so that whatever is printed next covers the bar. Wrapping is off
---meanwhile, so a narrow terminal cuts the line.
---@param name string Of the job, or "".
---@param share number That is done; negative when it is unknown.
---@param words string
function M.draw(name, share, words)
  local parts = { words }
  if share >= 0 then
    share = math.min(share, 1)
    table.insert(parts, 1, ("[%s] %2.0f%%"):format(text.pad(("#"):rep(math.floor(share * WIDTH)), WIDTH), share * 100))
  end
  if name ~= "" then
    table.insert(parts, 1, name)
  end
  if M.display then
    return M.display(table.concat(parts, " "))
  end
  io.stderr:write("\27[?7l" .. table.concat(parts, " ") .. "\27[K\27[?7h\r")
end

---@class moonlab.Progress
---@field package total number
---@field package noun string
---@field package started number
---@field package due number When it is next drawn.
---@field package is_drawn? boolean
local Progress = {}
Progress.__index = Progress

---Keep it in a <close> variable, which wipes the bar.
---@param total number It may be math.huge.
---@param noun string Such as "runs".
---@return moonlab.Progress
function M.new(total, noun)
  local now = core.clock()
  local due = M.is_shown() and now + PERIOD or math.huge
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
  if now < self.due then
    return
  end
  self.due, self.is_drawn = now + PERIOD, true
  if self.total >= math.maxinteger then
    return M.draw("", -1, ("%d %s"):format(done, self.noun))
  end
  local words = ("%d of %.0f %s"):format(done, self.total, self.noun)
  if done > 0 then
    words = ("%s, %s left"):format(words, duration((now - self.started) * (self.total - done) / done))
  end
  M.draw("", done / math.max(1, self.total), words)
end

---Clears the bar's line, so that something else can be printed. A line that the script has begun is left alone.
function Progress:wipe()
  if self.is_drawn then
    self.is_drawn = false
    if M.display then
      return M.display("")
    end
    io.stderr:write("\r\27[K")
  end
end
Progress.__close = Progress.wipe

return M
