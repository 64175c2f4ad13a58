-- Keeps several runs going, each in a process of its own, and stores what becomes of them.
local core = require("moonlab.native.core")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local plan = require("moonlab.sweep.plan")
local process = require("moonlab.native.process")
local progress = require("moonlab.support.progress")
local run_in_child = require("moonlab.sweep.child")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

-- A run that is out of time is interrupted, which gives its traceback, and killed after the grace.
local TICK, GRACE, FAILURES_SHOWN = 0.05, 1, 3

---@class moonlab.sweep.Job
---@field task moonlab.sweep.Task
---@field child any
---@field lock userdata
---@field started number
---@field date string
---@field message? string
---@field overdue? boolean
---@field too_large? boolean

---@param handle any
local function close(handle)
  local _ <close> = handle
end

---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param task moonlab.sweep.Task
---@param lock userdata
---@return moonlab.sweep.Job
local function start(experiment, folder, task, lock)
  local p = core.copy(task.parameters)
  p.seed, p.folder = task.seed, folder:folder_of(task)
  system.remove_tree(p.folder) -- what an unfinished try left
  files.make_folder(p.folder)
  local child = process.fork(function(parent)
    run_in_child(parent, experiment, p, folder.sources)
  end, { log = p.folder .. "/output.txt" })
  return { task = task, child = child, lock = lock, started = core.clock(), date = os.date("!%Y-%m-%dT%H:%M:%SZ") }
end

---@param job moonlab.sweep.Job
---@return number
local function megabytes_of(job)
  return (job.child:memory() or 0) / 2 ^ 20
end

---@param experiment moonlab.sweep.Experiment
---@param job moonlab.sweep.Job
---@return table? ending Once its process has ended.
local function watch(experiment, job)
  local message, trouble = job.child:receive(0)
  job.message = job.message or message
  local late = core.clock() - job.started - (experiment.seconds or math.huge)
  local ending = (message or trouble == "closed") and job.child:wait(TICK)
  if ending then
    return ending
  end
  job.too_large = experiment.megabytes and megabytes_of(job) > experiment.megabytes
  if job.too_large or late > GRACE then
    job.overdue = not job.too_large
    return job.child:kill()
  elseif late > 0 and not job.overdue then
    job.overdue = true
    job.child:interrupt()
  end
  return nil
end

---@param experiment moonlab.sweep.Experiment
---@param job moonlab.sweep.Job
---@param ending table
---@param reported string? The run's own error.
---@return string
local function failure(experiment, job, ending, reported)
  if job.overdue then
    return ("it took longer than %s s\n%s"):format(text.number(experiment.seconds), reported or "and had to be killed")
  elseif experiment.megabytes and (job.too_large or reported == "not enough memory") then
    return ("not enough memory: it needed more than %s MB"):format(text.number(experiment.megabytes))
  end
  return reported or ("the process ended before run(p) returned (%s)"):format(ending.cause or ("exit " .. ending.code))
end

---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param job moonlab.sweep.Job
---@param ending table
---@return moonlab.sweep.Run
local function finish(experiment, folder, job, ending)
  local report = json.decode(job.message or job.child:receive(0) or "{}")
  local loaded, own = report.sources or folder.sources.loaded, folder:folder_of(job.task)
  folder:accept(loaded)
  local run = {
    parameters = job.task.parameters,
    seed = job.task.seed,
    status = report.results and "ok" or (job.overdue and "timeout" or "failed"),
    results = report.results or {},
    error = not report.results and failure(experiment, job, ending, report.error) or nil,
    seconds = report.seconds or core.clock() - job.started,
    started = job.date,
    moonlab = core.version,
    hash = system.hash(json.encode(loaded)),
  }
  if (system.stat(own .. "/output.txt") or {}).size == 0 then
    os.remove(own .. "/output.txt")
    os.remove(own) -- fails, rightly, when the run saved something
  end
  folder:store(job.task, run --[[@as moonlab.sweep.Run]])
  return run
end

---@param jobs moonlab.sweep.Job[]
local function stop_all(jobs)
  for _, job in ipairs(jobs) do
    close(job.child)
    close(job.lock)
  end
end

---Does the tasks. Those that another sweep holds are left to it, and waited for.
---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@param most_jobs integer
---@return integer failed
function M.run(experiment, folder, tasks, most_jobs)
  local bar <close> = progress.new(#tasks, "runs")
  local jobs <close> = setmetatable({}, { __close = stop_all })
  local queue, held, done, failed = require("moonlab.core.containers").queue(tasks), {}, 0, 0
  core.threads(math.max(1, core.threads() // math.max(1, math.min(most_jobs, #tasks))))

  local function count(run)
    done, failed = done + 1, failed + (run.status == "ok" and 0 or 1)
    if run.status ~= "ok" and failed <= FAILURES_SHOWN then
      bar:wipe()
      io.stderr:write(("The run with %s failed: %s\n"):format(plan.label(run), run.error))
    end
  end

  local function begin(task)
    local lock = folder:claim(task)
    local stored = lock and folder:stored(task)
    if not lock then
      held[#held + 1] = task
    elseif stored and stored.status == "ok" then
      close(lock)
      count(stored)
    else
      jobs[#jobs + 1] = start(experiment, folder, task, lock)
    end
  end

  while done < #tasks do
    while #jobs < most_jobs and #queue > 0 do
      begin(queue:pop())
    end
    local children = {}
    for i, job in ipairs(jobs) do
      children[i] = job.child
    end
    if not process.ready(children, done < #tasks and TICK or 0) and #queue == 0 then
      queue, held = require("moonlab.core.containers").queue(held), {}
    end
    for i = #jobs, 1, -1 do
      local ending = watch(experiment, jobs[i])
      if ending then
        count(finish(experiment, folder, jobs[i], ending))
        stop_all({ table.remove(jobs, i) })
      end
    end
    bar:show(done)
  end
  return failed
end

return M
