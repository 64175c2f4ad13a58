-- What a problem holds, and the options of each method.
local genomes = require("moonlab.ga.genomes")
local options = require("moonlab.support.options")

local M = {}

M.MOST_GENERATIONS, M.MOST_MEMBERS = 1000000, 10000000

---@class moonlab.ga.Problem
---@field genome moonlab.ga.Genome The shape of a candidate.
---@field fitness fun(genes: any[]): number Scores a candidate, which is a plain list.
---@field minimize? boolean Whether less is better; false by default.
---@field show? fun(genes: any[]): string A candidate as text, for the report.
---@field [string] any Fields of your own, such as `cities`, which makes the picture a tour.

M.PROBLEM = {
  genome = genomes.GENOME,
  fitness = options.func(),
  minimize = options.boolean(false),
  show = options.func(),
}

M.POINT = options.custom("{x, y}", function(point)
  return options.list(options.number(-1e150, 1e150)).accepts(point) and #point == 2
end)

local OPERATOR = options.either(options.string(), options.func())
local SELECTIONS = options.choice({ "tournament", "roulette", "rank", "sus" }, "tournament")

---@class moonlab.ga.SelectOptions
---@field selection? "tournament"|"roulette"|"rank"|"sus" "tournament" by default.
---@field tournament? integer The contestants in a tournament; 3.
---@field minimize? boolean Whether less is better.
---@field count? integer How many `ga.select` chooses; as many as there are members.
---@field seed? integer

M.SHARES = { selection = SELECTIONS, tournament = options.integer(1, 10000, 3), minimize = options.boolean() }
M.SELECT = options.merge(M.SHARES, { count = options.integer(0, M.MOST_MEMBERS), seed = options.seed })

---@class moonlab.ga.CrossOptions
---@field crossover? string The genome's default when left out.
---@field cuts? integer[] Where to cut, in place of a random choice: 3 is after the third gene.
---@field seed? integer

M.CROSS = { crossover = options.string(), cuts = options.list(options.integer(0)), seed = options.seed }

---@class moonlab.ga.MutateOptions
---@field mutation? string The genome's default when left out.
---@field mutation_rate? number The chance for each gene; the same default as in `ga.evolve`.
---@field place? integer Change this gene, in place of a random choice.
---@field sigma? number The deviation of a "gaussian" step, as a share of the gene's range; 0.1.
---@field seed? integer

M.MUTATE = {
  mutation = options.string(),
  mutation_rate = options.number(0, 1),
  place = options.integer(1),
  sigma = options.number(0, 1, 0.1),
  seed = options.seed,
}

---@class moonlab.ga.RunOptions
---@field evaluations? integer Stop after this many calls of the fitness; 10,000 for climb and anneal.
---@field target? number Stop at this fitness, or a better one.
---@field seconds? number Stop after this time.
---@field mutation? string|fun(genes: any[], rate: number): any[]? A name, or a function that changes or returns genes.
---@field sigma? number The deviation of a "gaussian" step, as a share of the gene's range; 0.1.
---@field initial? (any[]|string)[] Candidates to begin with; the rest are random.
---@field callback? fun(record: moonlab.ga.Record, best: any[]): boolean? Sees each entry of the history; true stops.
---@field trace? boolean Keep the events in `result.trace`.
---@field seed? integer
---@field compile? boolean|"auto" Whether the fitness is turned into native code.

local RUN = {
  evaluations = options.integer(1),
  target = options.number(),
  seconds = options.seconds,
  mutation = OPERATOR,
  sigma = M.MUTATE.sigma,
  initial = options.list(options.either(options.table(), options.string())),
  callback = options.func(),
  trace = options.boolean(),
  seed = options.seed,
  compile = options.compile,
}

---@class moonlab.ga.EvolveOptions: moonlab.ga.RunOptions
---@field population? integer Members of a generation; 100, or as many as `initial` lists.
---@field generations? integer Bred after the first population; 100, unless evaluations, seconds or stall ends the run.
---@field selection? "tournament"|"roulette"|"rank"|"sus"|fun(fitnesses: number[], minimize: boolean): integer
---@field tournament? integer The contestants in a tournament; 3.
---@field crossover? string|fun(first: any[], second: any[]): any[], any[]? A name, or a function that gives children.
---@field crossover_rate? number The chance that a pair is crossed rather than copied; 0.9, for permutations 0.7.
---@field mutation_rate? number The chance for each gene; 1 / length, for reals and permutations 0.3 / length.
---@field elite? integer The best members that pass on unchanged; 1.
---@field stall? integer Stop after this many generations with no new best.
---@field workers? integer Processes that call the fitness; 1.
---@field account? integer|"all" The generation whose breeding a trace gives in full; 1.

M.EVOLVE = options.merge(RUN, {
  population = options.integer(2, M.MOST_MEMBERS),
  generations = options.integer(0, M.MOST_GENERATIONS),
  selection = options.either(SELECTIONS, options.func(), "tournament"),
  tournament = M.SHARES.tournament,
  crossover = OPERATOR,
  crossover_rate = options.number(0, 1),
  mutation_rate = M.MUTATE.mutation_rate,
  elite = options.integer(0, nil, 1),
  stall = options.integer(1),
  workers = options.integer(1, 256, 1),
  account = options.either(options.integer(0), options.choice({ "all" })),
})

local WALK = options.merge(RUN, { evaluations = options.integer(1, nil, 10000) })

---@class moonlab.ga.ClimbOptions: moonlab.ga.RunOptions
---@field patience? integer Moves with no gain before a fresh start; by default it grows with the genome.
---@field restarts? integer The most fresh starts; no limit by default.

M.CLIMB = options.merge(WALK, { patience = options.integer(1), restarts = options.integer(0) })

---@class moonlab.ga.AnnealOptions: moonlab.ga.RunOptions
---@field temperature? number At the start; by default the mean change in fitness over the first moves.
---@field cooling? number Multiplies the temperature after each move; by default it freezes as the evaluations end.

M.ANNEAL = options.merge(WALK, { temperature = options.number(0, 1e300), cooling = options.number(0, 1) })

---@class moonlab.ga.CompareOptions
---@field evaluations? integer For each run; 10,000.
---@field runs? integer Of each method; 5.
---@field seed? integer

M.COMPARE = { evaluations = WALK.evaluations, runs = options.integer(1, nil, 5), seed = options.seed }

return M
