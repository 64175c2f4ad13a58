-- It returns its children in the other order, and spins the wheel by rejection.
local M = require("solution")

local crossover = M.crossover
function M.crossover(first, second)
  return crossover(second, first)
end

function M.roulette(fitnesses, count)
  local members, most = {}, math.max(table.unpack(fitnesses))
  while #members < count do
    local member = math.random(#fitnesses)
    if most == 0 or math.random() * most < fitnesses[member] then
      table.insert(members, member)
    end
  end
  return members
end

return M
