local bench = require("support.bench")
local programs = require("moonlab.process.programs")

local TITANIC = "tables/titanic-train.csv"

return {
  {
    name = "A tuned comparison of five learners, start-up included",
    peer = { "comparison.py", "titanic", threads = moonlab.threads(), repeats = 1 },
    target = 10,
    prepare = function()
      return bench.reference(TITANIC)
    end,
    run = function(path)
      local run = programs.run({ programs.moonlab(), "tests/bench/comparison.lua", path })
      local accuracy = assert(tonumber(run.output), run.errors)
      return { met = accuracy > 0.8, note = ("best accuracy %.3f"):format(accuracy) }
    end,
  },
}
