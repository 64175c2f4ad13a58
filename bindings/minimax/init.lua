---Games: minimax, alpha-beta, a strong engine, Monte Carlo tree search, and matches between players.
---@class moonlab.minimax
local M = {}

local solve = require("moonlab.minimax.solve")

---Full minimax, in the order of `actions`. Of equal moves it takes the first.
---```lua
---print(minimax.plain(minimax.load("eleven")))
---```
---@param game moonlab.Game
---@param options? moonlab.minimax.Options
---@return moonlab.minimax.Result
function M.plain(game, options)
  return solve.run("plain", game, options)
end

---Minimax with the textbook's pruning, in the order of `actions`. It gives the same move and value as `plain`.
---```lua
---local game = minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } })
---print(minimax.alphabeta(game, { trace = true }):table())
---```
---@param game moonlab.Game
---@param options? moonlab.minimax.Options
---@return moonlab.minimax.Result
function M.alphabeta(game, options)
  return solve.run("alphabeta", game, options)
end

---The strong engine: iterative deepening, a transposition table, principal-variation search and move ordering.
---With no limit it solves the game. Of equal moves it takes the fastest win and the slowest loss.
---```lua
---print(minimax.best(minimax.load("connect4"), { depth = 8 }))
---```
---@param game moonlab.Game
---@param options? moonlab.minimax.Options
---@return moonlab.minimax.Result
function M.best(game, options)
  return solve.run("best", game, options)
end

---Monte Carlo tree search (UCT): it judges moves by random games, and so needs no `evaluate`.
---```lua
---print(minimax.mcts(minimax.load("tictactoe"), { playouts = 2000 }):table())
---```
---@param game moonlab.Game
---@param options? moonlab.minimax.Options
---@return moonlab.minimax.Result
function M.mcts(game, options)
  return solve.run("mcts", game, options)
end

---A game from nested lists of payoffs: player 1 at the root, the players in turn below, and actions 1, 2, ...
---```lua
---print(minimax.plain(minimax.tree({ 3, { 20, 0, probabilities = { 0.1, 0.9 } } })))
---```
---@param branches moonlab.minimax.Branch
---@return moonlab.Game
function M.tree(branches)
  return require("moonlab.minimax.nested").game(branches)
end

---Plays random games, and reports faults in the rules and estimates that outrank a win.
---@param game moonlab.Game
---@param options? moonlab.minimax.CheckOptions
---@return moonlab.minimax.Check
function M.check(game, options)
  return require("moonlab.minimax.check").check(game, options)
end

---A player that moves at random, or by a search with these options.
---With no limit of its own, "best" visits up to 20,000 nodes a move.
---@param name "random"|"plain"|"alphabeta"|"best"|"mcts"
---@param options? moonlab.minimax.Options
---@return moonlab.minimax.Player
function M.player(name, options)
  return require("moonlab.minimax.players").new(name, options)
end

---Plays a game against you, at the terminal.
---@param game moonlab.Game
---@param options? moonlab.minimax.PlayOptions
---@return moonlab.minimax.Record
function M.play(game, options)
  return require("moonlab.minimax.play").play(game, options)
end

---Games between two players, who take turns to begin. An error or an illegal move forfeits a game.
---```lua
---print(minimax.match(minimax.load("tictactoe"), { players = { "best", "random" }, games = 20 }))
---```
---@param game moonlab.Game
---@param options moonlab.minimax.MatchOptions
---@return moonlab.minimax.Tournament
function M.match(game, options)
  return require("moonlab.minimax.tournament").match(game, options)
end

---A match between each two players, and a table of scores with confidence intervals and Elo ratings.
---@param game moonlab.Game
---@param options moonlab.minimax.MatchOptions
---@return moonlab.minimax.Tournament
function M.tournament(game, options)
  return require("moonlab.minimax.tournament").tournament(game, options)
end

---A game from the library: "eleven", "nim", "tictactoe", "mnk", "connect4", "othello", "kalah" or "pig".
---```lua
---local gomoku = minimax.load("mnk", { columns = 15, rows = 15, connect = 5 })
---```
---@param name string
---@param options? table The size of the board and the like.
---@return moonlab.Game
function M.load(name, options)
  return require("moonlab.minimax.library").load(name, options)
end

return M
