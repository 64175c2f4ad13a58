-- Runs Lua in parallel. Each job is a copy of this process, made when the job starts.
--
-- The jobs share the cores and one budget of memory, which is the ceiling of moonlab.memory. A job that outgrows
-- its share starts again with twice as much, beside fewer others, and at last alone. So no result depends on
-- the number of workers.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local message = require("moonlab.process.message")
local process = require("moonlab.native.process")
local worker = require("moonlab.process.worker")

local M = {}

-- All three are seconds.
local TICK = 0.05 -- between two checks of the jobs' limits
local GRACE = 1 -- for a job that is out of time to give its traceback, before it is killed
local TIME_TO_EXIT = 10 -- for a job that has answered to flush its files

---False in a build that cannot start processes, such as the browser's.
M.available = process.available

---Work for the pool. The caller may keep fields of its own in it.
---@class moonlab.process.Job
---@field run fun(parent: moonlab.process.Parent): ... Gives plain values.
---@field prepare? fun() Called in this process before each start.
---@field explain? fun(problem: any): string The message handler for its errors.
---@field log? string A file for what it prints.
---@field capture? boolean Keep what it prints, in `output`.
---@field seconds? number Its limit of wall time.
---@field megabytes? number Its limit of memory.
---@field reserve? number Megabytes to set aside for the programs that it starts.
---@field values? table Once it has returned: what it gave, with the count in `n`.
---@field problem? string Or else its error; nil when it was killed or exited.
---@field error_type? moonlab.ErrorType|"died" Unless it returned. Its limits give "timeout" and "memory".
---@field outgrown? boolean It needs more than its share, and cannot start again since it has exchanged messages.
---@field ending? { code: integer?, signal: integer?, cause: string? } Of its process.
---@field took? number Wall seconds.
---@field output? string
---@field package places? integer How many of the workers' places it takes.
---@field package child? any
---@field package started? number
---@field package interrupted_at? number
---@field package has_talked? boolean

---@class moonlab.process.Pool
---@field workers integer
---@field package free integer Places.
---@field package waiting moonlab.process.Job[]
---@field package running moonlab.process.Job[]
---@field package children any[] Of the running jobs, in the same order.
---@field package next_look number
local Pool = {}
Pool.__index = Pool

---Keep it in a <close> variable, which kills what still runs. Where there are no processes, the jobs run one by
---one in this process if `serial` says that the answer is the same; they then get no parent and no limits.
---@param caller string Such as "moonlab sweep".
---@param workers integer
---@param serial? boolean
---@return moonlab.process.Pool
function M.new(caller, workers, serial)
  if not (M.available or serial) then
    errors.raise("%s needs separate processes, so it runs only in the installed program.", caller)
  end
  workers = M.available and workers or 1
  local pool = { workers = workers, free = workers, waiting = {}, running = {}, children = {}, next_look = 0 }
  return setmetatable(pool, Pool)
end

---Kills the running jobs and forgets the waiting ones. The pool can be used again.
function Pool:clear()
  while self.running[1] do
    local _ <close> = self:remove(#self.running)
  end
  self.waiting = {}
end
Pool.__close = Pool.clear

---The bytes of the budget for each place. What this process holds is counted once, since its copies share it.
---@package
---@return integer
function Pool:bytes_for_a_place()
  local used, ceiling = core.memory()
  return math.max(2, (ceiling - used - math.ceil(collectgarbage("count") * 1024)) // self.workers)
end

---Whether another job would start at once.
---@return boolean
function Pool:has_room()
  return self.free > 0 and not self.waiting[1]
end

---Whether no job is running or waiting.
---@return boolean
function Pool:is_idle()
  return not (self.running[1] or self.waiting[1])
end

---@package
---@param job moonlab.process.Job
function Pool:start(job)
  local share = { threads = math.max(1, core.threads() * job.places // self.workers) }
  if job.places < self.workers then
    share.bytes = self:bytes_for_a_place() * job.places
  end
  if job.prepare then
    job.prepare()
  end
  job.child = process.fork(function(channel)
    worker.work(job, share, channel)
  end, { log = job.log, capture = job.capture and "together" or nil })
  job.started, job.interrupted_at = core.clock(), nil
  self.free = self.free - job.places
  table.insert(self.running, job)
  table.insert(self.children, job.child)
end

---@package
function Pool:start_waiting()
  while M.available and self.waiting[1] and self.waiting[1].places <= self.free do
    self:start(table.remove(self.waiting, 1))
  end
end

---Starts the job, or else keeps it until there is room.
---@param job moonlab.process.Job
---@return moonlab.process.Job job
function Pool:add(job)
  local places = job.reserve and job.reserve * 2 ^ 20 / self:bytes_for_a_place() or 1
  job.places = math.max(1, math.ceil(math.min(places, self.workers)))
  table.insert(self.waiting, job)
  self:start_waiting()
  return job
end

---Kills a running job, of which `next` then says nothing.
---@param job moonlab.process.Job
function Pool:cancel(job)
  for index, other in ipairs(self.running) do
    if other == job then
      local _ <close> = self:remove(index)
      return
    end
  end
end

---Sends values to a running job, which reads them with `parent:receive()`.
---@param job moonlab.process.Job
---@param ... any
function M.send(job, ...)
  job.has_talked = true
  job.child:send((message.encode(table.pack(...))))
end

---@package
---@param index integer
---@return any child For the caller to close.
function Pool:remove(index)
  self.free = self.free + table.remove(self.running, index).places
  return table.remove(self.children, index)
end

---@package
---@param index integer
---@param patience number Seconds for which its process may still run.
---@return moonlab.process.Job
function Pool:finish(index, patience)
  local job = self.running[index]
  job.took = core.clock() - job.started
  local child <close> = self:remove(index)
  job.ending = child:wait(patience) or child:kill()
  if job.capture then
    job.output = child:output()
  end
  return job
end

---Reads what a job has to say.
---@package
---@param index integer
---@return moonlab.process.Job? job Nil when there is nothing to tell the caller.
---@return table? values
function Pool:receive_from(index)
  local job = self.running[index]
  local bytes, trouble = job.child:receive(0)
  if trouble == "timeout" then
    return nil
  end
  local what, details, error_type = table.unpack(bytes and message.decode(bytes) or {})
  if what == "message" then
    job.has_talked = true
    return job, details
  end
  self:finish(index, bytes and TIME_TO_EXIT or GRACE)
  if what == "returned" then
    job.values = details
  elseif what == "outgrown" and not job.has_talked then
    job.places = math.min(2 * job.places, self.workers)
    table.insert(self.waiting, 1, job)
    return nil
  elseif what == "outgrown" then
    job.outgrown, job.error_type = true, "memory"
  else
    job.problem, job.error_type = details, job.interrupted_at and "timeout" or error_type or "died"
  end
  return job
end

---@package
---@return moonlab.process.Job? killed
function Pool:enforce_limits()
  for index, job in ipairs(self.running) do
    local late = core.clock() - job.started - (job.seconds or math.huge)
    local past_grace = job.interrupted_at and core.clock() > job.interrupted_at + GRACE
    if past_grace or (job.megabytes and (job.child:memory() or 0) > job.megabytes * 2 ^ 20) then
      job.error_type = past_grace and "timeout" or "memory"
      return self:finish(index, 0)
    elseif late > 0 and not job.interrupted_at then
      job.interrupted_at = core.clock()
      job.child:interrupt()
    end
  end
  self.next_look = core.clock() + TICK
  return nil
end

---@param job moonlab.process.Job
---@return moonlab.process.Job
local function run_here(job)
  local started = core.clock()
  if job.prepare then
    job.prepare()
  end
  local run = job.run --[[@as function]]
  local ok, outcome, error_type = errors.try_with(job.explain or tostring, function()
    return table.pack(run())
  end)
  if error_type == "interrupt" then
    errors.throw(error_type, outcome)
  end
  if ok then
    job.values = outcome
  else
    job.problem, job.error_type = outcome, error_type
  end
  job.took = core.clock() - started
  return job
end

---Waits until a job ends or sends a message.
---@param seconds? number
---@return moonlab.process.Job? job Nil when the time is up, or the pool is idle.
---@return table? values Of its message, with the count in `n`. Nil when the job has ended.
function Pool:next(seconds)
  if not M.available then
    return self.waiting[1] and run_here(table.remove(self.waiting, 1))
  end
  local deadline = core.clock() + (seconds or math.huge)
  while not self:is_idle() do
    self:start_waiting()
    local job, values
    if core.clock() >= self.next_look then
      job = self:enforce_limits()
    end
    if not job then
      local index = process.ready(self.children, math.min(TICK, deadline - core.clock()))
      if index then
        job, values = self:receive_from(index)
      end
    end
    if job or core.clock() >= deadline then
      return job, values
    end
  end
  return nil
end

---Such as "exited with code 3" or "died (Killed)".
---@param job moonlab.process.Job
---@return string
function M.describe_ending(job)
  local ending = job.ending or {}
  return ending.code and "exited with code " .. ending.code or ("died (%s)"):format(ending.cause)
end

---The list of body(1) to body(count), which must be plain values that do not depend on one another. When some
---calls raise, the error of the first is raised here, with its type.
---@param caller string
---@param count integer
---@param workers integer With 1, or no processes, the calls are made in this process.
---@param body fun(index: integer): any
---@param pacing? { most: integer, on_progress: fun(done: integer): boolean? } The most calls for one job, and whom to
---tell. When that gives true, the list ends there.
---@return any[]
function M.map(caller, count, workers, body, pacing)
  local function run_range(first, last, on_progress)
    local values = {}
    for index = first, last do
      values[index - first + 1] = body(index)
      if on_progress and on_progress(index) then
        break
      end
    end
    return values
  end
  if workers == 1 or count < 2 or not M.available then
    return run_range(1, count, pacing and pacing.on_progress)
  end
  local pool <close> = M.new(caller, math.min(workers, count))
  local results, ended, given, taken = {}, {}, 0, 0
  while taken < count do
    while given < count and pool:has_room() do
      -- Ranges shrink toward the end, so that all workers finish together.
      local size = math.min(math.ceil((count - given) / (2 * pool.workers)), pacing and pacing.most or count)
      local first, last = given + 1, given + size
      pool:add({
        first = first,
        last = last,
        run = function()
          return run_range(first, last)
        end,
      })
      given = last
    end
    local job = pool:next() --[[@as any]]
    ended[job.first] = job
    while ended[taken + 1] do
      job = ended[taken + 1]
      if job.problem then
        errors.throw(job.error_type, job.problem)
      elseif not job.values then
        errors.raise("%s: a worker %s.\nRun with workers = 1 to see where.", caller, M.describe_ending(job))
      end
      table.move(job.values[1], 1, job.last - taken, job.first, results)
      taken = job.last
    end
    if pacing and pacing.on_progress(taken) then
      break
    end
  end
  return results
end

return M
