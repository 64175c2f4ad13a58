-- Selection, crossover and mutation, each on its own.
local declare = require("moonlab.support.declare")
local genomes = require("moonlab.ga.genomes")
local native = require("moonlab.native.ga")
local options = require("moonlab.support.options")

local M = {}

-- The options that whole runs take too.
M.selection = options.choice({ "tournament", "roulette", "rank", "sus" }, "tournament")
local TOURNAMENT = options.integer(1, 10000, 3):describe("The contestants in a tournament.")
M.mutation_rate = options.number(0, 1):describe(
  "The chance for each gene; 1 / length, for reals and permutations 0.3 / length; for a whole program 0.3."
)
M.sigma = options.number(0, 1, 0.1):describe('The deviation of a "gaussian" step, as a share of the gene\'s range.')

local GENOME = { "genome", genomes.GENOME:describe(nil, "moonlab.ga.Genome") }
local FITNESSES = {
  "fitnesses",
  options.custom("a list of one or more numbers, none of them NaN", function(list)
    return options.list(options.number()).accepts(list) and #list > 0
  end, nil, "number[]"),
}
local SHARES = {
  selection = M.selection:describe("How parents are chosen."),
  tournament = TOURNAMENT,
  minimize = options.boolean(false):describe("Whether less is better."),
}

declare.call({
  name = "ga.random",
  help = "Random genes, such as the first population has.",
  example = "print(table.concat(ga.random(ga.bits(8))))",
  takes = { GENOME },
  options = { seed = options.seed },
  gives = "any[] genes",
  run = function(genome, chosen)
    return native.draw(genome, chosen)
  end,
})

declare.call({
  name = "ga.shares",
  help = "Each member's chance of being chosen as a parent.",
  example = 'print(ga.shares({ 1, 3 }, { selection = "roulette" })[2]) --> 0.75',
  takes = { FITNESSES },
  options = SHARES,
  gives = "number[] shares",
  run = function(fitnesses, chosen)
    return native.shares(fitnesses, chosen)
  end,
})

declare.call({
  name = "ga.select",
  help = "Selection on its own.",
  example = 'print(table.concat(ga.select({ 1, 3, 4 }, { selection = "sus", count = 8 }), " "))',
  takes = { FITNESSES },
  options = options.merge(SHARES, {
    count = options.integer(0, native.most.members):describe("How many to choose; by default as many as there are."),
    seed = options.seed,
  }),
  gives = "integer[] members The places of those chosen.",
  run = function(fitnesses, chosen)
    chosen.count = chosen.count or #fitnesses
    return native.select(fitnesses, chosen)
  end,
})

declare.call({
  name = "ga.cross",
  help = "Crossover on its own. The parents stay as they are.",
  example = [[
local child = ga.cross(ga.bits(4), "0000", "1111", { crossover = "one_point", cuts = { 1 } })
print(table.concat(child)) --> 0111]],
  takes = { GENOME, { "first", "any[]|string", "One parent." }, { "second", "any[]|string", "The other." } },
  options = {
    crossover = options.string():describe("Its name; by default the genome's."),
    cuts = options.list(options.integer(0)):describe("Where to cut, and not at random: 3 is after the third gene."),
    seed = options.seed,
  },
  gives = "any[] child\nany[] other_child\ninteger[] cuts",
  run = function(genome, first, second, chosen)
    chosen.crossover = genomes.operator("ga.cross", genome, "crossover", chosen.crossover)
    return native.cross(genome, chosen, genomes.parse(genome, first), genomes.parse(genome, second))
  end,
})

declare.call({
  name = "ga.mutate",
  help = "Mutation on its own, of a copy of the genes. It also gives the places that were chosen.",
  example = [[
local mutant = ga.mutate(ga.bits(4), "0000", { place = 3 })
print(table.concat(mutant)) --> 0010]],
  takes = { GENOME, { "genes", "any[]|string" } },
  options = {
    mutation = options.string():describe("Its name; by default the genome's."),
    mutation_rate = M.mutation_rate,
    place = options.integer(1):describe("Change this gene, and not random ones."),
    sigma = M.sigma,
    seed = options.seed,
  },
  gives = "any[] mutant\ninteger[] places",
  run = function(genome, genes, chosen)
    chosen.mutation = genomes.operator("ga.mutate", genome, "mutation", chosen.mutation)
    chosen.mutation_rate = chosen.mutation_rate or genomes.mutation_rate(genome)
    return native.mutate(genome, chosen, genomes.parse(genome, genes))
  end,
})

return M
