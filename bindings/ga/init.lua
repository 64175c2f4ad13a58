---Genetic algorithms, hill climbing and simulated annealing.
---@class moonlab.ga
local M = {}

local genomes = require("moonlab.ga.genomes")
local native = require("moonlab.native.ga")
local options = require("moonlab.support.options")
local run = require("moonlab.ga.run")
local settings = require("moonlab.ga.settings")

---A genome of zeroes and ones.
---@param length integer
---@return moonlab.ga.Genome
function M.bits(length)
  return genomes.plain("bits", length)
end

---A genome of whole numbers. Bounds are inclusive: one for all genes, or a list with one for each.
---@param length integer
---@param low integer|integer[]
---@param high integer|integer[]
---@return moonlab.ga.Genome
function M.integers(length, low, high)
  return genomes.bounded("integers", length, low, high)
end

---A genome of real numbers. Bounds are inclusive: one for all genes, or a list with one for each.
---@param length integer
---@param low number|number[]
---@param high number|number[]
---@return moonlab.ga.Genome
function M.reals(length, low, high)
  return genomes.bounded("reals", length, low, high)
end

---A genome that holds each of 1 to `length` once, such as a tour.
---@param length integer
---@return moonlab.ga.Genome
function M.permutation(length)
  return genomes.plain("permutation", length)
end

---A genome of symbols: the characters of a string, or the items of a list.
---@param length integer
---@param alphabet string|any[]
---@return moonlab.ga.Genome
function M.symbols(length, alphabet)
  return genomes.symbols(length, alphabet)
end

---Runs a genetic algorithm.
---```lua
---local problem = { genome = ga.reals(1, 0, 2), fitness = function(x) return math.sin(x[1]) end }
---print(ga.evolve(problem, { population = 50, generations = 20 }))
---```
---@param problem moonlab.ga.Problem
---@param given? moonlab.ga.EvolveOptions
---@return moonlab.ga.Result
function M.evolve(problem, given)
  return run.evolve(problem, given)
end

---Hill climbing: keeps each random change that is no worse, and starts afresh when it is stuck.
---@param problem moonlab.ga.Problem
---@param given? moonlab.ga.ClimbOptions
---@return moonlab.ga.Result
function M.climb(problem, given)
  return run.walk("climb", problem, given)
end

---Simulated annealing: also keeps a change that is worse by d, with the chance exp(-d / temperature).
---@param problem moonlab.ga.Problem
---@param given? moonlab.ga.AnnealOptions
---@return moonlab.ga.Result
function M.anneal(problem, given)
  return run.walk("anneal", problem, given)
end

---Runs evolve, climb and anneal with their defaults and the same number of evaluations.
---```lua
---print(ga.compare(ga.load("queens"), { evaluations = 2000 }))
---```
---@param problem moonlab.ga.Problem
---@param given? moonlab.ga.CompareOptions
---@return moonlab.ga.Comparison
function M.compare(problem, given)
  return run.compare(problem, given)
end

---Random genes, such as the first population has.
---@param genome moonlab.ga.Genome
---@param given? { seed: integer? }
---@return any[] genes
function M.random(genome, given)
  options.argument("ga.random", "the genome", genome, genomes.GENOME)
  return native.draw(genome, options.check("ga.random", given, { seed = options.seed }))
end

local FITNESSES = options.custom("a list of one or more numbers, none of them NaN", function(list)
  return options.list(options.number()).accepts(list) and #list > 0
end)

---Each member's chance of being chosen as a parent.
---```lua
---ga.shares({ 1, 3 }, { selection = "roulette" }) --> { 0.25, 0.75 }
---```
---@param fitnesses number[]
---@param given? moonlab.ga.SelectOptions
---@return number[] shares
function M.shares(fitnesses, given)
  options.argument("ga.shares", "the fitnesses", fitnesses, FITNESSES)
  return native.shares(fitnesses, options.check("ga.shares", given, settings.SHARES))
end

---Selection on its own.
---@param fitnesses number[]
---@param given? moonlab.ga.SelectOptions
---@return integer[] members The places of those chosen.
function M.select(fitnesses, given)
  options.argument("ga.select", "the fitnesses", fitnesses, FITNESSES)
  local chosen = options.check("ga.select", given, settings.SELECT)
  chosen.count = chosen.count or #fitnesses
  return native.select(fitnesses, chosen)
end

---Crossover on its own. The parents stay as they are.
---```lua
---ga.cross(ga.bits(4), "0000", "1111", { crossover = "one_point", cuts = { 1 } }) --> { 0, 1, 1, 1 }, ...
---```
---@param genome moonlab.ga.Genome
---@param first any[]|string
---@param second any[]|string
---@param given? moonlab.ga.CrossOptions
---@return any[] child
---@return any[] other_child
---@return integer[] cuts
function M.cross(genome, first, second, given)
  options.argument("ga.cross", "the genome", genome, genomes.GENOME)
  local chosen = options.check("ga.cross", given, settings.CROSS)
  chosen.crossover = genomes.operator("ga.cross", genome, "crossover", chosen.crossover)
  return native.cross(genome, chosen, genomes.parse(genome, first), genomes.parse(genome, second))
end

---Mutation on its own, of a copy of the genes.
---@param genome moonlab.ga.Genome
---@param genes any[]|string
---@param given? moonlab.ga.MutateOptions
---@return any[] mutant
---@return integer[] places The genes that were chosen.
function M.mutate(genome, genes, given)
  options.argument("ga.mutate", "the genome", genome, genomes.GENOME)
  local chosen = options.check("ga.mutate", given, settings.MUTATE)
  chosen.mutation = genomes.operator("ga.mutate", genome, "mutation", chosen.mutation)
  chosen.mutation_rate = chosen.mutation_rate or genomes.mutation_rate(genome)
  return native.mutate(genome, chosen, genomes.parse(genome, genes))
end

---Reads a TSPLIB tour, such as the best one known, as genes for `ga.load("salesman", { file = ... })`.
---@param path string
---@return integer[] cities
function M.read_tour(path)
  options.argument("ga.read_tour", "the path", path, options.path)
  return require("moonlab.ga.tsplib").tour(require("moonlab.support.files").read(path), path)
end

local PROBLEMS = options.choice({ "knapsack", "onemax", "phrase", "polynomial", "queens", "rastrigin", "salesman" })

---A problem from the library: knapsack, onemax, phrase, polynomial, queens, rastrigin or salesman.
---```lua
---print(ga.evolve(ga.load("queens", { size = 8 }), { target = 0 }))
---```
---@param name string
---@param given? table The problem's own options.
---@return moonlab.ga.Problem
function M.load(name, given)
  return require("moonlab.problems.ga." .. options.argument("ga.load", "the name", name, PROBLEMS))(given)
end

return M
