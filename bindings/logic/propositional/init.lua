-- The calls of propositional logic. Each loads the file that does its work when it is first made.
local declare = require("moonlab.support.declare")
local options = require("moonlab.support.options")

---A text with a sentence on each line; or clauses; or a list of those, and of lists of numbers such as { 1, -2 }.
---@alias moonlab.logic.Sentences string|table

local SENTENCES = { "sentences", "moonlab.logic.Sentences" }

local SYMBOLS = options.list(options.string()):describe("Symbols to put first. The others follow as they appear.")

local RAISING_LIMIT = { seconds = options.seconds:describe("The time limit. Reaching it raises an error.") }

local INFERENCE = {
  trace = options.boolean(false):describe("Keep the steps, for `table` and the stepping page."),
  symbols = SYMBOLS,
  order = options
    .choice({ "frequent", "listed" })
    :describe('What DPLL tries next: the symbol most "frequent" in short clauses, by default, or the first "listed".'),
  pure = options.boolean():describe("With false, DPLL does not look for pure symbols."),
  units = options.boolean():describe("With false, DPLL does not look for unit clauses."),
  max_clauses = options.cap(1, 1000000):describe("The most clauses that resolution may derive."),
}

local DEFAULT_METHOD = 'By default "cdcl", the SAT library; but "dpll" with `trace` or an option of DPLL.'

local ENTAILMENT = options.merge(INFERENCE, {
  method = options.choice({ "cdcl", "dpll", "table", "resolution", "forward", "backward" }):describe(DEFAULT_METHOD),
})

declare.call({
  name = "logic.parse",
  help = "A sentence of propositional logic as a tree. A lone symbol is its name, and a constant a boolean.",
  example = [[print(logic.parse("P & ~Q => R")[1]) --> P & ~Q]],
  takes = { { "text", options.string() } },
  gives = "moonlab.logic.Sentence|string|boolean",
  run = function(text)
    return require("moonlab.logic.propositional.sentences").parse(text)
  end,
})

declare.call({
  name = "logic.evaluate",
  help = "Whether all the sentences are true in a model, which gives true or false to each of their symbols.",
  example = [[print(logic.evaluate("P => Q", { P = true, Q = false })) --> false]],
  takes = { SENTENCES, { "model", options.table():describe(nil, "moonlab.logic.Model") } },
  gives = "boolean",
  run = function(sentences, model)
    return require("moonlab.logic.propositional.sentences").evaluate(sentences, model)
  end,
})

declare.call({
  name = "logic.truth_table",
  help = "The value of each sentence in every model, for up to 16 symbols.",
  example = [[print(logic.truth_table("P & ~Q => R"))]],
  takes = { SENTENCES },
  options = { parts = options.boolean(false):describe("Add a column for each part."), symbols = SYMBOLS },
  gives = "moonlab.logic.TruthTable",
  run = function(sentences, chosen)
    return require("moonlab.logic.propositional.truth_table").new(sentences, chosen)
  end,
})

declare.call({
  name = "logic.cnf",
  help = "Sentences in conjunctive normal form: as clauses, each of which joins literals with |.",
  example = [[print(logic.cnf("B <=> P | Q"):table())]],
  takes = { SENTENCES },
  options = {
    auxiliary = options
      .boolean(false)
      :describe("Keep the clauses few, with new symbols that stand for parts. They are then not equivalent."),
  },
  gives = "moonlab.logic.Clauses",
  run = function(sentences, chosen)
    return require("moonlab.logic.propositional.clauses").convert(sentences, chosen.auxiliary)
  end,
})

declare.call({
  name = "logic.read_dimacs",
  help = "Clauses from a file in the DIMACS format, which may be gzipped. Their symbols are numbers.",
  example = [[
local path = os.tmpname()
assert(io.open(path, "w")):write("p cnf 2 2\n1 -2 0\n2 0\n"):close()
print(logic.satisfy(logic.read_dimacs(path)).model[1]) --> true
os.remove(path)]],
  takes = { { "path", options.path } },
  gives = "moonlab.logic.Clauses",
  run = function(path)
    return require("moonlab.logic.propositional.clauses").read(path)
  end,
})

declare.algorithm({
  name = "logic.entails",
  help = "Whether the query is true in every model of the knowledge base. If not, it gives a counterexample.",
  example = [[print(logic.entails({ "P => Q", "P" }, "Q").entailed) --> true]],
  takes = { { "knowledge", "moonlab.logic.Sentences" }, { "query", "moonlab.logic.Sentences" } },
  options = ENTAILMENT,
  gives = "moonlab.logic.Entailment",
  run = function(knowledge, query, chosen)
    return require("moonlab.logic.propositional.inference").entails("logic.entails", knowledge, query, chosen)
  end,
})

declare.algorithm({
  name = "logic.satisfy",
  help = "Looks for a model in which all the sentences are true.",
  example = [[print(logic.satisfy({ "P | Q", "~P" }).model.Q) --> true]],
  takes = { SENTENCES },
  options = options.merge(INFERENCE, {
    method = options.choice({ "cdcl", "dpll", "walksat", "table", "resolution" }):describe(DEFAULT_METHOD),
    max_flips = options.cap(0, 10000000):describe("The most flips of WalkSAT."),
    noise = options.number(0, 1, 0.5):describe("The chance that WalkSAT flips at random."),
    seed = options.seed,
  }),
  gives = "moonlab.logic.Satisfaction",
  run = function(sentences, chosen)
    return require("moonlab.logic.propositional.inference").satisfy("logic.satisfy", sentences, chosen)
  end,
})

declare.call({
  name = "logic.equivalent",
  help = "Whether two sentences are true in the same models. If not, it also gives a model in which they differ.",
  example = [[print(logic.equivalent("P => Q", "~Q => ~P")) --> true]],
  takes = { { "first", "moonlab.logic.Sentences" }, { "second", "moonlab.logic.Sentences" } },
  options = RAISING_LIMIT,
  gives = "boolean\nmoonlab.logic.Model?",
  run = function(first, second, chosen)
    return require("moonlab.logic.propositional.models").equivalent(first, second, chosen.seconds)
  end,
})

declare.call({
  name = "logic.models",
  help = "Goes through every model of some sentences, in no set order.",
  example = [[for model in logic.models("P & (Q | R)") do print(model.P, model.Q, model.R) end]],
  takes = { SENTENCES },
  options = RAISING_LIMIT,
  gives = "fun(): moonlab.logic.Model?",
  run = function(sentences, chosen)
    return require("moonlab.logic.propositional.models").each("logic.models", sentences, chosen.seconds)
  end,
})
