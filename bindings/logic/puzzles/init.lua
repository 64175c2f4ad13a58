-- The calls for two puzzles of propositional logic: the wumpus world, and knights and knaves.
local declare = require("moonlab.support.declare")
local options = require("moonlab.support.options")

local SQUARE = options.list(options.integer(1))

declare.call({
  name = "logic.wumpus",
  help = "A wumpus world: a dark cave with pits, a beast and gold. With no options it is the textbook's; with a "
    .. "`size`, a `seed` or `chance`, it is drawn at random.",
  example = [[print(logic.wumpus():percepts(2, 1).breeze) --> true]],
  takes = {},
  options = {
    size = options.integer(2, 10):describe("Squares to a side; 4 by default."),
    chance = options.number(0, 1):describe("That a square has a pit; 0.2 by default."),
    pits = options.list(SQUARE):describe("Their squares, each { x, y }, with { 1, 1 } at the bottom left."),
    wumpus = SQUARE:describe("Its square."),
    gold = SQUARE:describe("Its square."),
    seed = options.seed,
  },
  gives = "moonlab.logic.Cave",
  run = function(chosen)
    return require("moonlab.logic.puzzles.cave").new(chosen)
  end,
})

declare.algorithm({
  name = "logic.explore",
  help = "Sends an agent into a wumpus world. It goes only where it can prove that it is safe.",
  example = [[print(logic.explore(logic.wumpus()).status) --> gold]],
  takes = { { "cave", "moonlab.logic.Cave" } },
  options = { risk = options.boolean(false):describe("When nothing is safe, try a square that may be.") },
  gives = "moonlab.logic.Exploration",
  run = function(cave, chosen)
    return require("moonlab.logic.puzzles.agent").explore(cave, chosen)
  end,
})

declare.call({
  name = "logic.knights",
  help = "Solves a puzzle of knights, who always tell the truth, and knaves, who always lie. In what they say, a "
    .. "name means that this person is a knight.",
  example = [[print(logic.knights({ Ann = "~Ann & ~Bob" })) --> Ann is a knave, and Bob is a knight.]],
  takes = {
    {
      "statements",
      options.table():describe(nil, "table<string, string|string[]>"),
      "By speaker: a sentence, or a list of them.",
    },
  },
  gives = "moonlab.logic.Island",
  run = function(statements)
    return require("moonlab.logic.puzzles.knights").solve(statements)
  end,
})

declare.call({
  name = "logic.islanders",
  help = "Makes up a puzzle of knights and knaves with just one solution. It prints in English.",
  example = [[
local puzzle = logic.islanders({ seed = 1 })
print(puzzle)
print(logic.knights(puzzle))]],
  takes = {},
  options = { people = options.integer(2, 12, 3):describe("How many speak."), seed = options.seed },
  gives = "moonlab.logic.Islanders",
  run = function(chosen)
    return require("moonlab.logic.puzzles.knights").invent(chosen)
  end,
})
