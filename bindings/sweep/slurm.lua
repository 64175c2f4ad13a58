-- Runs a sweep as a Slurm job array. A submission is a folder under slurm/, with the runs of each task.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local plan = require("moonlab.sweep.plan")
local programs = require("moonlab.process.programs")
local refuse = require("moonlab.support.arguments").refuse
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local NOT_FOUND, FIRST_PAUSE, LONGEST_PAUSE = 127, 0.5, 30

---@param words string[]
---@return string output
local function ask(words)
  local run = programs.run(words)
  if run.code == NOT_FOUND then
    refuse("--slurm needs Slurm's %s, which is not on the PATH. Run this on the cluster's login node.", words[1])
  elseif run.code ~= 0 then
    errors.raise("%s failed: %s", words[1], text.trim(run.errors))
  end
  return run.output
end

---Indices run from 0 to MaxArraySize - 1, and max_array_tasks may allow fewer.
---@return integer
local function most_tasks()
  local settings = ask({ "scontrol", "show", "config" })
  local size = tonumber(settings:match("MaxArraySize%s*=%s*(%d+)"))
  local most = math.min(size or 0, tonumber(settings:match("max_array_tasks=(%d+)")) or math.maxinteger)
  return most > 0 and most // 1 | 0 or refuse("this cluster allows no job arrays: its MaxArraySize is 0.")
end

---@param submission string
---@param index string|integer
---@return moonlab.sweep.Task[]
function M.tasks_of(submission, index)
  local tasks = json.decode(files.read(("%s/%s.json"):format(submission, index)))
  for i, task in ipairs(tasks) do
    tasks[i] = plan.task(task.parameters, task.seed)
  end
  return tasks
end

---The ids of the runs that earlier submissions still have in the queue.
---@param folder moonlab.sweep.Folder
---@return table<string, true>
local function queued(folder)
  local submissions, ids, root = {}, {}, folder.path .. "/slurm"
  for _, name in ipairs(files.kind(root) and files.list(root) or {}) do
    local job_file = ("%s/%s/job"):format(root, name)
    submissions[files.kind(job_file) and files.read(job_file):match("%d+") or ""] = root .. "/" .. name
  end
  local listing = next(submissions) and ask({ "squeue", "--me", "--noheader", "--array", "--format=%F %K" }) or ""
  for job, index in listing:gmatch("(%d+) (%d+)") do
    for _, task in ipairs(submissions[job] and M.tasks_of(submissions[job], index) or {}) do
      ids[task.id] = true
    end
  end
  return ids
end

---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param submission string
---@return string
local function batch_script(experiment, folder, submission)
  local words = { programs.moonlab(), "sweep", folder.sources.script, "--out", files.absolute(folder.path) }
  words[#words + 1] = "--task=" .. submission
  words[#words + 1] = experiment.seconds and "--seconds=" .. experiment.seconds
  words[#words + 1] = experiment.megabytes and "--megabytes=" .. experiment.megabytes
  for i, word in ipairs(words) do
    words[i] = text.shell_word(word)
  end
  return "#!/bin/sh\nexec " .. table.concat(words, " ") .. "\n"
end

---Submits the tasks that are not in the queue already.
---@param experiment moonlab.sweep.Experiment
---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@param settings { pack?: integer, sbatch: string[] }
function M.submit(experiment, folder, tasks, settings)
  local waiting, left = queued(folder), {}
  for _, task in ipairs(tasks) do
    left[#left + 1] = not waiting[task.id] and { parameters = task.parameters, seed = task.seed } or nil
  end
  if #left < #tasks then
    print(("Already in the queue: %s."):format(text.count(#tasks - #left, "run")))
  end
  if #left == 0 then
    return
  end
  local count = math.min(math.ceil(#left / (settings.pack or 1)), most_tasks())
  files.make_folder(folder.path .. "/slurm")
  local submission = files.absolute(assert(system.temporary_folder(folder.path .. os.date("!/slurm/%Y%m%d-%H%M%S-"))))
  for index = 0, count - 1 do
    local share = table.move(left, index * #left // count + 1, (index + 1) * #left // count, 1, {})
    files.write(("%s/%d.json"):format(submission, index), json.encode(share))
  end
  files.write(submission .. "/run.sh", batch_script(experiment, folder, submission))

  local words = { "sbatch", "--job-name=" .. files.name_of(folder.sources.script) }
  words[#words + 1] = "--output=" .. submission:gsub("%%", "%%%%") .. "/%a.log"
  table.move(settings.sbatch, 1, #settings.sbatch, #words + 1, words)
  table.move({ "--parsable", "--array=0-" .. count - 1, submission .. "/run.sh" }, 1, 3, #words + 1, words)
  local job = ask(words):match("%d+")
  files.write(submission .. "/job", job .. "\n")
  print(("Submitted %s as job %s, in %s."):format(text.count(#left, "run"), job, text.count(count, "task")))
end

---Waits until the queue holds none of the folder's runs.
---@param folder moonlab.sweep.Folder
function M.wait(folder)
  local pause = FIRST_PAUSE
  while next(queued(folder)) do
    system.sleep(pause)
    pause = math.min(pause * 1.2, LONGEST_PAUSE)
  end
end

return M
