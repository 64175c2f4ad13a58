-- Runs a program twice, interpreted and compiled, each in a process of its own, and compares all that it did.
local pool = require("moonlab.process.pool")
local snapshot = require("lua.compiler.snapshot")
local whole = require("moonlab.compiler.whole")

local M = {}

-- The job of the pool that has run `body`, with its `values` or its `problem`, and its `output`.
function M.apart(body, seconds)
  local jobs <close> = pool.new("a trial", 1)
  jobs:add({ run = body, capture = true, seconds = seconds or 100 })
  local job = jobs:next()
  if not job.values then job.problem = job.problem or "the process " .. pool.describe_ending(job) end
  return job
end

-- moonlab.compile, but the function is never interpreted for the reason that its calls are too small to pay.
function M.compile_always(f)
  local compiled, never_later = moonlab.compile(f), { next_try = 0, next_build = 0 }
  local record = whole.of(compiled)
  record.next_try, record.next_build = nil, nil
  setmetatable(record, {
    __index = never_later,
    __newindex = function(_, key, value) return never_later[key] or rawset(record, key, value) end,
  })
  return compiled
end

-- Gives a function that lists the globals made since.
function M.watch_globals()
  local before = {}
  for name in next, _G do before[name] = true end
  return function()
    local made = {}
    for name, value in next, _G do
      if not before[name] and not package.loaded["moonlab." .. name] then made[name] = value end
    end
    return made
  end
end

local function observe(program, compile, settings, repeats)
  local globals = M.watch_globals()
  moonlab.seed(1)
  local run, reached = program.prepare(compile, settings.quick)
  local started = moonlab.clock()
  local results, compiled, why = run(true)
  local seen = { first_seconds = moonlab.clock() - started, compiled = compiled, why = why, repeats = 0 }
  results = { results }
  for i = 1, (compiled or not compile) and repeats or 0 do
    collectgarbage()
    started = (settings.clock or moonlab.clock)()
    results[i + 1], compiled, why = run(false)
    seen.repeats = i
    seen.seconds = math.min(seen.seconds or math.huge, (settings.clock or moonlab.clock)() - started)
    if seen.compiled and not settings.quick then seen.compiled, seen.why = compiled, why end
  end
  seen.state = snapshot.of({ results = results, reached = reached, globals = globals(), next_draw = math.random(0) })
  return seen
end

-- `program.prepare(compile, quick)` gives `run` and the values to watch. `run(is_first)` gives its results, whether
-- it was compiled, and why not. The first run waits for the compiler; `settings.repeats` more are timed if it compiles.
-- The verdict has `compiled`, `why`, `difference`, `seconds`, `first_seconds` and `gain`.
function M.compare(program, settings)
  local got = M.apart(function() return observe(program, true, settings, settings.repeats) end)
  if not got.values then return { compiled = false, gain = 0, difference = got.problem } end
  local expected = M.apart(function() return observe(program, false, settings, got.values[1].repeats) end)
  assert(expected.values, expected.problem)
  local verdict, interpreted = got.values[1], expected.values[1]
  verdict.difference = snapshot.difference(expected.output, got.output)
    or snapshot.difference(interpreted.state, verdict.state)
  verdict.gain, verdict.state = verdict.seconds and interpreted.seconds / verdict.seconds or 1, nil
  return verdict
end

return M
