-- Forces the change between the interpreter and compiled code at each call of a job.
local assert = require("luassert")
local force_switch = require("moonlab.native.rules").force_switch

local M = {}

M.WHY = "a test made a call fail"

local function essence(result)
  local kept = {}
  for name, value in pairs(result) do kept[name] = value end
  for _, name in ipairs({ "seconds", "compiled", "why", "options", "problem", "game", "genome", "_model" }) do
    kept[name] = nil
  end
  return kept
end

-- Runs `job(compile)` with the change at each call of its rules, and the change back 0, 1 or 7 calls later; then
-- with changes to and fro all the way. Each gives what the interpreter does. The job must make `least` calls.
function M.same_at_every_call(least, job)
  local _ <close> = setmetatable({}, { __close = function() force_switch() end })
  local function run(compile)
    moonlab.seed(1)
    local result, outer_state = job(compile)
    return { essence(result), outer_state, math.random(0) }, result.why
  end
  local expected = run(false)
  local function changes_back(first, last, again)
    force_switch(first, last, again)
    local got, why = run(nil)
    if not moonlab.equal(expected, got) then
      assert.same(expected, got, ("with compiled calls from %d to %d"):format(first, last))
    end
    return why == M.WHY
  end
  local calls = 0
  while changes_back(calls + 1, calls + 1) do
    calls = calls + 1
    changes_back(calls, calls + 1)
    changes_back(calls, calls + 7)
    changes_back(calls, math.maxinteger)
  end
  assert.is_true(calls >= least, ("the change was forced at only %d calls"):format(calls))
  for length = 1, 30 do changes_back(1, length, true) end
end

return M
