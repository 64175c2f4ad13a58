-- For each method, the defaults that depend on the problem or on other options. Each fills in the settings.
local errors = require("moonlab.support.errors")
local genomes = require("moonlab.ga.genomes")

local M = {}

M.NO_LIMIT = math.maxinteger

local USUAL_GENERATIONS, USUAL_POPULATION, USUAL_PROGRAMS, USUAL_EVALUATIONS = 100, 100, 500, 10000
local MOST_GENERATIONS_KEPT, MOST_SMALL_GENERATIONS_KEPT, RECORDS_OF_A_WALK = 1000000, 2000, 100
local MOST_CMAES_GENES = require("moonlab.native.ga").most.cmaes_genes

-- Measured on tours and queens. With only a time limit, the run is taken to have a few seconds.
local GENERATIONS_FOR_EACH_GENE, MOST_GENES_IN_SECONDS = 10, 200

---@param settings table
---@return boolean
local function has_an_end(settings)
  local least_cap = M.NO_LIMIT
  for _, cap in ipairs({ "generations", "evaluations", "stall" }) do
    least_cap = math.min(least_cap, settings[cap] or M.NO_LIMIT)
  end
  return least_cap < M.NO_LIMIT or (settings.seconds or math.huge) < math.huge
end

---@param caller string
---@param settings table
---@param usual integer
---@param least integer The fewest that the method can work with.
local function choose_population(caller, settings, usual, least)
  local population = settings.population
  if not population then
    population = #settings.initial >= least and #settings.initial or usual
  end
  if #settings.initial > population then
    errors.raise("%s: initial lists %d members for a population of %d.", caller, #settings.initial, population)
  end
  settings.population = population
end

---@param settings table
local function choose_account(settings)
  settings.account, settings.account_for_all = settings.account or 1, settings.account == "all"
end

---@param settings table
local function count_generations(settings)
  if not settings.generations then
    settings.generations = has_an_end(settings) and M.NO_LIMIT or USUAL_GENERATIONS
  end
  settings.most_records = MOST_GENERATIONS_KEPT + 1
  choose_account(settings)
end

---For the methods whose generations are small, and whose work is better measured in evaluations.
---@param caller string
---@param genome moonlab.ga.Genome
---@param settings table
local function count_evaluations(caller, genome, settings)
  if genome.kind == "programs" then
    errors.raise("%s cannot make programs. Use ga.evolve, ga.pareto, ga.climb or ga.anneal.", caller)
  elseif not (settings.evaluations or settings.generations or has_an_end(settings)) then
    settings.evaluations = USUAL_EVALUATIONS
  end
  settings.generations, settings.most_records = settings.generations or M.NO_LIMIT, MOST_SMALL_GENERATIONS_KEPT + 1
  choose_account(settings)
end

---@param caller string
---@param genome moonlab.ga.Genome
---@param settings table
local function choose_mutation(caller, genome, settings)
  settings.mutation = genomes.operator(caller, genome, "mutation", settings.mutation)
  settings.mutation_rate = settings.mutation_rate or genomes.mutation_rate(genome)
end

---@param caller string
---@param genome moonlab.ga.Genome
---@param settings table
local function choose_breeding(caller, genome, settings)
  choose_mutation(caller, genome, settings)
  settings.crossover = genomes.operator(caller, genome, "crossover", settings.crossover)
  settings.crossover_rate = settings.crossover_rate or (genome.kind == "permutation" and 0.7 or 0.9)
end

---Inver-over finds far better permutations than the classic algorithm, but needs longer to find good ones. It is taken
---when the run is long enough, and nothing asks for the classic way of breeding.
---@param genome moonlab.ga.Genome
---@param settings table
---@return boolean
local function suits_inver_over(genome, settings)
  for _, name in ipairs({ "crossover", "selection", "elite", "replacement" }) do
    if settings[name] then
      return false
    end
  end
  if genome.kind ~= "permutation" then
    return false
  elseif math.min(settings.generations, settings.evaluations or M.NO_LIMIT) == M.NO_LIMIT then
    return not settings.stall and genome.length <= MOST_GENES_IN_SECONDS
  end
  local generations = math.min(settings.generations, (settings.evaluations or M.NO_LIMIT) // settings.population)
  return generations >= GENERATIONS_FOR_EACH_GENE * genome.length
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.evolve(genome, settings)
  choose_population("ga.evolve", settings, genome.kind == "programs" and USUAL_PROGRAMS or USUAL_POPULATION, 2)
  count_generations(settings)
  if suits_inver_over(genome, settings) then
    settings.crossover = "inver_over"
  end
  settings.replacement = settings.replacement or (settings.crossover == "inver_over" and "parent" or "all")
  if settings.crossover == "inver_over" and settings.replacement == "parent" then
    -- A child that is still a copy of its parent is mutated anyway.
    settings.mutation, settings.mutation_rate = settings.mutation or "mixed", settings.mutation_rate or 0
  end
  settings.selection, settings.elite = settings.selection or "tournament", settings.elite or 1
  settings.tournament = settings.tournament or (genome.kind == "programs" and 5 or 3)
  if settings.elite >= settings.population then
    errors.raise("ga.evolve: an elite of %d leaves no room for children among %d.", settings.elite, settings.population)
  end
  choose_breeding("ga.evolve", genome, settings)
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.pareto(genome, settings)
  choose_population("ga.pareto", settings, genome.kind == "programs" and USUAL_PROGRAMS or USUAL_POPULATION, 2)
  count_generations(settings)
  if genome.kind == "reals" then -- as in the paper on NSGA-II
    settings.crossover, settings.mutation = settings.crossover or "simulated_binary", settings.mutation or "polynomial"
    settings.mutation_rate = settings.mutation_rate or math.min(1 / genome.length, 0.5)
  end
  choose_breeding("ga.pareto", genome, settings)
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.cmaes(genome, settings)
  count_evaluations("ga.cmaes", genome, settings)
  if genome.length > MOST_CMAES_GENES then
    local message = "ga.cmaes takes at most %d genes, as it learns how each pair is related, and got %d. "
    errors.raise(message .. "Use ga.differential.", MOST_CMAES_GENES, genome.length)
  end
  settings.population = settings.population or (4 + math.floor(3 * math.log(genome.length)))
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.differential(genome, settings)
  count_evaluations("ga.differential", genome, settings)
  choose_population("ga.differential", settings, math.max(20, math.min(4 * genome.length, 60)), 4)
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.mimic(genome, settings)
  count_evaluations("ga.mimic", genome, settings)
  -- Counts of values need more members than a mean and a deviation do.
  local usual = { population = 200, keep = 0.5, random_genes = 0.5 }
  if genome.kind == "reals" then
    -- With more members, the distribution still spans many local optima when the evaluations end.
    usual = { population = math.max(60, math.min(3 * genome.length, 100)), keep = 0.25, random_genes = 0.05 }
  end
  choose_population("ga.mimic", settings, usual.population, 2)
  settings.kept = math.max(2, math.ceil((settings.keep or usual.keep) * settings.population))
  settings.noise = settings.noise or math.min(usual.random_genes / genome.length, 0.1)
end

---Enough random moves to have tried nearly every neighbour.
---@param genome moonlab.ga.Genome
---@return integer
local function default_patience(genome)
  local moves = { bits = 1, integers = 16, reals = 16, programs = 16, permutation = genome.length // 2 }
  return 20 + 5 * genome.length * (moves[genome.kind] or #genome.alphabet)
end

---@param caller string
---@param genome moonlab.ga.Genome
---@param settings table
local function prepare_walk(caller, genome, settings)
  choose_mutation(caller, genome, settings)
  local planned = settings.evaluations
  if planned == M.NO_LIMIT then -- the history and the cooling cannot be fitted to the end, so they grow in stages
    planned, settings.cycle, settings.most_records = USUAL_EVALUATIONS, USUAL_EVALUATIONS, 2 * RECORDS_OF_A_WALK
  end
  settings.every = math.max(1, planned // RECORDS_OF_A_WALK)
  settings.patience = settings.patience or default_patience(genome)
end

---@param genome moonlab.ga.Genome
---@param settings table
local function prepare_steepest(genome, settings)
  settings.steepest = settings.steepest or settings.sideways ~= nil
  if not settings.steepest then
    return
  elseif genome.kind == "reals" or genome.kind == "programs" then
    local message = "ga.climb: steepest ascent tries every neighbour, and %s have no end of them. Use ga.integers."
    errors.raise(message, genome.kind)
  elseif settings.mutation or settings.patience then
    local name = settings.mutation and "mutation" or "patience"
    errors.raise("ga.climb: %s is for random moves, and steepest ascent tries every neighbour. Leave one out.", name)
  end
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.climb(genome, settings)
  prepare_steepest(genome, settings)
  prepare_walk("ga.climb", genome, settings)
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.anneal(genome, settings)
  prepare_walk("ga.anneal", genome, settings)
end

return M
