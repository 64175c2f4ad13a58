-- A submission in the grader's own process, for a student's public questions where there are no processes.
-- It has the same globals, and values cross in the same messages. Nothing confines it, so it never marks a class.
local core = require("moonlab.native.core")
local environments = require("moonlab.grade.environment")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.grade")
local outputs = require("moonlab.grade.runner.output")
local runners = require("moonlab.grade.runner")

local M = {}

-- The hook's own instructions count towards the next tick, so it is long beside them.
local INSTRUCTIONS_A_TICK = 4000
-- Lua runs slower in a browser, and that should cost no marks.
local TIME_FACTOR = 3

---@class moonlab.grade.InProcess: moonlab.grade.Runner
---@field package files table<string, string>
---@field package limits moonlab.grade.Limits
---@field package environment moonlab.grade.Environment
---@field package printed string[]
---@field package swap_generator fun()
---@field package tick fun()
---@field package in_student boolean Whose turn it is.
---@field package since number When the submission's turn began.
---@field package seconds number Used in its earlier turns.
---@field package work integer
---@field package kilobytes number In use before it started.
---@field package abort any What the check raised in a function that the submission had called.
local InProcess = {}
InProcess.__index = InProcess

function InProcess:__close()
  self:give_turn(false)
  debug.sethook()
  self.environment.close()
end

---@return string
function InProcess:output()
  return table.concat(self.printed)
end

---Each side has its own generator and its own clock, as it would in its own process.
---@package
---@param to_student boolean
function InProcess:give_turn(to_student)
  if to_student ~= self.in_student then
    local now = core.clock()
    self.seconds = self.seconds + (self.in_student and now - self.since or 0)
    self.in_student, self.since = to_student, now
    self.swap_generator()
  end
end

---From now on every instruction of the submission's raises, so that its pcall cannot go on.
---@package
---@param reason string?
function InProcess:halt(reason)
  self.stop = self.stop or runners.stop(assert(reason), core.where())
  debug.sethook(self.tick, "", 1)
  error(self.stop)
end

---@package
---@return boolean
function InProcess:is_out_of_memory()
  local most = self.kilobytes + self.limits.megabytes * 1024
  if collectgarbage("count") > most then
    collectgarbage()
  end
  return collectgarbage("count") > most
end

---The hook, which holds the submission to its limits.
---@package
function InProcess:check_limits()
  if not self.in_student then
    return
  elseif self.stop then
    if not errors.is_library(debug.getinfo(3, "S").source) then
      self:halt()
    end
    debug.sethook(self.tick, "", 1)
    return
  end
  local limits = self.limits
  self.work = self.work + INSTRUCTIONS_A_TICK
  if limits.work and self.work > limits.work then
    self:halt(runners.past(limits, "work"))
  elseif self.seconds + core.clock() - self.since > TIME_FACTOR * limits.seconds then
    self:halt(runners.past(limits, "seconds"))
  elseif self:is_out_of_memory() then
    self:halt(runners.past(limits, "megabytes"))
  end
end

---Gives the submission what confinement would: no files, no exit, and limits that follow it into coroutines.
---@package
function InProcess:restrict()
  local globals = self.environment.globals
  function globals.os.exit()
    self.stop = runners.stop(runners.EXITED)
    self:halt()
  end
  function globals.io.open(path)
    return nil, tostring(path) .. ": Operation not permitted", 1
  end
  function globals.io.lines(path)
    return path and error(path .. ": Operation not permitted", 2) or globals.io.read
  end
  function globals.io.read() end
  globals.io.stdin = { read = globals.io.read }
  for _, name in ipairs({ "create", "wrap" }) do
    globals.coroutine[name] = function(body)
      return coroutine[name](function(...)
        debug.sethook(self.tick, "", INSTRUCTIONS_A_TICK)
        return body(...)
      end)
    end
  end
end

---Joins two links by a queue each way. The side that waits for a message runs the other until there is one.
---@package
---@return moonlab.grade.Link student_link
function InProcess:connect()
  local to_grader, to_student = {}, {}
  local student_link ---@type moonlab.grade.Link

  local function unreadable()
    self:halt(runners.UNREADABLE)
  end

  local function receive_in_grader()
    if not to_grader[1] then
      self:give_turn(true)
      local ok, problem = pcall(student_link.take_message, student_link)
      self:give_turn(false)
      local abort = self.stop or self.abort or (not ok and problem)
      if abort then
        to_grader, self.abort = {}, nil
        error(abort, 0)
      end
    end
    return table.remove(to_grader, 1)
  end

  local function receive_in_student()
    if not (to_student[1] or self.abort) then
      self:give_turn(false)
      local ok, problem = pcall(self.link.take_message, self.link)
      self:give_turn(true)
      self.abort = not ok and problem or nil
    end
    return table.remove(to_student, 1) or error(self.abort, 0)
  end

  self.link = runners.grader_link(function(bytes)
    if self.stop then
      error(self.stop)
    end
    table.insert(to_student, bytes)
  end, receive_in_grader, unreadable)
  student_link = runners.student_link(self.files, {
    send = function(bytes)
      table.insert(to_grader, bytes)
    end,
    receive = receive_in_student,
    broken = unreadable,
  })
  return student_link
end

---@param files table<string, string>
---@param limits moonlab.grade.Limits
---@return moonlab.grade.InProcess
function M.new(files, limits)
  local runner = setmetatable({ files = files, limits = limits, printed = {}, seconds = 0, work = 0 }, InProcess)
  runner.in_student, runner.swap_generator = false, native.second_generator()
  function runner.tick()
    runner:check_limits()
  end
  local output = outputs.new(function(bytes)
    table.insert(runner.printed, bytes)
  end, limits.output, function()
    runner:halt(runners.past(limits, "output"))
  end)
  runner.environment = environments.new(files, limits, output)
  runner:restrict()
  runner:connect():send("return", false, runner.environment.run)
  runner.run = runner.link:await()[3]
  collectgarbage()
  runner.kilobytes = collectgarbage("count")
  debug.sethook(runner.tick, "", INSTRUCTIONS_A_TICK)
  return runner
end

return M
