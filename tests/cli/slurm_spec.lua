local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")
local sweep = require("moonlab.sweep")
local system = require("moonlab.native.system")

-- The file runs itself again, inside the cluster's own network.
if not os.getenv("INSIDE_TEST_CLUSTER") then
  if programs.run({ "id", "-u" }).output ~= "0\n" then
    helper.skip_file("Slurm's daemons need root")
  elseif programs.run({ "slurmd", "-V" }).code ~= 0 then
    helper.skip_file("Slurm is not installed")
  end
  it("passes on a one-node Slurm", function()
    local run = programs.run(
      { "unshare", "-n", "-u", "tests/support/slurm.sh", helper.folder(), helper.program, "tests/run.lua", arg[#arg] },
      { environment = { "INSIDE_TEST_CLUSTER=1" }, seconds = 200 }
    )
    assert.equal(0, run.code, run.output .. run.errors)
  end)
  return
end

it("packs runs into an array, and resubmits what a cancelled job left", function()
  local folder = helper.folder({
    ["e.lua"] = [[
      return { grid = { a = { 0.1, "it's" } }, seeds = 4, run = function(p)
        while p.seed == 4 and not io.open("go") do require("moonlab.native.system").sleep(0.02) end
        io.open("calls", "a"):write("x"):close()
        return { job = os.getenv("SLURM_JOB_NAME"), drawn = math.random(1000) }
      end }]],
  })
  local out = folder .. "/o 'u%t"
  local function submit(...)
    local words = { "sweep", "e.lua", "--out", out, "--slurm", ... }
    local run = helper.moonlab(words, { folder = folder, environment = { "SQUEUE_PARTITION=p", "SQUEUE_STATES=all" } })
    assert.equal(0, run.code, run.errors)
    return run.output
  end

  local job = assert(submit("--", "--job-name=passed", "-phidden"):match("Submitted 8 runs as job (%d+), in 3 tasks"))
  repeat
    system.sleep(0.05)
  until #sweep.runs(out) == 6
  assert.equal("Already in the queue: 2 runs.\n", submit())

  programs.run({ "scancel", job })
  repeat
    system.sleep(0.1)
  until programs.run({ "squeue", "--all", "--noheader" }).output == ""
  files.write(folder .. "/go", "")
  assert.matches("Submitted 2 runs as job %d+, in 1 task.*2 done now, 6 done before", submit("--wait", "--pack", "2"))

  assert.equal(8, #files.read(folder .. "/calls"))
  local first = sweep.summary(out).groups[1].runs[1]
  moonlab.seed(1)
  assert.same({ job = "passed", drawn = math.random(1000) }, first.results)
end)

it("uses a whole node, and keeps to the user's --array", function()
  local folder = helper.folder({
    ["e.lua"] = [[
      return { seeds = 3, run = function()
        return { threads = moonlab.threads(), tasks = os.getenv("SLURM_ARRAY_TASK_COUNT") }
      end }]],
  })
  local words = { "sweep", "e.lua", "--out", "out", "--slurm", "--jobs=1", "--", "--exclusive", "-QW", "--array=0-1%1" }
  assert.matches("^3 runs: 3 done now", helper.moonlab(words, { folder = folder }).output)
  assert.same({ threads = math.min(3, moonlab.threads()), tasks = "2" }, sweep.runs(folder .. "/out")[1].results)
end)
