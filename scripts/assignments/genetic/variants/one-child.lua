-- It draws all the parents at once, keeps one child of each pair, and puts the fittest last.
local M = require("solution")

function M.breed(population, fitnesses, rate)
  local parents, children, most = M.tournament(fitnesses, 2 * #population, 3), {}, math.max(table.unpack(fitnesses))
  for i = 1, #population - 1 do
    children[i] = M.mutate((M.crossover(population[parents[2 * i]], population[parents[2 * i - 1]])), rate)
  end
  for i, fitness in ipairs(fitnesses) do
    if fitness == most then
      children[#population] = population[i]
    end
  end
  return children
end

return M
