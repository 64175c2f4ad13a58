---Games: minimax, alpha-beta, a strong engine, Monte Carlo tree search, and matches between players.
---@class moonlab.minimax
local M = {}

local algorithms = require("moonlab.minimax.algorithms")
local declare = require("moonlab.support.declare")
local library = require("moonlab.support.library")
local options = require("moonlab.support.options")
local players = require("moonlab.minimax.players")

local FIRST_STATE = options.any():describe("Where each game begins; by default at the game's start.")

declare.algorithm({
  name = "minimax.check",
  help = "Plays random games, and reports faults in the rules and estimates that outrank a win.",
  example = 'print(minimax.check(minimax.load("eleven")))',
  takes = { algorithms.GAME },
  options = {
    games = options.cap(1):describe("How many to play; by default 100, or fewer when they are large."),
    max_moves = options.cap(1, 1000):describe("A game is given up after this many."),
    state = FIRST_STATE,
    seed = options.seed,
  },
  gives = "moonlab.minimax.Check",
  run = function(game, chosen)
    return require("moonlab.minimax.check").check(game, chosen)
  end,
})

declare.call({
  name = "minimax.player",
  help = "A player that moves at random, or by a search with these options.\n"
    .. 'With no limit of its own, "best" visits up to 20,000 nodes a move.',
  example = [[
local game, player = minimax.load("eleven"), minimax.player("alphabeta", { depth = 11 })
print(player(game, game.start)) --> 2]],
  takes = { { "name", algorithms.player_name } },
  options = declare.options_of_any(algorithms.searches),
  gives = "moonlab.minimax.Player",
  run = players.new,
})

declare.call({
  name = "minimax.play",
  help = "Plays a game against you, at the terminal.",
  example = 'minimax.play(minimax.load("tictactoe"), { depth = 2 })',
  takes = { algorithms.GAME },
  options = {
    human = options.integer(1, 2, 1):describe("Your side."),
    opponent = options.either(players.PLAYER, options.choice({ "human" })):describe(
      'A player, or "human"; by default `best`.',
      "moonlab.minimax.Player|string"
    ),
    seconds = options.seconds:describe("The default opponent's time for a move; 1 when there is no depth."),
    depth = options.cap(1, nil, 1000000):describe("The default opponent's depth."),
    state = options.any():describe("Where the game begins."),
    seed = options.seed:describe("For chance and the opponent; by default a fresh one."),
  },
  gives = "moonlab.minimax.Record",
  run = function(game, chosen)
    return require("moonlab.minimax.play").play(game, chosen)
  end,
})

local MATCH = {
  players = options.table():describe(
    'A list of players, or a table of name = player. A name such as "random" or "best" stands for that player.'
  ),
  games = options.cap(1, 10):describe("For each pair, who take turns to be player 1."),
  opening = options.integer(0, nil, 0):describe("Random moves before the players take over, the same in two games."),
  max_moves = options.cap(1, 1000):describe("A game this long is cut short, and counts as a draw."),
  move_seconds = options.seconds:describe("A player who took longer over a move forfeits."),
  workers = options.integer(1, 256, 1):describe("Processes that play the games. No result depends on it."),
  state = FIRST_STATE,
  seed = options.seed:describe("Fixes the openings, chance, and the random numbers that players draw."),
}

---Players are often passed where the options belong, which deserves a better message than "no such option".
---@param descriptor moonlab.Descriptor
local function declare_contest(descriptor)
  local call = declare.algorithm(descriptor)
  function descriptor.call(game, given)
    if players.PLAYER.accepts(given) or type(given) == "table" and given[1] ~= nil then
      require("moonlab.support.errors").raise("%s: the players are an option. %s", descriptor.name, players.EXAMPLE)
    end
    return call(game, given)
  end
end

declare_contest({
  name = "minimax.match",
  help = "Games between two players, who take turns to begin. An error or an illegal move forfeits a game.",
  example = 'print(minimax.match(minimax.load("tictactoe"), { players = { "best", "random" }, games = 20 }))',
  takes = { algorithms.GAME },
  options = MATCH,
  gives = "moonlab.minimax.Tournament",
  run = function(game, chosen)
    return require("moonlab.minimax.tournament").match(game, chosen)
  end,
})

declare_contest({
  name = "minimax.tournament",
  help = "A match between each two players, and a table of scores with confidence intervals and Elo ratings.",
  example = 'print(minimax.tournament(minimax.load("eleven"), { players = { "best", "mcts", "random" }, games = 4 }))',
  takes = { algorithms.GAME },
  options = MATCH,
  gives = "moonlab.minimax.Tournament",
  run = function(game, chosen)
    return require("moonlab.minimax.tournament").tournament(game, chosen)
  end,
})

---A game from nested lists of payoffs: player 1 at the root, the players in turn below, and actions 1, 2, ...
---```lua
---print(minimax.plain(minimax.tree({ 3, { 20, 0, probabilities = { 0.1, 0.9 } } })))
---```
---@param branches moonlab.minimax.Branch
---@return moonlab.Game
function M.tree(branches)
  return require("moonlab.minimax.nested").game(branches)
end

declare.call({
  name = "minimax.load",
  help = "A game from the library. Each is a file in scripts/games.",
  example = 'local gomoku = minimax.load("mnk", { columns = 15, rows = 15, connect = 5 })',
  takes = { library.name_parameter("games"), { "options?", "table", "Those of that game, such as its size." } },
  gives = "moonlab.Game",
  run = function(name, given)
    return library.load("minimax.load", "games", name, given)
  end,
})

return declare.export("minimax", M)
