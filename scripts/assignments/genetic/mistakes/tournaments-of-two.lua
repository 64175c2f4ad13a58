-- It breeds by tournaments of 2.
-- Diagnosis: the tournaments have 2 contestants
local M = require("solution")

local breed, tournament = M.breed, M.tournament
function M.breed(population, fitnesses, rate)
  function M.tournament(among, count)
    return tournament(among, count, 2)
  end
  local children = breed(population, fitnesses, rate)
  M.tournament = tournament
  return children
end

return M
