-- Diagnosis: the rate is used once for the genome, not for each gene
local M = require("solution")

function M.mutate(genes, rate)
  local mutant, place = moonlab.copy(genes), math.random(#genes)
  mutant[place] = math.random() < rate and 1 - genes[place] or genes[place]
  return mutant
end

return M
