-- A second member passes on without crossover or mutation.
local M = require("solution")
local breed = M.breed

function M.breed(population, fitnesses, rate)
  local children = breed(population, fitnesses, rate)
  children[2] = moonlab.copy(population[M.tournament(fitnesses, 1, 3)[1]])
  return children
end

return M
