-- Says of each program in the catalogue whether it compiles, whether it does all that it does interpreted, and what
-- it gains, in CPU time. A pattern chooses among names such as "awkward/unmake" and "portable/mcts".
-- Usage, from the top folder: build/moonlab tests/lua/compiler/report.lua [--quick] [PATTERN...]
package.path = "tests/?.lua;" .. package.path
local catalogue = require("lua.compiler.catalogue")
local trial = require("lua.compiler.trial")

local quick = arg[1] == "--quick" and table.remove(arg, 1) ~= nil
local failed = false
for _, program in ipairs(catalogue.matching(arg[1] or "", table.unpack(arg, 2))) do
  local verdict = trial.compare(program, { quick = quick, repeats = 1, clock = os.clock })
  local timing = ""
  if verdict.seconds and not quick then
    timing = ("%6.3f s %6.1fx"):format(verdict.seconds, verdict.gain)
    if program.group == "portable" then
      timing = timing .. (" %5.2fx LuaJIT"):format(catalogue.luajit_seconds(program) / verdict.seconds)
    end
  end
  print(("%-24s %-9s %s %s"):format(program.group .. "/" .. program.name, verdict.difference and "DIFFERS" or "same",
    timing, verdict.compiled and "compiled" or "interpreted: " .. tostring(verdict.why)))
  if verdict.difference then print(verdict.difference) end
  failed = failed or verdict.difference
end
os.exit(not failed)
