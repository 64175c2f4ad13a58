-- What cells print, gathered into few messages. A notebook draws each message, so one for every line would be slow.
local core = require("moonlab.native.core")

local M = {}

---Seconds between two messages.
M.PERIOD = 0.05

-- A cell that prints more than this in one period is made to wait.
local MOST_BYTES = 2 ^ 18

---@class moonlab.jupyter.Output
---@field package publish fun(stream: string, text: string)
---@field package held { stdout: string, stderr: string }
---@field package due number When what is held is next sent.
local Output = {}
Output.__index = Output

---@param publish fun(stream: string, text: string)
---@return moonlab.jupyter.Output
function M.new(publish)
  return setmetatable({ publish = publish, held = { stdout = "", stderr = "" }, due = math.huge }, Output)
end

---@param printed string To standard output.
---@param warned string To standard error.
function Output:add(printed, warned)
  if printed ~= "" or warned ~= "" then
    self.held.stdout, self.held.stderr = self.held.stdout .. printed, self.held.stderr .. warned
    self.due = math.min(self.due, core.clock() + M.PERIOD)
  end
end

---@return boolean
function Output:is_full()
  return #self.held.stdout + #self.held.stderr >= MOST_BYTES
end

---@return number seconds It may be math.huge.
function Output:until_due()
  return self.due - core.clock()
end

---How many bytes come before a last character whose other bytes are still on their way.
---@param bytes string
---@return integer
local function whole_length(bytes)
  local start = bytes:find("[\xC2-\xF4][\x80-\xBF]?[\x80-\xBF]?$", -3)
  return start and not utf8.len(bytes, start) and start - 1 or #bytes
end

---@param more_may_come? boolean
function Output:flush(more_may_come)
  self.due = math.huge
  for _, stream in ipairs({ "stdout", "stderr" }) do
    local bytes = self.held[stream]
    local length = more_may_come and whole_length(bytes) or #bytes
    self.held[stream] = bytes:sub(length + 1)
    if length > 0 then
      self.publish(stream, bytes:sub(1, length))
    end
  end
end

---Takes the last line if it is unfinished, to stand beside the box that the user types in.
---@return string
function Output:take_prompt()
  local printed = self.held.stdout
  local length = #(printed:match("^.*\n") or "")
  self.held.stdout = printed:sub(1, length)
  return printed:sub(length + 1)
end

return M
