-- The long comparison of compiled with interpreted rules.
-- Usage, from the top folder: build/moonlab tests/lua/compiler/soak.lua FIRST_SEED COUNT [problems]
package.path = "tests/?.lua;" .. package.path
local differences = require("lua.compiler.differences")

local BATCH = 50
local first, count, tally = math.tointeger(arg[1]), math.tointeger(arg[2]), differences.tally()
-- Nearly every batch has a list with unforeseen gaps, and would be built twice. Most start with the second build.
local stages = require("moonlab.compiler.compile")
local compile = stages.compile
function stages.compile(order)
  order.cautious = order.cautious or arg[3] ~= "problems" and tally.programs // BATCH % 4 ~= 0
  return compile(order)
end

while tally.programs < count do
  if arg[3] == "problems" then
    differences.problem(tally, first + tally.programs)
  else
    differences.functions(tally, first + tally.programs, BATCH)
  end
  if tally.programs % 1000 == 0 then
    io.stderr:write(tally.programs, " programs\n")
  end
end
print(moonlab.show(tally))
