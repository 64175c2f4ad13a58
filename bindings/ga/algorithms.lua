-- The methods that look for the fittest candidate. The native module and `defaults` have a function of each name.
local declare = require("moonlab.support.declare")
local most = require("moonlab.native.ga").most
local operators = require("moonlab.ga.operators")
local options = require("moonlab.support.options")
local run = require("moonlab.ga.run")

local M = {}

---@type moonlab.Parameter
M.PROBLEM = { "problem", "moonlab.ga.Problem" }

M.evaluations = options.cap(1, 10000):describe("Stop after this many calls of the fitness.")

local OPERATOR = options.either(options.string(), options.func())

local EVERY_RUN = {
  initial = options.list(options.either(options.table(), options.string())):describe(
    "Candidates to begin with; the rest are random."
  ),
  trace = options.boolean(false):describe("Keep the events in `trace`."),
  seed = options.seed,
  compile = options.compile,
}

local ONE_BEST = {
  target = options.number():describe("Stop at this fitness, or a better one."),
  callback = options.func():describe(
    "Sees each entry of the history, and returns true to stop.",
    "fun(record: moonlab.ga.Record, best: any[]): boolean?"
  ),
}

local MUTATION = {
  mutation = OPERATOR:describe(
    "A name, or a function that changes or returns genes.",
    "string|fun(genes: any[], rate: number): any[]?"
  ),
  sigma = operators.sigma,
}

local ACCOUNT = options.either(options.integer(0), options.choice({ "all" })):describe(
  "The generation whose making is traced in full; 1. Giving it turns the trace on."
)

local BREEDING = options.merge(MUTATION, {
  evaluations = options.cap(1):describe(M.evaluations.help),
  generations = options.cap(0):describe(
    "Bred after the first population; 100, unless another limit ends the run."
  ),
  crossover = OPERATOR:describe(
    "A name, or a function that gives one child or two.",
    "string|fun(first: any[], second: any[]): any[], any[]?"
  ),
  crossover_rate = options.number(0, 1):describe(
    "The chance that a pair is crossed rather than copied; 0.9, for permutations 0.7."
  ),
  mutation_rate = operators.mutation_rate,
  account = ACCOUNT,
})

local POPULATION = "The members of a generation; 100, for programs 500, or as many as `initial` lists."
local STALL = options.cap(1):describe("Stop after this many generations with no new best.")
local WORKERS = options.integer(1, 256, 1):describe("Processes that call the fitness.")

local THREADS = options.threads:describe(
  "Threads that call a compiled fitness, if it changes nothing; all cores by default. No result depends on it."
)

local WALK = options.merge(EVERY_RUN, ONE_BEST, MUTATION, { evaluations = M.evaluations })

local STRATEGY = options.merge(EVERY_RUN, ONE_BEST, {
  evaluations = options.cap(1):describe("Stop after so many calls of the fitness; 10,000, if no other limit is set."),
  generations = options.cap(0):describe("Stop after this many, beyond the first population."),
  stall = STALL,
  workers = WORKERS,
  threads = THREADS,
  account = ACCOUNT,
})

---@class moonlab.ga.Algorithm: moonlab.Descriptor
---@field takes? moonlab.Parameter[]
---@field run? function

---The methods that give one best candidate, by their short names.
---@type table<string, moonlab.ga.Algorithm>
M.methods = {}

---Their names, in the order of this file.
---@type string[]
M.names = {}

---@param algorithm moonlab.ga.Algorithm
local function method(algorithm)
  local name = algorithm.name:sub(#"ga." + 1)
  algorithm.takes, algorithm.gives = { M.PROBLEM }, algorithm.gives or "moonlab.ga.Result"
  function algorithm.run(problem, chosen)
    return run.solve(name, problem, chosen)
  end
  local call = declare.algorithm(algorithm)
  function algorithm.call(problem, given)
    if type(given) == "table" and given.minimize ~= nil then
      local message = "%s: minimize belongs in the problem, beside fitness, and not in the options."
      require("moonlab.support.errors").raise(message, algorithm.name)
    end
    return call(problem, given)
  end
  if algorithm.gives == "moonlab.ga.Result" then
    M.methods[name] = algorithm
    table.insert(M.names, name)
  end
end

method({
  name = "ga.evolve",
  help = "Runs a genetic algorithm.",
  example = [[
local problem = { genome = ga.reals(1, 0, 2), fitness = function(x) return math.sin(x[1]) end }
print(ga.evolve(problem, { population = 50, generations = 20 }))]],
  options = options.merge(EVERY_RUN, ONE_BEST, BREEDING, {
    population = options.integer(2, most.members):describe(POPULATION),
    selection = options.either(options.choice(operators.selection.names), options.func()):describe(
      'A name, or a function that gives the place of one parent; "tournament".',
      operators.selection.annotation .. "|fun(fitnesses: number[], minimize: boolean): integer"
    ),
    tournament = options.integer(1, 10000):describe("The contestants in a tournament; 3, for programs 5."),
    elite = options.integer(0):describe("The best members that pass on unchanged; 1."),
    replacement = options.choice({ "all", "parent" }):describe(
      'With "parent", each member has one child, which replaces it unless it is worse; "all", but for inver_over.'
    ),
    parsimony = options.number(0, 1, 0.6):describe(
      "For programs: the chance that the smaller of two chosen parents is taken. 0.5 lets them grow freely."
    ),
    stall = STALL,
    workers = WORKERS,
    threads = THREADS,
  }),
})

method({
  name = "ga.climb",
  help = "Hill climbing: keeps each random change that is no worse, and starts afresh when it is stuck.\n"
    .. "With `steepest` it scores every neighbour, and moves to the best.",
  example = 'print(ga.climb(ga.load("onemax", { size = 20 }), { evaluations = 500 }))',
  options = options.merge(WALK, {
    patience = options.cap(1):describe("Moves with no gain before a fresh start; by default it grows with the genome."),
    restarts = options.cap(0):describe("The most fresh starts; no limit by default."),
    steepest = options.boolean(false):describe(
      "Steepest ascent. A neighbour differs in one gene, or in a permutation by one swap; ties are drawn by lot."
    ),
    sideways = options.cap(0):describe("The most moves in a row that gain nothing; 0. Giving it turns `steepest` on."),
  }),
})

method({
  name = "ga.anneal",
  help = "Simulated annealing: also keeps a change that is worse by d, with the chance exp(-d / temperature).",
  example = 'print(ga.anneal(ga.load("queens"), { evaluations = 2000 }))',
  options = options.merge(WALK, {
    temperature = options.number(0, 1e300):describe(
      "At the start; by default the mean change in fitness over the first moves."
    ),
    cooling = options.number(0, 1):describe(
      "Multiplies the temperature after each move; by default it freezes as the evaluations end."
    ),
  }),
})

method({
  name = "ga.cmaes",
  help = "CMA-ES: draws each generation from a normal distribution, and moves and shapes that toward the best draws.\n"
    .. "It is the first choice for up to some hundred real genes.",
  example = 'print(ga.cmaes(ga.load("rosenbrock", { size = 5 }), { target = 1e-10 }))',
  options = options.merge(STRATEGY, {
    population = options.integer(4, most.ranked_members):describe(
      "Of the first start; 4 + 3 ln(genes). Each restart doubles it."
    ),
    sigma = options.number(1e-12, 1, 0.25):describe("The length of the first steps, as a share of a gene's range."),
    restarts = options.cap(0):describe("The most fresh starts, each made when it has converged; no limit by default."),
    initial = EVERY_RUN.initial:describe("Where it starts, and starts again; after those, at random."),
  }),
})

method({
  name = "ga.differential",
  help = "Differential evolution: challenges each member with a trial, made with the difference of two others.",
  example = 'print(ga.differential(ga.load("rastrigin", { size = 5 }), { target = 1e-6 }))',
  options = options.merge(STRATEGY, {
    population = options.integer(4, most.members):describe("4 for each gene, but from 20 to 60."),
    base = options.choice({ "random", "best", "toward_best" }, "random"):describe(
      "What the difference is added to: a random member, the best, or the member moved toward the best."
    ),
    weight = options.number(0, 2):describe("F, which multiplies the difference. By default each member adapts it."),
    crossover_rate = options.number(0, 1):describe(
      "CR, the chance that a gene of the trial is new. By default each member adapts its own."
    ),
  }),
})

method({
  name = "ga.mimic",
  help = "MIMIC: learns how the genes of the best candidates depend on each other, and draws new ones from that.",
  example = 'print(ga.mimic(ga.load("peaks", { size = 20 }), { evaluations = 4000 }))',
  options = options.merge(STRATEGY, {
    population = options.integer(2, most.ranked_members):describe(
      "Drawn in a generation; 200. For reals, 3 for each gene, but from 60 to 100."
    ),
    keep = options.number(0, 1):describe(
      "The best that are kept to learn from, as a share of the population; 0.5, for reals 0.25."
    ),
    noise = options.number(0, 1):describe(
      "The chance that a gene is drawn at random instead; 0.5 / length, for reals a tenth of that."
    ),
  }),
})

method({
  name = "ga.pareto",
  help = "NSGA-II, for a fitness that returns a list of objectives.\n"
    .. "It looks for the front: the candidates that cannot be bettered in one objective without losing in another.",
  example = 'print(ga.pareto(ga.load("zdt1", { size = 5 }), { generations = 50 }))',
  options = options.merge(EVERY_RUN, BREEDING, {
    population = options.integer(2, most.ranked_members):describe(POPULATION),
    callback = ONE_BEST.callback:describe(ONE_BEST.callback.help, "fun(record: moonlab.ga.Record): boolean?"),
    workers = WORKERS,
    threads = THREADS,
  }),
  gives = "moonlab.ga.Front",
})

return M
