-- The library's Connect Four, judged by a small net.
local game = minimax.load("connect4")
local net = neural.net({ inputs = 42, layers = { neural.dense(16, "tanh"), neural.dense(1, "tanh") }, seed = 3 })

local function encode(state)
  local inputs = {}
  for column = 1, 7 do
    for row = 1, 6 do
      local disc = state.board[column][row]
      table.insert(inputs, disc == 1 and 1 or disc == 2 and -1 or 0)
    end
  end
  return inputs
end

function game.evaluate(state)
  return 0.9 * net:forward(encode(state))[1]
end

return game
