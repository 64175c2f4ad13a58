-- The three methods: from a problem and options to the engine's settings, and on to a result.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local genomes = require("moonlab.ga.genomes")
local native = require("moonlab.native.ga")
local options = require("moonlab.support.options")
local results = require("moonlab.ga.result")
local settings = require("moonlab.ga.settings")

local M = {}

local HISTORY_OF_A_WALK = 100

---@param caller string
---@param problem moonlab.ga.Problem
---@param given table?
---@param description table<string, moonlab.OptionType>
---@return moonlab.ga.Genome genome
---@return table chosen
local function prepare(caller, problem, given, description)
  local fields = options.fields(caller, "problem", problem, settings.PROBLEM, { "genome", "fitness" })
  for _, name in ipairs(errors.names(problem)) do
    if problem.minimize == nil and type(problem[name]) == "boolean" and errors.nearest(name, { "minimize" }, 1) then
      errors.raise('%s: the problem has "%s" but no "minimize". Rename it.', caller, name)
    end
  end
  if type(given) == "table" and given.minimize ~= nil then
    errors.raise("%s: minimize belongs in the problem, beside fitness, and not in the options.", caller)
  end
  local genome, chosen = fields.genome, options.check(caller, given, description)
  chosen.fitness, chosen.minimize = fields.fitness, fields.minimize
  chosen.mutation = genomes.operator(caller, genome, "mutation", chosen.mutation)
  chosen.mutation_rate = chosen.mutation_rate or genomes.mutation_rate(genome)
  chosen.events = (chosen.trace or chosen.account) and {} or nil
  chosen.seed = chosen.seed or core.random(0)
  local initial = {}
  for i, genes in ipairs(chosen.initial or {}) do
    initial[i] = genomes.parse(genome, genes)
  end
  chosen.initial = initial
  return genome, chosen
end

---@param method string
---@param engine function
---@param problem moonlab.ga.Problem
---@param genome moonlab.ga.Genome
---@param chosen table
---@return moonlab.ga.Result
local function run(method, engine, problem, genome, chosen)
  -- Stock Lua's generator cannot be saved, so it goes on from a seed that it draws now.
  local resume = math.random ~= core.random and math.random(0)
  chosen.reseed = resume and math.randomseed
  local result, genes, scores = engine(genome, chosen)
  if resume then
    math.randomseed(resume)
  end
  result.method, result.problem, result.minimize, result.trace = method, problem, chosen.minimize, chosen.events
  result.generations = genes and #result.history - 1
  return results.dress(result, genome, genes, scores)
end

---@param problem moonlab.ga.Problem
---@param given? moonlab.ga.EvolveOptions
---@return moonlab.ga.Result
function M.evolve(problem, given)
  local genome, chosen = prepare("ga.evolve", problem, given, settings.EVOLVE)
  chosen.crossover = genomes.operator("ga.evolve", genome, "crossover", chosen.crossover)
  chosen.crossover_rate = chosen.crossover_rate or genome.kind == "permutation" and 0.7 or 0.9
  chosen.population = chosen.population or #chosen.initial > 1 and #chosen.initial or 100
  if #chosen.initial > chosen.population then
    errors.raise("ga.evolve: initial lists %d members for a population of %d.", #chosen.initial, chosen.population)
  elseif chosen.elite >= chosen.population then
    errors.raise("ga.evolve: an elite of %d leaves no room for children among %d.", chosen.elite, chosen.population)
  end
  local ends_otherwise = chosen.evaluations or chosen.seconds or chosen.stall
  chosen.generations = chosen.generations or ends_otherwise and settings.MOST_GENERATIONS or 100
  chosen.account, chosen.account_for_all = chosen.account or 1, chosen.account == "all"
  local engine = chosen.workers > 1 and require("moonlab.ga.workers").evolve or native.evolve
  return run("evolve", engine, problem, genome, chosen)
end

---Enough random moves to have tried nearly every neighbour.
---@param genome moonlab.ga.Genome
---@return integer
local function default_patience(genome)
  local moves = { bits = 1, integers = 16, reals = 16, permutation = genome.length // 2 }
  return 20 + 5 * genome.length * (moves[genome.kind] or #genome.alphabet)
end

---@param method string "climb" or "anneal".
---@param problem moonlab.ga.Problem
---@param given table?
---@return moonlab.ga.Result
function M.walk(method, problem, given)
  local description = method == "climb" and settings.CLIMB or settings.ANNEAL
  local genome, chosen = prepare("ga." .. method, problem, given, description)
  chosen.anneals = method == "anneal"
  chosen.every = math.max(1, chosen.evaluations // HISTORY_OF_A_WALK)
  chosen.patience = chosen.patience or default_patience(genome)
  return run(method, native.walk, problem, genome, chosen)
end

---@param problem moonlab.ga.Problem
---@param given? moonlab.ga.CompareOptions
---@return moonlab.ga.Comparison
function M.compare(problem, given)
  local chosen, comparison = options.check("ga.compare", given, settings.COMPARE), {}
  local seed = chosen.seed or core.random(0)
  for i, method in ipairs({ "evolve", "climb", "anneal" }) do
    local runs, values = {}, {}
    for r = 1, chosen.runs do
      local same = { evaluations = chosen.evaluations, seed = seed + r }
      runs[r] = method == "evolve" and M.evolve(problem, same) or M.walk(method, problem, same)
      values[r] = runs[r].fitness
    end
    table.sort(values)
    local best, worst = values[#values], values[1]
    if runs[1].minimize then
      best, worst = worst, best
    end
    local median = (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
    comparison[i] = { method = method, best = best, median = median, worst = worst, results = runs }
  end
  return setmetatable(comparison, results.Comparison)
end

return M
