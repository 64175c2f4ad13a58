---Genetic algorithms and programming, evolution strategies, hill climbing and simulated annealing.
---@class moonlab.ga
local M = {}

local algorithms = require("moonlab.ga.algorithms")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local genomes = require("moonlab.ga.genomes")
local library = require("moonlab.support.library")
local options = require("moonlab.support.options")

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

---@param default string[]
---@return moonlab.OptionType
local function names(default)
  return options.custom("a list of one or more names", function(list)
    return options.list(options.string()).accepts(list) and #list > 0
  end, default, "string[]")
end

local CONSTANTS = options.custom("a list of numbers, or { low = ..., high = ... }", function(given)
  local number = options.number(-1e100, 1e100)
  if type(given) == "table" and (given.low ~= nil or given.high ~= nil) then
    local are_numbers = number.accepts(given.low) and number.accepts(given.high)
    return are_numbers and given.low <= given.high and #errors.names(given) == 2
  end
  return options.list(number).accepts(given)
end, { low = -1, high = 1 }, "number[]|{ low: number, high: number }")

declare.call({
  name = "ga.programs",
  help = "A genome of formulas, for genetic programming. The fitness is given a program to call.",
  example = [[
local genome = ga.programs({ inputs = { "x" }, functions = { "+", "*" }, constants = { 1 } })
local function miss(f) return math.abs(f(2) - 5) + math.abs(f(3) - 10) + math.abs(f(5) - 26) end
print(ga.evolve({ genome = genome, fitness = miss, minimize = true }, { target = 0 }).best)]],
  takes = {},
  options = {
    inputs = names({ "x" }):describe("The names of its arguments, in order."),
    functions = names({ "+", "-", "*", "/" }):describe(
      "Of + - * / neg abs square sqrt exp log sin cos min max if and or not."
    ),
    constants = CONSTANTS:describe("Those that it may hold, or the range that they are drawn from; {} for none."),
    nodes = options.integer(1, require("moonlab.native.ga").most.nodes, 63):describe(
      "The most functions, inputs and constants in one program."
    ),
  },
  gives = "moonlab.ga.Genome",
  run = function(chosen)
    return genomes.programs(chosen)
  end,
})

local METHOD = options.either(options.choice(algorithms.names), options.table())

declare.algorithm({
  name = "ga.compare",
  help = "Runs each method several times, with the same number of evaluations.",
  example = 'print(ga.compare(ga.load("queens"), { evaluations = 2000 }))',
  takes = { algorithms.PROBLEM },
  options = {
    methods = options.list(METHOD, { "evolve", "climb", "anneal" }):describe(
      'Names, or a name with its options and perhaps a label: { "evolve", population = 20, name = "small" }.'
    ),
    evaluations = algorithms.evaluations:describe("For each run."),
    runs = options.integer(1, nil, 5):describe("Of each method."),
    seconds = options.seconds:describe("The time limit, of which each run gets an equal share."),
    seed = options.seed,
  },
  gives = "moonlab.ga.Comparison",
  run = function(problem, chosen)
    return require("moonlab.ga.compare").compare(problem, chosen)
  end,
})

---Reads a TSPLIB tour, such as the best one known, as genes for `ga.load("salesman", { file = ... })`.
---@param path string
---@return integer[] cities
function M.read_tour(path)
  options.argument("ga.read_tour", "the path", path, options.path)
  return require("moonlab.ga.tsplib").tour(require("moonlab.support.files").read(path), path)
end

declare.call({
  name = "ga.load",
  help = "A problem from the library. Each is a file in scripts/problems/ga.",
  example = 'print(ga.evolve(ga.load("queens", { size = 8 }), { target = 0 }))',
  takes = { library.name_parameter("problems/ga"), { "options?", "table", "Those of that problem." } },
  gives = "moonlab.ga.Problem",
  run = function(name, given)
    return library.load("ga.load", "problems/ga", name, given)
  end,
})

return declare.export("ga", M)
