-- Spoils calls to every function, and prints those that go wrong. Run it in an empty folder:
--   moonlab PATH/tests/lua/robustness/run.lua CALLS_FOR_EACH [SEED [NAME_PATTERN]]
package.path = arg[0]:gsub("lua/robustness/run.lua$", "?.lua")
local trial = require("lua.robustness.trial")

local count, seed, pattern = math.tointeger(tonumber(arg[1])), tonumber(arg[2] or 1), arg[3] or ""

require("moonlab.rules").disable("its own tests cover it")
moonlab.threads(1)
io.output("printed")
_G.print = function() end

local tried, calls, faults = 0, 0, 0
for _, subject in ipairs(require("lua.robustness.subjects")()) do
  if subject.name:find(pattern) then
    tried = tried + 1
    calls = calls
      + trial.run(subject, count, seed, function(kind, text)
        faults = faults + (kind == "long" and 0 or 1)
        io.stderr:write(kind, ": ", kind == "crash" and text or text:gsub("\n", " "), "\n")
      end)
  end
end
io.stderr:write(("%d functions, %d calls, %d faults\n"):format(tried, calls, faults))
os.exit(faults == 0, true)
