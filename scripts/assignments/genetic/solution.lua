-- Genetic algorithms: a reference solution.
local M = {}

---@param fitnesses number[]
---@param count integer
---@return integer[]
function M.roulette(fitnesses, count)
  local total, members = 0, {}
  for _, fitness in ipairs(fitnesses) do
    total = total + fitness
  end
  for i = 1, count do
    local member, left = 1, math.random() * total
    while member < #fitnesses and left >= fitnesses[member] do
      member, left = member + 1, left - fitnesses[member]
    end
    members[i] = total > 0 and member or math.random(#fitnesses)
  end
  return members
end

---@param fitnesses number[]
---@param count integer
---@param size integer
---@return integer[]
function M.tournament(fitnesses, count, size)
  local members = {}
  for i = 1, count do
    local winner = math.random(#fitnesses)
    for _ = 2, size do
      local rival = math.random(#fitnesses)
      winner = fitnesses[rival] > fitnesses[winner] and rival or winner
    end
    members[i] = winner
  end
  return members
end

---@param first integer[]
---@param second integer[]
---@return integer[]
---@return integer[]
function M.crossover(first, second)
  local cut = math.random(#first - 1)
  return table.move(first, 1, cut, 1, moonlab.copy(second)), table.move(second, 1, cut, 1, moonlab.copy(first))
end

---@param genes integer[]
---@param rate number
---@return integer[]
function M.mutate(genes, rate)
  local mutant = {}
  for i, gene in ipairs(genes) do
    mutant[i] = math.random() < rate and 1 - gene or gene
  end
  return mutant
end

---@param first integer[]
---@param second integer[]
---@param from integer
---@param to integer
---@return integer[]
function M.order_crossover(first, second, from, to)
  local kept, child = moonlab.set(table.move(first, from, to, 1, {})), {}
  for _, gene in ipairs(second) do
    if not kept:has(gene) then
      table.insert(child, gene)
    end
  end
  for place = from, to do
    table.insert(child, place, first[place])
  end
  return child
end

---@param fitnesses number[]
---@return integer member
local function fittest(fitnesses)
  local best = 1
  for member, fitness in ipairs(fitnesses) do
    best = fitness > fitnesses[best] and member or best
  end
  return best
end

---@param population integer[][]
---@param fitnesses number[]
---@param rate number
---@return integer[][]
function M.breed(population, fitnesses, rate)
  local children = { moonlab.copy(population[fittest(fitnesses)]) }
  while #children < #population do
    local parents = M.tournament(fitnesses, 2, 3)
    for _, child in ipairs({ M.crossover(population[parents[1]], population[parents[2]]) }) do
      if #children < #population then
        table.insert(children, M.mutate(child, rate))
      end
    end
  end
  return children
end

local POPULATION = 20
local MOST_GENERATIONS = 150

---Remembers each fitness, so that no evaluation is spent on genes that it has met before.
---@param problem table
---@return integer[]
function M.evolve(problem)
  local population, known, spent = {}, {}, 0
  for i = 1, POPULATION do
    population[i] = {}
    for gene = 1, problem.length do
      population[i][gene] = math.random(0, 1)
    end
  end
  local generation = 0
  while true do
    local fitnesses = {}
    generation = generation + 1
    for i, genes in ipairs(population) do
      local key = table.concat(genes)
      if not known[key] then
        known[key], spent = problem.fitness(genes), spent + 1
      end
      fitnesses[i] = known[key]
    end
    if spent + POPULATION > problem.evaluations or generation >= MOST_GENERATIONS then
      return population[fittest(fitnesses)]
    end
    population = M.breed(population, fitnesses, 1.5 / problem.length)
  end
end

return M
