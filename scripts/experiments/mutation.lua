-- With too little mutation a population stalls, and with too much it forgets. The task is 100 bits, all to be 1.
local GENERATIONS = 200

return {
  title = "Mutation rate against convergence",
  grid = { rate = { 0, 0.001, 0.003, 0.01, 0.03, 0.1 } },
  seeds = 20,
  run = function(p)
    local result = ga.evolve(ga.load("onemax"), { population = 50, generations = GENERATIONS, mutation_rate = p.rate })
    local best, settled = {}, nil
    for i, record in ipairs(result.history) do
      best[i] = record.best
      if not settled and record.best == result.fitness then
        settled = record.generation
      end
    end
    return { best = best, solved = result.fitness == 100, last_gain = settled }
  end,
}
