-- Tic-tac-toe. An action is a square, numbered 1 to 9 in reading order. Player 1 is X.
local options = require("moonlab.support.options")

local LINES = {
  { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 },
  { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 },
  { 1, 5, 9 }, { 3, 5, 7 },
}
local MARKS = { [0] = ".", "X", "O" }

---@param given? table There are no options.
---@return moonlab.Game
return function(given)
  options.check("tictactoe", given, {})

  -- A square holds 0, or the number of the player who marked it.
  local game = { name = "tic-tac-toe", start = { board = { 0, 0, 0, 0, 0, 0, 0, 0, 0 }, turn = 1 }, range = { -1, 1 } }

  function game.player(state)
    return state.turn
  end

  function game.actions(state)
    local free = {}
    for square = 1, 9 do
      if state.board[square] == 0 then
        free[#free + 1] = square
      end
    end
    return free
  end

  function game.result(state, square)
    local board = { table.unpack(state.board) }
    board[square] = state.turn
    return { board = board, turn = 3 - state.turn }
  end

  function game.utility(state)
    local board = state.board
    for i = 1, #LINES do
      local line = LINES[i]
      local mark = board[line[1]]
      if mark ~= 0 and mark == board[line[2]] and mark == board[line[3]] then
        return mark == 1 and 1 or -1
      end
    end
    for square = 1, 9 do
      if board[square] == 0 then
        return nil
      end
    end
    return 0
  end

  -- The lines still open to X, less those open to O, in tenths so that a win is worth more.
  function game.evaluate(state)
    local board, lead = state.board, 0
    for _, line in ipairs(LINES) do
      local a, b, c = board[line[1]], board[line[2]], board[line[3]]
      if a ~= 2 and b ~= 2 and c ~= 2 then
        lead = lead + 1
      end
      if a ~= 1 and b ~= 1 and c ~= 1 then
        lead = lead - 1
      end
    end
    return lead / 10
  end

  function game.show(state)
    local text = ""
    for square, mark in ipairs(state.board) do
      text = text .. MARKS[mark] .. (square == 9 and "" or square % 3 == 0 and "\n" or " ")
    end
    return text
  end

  return game
end
