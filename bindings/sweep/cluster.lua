-- Talking to Slurm: its limits, its queue, and sbatch.
local errors = require("moonlab.support.errors")
local process = require("moonlab.native.process")
local programs = require("moonlab.process.programs")
local refuse = require("moonlab.support.arguments").refuse
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local NOT_FOUND, SECONDS_FOR_AN_ANSWER, TRIES, FIRST_PAUSE = 127, 120, 4, 0.5

-- Variables that would filter or reshape the queue (squeue(1)), or change what is submitted and what sbatch
-- says (sbatch(1)). The cluster is always named in words, and a job that submits must not pass its own CPUs on.
local UNSET = {}
for name in
  ([[SQUEUE_ACCOUNT SQUEUE_ARRAY_UNIQUE SQUEUE_FORMAT SQUEUE_FORMAT2 SQUEUE_LICENSES SQUEUE_LOCAL SQUEUE_NAMES
  SQUEUE_PARTITION SQUEUE_PRIORITY SQUEUE_QOS SQUEUE_SIBLING SQUEUE_SORT SQUEUE_STATES SQUEUE_USERS
  SBATCH_ARRAY_INX SBATCH_CLUSTERS SBATCH_WAIT SLURM_CLUSTERS SLURM_CPUS_PER_TASK]]):gmatch("%S+")
do
  table.insert(UNSET, name)
end

-- sbatch exits with 1 whatever the cause, so only its words tell that the array was too large.
local TOO_MANY_JOBS = { "job submit limit", "MaxSubmitJob", "GrpSubmitJobs", "Invalid job array specification" }
local RETRYING = "sleeping and retrying"

---@param program string
---@param run moonlab.ProgramRun
---@return string
local function failure(program, run)
  if run.code == NOT_FOUND then
    refuse("--slurm needs Slurm's %s, which is not on the PATH. Run this on the cluster's login node.", program)
  end
  return ("%s failed: %s"):format(program, run.code and text.trim(run.errors) or "it gave no answer")
end

---Asks a question, several times if need be: a busy controller often fails to answer one.
---@param words string[]
---@param cluster string?
---@return string? output
---@return string? reason
local function ask(words, cluster)
  if cluster then
    table.insert(words, 2, "--clusters=" .. cluster)
  end
  local reason
  for try = 1, TRIES do
    system.sleep(FIRST_PAUSE * (try - 1))
    local run = programs.run(words, { environment = UNSET, seconds = SECONDS_FOR_AN_ANSWER })
    if run.code == 0 then
      return run.output
    end
    reason = failure(words[1], run)
  end
  return nil, reason
end

---@class moonlab.sweep.QueuedTask
---@field job string
---@field index string
---@field is_ending boolean It has ended or was cancelled, and its node is still cleaning up.

---The user's array tasks that are pending, running or completing, in hidden partitions too.
---@param cluster string?
---@return moonlab.sweep.QueuedTask[]? tasks
---@return string? reason
function M.queue(cluster)
  local listing, reason = ask({ "squeue", "--me", "--all", "--noheader", "--array", "--format=%F %K %T" }, cluster)
  if not listing then
    return nil, reason
  end
  local tasks = {}
  for _, line in ipairs(text.lines(listing)) do
    local job, index, state = line:match("^%s*(%d+) (%d+) ?(%S*)")
    if job then
      table.insert(tasks, { job = job, index = index, is_ending = state == "COMPLETING" })
    end
  end
  return tasks
end

---Indices run from 0 to MaxArraySize - 1, and max_array_tasks may allow fewer. Each task also counts toward
---MaxJobCount, as does each job that the controller still remembers.
---@param cluster string?
---@return integer
local function most_tasks_on(cluster)
  local settings, reason = ask({ "scontrol", "show", "config" }, cluster)
  settings = settings or errors.raise("%s", reason)
  local function setting(name)
    return math.tointeger(tonumber(settings:match(name .. "%s*=%s*(%d+)"))) or math.maxinteger
  end
  local most = math.min(setting("MaxArraySize"), setting("max_array_tasks"))
  if most == 0 then
    refuse("this cluster allows no job arrays: its MaxArraySize is 0.")
  end
  local jobs = ask({ "squeue", "--all", "--noheader", "--array", "--states=all", "--format=%F" }, cluster) or ""
  return math.max(1, math.min(most, setting("MaxJobCount") - select(2, jobs:gsub("\n", "")) - 1))
end

---The most tasks that one array may have, as far as can be asked beforehand.
---@param clusters string? As sbatch takes them.
---@return integer
function M.most_tasks(clusters)
  if not clusters or clusters == "all" then
    return most_tasks_on(nil)
  end
  local most = math.maxinteger
  for cluster in clusters:gmatch("[^,]+") do -- scontrol takes one at a time
    most = math.min(most, most_tasks_on(cluster))
  end
  return most
end

---Runs sbatch. When the queue is full it would wait in silence, so it is stopped if a smaller array can be tried.
---@param words string[]
---@param can_shrink boolean
---@return moonlab.ProgramRun
local function run_sbatch(words, can_shrink)
  local child <close> = process.spawn(words, { capture = "apart", environment = UNSET })
  local run, has_told = child:wait(0.1), false
  while not run do
    local is_retrying = select(2, child:output()):find(RETRYING, 1, true)
    if is_retrying and can_shrink then
      run = child:kill()
    else
      if is_retrying and not has_told then
        io.stderr:write("Slurm's queue is full, and sbatch is waiting for room.\n")
        has_told = true
      end
      run = child:wait(0.1)
    end
  end
  run.output, run.errors = child:output()
  return run
end

---@param words string[]
---@param can_shrink boolean Whether the array has more than one task.
---@return string? job Its id, and after ";" its cluster if one was named. Nil when the array is too large.
function M.submit(words, can_shrink)
  local run = run_sbatch(words, can_shrink)
  -- A site's wrapper may print lines of its own around the id.
  local job
  for _, line in ipairs(text.lines(run.output)) do
    job = line:match("^(%d+)%s*$") or line:match("^(%d+;%S+)%s*$") or job
  end
  if job then
    io.stderr:write(run.errors)
    return job
  end
  for _, words_of_refusal in ipairs({ RETRYING, table.unpack(TOO_MANY_JOBS) }) do
    if can_shrink and run.errors:find(words_of_refusal, 1, true) then
      return nil
    end
  end
  return errors.raise("%s", run.code == 0 and "sbatch gave no job id: " .. run.output or failure("sbatch", run))
end

---The CPUs that the running task was given on this node.
---@return integer
function M.cpus()
  return math.tointeger(tonumber(os.getenv("SLURM_CPUS_PER_TASK") or os.getenv("SLURM_CPUS_ON_NODE"))) or 1
end

return M
