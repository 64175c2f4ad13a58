-- Games. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua player.lua
-- luacheck: no unused args
local M = {}

M.connect4 = minimax.load("connect4")

---Step 1. Minimax, to a depth.
---@param game table
---@param state any
---@param depth integer The moves to look ahead.
---@return number value For player 1.
---@return any action The best move; nil at the end of the game, or at depth 0.
function M.minimax(game, state, depth)
  error("minimax is not written yet")
end

---Step 2. The same answer, with alpha-beta pruning.
---@param game table
---@param state any
---@param depth integer The moves to look ahead.
---@return number value For player 1.
---@return any action The best move; nil at the end of the game, or at depth 0.
function M.alphabeta(game, state, depth)
  error("alphabeta is not written yet")
end

---Step 3. Minimax for games in which chance moves too.
---@param game table
---@param state any
---@param depth integer The moves to look ahead.
---@return number value For player 1.
function M.expectiminimax(game, state, depth)
  error("expectiminimax is not written yet")
end

---Step 4. A move in Connect Four, whose rules are in M.connect4.
---@param state table
---@return integer column
function M.choose(state)
  error("choose is not written yet")
end

---What a tournament calls.
---@param _ table The game.
---@param state table
---@return integer column
function M.play(_, state)
  return M.choose(state)
end

return M
