-- A confined process, seen from the grader: starting it, timing it, and saying why it ended.
local confine = require("moonlab.native.confine")
local core = require("moonlab.native.core")
local kinds = require("moonlab.support.kinds")
local links = require("moonlab.grade.link")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")
local refuse = require("moonlab.support.arguments").refuse
local text = require("moonlab.support.text")
local wire = require("moonlab.grade.wire")

local M = {}

local INMATE = { programs.moonlab(), "-E", "-e", 'require "moonlab.grade.inmate"' }

local LONGEST_MESSAGE, SIGXFSZ = 32 << 20, 25
-- The limit is on processor time, which a busy machine does not use up. The wall clock ends a process
-- that waits instead.
local WALL_FACTOR, WALL_SLACK, TIME_TO_NAME_A_LINE, START_SECONDS = 5, 2, 0.25, 60

-- What a submission may read of the grader's models.
local OFFERED = {}
for name in ("predict probabilities score classes target task"):gmatch("%S+") do
  OFFERED[name] = true
end

---Raised in the grader when the submission's process is gone.
---@class moonlab.grade.Stop
---@field reason string The same whatever the submission did.
---@field place? string What the submission said of where it was.
local Stop = kinds.define("grade.Stop", function(stop)
  return (stop.place or "") .. stop.reason
end)

---@class moonlab.grade.Limits
---@field seconds number
---@field megabytes number
---@field output integer
---@field work? integer
---@field withhold string[]
---@field allow string[]

---@class moonlab.grade.Cell
---@field link moonlab.grade.Link
---@field run fun(path: string, ...: any): any Runs one of the submission's files, and gives what it returned.
---@field stop? moonlab.grade.Stop
---@field package child any
---@field package limits moonlab.grade.Limits
---@field package cpu_allowed number
---@field package wall_left number
local Cell = {}
Cell.__index = Cell

function Cell:__close()
  local _ <close> = self.child
end

---Gives the submission its time afresh.
function Cell:reset_clock()
  self.cpu_allowed = (self.child:cpu() or 0) + self.limits.seconds
  self.wall_left = WALL_FACTOR * self.limits.seconds + WALL_SLACK
end

---@return string
function Cell:output()
  return (self.child:output())
end

---@package
---@param reason string
---@param place? any
function Cell:halt(reason, place)
  self.child:kill()
  place = type(place) == "string" and place:match("^[^\n]-:%d+: ") or nil
  self.stop = self.stop or setmetatable({ reason = reason, place = place }, Stop)
  error(self.stop)
end

---@package
function Cell:halt_for_time()
  self.child:interrupt()
  local readable, last_words = pcall(wire.decode, self.child:receive(TIME_TO_NAME_A_LINE, 1 << 16))
  self:halt(("out of time: the limit is %s s."):format(text.number(self.limits.seconds)), readable and last_words[2])
end

---@package
function Cell:halt_for_ending()
  local ending = self.child:wait(1) or self.child:kill()
  if ending.signal == SIGXFSZ then
    self:halt(("too much output: the limit is %s bytes."):format(text.number(self.limits.output)))
  end
  self:halt(
    ending.code and "the program exited instead of returning." or ("the program died: %s."):format(ending.cause)
  )
end

---@package
---@return string
function Cell:receive()
  while true do
    local started = core.clock()
    local message, trouble = self.child:receive(math.min(self.limits.seconds, 0.02), LONGEST_MESSAGE)
    self.wall_left = self.wall_left - (core.clock() - started)
    if self.wall_left < 0 or (self.child:cpu() or 0) > self.cpu_allowed then
      self:halt_for_time()
    elseif message then
      return message
    elseif trouble == "large" then
      self:halt(("a value is larger than %d MB."):format(LONGEST_MESSAGE >> 20))
    elseif trouble == "closed" then
      self:halt_for_ending()
    end
  end
end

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

---@param files table<string, string>
---@param limits moonlab.grade.Limits
---@param filter string? Nil leaves it unconfined.
---@return moonlab.grade.Cell
function M.new(files, limits, filter)
  local child = process.spawn(INMATE, {
    capture = "together",
    folder = "/",
    isolated = true,
    environment = { "MOONLAB_COMPILE=off", confine.sanitized and "ASAN_OPTIONS=detect_leaks=0" or nil },
  })
  local cell = setmetatable({ child = child, limits = limits }, Cell)
  local setup = { files = files, filter = filter, withhold = limits.withhold, allow = limits.allow, work = limits.work }
  setup.bytes, setup.output = math.ceil(limits.megabytes * 2 ^ 20), limits.output
  child:send((wire.encode(table.pack(setup))), START_SECONDS)
  local refusal = child:receive(START_SECONDS) or ("the process did not start. " .. child:output())
  if refusal ~= "" then
    error(refusal, 0)
  end

  cell:reset_clock()
  cell.link = links.new({
    offers = OFFERED,
    protect = protect,
    send = function(bytes)
      if cell.stop then
        error(cell.stop)
      end
      local sent, trouble = child:send(bytes, cell.wall_left)
      if trouble == "closed" then
        cell:halt_for_ending()
      elseif not sent then
        cell:halt_for_time()
      end
    end,
    receive = function()
      return cell:receive()
    end,
    broken = function(message)
      if message[1] == "work" and limits.work then
        cell:halt(
          ("too much work: the limit is %s of Lua's instructions."):format(text.number(limits.work)),
          message[2]
        )
      end
      cell:halt("the program sent the grader something that it cannot read.")
    end,
  })
  cell.run = cell.link:await()[3]
  cell:reset_clock()
  return cell
end

local TRIAL = { seconds = START_SECONDS, megabytes = 64, output = 1 << 16, withhold = {}, allow = {} }

---The seccomp program, once a trial has shown that it confines. Without one, the command is refused.
---@param unconfined boolean?
---@return string? filter
function M.filter(unconfined)
  if unconfined then
    return nil
  end
  local works, outcome = pcall(function()
    local filter = confine.filter()
    local cell <close> = M.new({ ["trial.lua"] = "return (io.open '/dev/null') == nil" }, TRIAL, filter)
    return cell.run("trial.lua") and filter or error("the filter does not stop files from being opened", 0)
  end)
  return works and outcome
    or refuse(
      "other people's code cannot be confined here, since seccomp is not available:\n%s\n"
        .. "For code that you trust, such as your own, add --unconfined.",
      outcome
    )
end

return M
