-- A submission in a confined process, seen from the grader: starting it, timing it, and saying why it ended.
local confine = require("moonlab.native.confine")
local core = require("moonlab.native.core")
local options = require("moonlab.support.options")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")
local refuse = require("moonlab.support.arguments").refuse
local runners = require("moonlab.grade.runner")
local messages = require("moonlab.process.message")

local M = {}

local CHILD = { programs.moonlab(), "-E", "-e", 'require "moonlab.grade.runner.child"' }

local MEGABYTE, SIGKILL = 1 << 20, 9
local LONGEST_MESSAGE = 32 * MEGABYTE
local TIME_TO_NAME_A_LINE, START_SECONDS, LOOK_SECONDS = 0.25, 60, 0.02
-- The limit is on processor time, which a busy machine does not use up. A process that gets none at all for
-- this long is given up.
local IDLE_FACTOR, IDLE_SLACK = 5, 2
-- When a virtual machine is paused, the pause may be charged to the process. So a look that comes this late is free.
local PAUSE_SECONDS = 1
-- For the grader, the check and the child's own code.
local GRADER_BYTES, LEAST_BYTES = 96 * MEGABYTE, 32 * MEGABYTE

-- moonlab's ceiling is half of the machine, or of its container. This is read before any job lowers it.
local ROOM_BYTES = 2 * select(2, core.memory()) - GRADER_BYTES

---The limits, with no more memory than the machine has. Past that the system would kill the grader instead.
---@param limits moonlab.grade.Limits
---@return any limits Of the same type.
function M.fit_to_machine(limits)
  local most = math.max(ROOM_BYTES - LEAST_BYTES, LEAST_BYTES) // MEGABYTE
  return limits.megabytes <= most and limits or options.merge(limits, { megabytes = most })
end

---@class moonlab.grade.Confined: moonlab.grade.Runner
---@field package child any
---@field package limits moonlab.grade.Limits
---@field package cpu_allowed number
---@field package idle_allowed number
---@field package cpu_seen number
local Confined = {}
Confined.__index = Confined

function Confined:__close()
  local _ <close> = self.child
end

---Gives the submission its time afresh.
function Confined:reset_clock()
  self.cpu_allowed = (self.child:cpu() or 0) + self.limits.seconds
end

---@return string
function Confined:output()
  return (self.child:output())
end

---@package
---@param stop moonlab.grade.Stop
function Confined:halt(stop)
  self.child:kill()
  self.stop = self.stop or stop
  error(self.stop)
end

---@package
---@param reason string
function Confined:halt_blameless(reason)
  local stop = runners.stop(reason)
  stop.blameless = true
  self:halt(stop)
end

---@package
function Confined:halt_for_time()
  self.child:interrupt()
  local readable, last_words = pcall(messages.decode, self.child:receive(TIME_TO_NAME_A_LINE, 1 << 16))
  self:halt(runners.stop(assert(runners.past(self.limits, "seconds")), readable and last_words[2]))
end

---@package
function Confined:halt_for_ending()
  local ending = self.child:wait(START_SECONDS) or self.child:kill()
  if ending.signal == SIGKILL then
    self:halt_blameless("the system killed the program.")
  end
  self:halt(runners.stop(ending.code and runners.EXITED or ("the program died: %s."):format(ending.cause)))
end

---@package
---@param bytes string
function Confined:send(bytes)
  if self.stop then
    error(self.stop)
  end
  local sent, trouble = self.child:send(bytes, self.idle_allowed)
  if trouble == "closed" then
    self:halt_for_ending()
  elseif not sent then
    self:halt_blameless("the program stalled.")
  end
end

---@package
---@return string
function Confined:receive()
  local idle = 0
  while true do
    local started = core.clock()
    local message, trouble = self.child:receive(math.min(self.limits.seconds, LOOK_SECONDS), LONGEST_MESSAGE)
    local cpu, waited = self.child:cpu() or self.cpu_seen, core.clock() - started
    if waited > PAUSE_SECONDS then
      self.cpu_allowed = self.cpu_allowed + cpu - self.cpu_seen
    end
    idle = cpu == self.cpu_seen and idle + math.min(waited, PAUSE_SECONDS) or 0
    self.cpu_seen = cpu
    if cpu > self.cpu_allowed then
      self:halt_for_time()
    elseif message then
      return message
    elseif trouble == "large" then
      self:halt(runners.stop(("a value is larger than %d MB."):format(LONGEST_MESSAGE // MEGABYTE)))
    elseif trouble == "closed" then
      self:halt_for_ending()
    elseif idle > self.idle_allowed then
      self:halt_blameless("the program stalled.")
    end
  end
end

---@param files table<string, string>
---@param limits moonlab.grade.Limits
---@param filter string? Nil leaves it unconfined.
---@return moonlab.grade.Confined
function M.new(files, limits, filter)
  local child = process.spawn(CHILD, {
    capture = "together",
    folder = "/",
    isolated = true,
    environment = { "MOONLAB_COMPILE=off", confine.sanitized and "ASAN_OPTIONS=detect_leaks=0" or nil },
  })
  local setup = { files = files, filter = filter, withhold = limits.withhold, allow = limits.allow }
  setup.work, setup.output = limits.work, limits.output
  setup.lua_bytes = math.ceil(limits.megabytes * MEGABYTE)
  setup.engine_bytes = math.min(setup.lua_bytes, math.max(ROOM_BYTES - setup.lua_bytes, LEAST_BYTES))
  child:send((messages.encode(table.pack(setup))), START_SECONDS)
  local refusal = child:receive(START_SECONDS) or ("the process did not start. " .. child:output())
  if refusal ~= "" then
    error(refusal, 0)
  end

  local idle_allowed = IDLE_FACTOR * limits.seconds + IDLE_SLACK
  local runner = setmetatable({ child = child, limits = limits, idle_allowed = idle_allowed }, Confined)
  runner.cpu_allowed, runner.cpu_seen = START_SECONDS, 0
  runner.link = runners.grader_link(function(bytes)
    runner:send(bytes)
  end, function()
    return runner:receive()
  end, function(message)
    runner:halt(runners.stop(runners.past(limits, message[1]) or runners.UNREADABLE, message[2]))
  end)
  runner.run = runner.link:await()[3]
  runner:reset_clock()
  return runner
end

local TRIAL = { seconds = START_SECONDS, megabytes = 64, withhold = {}, allow = {} }

---The seccomp program, once a trial has shown that it confines. Without one, the command is refused.
---@param unconfined boolean?
---@return string? filter
function M.filter(unconfined)
  if unconfined then
    return nil
  end
  local works, outcome = pcall(function()
    local filter = confine.filter()
    local _ <close> = M.new({}, TRIAL, filter)
    return filter
  end)
  return works and outcome
    or refuse(
      "other people's code cannot be confined here, since seccomp is not available:\n%s\n"
        .. "To mark your own work, or other code that you trust, add --unconfined.",
      outcome
    )
end

return M
