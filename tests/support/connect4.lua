-- Pascal Pons's Connect Four positions: each line has the columns played, and the score for the player to move.
local M = {}

-- 0 for a draw, or else 22 less the winner's discs at the win, negative for a loss.
local function score_of(result, played)
  local mover = played % 2 == 0 and 1 or -1
  return result.value == 0 and 0 or mover * result.value * (22 - (played + result.distance + 1) // 2)
end

-- Solves the first `count` positions of a file. Gives the lines that came out wrong, the nodes in all, and the
-- seconds of the slowest.
function M.solve(path, count, compile)
  local game, wrong, nodes, solved, slowest = minimax.load("connect4"), {}, 0, 0, 0
  for line in io.lines(path) do
    local moves, score = line:match("^(%d+) (%-?%d+)")
    local state = game.start
    for column in moves:gmatch("%d") do
      state = game.result(state, tonumber(column))
    end
    local result = minimax.best(game, { state = state, compile = compile })
    nodes, solved, slowest = nodes + result.nodes, solved + 1, math.max(slowest, result.seconds)
    wrong[#wrong + 1] = not (result.exact and score_of(result, #moves) == tonumber(score)) and line or nil
    if solved == count then
      return wrong, nodes, slowest
    end
  end
  error(path .. " has too few positions")
end

return M
