local arguments = require("moonlab.support.arguments")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local command = {
  summary = "Run an experiment for each configuration and seed, and store the results.",
  usage = "moonlab sweep FILE --out DIR [OPTION...] [-- SBATCH_OPTION...]",
  details = "The same command again does only what is left. The exit code is 1 when a run failed.",
  options = {
    { name = "out", value = "DIR", help = "the folder for the results" },
    { name = "jobs", value = "N", kind = options.integer(1, 1024), help = "runs at a time; by default the cores" },
    { name = "set", value = "NAME=A,B", many = true, help = "run with these values of a parameter" },
    { name = "seeds", value = "N", kind = options.integer(1), help = "run seeds 1 to N" },
    { name = "samples", value = "N", kind = options.integer(1), help = "draw N points of the grid at random" },
    { name = "seconds", value = "S", kind = options.seconds, help = "the time limit for each run" },
    { name = "megabytes", value = "M", kind = options.positive(), help = "the memory limit for each run" },
    { name = "dry-run", help = "list what would be run" },
    { name = "keep", help = "the script has changed, and the old runs still count" },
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
  given.sbatch = operands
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
  if resumed and not given.keep and folders.changed(given.out, sources)[1] then
    print("The experiment has changed since those were done, so the sweep will ask for --keep or --fresh.")
  end
end

---@param words string[]
---@return integer?
function command.run(words)
  local folders, plan = require("moonlab.sweep.folder"), require("moonlab.sweep.plan")
  local runner, slurm = require("moonlab.sweep.runner"), require("moonlab.sweep.slurm")
  local core = require("moonlab.native.core")
  local given, script = read_words(words)
  local chunk = require("moonlab.support.scripts").load(script)
  local sources = require("moonlab.sweep.sources").watch(script)
  -- The top of the file must do the same in each resumption and on each node.
  _G.arg = { [0] = script }
  core.randomseed(0)
  local experiment = plan.check(script, (chunk()))
  for _, name in ipairs({ "seeds", "samples", "seconds", "megabytes" }) do
    experiment[name] = given[name] or experiment[name]
  end

  local tasks
  if given.task then
    tasks = slurm.tasks_of(given.task, os.getenv("SLURM_ARRAY_TASK_ID") or arguments.refuse("--task is for Slurm."))
    core.threads(math.min(core.threads(), tonumber(os.getenv("SLURM_CPUS_PER_TASK")) or 1))
  else
    tasks = plan.tasks(experiment, given.set, sources)
  end
  if given.dry_run then
    return list_runs(given, tasks, sources)
  end

  local folder = folders.open(given.out, sources, { keep = given.keep, fresh = given.fresh, title = experiment.title })
  local left, failed = given.task and tasks or folders.unfinished(given.out, tasks), 0
  if not given.slurm then
    failed = runner.run(experiment, folder, left, given.jobs or core.threads())
  elseif #left > 0 then
    slurm.submit(experiment, folder, left, given)
    if not given.wait then
      return 0
    end
    slurm.wait(folder)
    failed = #folders.unfinished(given.out, tasks)
  end
  local summary = "%s: %s done now, %s done before, %s %s.\nTo see the results: moonlab report %s"
  print(
    summary:format(
      text.count(#tasks, "run"),
      text.number(#left - failed),
      text.number(#tasks - #left),
      text.number(failed),
      given.slurm and "failed or not run" or "failed",
      text.shell_word(given.out)
    )
  )
  return failed > 0 and 1 or 0
end

return command
