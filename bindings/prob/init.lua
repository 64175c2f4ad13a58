---Reasoning with probabilities: Bayes nets, decisions, Markov chains and hidden Markov models.
---@class moonlab.prob
local M = {}

local declare = require("moonlab.support.declare")
local kinds = require("moonlab.support.kinds")
local library = require("moonlab.support.library")
local network = require("moonlab.prob.network")
local options = require("moonlab.support.options")

declare.call({
  name = "prob.network",
  help = "A Bayes net, from a list of its variables in any order.\n"
    .. "A row of a table is the parents' values, and then the chance of true, or of each of `values`.",
  example = "print(prob.network{\n"
    .. '  { "Rain", table = { { 0.2 } } },\n'
    .. '  { "Grass", parents = { "Rain" }, values = { "wet", "dry" },\n'
    .. "    table = { { true, 0.9, 0.1 }, { false, 0.2, 0.8 } } },\n"
    .. "})",
  takes = { { "variables", "moonlab.prob.Entry[]" } },
  gives = "moonlab.prob.Network",
  run = function(entries)
    return network.new(entries, network.failing("prob.network"))
  end,
})

declare.call({
  name = "prob.read",
  help = "A Bayes net from a BIF file, gzipped or not. Its values are strings, as the file spells them.",
  example = 'local net = prob.read("alarm.bif")',
  needs_files = true,
  takes = { { "path", options.path } },
  gives = "moonlab.prob.Network",
  run = function(path)
    return require("moonlab.prob.bif").read(path)
  end,
})

declare.call({
  name = "prob.load",
  help = "A network or a Markov model from the library. Each is a file in scripts/networks.",
  example = 'print(prob.load("burglary"))',
  takes = { library.name_parameter("networks"), { "options?", "table", "Those of that model." } },
  gives = "moonlab.prob.Network|moonlab.prob.Markov",
  run = function(name, given)
    return library.load("prob.load", "networks", name, given)
  end,
})

require("moonlab.prob.queries")
require("moonlab.prob.independence")

local DATASET = options.custom("a dataset", function(value)
  return kinds.of(value) == "moonlab.Dataset"
end, nil, "moonlab.Dataset")

local STRUCTURE = options.custom("a network, or a list of variables with their parents", function(value)
  return network.is_network(value) or type(value) == "table" and not kinds.of(value)
end, nil, "moonlab.prob.Network|(moonlab.prob.Entry|string)[]")

declare.algorithm({
  name = "prob.fit",
  help = "A network with the same arrows, whose tables are counted from a dataset with a column for each variable.\n"
    .. "A row with missing values counts for the tables that do not need them.",
  example = 'local net = prob.load("sprinkler")\nprint(prob.fit(net, net:sample(5000, { seed = 1 })):table("Rain"))',
  takes = {
    { "network", STRUCTURE, "Its entries need no tables, and take their values from the dataset." },
    { "dataset", DATASET },
  },
  options = { smoothing = options.number(0, 1e12, 0):describe("Added to every count. 1 is Laplace's rule.") },
  gives = "moonlab.prob.Network",
  run = function(subject, d, chosen)
    return require("moonlab.prob.datasets").fit(subject, d, chosen)
  end,
})

require("moonlab.prob.decisions")
require("moonlab.prob.markov")
require("moonlab.prob.sequences")

return declare.export("prob", M)
