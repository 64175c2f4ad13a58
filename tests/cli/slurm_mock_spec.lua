-- What a one-node cluster cannot show: other clusters, accounting limits, and a controller that is away.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local system = require("moonlab.native.system")

-- Each program adds its words to the file "asked", and then runs its body.
local function cluster(bodies)
  local folder = helper.folder({
    ["e.lua"] = "return { seeds = 40, run = function() return { threads = moonlab.threads() } end }",
    asked = "",
  })
  local usual = { scontrol = "echo 'MaxArraySize = 1001'; echo 'MaxJobCount = 10000'", squeue = "", sbatch = "echo 7" }
  for name, body in pairs(usual) do
    local path = folder .. "/" .. name
    files.write(path, ('#!/bin/sh\necho "%s $*" >>asked\n%s\n'):format(name, bodies[name] or body))
    system.set_mode(path, tonumber("755", 8))
  end
  local self = { folder = folder, environment = { "PATH=" .. folder .. ":" .. os.getenv("PATH") } }
  function self.submit(...)
    local words = { "sweep", "e.lua", "--out", "out", "--slurm", ... }
    return helper.moonlab(words, { folder = folder, environment = self.environment, seconds = 60 })
  end
  function self.asked()
    return files.read(folder .. "/asked")
  end
  return self
end

describe("a sweep's words for sbatch", function()
  for expected, spellings in pairs({
    ["--array=0-3%1"] = { { "--array=0-3%1" }, { "-a", "1-4%1" }, { "--arr", "0-3%1" }, { "-Ha0-3%1" } },
    ["--array=0-39%5"] = { { "--array=%5" }, { "--array=0-999%5" } },
    ["--array=0-39 "] = { { "--time", "30", "-p", "short", "--exclusive" } },
  }) do
    it("give " .. expected, function()
      for _, words in ipairs(spellings) do
        local slurm = cluster({})
        assert.equal(0, slurm.submit("--", table.unpack(words)).code)
        assert.matches(expected, slurm.asked(), 1, true)
        assert.equal(1, select(2, slurm.asked():match("sbatch .*"):gsub(" %-%-?a", "")))
      end
    end)
  end

  it("are refused, with nothing submitted, when they cannot be honoured", function()
    for _, word in ipairs({ "--array=0,4,8", "--array=5-9", "--wrap=true", "--test-only", "-h", "job.sh", ":" }) do
      local slurm = cluster({})
      local run = slurm.submit("--", word)
      assert.same({ 2, "" }, { run.code, slurm.asked() })
      assert.matches(word, run.errors, 1, true)
    end
  end)

  it("hold no script of the user's after an option that takes no value", function()
    for _, flag in ipairs({ "--exclusive", "--requeue", "-k" }) do
      local slurm = cluster({})
      assert.same({ 2, "" }, { slurm.submit("--", flag, "job.sh").code, slurm.asked() })
    end
  end)

  it("may come from sbatch's variables", function()
    local slurm = cluster({})
    table.insert(slurm.environment, "SBATCH_ARRAY_INX=0-3%2")
    table.insert(slurm.environment, "SBATCH_WAIT=1")
    local run = slurm.submit()
    assert.matches("in 4 tasks.*40 not run", run.output)
    assert.matches("logs, under out/slurm", run.errors)
    assert.matches("--array=0-3%2", slurm.asked(), 1, true)
  end)

  it("keep the job's id with --quiet", function()
    local sbatch = 'case "$*" in *--quiet* | *" -Q"*) ;; *) echo 7 ;; esac'
    local slurm = cluster({ sbatch = sbatch, squeue = "echo 7 0 PENDING" })
    local run = slurm.submit("--pack", "40", "--", "-Q")
    assert.same({ 0, "" }, { run.code, run.output })
    assert.equal("Already in the queue: 40 runs.\n", slurm.submit().output)
  end)

  it("name the cluster whose limits and queue are asked", function()
    local slurm = cluster({ sbatch = "echo '7;far'", squeue = 'case "$*" in *=far*--me*) echo 7 0 RUNNING ;; esac' })
    assert.matches("as job 7 on far", slurm.submit("--pack", "40", "--", "-M", "far").output)
    assert.matches("scontrol --clusters=far", slurm.asked(), 1, true)
    assert.equal("Already in the queue: 40 runs.\n", slurm.submit().output)
  end)
end)

describe("a sweep on Slurm", function()
  it("hands --jobs and the limits to each task", function()
    local slurm = cluster({ sbatch = 'for last; do :; done; cat "$last" >>asked; echo 7' })
    slurm.submit("--jobs", "3", "--seconds", "0.5")
    assert.matches("--jobs=3'? '?%-%-seconds=0.5", slurm.asked())
  end)

  it("uses all the CPUs of a task that asked for a whole node", function()
    local slurm = cluster({
      sbatch = 'for last; do :; done; SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_ON_NODE=2 sh "$last" >&2; echo 7',
    })
    table.insert(slurm.environment, "SLURM_CPUS_PER_TASK=1") -- of the job that submits
    slurm.submit("--jobs", "1", "--pack", "40", "--", "--exclusive")
    local run = require("moonlab.sweep").runs(slurm.folder .. "/out")[1]
    assert.equal(math.min(2, moonlab.threads()), run.results.threads)
  end)

  it("packs the runs to fit MaxJobCount", function()
    local slurm = cluster({ scontrol = "echo 'MaxArraySize = 1001'; echo 'MaxJobCount = 10'", squeue = "seq 4" })
    assert.matches("Submitted 40 runs as job 7, in 5 tasks", slurm.submit().output)
  end)

  for limit, refusal in pairs({
    MaxSubmitJobs = "echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1",
    ["a full queue"] = "echo 'sbatch: error: Slurm job queue full, sleeping and retrying' >&2; sleep 50",
  }) do
    it("packs the runs to fit " .. limit, function()
      local slurm = cluster({ sbatch = ('case "$2" in --array=0-?) echo 7 ;; *) %s ;; esac'):format(refusal) })
      assert.matches("Submitted 40 runs as job 7, in 10 tasks", slurm.submit().output)
      assert.equal(1, #files.list(slurm.folder .. "/out/slurm"))
    end)
  end

  it("refuses a folder in which Slurm could not write its logs", function()
    local slurm = cluster({})
    assert.matches("a path with a backslash", slurm.submit("--out", "a\\b").errors)
    assert.is_nil(slurm.asked():find("sbatch"))
  end)

  it("passes any other refusal on", function()
    local run = cluster({ sbatch = "echo 'invalid partition specified: x' >&2; exit 1" }).submit()
    assert.same({ 1, true }, { run.code, run.errors:find("invalid partition") ~= nil })
  end)

  it("asks again when squeue fails, and submits again what was cancelled", function()
    local slurm = cluster({
      squeue = [[case "$*" in *--me*) [ -e failed ] || { touch failed; echo timed out >&2; exit 1; } ;; esac
        [ -e cancelled ] && echo 7 0 COMPLETING; true]],
    })
    assert.matches("0 failed, 40 not run", slurm.submit("--wait", "--pack", "40").output)
    files.write(slurm.folder .. "/cancelled", "")
    assert.matches("^Submitted 40 runs", slurm.submit().output)
  end)
end)
