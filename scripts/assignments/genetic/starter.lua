-- Genetic algorithms. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua evolution.lua
-- luacheck: no unused args
local M = {}

---Step 1. Parents drawn in proportion to their fitness.
---@param fitnesses number[]
---@param count integer
---@return integer[] members Their places in `fitnesses`.
function M.roulette(fitnesses, count)
  error("roulette is not written yet")
end

---Step 1. Parents that each won a tournament.
---@param fitnesses number[]
---@param count integer
---@param size integer
---@return integer[] members
function M.tournament(fitnesses, count, size)
  error("tournament is not written yet")
end

---Step 2. One-point crossover, at a random cut.
---@param first integer[]
---@param second integer[]
---@return integer[] child
---@return integer[] other_child
function M.crossover(first, second)
  error("crossover is not written yet")
end

---Step 3. A copy in which each bit is flipped with the chance `rate`.
---@param genes integer[]
---@param rate number
---@return integer[]
function M.mutate(genes, rate)
  error("mutate is not written yet")
end

---Step 4. Order crossover, for permutations.
---@param first integer[]
---@param second integer[]
---@param from integer
---@param to integer
---@return integer[] child
function M.order_crossover(first, second, from, to)
  error("order_crossover is not written yet")
end

---Step 5. The next generation.
---@param population integer[][]
---@param fitnesses number[]
---@param rate number Of mutation.
---@return integer[][] population
function M.breed(population, fitnesses, rate)
  error("breed is not written yet")
end

---Step 6. The best genes that you can find.
---@param problem { length: integer, evaluations: integer, fitness: fun(genes: integer[]): number }
---@return integer[] genes
function M.evolve(problem)
  error("evolve is not written yet")
end

return M
