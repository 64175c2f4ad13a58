-- Runs a sweep as a Slurm job array. A submission is a folder under slurm/, with the runs of each task.
local cluster = require("moonlab.sweep.cluster")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local plan = require("moonlab.sweep.plan")
local programs = require("moonlab.process.programs")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local FIRST_PAUSE, LONGEST_PAUSE, LONGEST_SILENCE = 0.5, 30, 3600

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

---The paths of the folder's submissions, by cluster ("" for the local one) and job id.
---@param folder moonlab.sweep.Folder
---@return table<string, table<string, string>>
local function submissions_of(folder)
  local by_cluster, root = {}, folder.path .. "/slurm"
  for _, name in ipairs(files.kind(root) and files.list(root) or {}) do
    local job_file = ("%s/%s/job"):format(root, name)
    local job, place = (files.kind(job_file) and files.read(job_file) or ""):match("(%d+);?(%S*)")
    if job then
      by_cluster[place] = by_cluster[place] or {}
      by_cluster[place][job] = root .. "/" .. name
    end
  end
  return by_cluster
end

---The tasks of the folder's submissions that are in the queue.
---@param folder moonlab.sweep.Folder
---@return { submission: string, index: string, is_ending: boolean }[]? tasks
---@return string? reason Why Slurm could not say.
local function queued_tasks(folder)
  local ours = {}
  for place, submissions in next, submissions_of(folder) do
    local queue, reason = cluster.queue(place ~= "" and place or nil)
    if not queue then
      return nil, reason
    end
    for _, task in ipairs(queue) do
      local submission = submissions[task.job]
      -- Job ids come round again, so the task may be another job's.
      if submission and files.kind(("%s/%s.json"):format(submission, task.index)) then
        table.insert(ours, { submission = submission, index = task.index, is_ending = task.is_ending })
      end
    end
  end
  return ours
end

---The runs that no earlier submission is still going to do.
---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@return { parameters: table, seed: integer }[]
local function not_yet_queued(folder, tasks)
  local queued, reason = queued_tasks(folder)
  local waiting, left = {}, {}
  for _, array_task in ipairs(queued or errors.raise("%s", reason)) do
    if not array_task.is_ending then
      for _, task in ipairs(M.tasks_of(array_task.submission, array_task.index)) do
        waiting[task.id] = true
      end
    end
  end
  for _, task in ipairs(tasks) do
    if not waiting[task.id] then
      table.insert(left, { parameters = task.parameters, seed = task.seed })
    end
  end
  return left
end

---@class moonlab.sweep.SlurmSettings
---@field sbatch moonlab.sweep.SbatchOptions
---@field pack? integer
---@field jobs? integer
---@field seconds? number
---@field megabytes? number

---@param folder moonlab.sweep.Folder
---@param submission string
---@param settings moonlab.sweep.SlurmSettings
---@return string
local function batch_script(folder, submission, settings)
  local words = { programs.moonlab(), "sweep", folder.sources.script, "--out", files.absolute(folder.path) }
  table.insert(words, "--task=" .. submission)
  for _, name in ipairs({ "jobs", "seconds", "megabytes" }) do
    if settings[name] then
      table.insert(words, ("--%s=%.17g"):format(name, math.min(settings[name], 1e15)))
    end
  end
  for i, word in ipairs(words) do
    words[i] = text.shell_word(word)
  end
  return "#!/bin/sh\nexec " .. table.concat(words, " ") .. "\n"
end

---@param submission { path: string, job: string? }
local function remove_unless_submitted(submission)
  if not submission.job then
    system.remove_tree(submission.path)
  end
end

---Submits the runs as an array of `count` tasks.
---@param folder moonlab.sweep.Folder
---@param runs table[]
---@param count integer
---@param settings moonlab.sweep.SlurmSettings
---@return string? job Nil when Slurm has no room for so many tasks.
local function submit_array(folder, runs, count, settings)
  files.make_folder(folder.path .. "/slurm")
  local path = files.absolute(assert(system.temporary_folder(folder.path .. os.date("!/slurm/%Y%m%d-%H%M%S-"))))
  local submission <close> = setmetatable({ path = path }, { __close = remove_unless_submitted })
  if path:find("\\", 1, true) then
    errors.raise("Slurm cannot write its logs under a path with a backslash: %s\nChoose another folder.", folder.path)
  end
  for index = 0, count - 1 do
    local share = table.move(runs, index * #runs // count + 1, (index + 1) * #runs // count, 1, {})
    files.write(("%s/%d.json"):format(path, index), json.encode(share))
  end
  files.write(path .. "/run.sh", batch_script(folder, path, settings))

  local chosen = settings.sbatch
  local words = {
    "sbatch",
    "--parsable",
    ("--array=0-%d%s"):format(count - 1, chosen.at_once and "%" .. chosen.at_once or ""),
    "--job-name=" .. files.name_of(folder.sources.script),
    "--output=" .. path:gsub("%%", "%%%%") .. "/%a.log",
  }
  if chosen.clusters then
    table.insert(words, "--clusters=" .. chosen.clusters)
  end
  table.move(chosen.words, 1, #chosen.words, #words + 1, words)
  table.insert(words, path .. "/run.sh")
  submission.job = cluster.submit(words, count > 1)
  if submission.job then
    files.write(path .. "/job", submission.job .. "\n")
  end
  return submission.job
end

---Submits the tasks that are not in the queue already, packed into as many array tasks as Slurm takes.
---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@param settings moonlab.sweep.SlurmSettings
function M.submit(folder, tasks, settings)
  local chosen, left = settings.sbatch, not_yet_queued(folder, tasks)
  local say = chosen.quiet and function(_) end or print
  if #left < #tasks then
    say(("Already in the queue: %s."):format(text.count(#tasks - #left, "run")))
  end
  if #left == 0 then
    return
  end
  local wanted = math.min(math.ceil(#left / (settings.pack or 1)), chosen.most_tasks or #left)
  local count = math.min(wanted, cluster.most_tasks(chosen.clusters))
  local job = submit_array(folder, left, count, settings)
  while not job do
    count = count // 2
    job = submit_array(folder, left, count, settings)
  end
  local name = job:gsub(";", " on ")
  say(("Submitted %s as job %s, in %s."):format(text.count(#left, "run"), name, text.count(count, "task")))
end

---Waits until the queue holds none of the folder's runs, also through a time when Slurm does not answer.
---@param folder moonlab.sweep.Folder
function M.wait(folder)
  local pause, silent_since = FIRST_PAUSE, nil
  while true do
    local queued, reason = queued_tasks(folder)
    if queued and #queued == 0 then
      return
    elseif queued then
      silent_since = nil
    elseif not silent_since then
      silent_since = core.clock()
      io.stderr:write(("%s\nStill waiting, and asking again.\n"):format(reason))
    elseif core.clock() > silent_since + LONGEST_SILENCE then
      errors.raise("Slurm has not answered for an hour: %s\nRun the same command again to go on waiting.", reason)
    end
    system.sleep(pause)
    pause = math.min(pause * 1.2, LONGEST_PAUSE)
  end
end

return M
