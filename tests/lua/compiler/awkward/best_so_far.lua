-- Number partitioning. The fitness keeps its own record of the best genome, and a log of each improvement.
local numbers = {}
for i = 1, 80 do numbers[i] = i * i * 7919 % 100003 end

local evaluations, best, best_genes = 0, math.huge, nil
local log = {}

local problem = { genome = ga.bits(#numbers), minimize = true }

function problem.fitness(genes)
  evaluations = evaluations + 1
  local sides = { [0] = 0, 0 }
  for i, side in ipairs(genes) do sides[side] = sides[side] + numbers[i] end
  local gap = math.abs(sides[0] - sides[1])
  if gap < best then
    best, best_genes = gap, genes
    log[#log + 1] = { at = evaluations, text = ("gap %d after %d tries"):format(gap, evaluations) }
  end
  return gap
end

function problem.report() return best, best_genes, log end

return problem
