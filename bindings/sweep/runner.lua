-- Gives the runs to the process pool, and stores what becomes of them.
local containers = require("moonlab.support.containers")
local core = require("moonlab.native.core")
local explain = require("moonlab.explain")
local files = require("moonlab.support.files")
local one_run = require("moonlab.sweep.one_run")
local plan = require("moonlab.sweep.plan")
local pools = require("moonlab.process.pool")
local progress = require("moonlab.support.progress")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local TICK, FAILURES_SHOWN = 0.05, 3

---@class moonlab.sweep.Job: moonlab.process.Job
---@field task moonlab.sweep.Task
---@field date? string

---@param problem any
---@return string
local function explain_error(problem)
  return tostring(explain.error(problem, 2))
end

---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param task moonlab.sweep.Task
---@return moonlab.sweep.Job
local function new_job(experiment, folder, task)
  local own = folder:folder_of(task)
  local job = { task = task, seconds = experiment.seconds, megabytes = experiment.megabytes }
  job.log, job.explain = own .. "/output.txt", explain_error
  function job.prepare()
    system.remove_tree(own) -- what an unfinished try left
    files.make_folder(own)
    job.date = os.date("!%Y-%m-%dT%H:%M:%SZ")
  end
  function job.run()
    return one_run(experiment, folder, task)
  end
  return job
end

---@param job moonlab.sweep.Job
---@return string
local function describe_failure(job)
  if job.error_type == "timeout" and job.seconds and job.took >= job.seconds then
    return ("it took longer than %s s\n%s"):format(text.number(job.seconds), job.problem or "and had to be killed")
  elseif job.error_type == "memory" and job.megabytes then
    return ("not enough memory: it needed more than %s MB"):format(text.number(job.megabytes))
  end
  local ending = assert(job.ending)
  local how = ending.cause or ("exit " .. ending.code)
  return job.problem or ("the process ended before run(p) returned (%s)"):format(how)
end

---@param folder moonlab.sweep.Folder
---@param job moonlab.sweep.Job
---@return moonlab.sweep.Run
local function store(folder, job)
  local results, seconds, used = nil, job.took, {}
  if job.values then
    results, seconds, used = table.unpack(job.values, 1, 3)
  end
  folder:accept(used)
  local run = {
    parameters = job.task.parameters,
    seed = job.task.seed,
    status = "ok",
    results = results or {},
    seconds = seconds,
    started = job.date,
    moonlab = core.version,
    hash = folder:hash_of_sources(used),
  }
  if not results then
    run.status, run.error = job.error_type == "timeout" and "timeout" or "failed", describe_failure(job)
  end
  if (system.stat(job.log) or {}).size == 0 then
    os.remove(job.log)
    os.remove(folder:folder_of(job.task)) -- fails, rightly, when the run saved something
  end
  folder:store(job.task, run)
  return run
end

---@param lock any
local function release(lock)
  local _ <close> = lock
end

---@param locks table<moonlab.sweep.Task, userdata>
local function release_all(locks)
  for _, lock in next, locks do
    release(lock)
  end
end

---Does the tasks. Those that another sweep holds are left to it, and waited for.
---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@param workers integer
---@param deadline? number By core.clock. Runs that are going then are dropped.
---@return integer done
---@return integer failed
function M.run(experiment, folder, tasks, workers, deadline)
  local bar <close> = progress.new(#tasks, "runs")
  local locks <close> = setmetatable({}, { __close = release_all })
  local pool <close> = pools.new("a sweep", math.max(1, math.min(workers, #tasks)))
  local queue, held_by_others, done, failed = containers.queue(tasks), {}, 0, 0

  local function count(run)
    if run.status == "ok" then
      done = done + 1
      return
    end
    failed = failed + 1
    if failed <= FAILURES_SHOWN then
      bar:wipe()
      io.stderr:write(("The run with %s failed: %s\n"):format(plan.label(run), run.error))
    end
  end

  local function begin(task)
    local lock = folder:claim(task)
    local stored = lock and folder:stored(task)
    if not lock then
      table.insert(held_by_others, task)
    elseif stored and stored.status == "ok" then
      release(lock)
      count(stored)
    else
      locks[task] = lock
      pool:add(new_job(experiment, folder, task))
    end
  end

  while done + failed < #tasks and core.clock() < (deadline or math.huge) do
    while pool:has_room() and #queue > 0 do
      begin(queue:pop())
    end
    local job = pool:next(TICK) --[[@as moonlab.sweep.Job?]]
    if job then
      count(store(folder, job))
      release(locks[job.task])
      locks[job.task] = nil
    elseif #queue == 0 and held_by_others[1] then
      system.sleep(pool:is_idle() and TICK or 0)
      queue, held_by_others = containers.queue(held_by_others), {}
    end
    bar:show(done + failed)
  end
  return done, failed
end

return M
