-- The game searches. The engine finds each by its name.
local declare = require("moonlab.support.declare")
local native = require("moonlab.native.minimax")
local options = require("moonlab.support.options")
local solve = require("moonlab.minimax.solve")

local M = {}

---@type moonlab.Parameter
M.GAME = { "game", "moonlab.Game" }

local COMMON = {
  state = options.any():describe("Where to search from; by default the game's start."),
  depth = options.cap(0, nil, native.longest_game):describe(
    "The most moves to look ahead. Extra turns, passes and chance outcomes each count."
  ),
  max_nodes = options.cap(1):describe("The most positions to visit."),
  evaluate = options.func():describe("Takes the place of the game's own estimate.", "fun(state: any): number"),
  trace = options.boolean(false):describe("Keep the steps in `trace`."),
  compile = options.compile,
}

---@class moonlab.minimax.Algorithm: moonlab.Descriptor
---@field takes? moonlab.Parameter[]
---@field run? function
---@field deepens? boolean It searches ever deeper, so any limit makes it use `evaluate`.
---@field nodes_a_move? integer What a player visits when it is given no limit.

---The searches, by their short names.
---@type table<string, moonlab.minimax.Algorithm>
M.searches = {}

local names = { "random" }

---@param algorithm moonlab.minimax.Algorithm
local function search(algorithm)
  local name = algorithm.name:sub(#"minimax." + 1)
  algorithm.takes, algorithm.gives = { M.GAME }, "moonlab.minimax.Result"
  function algorithm.run(game, chosen)
    return solve.run(name, game, chosen, algorithm.deepens)
  end
  declare.algorithm(algorithm)
  M.searches[name] = algorithm
  table.insert(names, name)
end

search({
  name = "minimax.plain",
  help = "Full minimax, in the order of `actions`. Of equal moves it takes the first.",
  example = 'print(minimax.plain(minimax.load("eleven")))',
  options = COMMON,
})

search({
  name = "minimax.alphabeta",
  help = "Minimax with the textbook's pruning, in the order of `actions`. It gives the same move and value as `plain`.",
  example = [[
local game = minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } })
print(minimax.alphabeta(game, { trace = true }):table())]],
  options = options.merge(COMMON, { prune_equal = options.boolean(true):describe("Prune when α equals β, too.") }),
})

search({
  name = "minimax.best",
  help = "The strong engine: iterative deepening, a transposition table, principal-variation search and move "
    .. "ordering.\nWith no limit it solves the game. Of equal moves it takes the fastest win and the slowest loss.",
  example = 'print(minimax.best(minimax.load("connect4"), { depth = 6 }))',
  options = COMMON,
  deepens = true,
  nodes_a_move = 20000,
})

search({
  name = "minimax.mcts",
  help = "Monte Carlo tree search (UCT): it judges moves by random games, and so needs no `evaluate`.\n"
    .. "Given the option `evaluate`, it judges each new leaf by that and follows its priors (PUCT), like AlphaZero.",
  example = 'print(minimax.mcts(minimax.load("tictactoe"), { playouts = 2000 }):table())',
  options = options.merge(COMMON, {
    playouts = options.cap(1):describe("How many times it goes down the tree; 1,000 when there is no other limit."),
    exploration = options.number(0, 1e9, math.sqrt(2)):describe("UCB1's or PUCT's constant, for payoffs from 0 to 1."),
    evaluate = options.func():describe(
      "In place of random games: gives player 1's estimate of a new leaf, and may give priors, by action or in a list.",
      "fun(state: any): number, table?"
    ),
    noise = options.number(0, 1, 0):describe("With `evaluate`: this share of the first moves' priors is random."),
    seed = options.seed,
  }),
})

---The name of a player: "random", or that of a search.
M.player_name = options.choice(names)

return M
