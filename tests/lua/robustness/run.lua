-- Spoils calls to every function, and prints those that go wrong. Run it in an empty folder:
--   moonlab PATH/tests/lua/robustness/run.lua CALLS_FOR_EACH [SEED [NAME_PATTERN]]
package.path = arg[0]:gsub("lua/robustness/run.lua$", "?.lua")
local hostile = require("lua.robustness.hostile")
local trial = require("lua.robustness.trial")

local count, seed, pattern = math.tointeger(tonumber(arg[1])), tonumber(arg[2] or 1), arg[3] or ""

require("moonlab.rules").disable("its own tests cover it")
moonlab.threads(1)
io.output("printed")
_G.print = function() end

local tried, cases, faults = 0, {}, 0
for _, subject in ipairs(require("lua.robustness.subjects")()) do
  if subject.name:find(pattern) then
    local stream = tonumber(require("moonlab.native.system").hash(subject.name):sub(1, 8), 16)
    local drawn = hostile.cases(subject, count, require("moonlab.native.core").generator(seed, stream))
    tried, cases = tried + 1, table.move(drawn, 1, #drawn, #cases + 1, cases)
  end
end
trial.run(cases, function(kind, case, detail)
  faults = faults + (kind == "long" and 0 or 1)
  detail = kind == "crash" and detail or detail:gsub("\n", " ")
  io.stderr:write(("%s: %s, %s: %s\n"):format(kind, case.subject.name, case.name, detail))
end)
io.stderr:write(("%d functions, %d calls, %d faults\n"):format(tried, #cases, faults))
os.exit(faults == 0, true)
