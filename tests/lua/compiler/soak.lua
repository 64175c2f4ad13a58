-- The long comparison of compiled with interpreted code. It prints each difference or crash, and goes on.
-- Usage, from the top folder:
-- build/moonlab tests/lua/compiler/soak.lua functions|problems|rules|whole FIRST COUNT [tcc]
package.path = "tests/?.lua;" .. package.path
local differences = require("lua.compiler.differences")
local trial = require("lua.compiler.trial")

local BATCH = 50
local kind, first, count = arg[1], math.tointeger(arg[2]), math.tointeger(arg[3])
if arg[4] == "tcc" then
  require("moonlab.compiler.build").build = require("lua.compiler.tcc").build
end

local expects_gaps = false
local stages = require("moonlab.compiler.compile")
local compile = stages.compile
function stages.compile(order)
  order.expects_gaps = order.expects_gaps or expects_gaps
  return compile(order)
end

local run = assert(({
  functions = function(tally, seed)
    -- Nearly every batch has a list with unforeseen gaps, and would be built twice. Most start with the second build.
    expects_gaps = seed // BATCH % 4 ~= 0
    return (seed - first) % BATCH == 0 and differences.functions(tally, seed, BATCH)
  end,
  problems = differences.problem,
  rules = differences.with_effects,
  whole = function(tally, seed) differences.with_effects(tally, seed, true) end,
})[kind], "no such kind of program")

local function add(total, part)
  for name, value in pairs(part) do
    total[name] = type(value) == "table" and add(total[name], value) or (total[name] or 0) + value
  end
  return total
end

local total, faults = differences.tally(), 0

-- A batch that fails is run again one seed at a time.
local function soak(from, to)
  local job = trial.apart(function()
    local tally = differences.tally()
    for seed = from, to do run(tally, seed) end
    return tally
  end)
  if job.values then
    add(total, job.values[1])
  elseif from < to then
    for seed = from, to do soak(seed, seed) end
  else
    faults = faults + 1
    print(("FAULT at seed %d: %s\n%s"):format(from, job.problem, job.output))
    io.stdout:flush()
  end
end

for from = first, first + count - 1, BATCH do
  soak(from, math.min(from + BATCH, first + count) - 1)
  if (from - first + BATCH) % 500 == 0 then
    io.stderr:write(("%d programs, %d faults; runs: %d compiled, %d fell back, %d raised\n")
      :format(total.programs, faults, total.compiled, total.fell_back, total.raised))
  end
end
print(moonlab.show(total))
os.exit(faults == 0)
