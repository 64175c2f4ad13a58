-- From a problem and checked options to the engine's settings, and on to a result.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local genomes = require("moonlab.ga.genomes")
local native = require("moonlab.native.ga")
local problems = require("moonlab.ga.problem")
local results = require("moonlab.ga.result")

local M = {}

local CAPS = { "evaluations", "generations", "stall", "patience", "restarts", "sideways" }
local NO_LIMIT = math.maxinteger
local USUAL_GENERATIONS, USUAL_POPULATION, USUAL_EVALUATIONS = 100, 100, 10000
local MOST_GENERATIONS_KEPT, RECORDS_OF_A_WALK = 1000000, 100

---@param genome moonlab.ga.Genome
---@param settings table
function M.prepare_evolution(genome, settings)
  settings.crossover = genomes.operator("ga.evolve", genome, "crossover", settings.crossover)
  settings.crossover_rate = settings.crossover_rate or genome.kind == "permutation" and 0.7 or 0.9
  local population = settings.population or #settings.initial > 1 and #settings.initial or USUAL_POPULATION
  if #settings.initial > population then
    errors.raise("ga.evolve: initial lists %d members for a population of %d.", #settings.initial, population)
  elseif settings.elite >= population then
    errors.raise("ga.evolve: an elite of %d leaves no room for children among %d.", settings.elite, population)
  end
  settings.population = population
  if not settings.generations then
    local least_cap = math.min(settings.evaluations or NO_LIMIT, settings.stall or NO_LIMIT)
    local ends_otherwise = least_cap < NO_LIMIT or (settings.seconds or math.huge) < math.huge
    settings.generations = ends_otherwise and NO_LIMIT or USUAL_GENERATIONS
  end
  settings.most_records = MOST_GENERATIONS_KEPT + 1
  settings.account, settings.account_for_all = settings.account or 1, settings.account == "all"
end

---Enough random moves to have tried nearly every neighbour.
---@param genome moonlab.ga.Genome
---@return integer
local function default_patience(genome)
  local moves = { bits = 1, integers = 16, reals = 16, permutation = genome.length // 2 }
  return 20 + 5 * genome.length * (moves[genome.kind] or #genome.alphabet)
end

---@param genome moonlab.ga.Genome
---@param settings table
function M.prepare_walk(genome, settings)
  local planned = settings.evaluations
  if planned == NO_LIMIT then -- the history and the cooling cannot be fitted to the end, so they grow in stages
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
  elseif genome.kind == "reals" then
    errors.raise("ga.climb: steepest ascent tries every neighbour, and reals have no end of them. Use ga.integers.")
  elseif settings.mutation or settings.patience then
    local name = settings.mutation and "mutation" or "patience"
    errors.raise("ga.climb: %s is for random moves, and steepest ascent tries every neighbour. Leave one out.", name)
  end
end

---With no target, a number of generations or evaluations is the whole job. With one, it cuts the job short.
---@param reason string
---@param settings table
---@return string
local function status_of(reason, settings)
  local missed_target = settings.target and reason ~= "target" and reason ~= "callback"
  return (reason == "seconds" or missed_target) and "limit" or "done"
end

---@param method string Such as "evolve".
---@param prepare fun(genome: moonlab.ga.Genome, settings: table)
---@param problem moonlab.ga.Problem
---@param settings table The checked options, which become the engine's settings.
---@return moonlab.ga.Result
function M.solve(method, prepare, problem, settings)
  local caller = "ga." .. method
  local fields = problems.check(caller, problem)
  local genome, initial = fields.genome, {}
  prepare_steepest(genome, settings)
  for i, genes in ipairs(settings.initial or {}) do
    initial[i] = genomes.parse(genome, genes)
  end
  for _, cap in ipairs(CAPS) do
    settings[cap] = settings[cap] and (math.tointeger(settings[cap]) or NO_LIMIT)
  end
  settings.fitness, settings.minimize, settings.initial = fields.fitness, fields.minimize, initial
  settings.mutation = genomes.operator(caller, genome, "mutation", settings.mutation)
  settings.mutation_rate = settings.mutation_rate or genomes.mutation_rate(genome)
  settings.events = (settings.trace or settings.account) and {} or nil
  settings.seed = settings.seed or core.random(0)
  prepare(genome, settings)

  local engine = (settings.workers or 1) > 1 and require("moonlab.ga.workers").evolve or native[method]
  local _ <close> = generator.borrow(true)
  settings.reseed = generator.is_stock() and math.randomseed
  local result, genes, scores = engine(genome, settings)
  result.method, result.problem, result.minimize, result.trace = method, problem, settings.minimize, settings.events
  result.steepest = settings.steepest or nil
  result.status = status_of(result.reason, settings)
  return results.new(result, genome, genes, scores)
end

return M
