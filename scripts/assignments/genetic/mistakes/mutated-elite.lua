-- Diagnosis: the best member is lost, or mutated
-- Diagnosis: the best genes ever met are not kept
local M = require("solution")

local breed = M.breed
function M.breed(population, fitnesses, rate)
  local children = breed(population, fitnesses, 0)
  for i, child in ipairs(children) do
    children[i] = M.mutate(child, rate)
  end
  return children
end

return M
