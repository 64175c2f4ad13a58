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
