local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local function timed(folder, ...)
  local started = moonlab.clock()
  local run = programs.run({ programs.moonlab(), ... }, { folder = folder.path })
  assert(run.code == 0, run.errors)
  return moonlab.clock() - started
end

local function folder_with(experiment)
  local folder = files.temporary_folder()
  files.write(folder.path .. "/e.lua", experiment)
  return folder
end

return {
  {
    name = "Sweep, 10,000 empty runs",
    goal = "under 15 s; the report under 1 s",
    repeats = 1,
    run = function()
      local folder <close> = folder_with("return { seeds = 10000, run = function(p) return { y = p.seed } end }")
      local seconds, report = timed(folder, "sweep", "e.lua", "--out", "out"), timed(folder, "report", "out")
      return { seconds = seconds, met = seconds < 15 and report < 1, note = ("report %.2f s"):format(report) }
    end,
  },
  {
    name = "Sweep, two jobs on CPU-bound runs",
    goal = "1.8× one job",
    repeats = 1,
    run = function()
      local folder <close> = folder_with("return { seeds = 20, run = function() for _ = 1, 4e7 do end end }")
      local one = timed(folder, "sweep", "e.lua", "--out", "one", "--jobs", "1")
      local two = timed(folder, "sweep", "e.lua", "--out", "two", "--jobs", "2")
      return { seconds = two, met = one / two >= 1.8, note = ("%.2f×"):format(one / two) }
    end,
  },
}
