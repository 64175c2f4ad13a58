-- The methods that look for the fittest candidate. The native module has a function of each name.
local declare = require("moonlab.support.declare")
local operators = require("moonlab.ga.operators")
local options = require("moonlab.support.options")
local run = require("moonlab.ga.run")

local M = {}

---@type moonlab.Parameter
M.PROBLEM = { "problem", "moonlab.ga.Problem" }

M.evaluations = options.cap(1, 10000):describe("Stop after this many calls of the fitness.")

local OPERATOR = options.either(options.string(), options.func())
local COMMON = {
  evaluations = M.evaluations,
  target = options.number():describe("Stop at this fitness, or a better one."),
  mutation = OPERATOR:describe(
    "A name, or a function that changes or returns genes.",
    "string|fun(genes: any[], rate: number): any[]?"
  ),
  sigma = operators.sigma,
  initial = options.list(options.either(options.table(), options.string())):describe(
    "Candidates to begin with; the rest are random."
  ),
  callback = options.func():describe(
    "Sees each entry of the history, and returns true to stop.",
    "fun(record: moonlab.ga.Record, best: any[]): boolean?"
  ),
  trace = options.boolean(false):describe("Keep the events in `trace`."),
  seed = options.seed,
  compile = options.compile,
}

---@class moonlab.ga.Algorithm: moonlab.Descriptor
---@field takes? moonlab.Parameter[]
---@field run? function
---@field prepare fun(genome: moonlab.ga.Genome, settings: table) Fills in the defaults that depend on the problem.

---The methods, by their short names.
---@type table<string, moonlab.ga.Algorithm>
M.methods = {}

---Their names, in the order of this file.
---@type string[]
M.names = {}

---@param algorithm moonlab.ga.Algorithm
local function method(algorithm)
  local name = algorithm.name:sub(#"ga." + 1)
  algorithm.takes, algorithm.gives = { M.PROBLEM }, "moonlab.ga.Result"
  function algorithm.run(problem, chosen)
    return run.solve(name, algorithm.prepare, problem, chosen)
  end
  local call = declare.algorithm(algorithm)
  function algorithm.call(problem, given)
    if type(given) == "table" and given.minimize ~= nil then
      local message = "%s: minimize belongs in the problem, beside fitness, and not in the options."
      require("moonlab.support.errors").raise(message, algorithm.name)
    end
    return call(problem, given)
  end
  M.methods[name] = algorithm
  table.insert(M.names, name)
end

method({
  name = "ga.evolve",
  help = "Runs a genetic algorithm.",
  example = [[
local problem = { genome = ga.reals(1, 0, 2), fitness = function(x) return math.sin(x[1]) end }
print(ga.evolve(problem, { population = 50, generations = 20 }))]],
  options = options.merge(COMMON, {
    evaluations = options.cap(1):describe(M.evaluations.help),
    population = options.integer(2, operators.MOST_MEMBERS):describe(
      "The members of a generation; 100, or as many as `initial` lists."
    ),
    generations = options.cap(0):describe(
      "Bred after the first population; 100, unless `evaluations`, `seconds` or `stall` ends the run."
    ),
    selection = options.either(operators.selection, options.func(), "tournament"):describe(
      "A name, or a function that gives the place of one parent.",
      operators.selection.annotation .. "|fun(fitnesses: number[], minimize: boolean): integer"
    ),
    tournament = operators.tournament,
    crossover = OPERATOR:describe(
      "A name, or a function that gives one child or two.",
      "string|fun(first: any[], second: any[]): any[], any[]?"
    ),
    crossover_rate = options.number(0, 1):describe(
      "The chance that a pair is crossed rather than copied; 0.9, for permutations 0.7."
    ),
    mutation_rate = operators.mutation_rate,
    elite = options.integer(0, nil, 1):describe("The best members that pass on unchanged."),
    stall = options.cap(1):describe("Stop after this many generations with no new best."),
    workers = options.integer(1, 256, 1):describe("Processes that call the fitness."),
    account = options.either(options.integer(0), options.choice({ "all" })):describe(
      "The generation whose breeding is traced in full; 1. Giving it turns the trace on."
    ),
  }),
  prepare = run.prepare_evolution,
})

method({
  name = "ga.climb",
  help = "Hill climbing: keeps each random change that is no worse, and starts afresh when it is stuck.\n"
    .. "With `steepest` it scores every neighbour, and moves to the best.",
  example = 'print(ga.climb(ga.load("onemax", { size = 20 }), { evaluations = 500 }))',
  options = options.merge(COMMON, {
    patience = options.cap(1):describe("Moves with no gain before a fresh start; by default it grows with the genome."),
    restarts = options.cap(0):describe("The most fresh starts; no limit by default."),
    steepest = options.boolean(false):describe(
      "Steepest ascent. A neighbour differs in one gene, or in a permutation by one swap; ties are drawn by lot."
    ),
    sideways = options.cap(0):describe("The most moves in a row that gain nothing; 0. Giving it turns `steepest` on."),
  }),
  prepare = run.prepare_walk,
})

method({
  name = "ga.anneal",
  help = "Simulated annealing: also keeps a change that is worse by d, with the chance exp(-d / temperature).",
  example = 'print(ga.anneal(ga.load("queens"), { evaluations = 2000 }))',
  options = options.merge(COMMON, {
    temperature = options.number(0, 1e300):describe(
      "At the start; by default the mean change in fitness over the first moves."
    ),
    cooling = options.number(0, 1):describe(
      "Multiplies the temperature after each move; by default it freezes as the evaluations end."
    ),
  }),
  prepare = run.prepare_walk,
})

return M
