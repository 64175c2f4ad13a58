local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local command = {
  summary = "Run an experiment for each configuration and seed, and store the results.",
  usage = "moonlab sweep FILE --out DIR [OPTION...] [-- SBATCH_OPTION...]",
  details = "The same command again does only what is left. The exit code is 1 when a run failed.",
  options = {
    { name = "out", value = "DIR", help = "the folder for the results" },
    {
      name = "jobs",
      value = "N",
      kind = options.integer(1, 1024),
      help = "runs at a time (with --slurm, in each task); by default the cores",
    },
    { name = "set", value = "NAME=A,B", many = true, help = "run with these values of a parameter" },
    { name = "seeds", value = "N", kind = options.integer(1), help = "run seeds 1 to N" },
    { name = "samples", value = "N", kind = options.integer(1), help = "draw N points of the grid at random" },
    { name = "seconds", value = "S", kind = options.seconds, help = "the time limit for each run" },
    { name = "megabytes", value = "M", kind = options.positive(), help = "the memory limit for each run" },
    { name = "dry-run", help = "list what would be run" },
    { name = "keep", help = "the script, its data or moonlab has changed, and the old runs still count" },
    { name = "fresh", help = "set the old runs aside and start again" },
    { name = "slurm", help = "submit what is left as a Slurm job array" },
    { name = "pack", value = "N", kind = options.integer(1), help = "with --slurm: runs in each task" },
    { name = "wait", help = "with --slurm: wait for the job" },
    { name = "task", value = "DIR", help = "what a Slurm task runs: its share of this submission" },
  },
}

---@param words string[]
---@return table given
---@return string script
local function read_words(words)
  local given, operands = arguments.parse(command, words)
  local script = table.remove(operands, 1)
  if not (script and (given.out or given.dry_run)) then
    arguments.refuse("sweep needs an experiment and a folder: moonlab sweep FILE --out DIR")
  elseif given.keep and given.fresh then
    arguments.refuse("choose one of --keep and --fresh.")
  elseif not given.slurm and operands[1] and not operands[1]:find("^%-") then
    arguments.refuse(
      'sweep takes one experiment, and "%s" is a second word. Join values with commas, and no spaces.',
      operands[1]
    )
  elseif not given.slurm and (operands[1] or given.wait or given.pack) then
    arguments.refuse("%s needs --slurm.", operands[1] or (given.wait and "--wait" or "--pack"))
  end
  if given.slurm then
    given.sbatch = require("moonlab.sweep.sbatch_options")(operands)
    given.wait = given.wait or given.sbatch.wait
  end
  return given, script
end

---@param given table
---@param tasks moonlab.sweep.Task[]
---@param sources moonlab.sweep.Sources
local function list_runs(given, tasks, sources)
  local folders = require("moonlab.sweep.folder")
  local resumed = given.out and not given.fresh
  local left = resumed and folders.unfinished(given.out, tasks) or tasks
  for _, task in ipairs(left) do
    print(require("moonlab.sweep.plan").label(task))
  end
  print(("%s to do, %s done."):format(text.count(#left, "run"), text.number(#tasks - #left)))
  if resumed and not given.keep then
    local changed, version = folders.changed(given.out, sources, tasks)
    if changed[1] or version then
      local what = changed[1] and "The experiment" or "The version of moonlab"
      print(what .. " has changed since those were done, so the sweep will ask for --keep or --fresh.")
    end
  end
end

---@param folder moonlab.sweep.Folder
---@param tasks moonlab.sweep.Task[]
---@param given table
---@return moonlab.sweep.Result? result Nil when it does not wait.
local function run_on_slurm(folder, tasks, given)
  local folders, slurm = require("moonlab.sweep.folder"), require("moonlab.sweep.slurm")
  local left = folders.unfinished(given.out, tasks)
  local result = { runs = #tasks, done = 0, done_before = #tasks - #left, failed = 0 }
  if #left > 0 then
    folder:leave()
    slurm.submit(folder, left, given)
    if not given.wait then
      return nil
    end
    slurm.wait(folder)
    for _, task in ipairs(left) do
      local run = folder:stored(task)
      if run and run.status == "ok" then
        result.done = result.done + 1
      elseif run then
        result.failed = result.failed + 1
      end
    end
    if result.done < #left then
      io.stderr:write(("The tasks' logs, under %s/slurm, may say what went wrong.\n"):format(given.out))
    end
  end
  return setmetatable(result, require("moonlab.sweep.session").Result)
end

---@param words string[]
---@return integer?
function command.run(words)
  local core, session = require("moonlab.native.core"), require("moonlab.sweep.session")
  local given, script = read_words(words)
  local experiment, sources = session.load(script, given)
  local tasks
  if given.task then
    local index = os.getenv("SLURM_ARRAY_TASK_ID") or arguments.refuse("--task is for Slurm.")
    tasks = require("moonlab.sweep.slurm").tasks_of(given.task, index)
    core.threads(math.min(core.threads(), require("moonlab.sweep.cluster").cpus()))
  else
    tasks = require("moonlab.sweep.plan").tasks(experiment, given.set, sources)
  end
  if given.dry_run then
    return list_runs(given, tasks, sources)
  end

  local folder = session.open(experiment, sources, tasks, given)
  local result
  if given.slurm then
    result = run_on_slurm(folder, tasks, given)
  else
    result = session.run(experiment, folder, tasks, given)
  end
  if not result then
    return 0
  end
  print(("%s\nTo see the results: moonlab report %s"):format(result, text.shell_word(given.out)))
  return result.done + result.done_before < result.runs and 1 or 0
end

return command
