-- Tests of short scripts, which must do the same compiled and interpreted. Each is given a function `compile`.
local snapshot = require("lua.compiler.snapshot")
local trial = require("lua.compiler.trial")

local M = {}

-- Gives all that the script wrote and returned, and the first reason for interpreting.
-- `prepare(is_compiled)` gives the script's `compile`, and a function that finds that reason afterwards.
function M.run(prepare, script, is_compiled)
  local job = trial.apart(function()
    local compile, find_why = prepare(is_compiled)
    moonlab.seed(1)
    local results = table.pack(assert(load("local compile = ... " .. script, "=script"))(compile))
    return snapshot.of({ results = results, next_draw = math.random(0) }), find_why()
  end)
  assert(job.values, job.problem)
  return job.output .. job.values[1], job.values[2]
end

-- Gives the body of a test. `why` is a pattern for the reason, or "either" where the reason does not matter.
function M.test(prepare, script, why)
  return function()
    local got, reason = M.run(prepare, script, true)
    local difference = snapshot.difference(M.run(prepare, script, false), got)
    assert(not difference, difference)
    assert(why == "either" or why == reason or why and reason and reason:find(why), reason or "it was compiled")
  end
end

return M
