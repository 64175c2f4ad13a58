-- What the grader sees of a running submission, whether that is in a confined process or in the grader's own.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local links = require("moonlab.grade.link")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.grade.Limits
---@field seconds number
---@field megabytes number
---@field output? integer Bytes. Without it, output is cut and costs nothing.
---@field work? integer
---@field withhold string[]
---@field allow string[]

---Keep it in a <close> variable.
---@class moonlab.grade.Runner
---@field link moonlab.grade.Link
---@field run fun(path: string, ...: any): any Runs one of the submission's files, and gives what it returned.
---@field output fun(self: any): string The beginning of what the submission printed.
---@field stop? moonlab.grade.Stop

---Raised in the grader when the submission can run no further.
---@class moonlab.grade.Stop
---@field reason string The same whatever the submission did.
---@field place? string What the submission said of where it was.
---@field blameless? boolean The machine stopped it, so it should be run again.
local Stop = kinds.define("grade.Stop", function(stop)
  return (stop.place or "") .. stop.reason
end)

---@param reason string
---@param place? any
---@return moonlab.grade.Stop
function M.stop(reason, place)
  place = type(place) == "string" and place:match("^[^\n]-:%d+: ") or nil
  return setmetatable({ reason = reason, place = place }, Stop)
end

M.EXITED = "the program exited instead of returning."
M.UNREADABLE = "the program sent the grader something that it cannot read."

local PAST = {
  seconds = "out of time: the limit is %s s.",
  megabytes = "out of memory: the limit is %s MB.",
  output = "too much output: the limit is %s bytes.",
  work = "too much work: the limit is %s of Lua's instructions.",
}

---@param limits moonlab.grade.Limits
---@param name any Of the limit that was passed.
---@return string? reason Nil when there is no such limit.
function M.past(limits, name)
  return PAST[name] and limits[name] and PAST[name]:format(text.number(limits[name]))
end

-- What a submission may read of the grader's models.
local OFFERED = { predict = true, probabilities = true, score = true, classes = true, target = true, task = true }

---Runs a function of the grader's for the submission. Its error tells nothing of the assignment's source.
---@param body function
---@param ... any
---@return boolean ok
---@return any ...
local function protect(body, ...)
  local outcome = table.pack(pcall(body, ...))
  local kind = not outcome[1] and kinds.of(outcome[2])
  if kind == "grade.Stop" or kind == "grade.Failure" then
    error(outcome[2])
  elseif not outcome[1] then
    local message = tostring(outcome[2])
    local placeless = message:gsub("^[^\n]-:%d+: ", "")
    return false, kind and message or "a function of the assignment failed on what you gave it: " .. placeless
  end
  return table.unpack(outcome, 1, outcome.n)
end

---@param send fun(bytes: string)
---@param receive fun(): string
---@param broken fun(message: table)
---@return moonlab.grade.Link
function M.grader_link(send, receive, broken)
  return links.new({ offers = OFFERED, protect = protect, send = send, receive = receive, broken = broken })
end

---A message handler, which explains an error by the submission's own lines and no others.
---@param files table<string, string>
---@return fun(problem: any): string
local function explainer(files)
  return function(problem)
    local explain = require("moonlab.explain")
    local sources = explain.sources
    explain.sources = files
    local message = tostring(explain.error(problem, 2))
    explain.sources = sources
    for first, path in message:gmatch("()\n\t([^\n]-):%d+: in ") do
      if not files[path] then
        message = message:sub(1, first - 1)
        break
      end
    end
    return (message:gsub("\nstack traceback:\n?[^\n]*$", ""))
  end
end

---@param files table<string, string> The submission's sources.
---@param side { send: fun(bytes: string), receive: (fun(): string), broken: fun(message: table) }
---@return moonlab.grade.Link
function M.student_link(files, side)
  local explained = explainer(files)
  local function protect_explained(body, ...)
    return errors.try_with(explained, body, ...)
  end
  return links.new({
    is_student = true,
    protect = protect_explained,
    send = side.send,
    receive = side.receive,
    broken = side.broken,
  })
end

return M
