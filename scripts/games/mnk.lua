-- The m,n,k game: mark squares in turn, and win with k in a line. 3,3,3 is tic-tac-toe and 15,15,5 is gomoku.
-- An action is a square, numbered from 1 in reading order. Player 1 is X.
local options = require("moonlab.support.options")

local OPTIONS = {
  columns = options.integer(1, 26, 4),
  rows = options.integer(1, 26, 4),
  connect = options.integer(1, 26, 3),
}

local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { -1, 1 } }
local MARKS = { "X", "O" }

---For each square, the lines through it, each a list of squares; and the number of lines in all.
---@param width integer
---@param height integer
---@param length integer
---@return integer[][][] through
---@return integer count
local function find_lines(width, height, length)
  local through, count = {}, 0
  for square = 1, width * height do
    through[square] = {}
  end
  for first = 1, width * height do
    local x, y = (first - 1) % width + 1, (first - 1) // width + 1
    for _, direction in ipairs(DIRECTIONS) do
      local right, down = direction[1], direction[2]
      local last_x, last_y = x + (length - 1) * right, y + (length - 1) * down
      if last_x >= 1 and last_x <= width and last_y <= height then
        local line = {}
        for i = 1, length do
          line[i] = first + (i - 1) * (down * width + right)
          table.insert(through[line[i]], line)
        end
        count = count + 1
      end
    end
  end
  return through, count
end

---@param given? {columns: integer?, rows: integer?, connect: integer?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("mnk", given, OPTIONS)
  local width, height, connect = chosen.columns, chosen.rows, chosen.connect
  local through, line_count = find_lines(width, height, connect)

  -- A line that only one player has marked is worth the cube of its marks to that player.
  -- `lead` is the worth of player 1's lines less that of player 2's.
  local start = { board = {}, marks = 0, lead = 0, winner = 0 }
  for square = 1, width * height do
    start.board[square] = 0
  end
  local game = { name = ("the %d,%d,%d game"):format(width, height, connect), start = start, range = { -1, 1 } }

  function game.player(state)
    return state.marks % 2 + 1
  end

  function game.actions(state)
    local board, free = state.board, {}
    for square = 1, width * height do
      if board[square] == 0 then
        free[#free + 1] = square
      end
    end
    return free
  end

  function game.result(state, square)
    local mark, board = state.marks % 2 + 1, { table.unpack(state.board) }
    local gain, winner = 0, 0
    for _, line in ipairs(through[square]) do
      local mine, theirs = 0, 0
      for i = 1, connect do
        local found = board[line[i]]
        if found == mark then
          mine = mine + 1
        elseif found ~= 0 then
          theirs = theirs + 1
        end
      end
      if mine + 1 == connect then
        winner = mark
      elseif theirs == 0 then
        gain = gain + 3 * mine * (mine + 1) + 1 -- from one cube to the next
      elseif mine == 0 then
        gain = gain + theirs * theirs * theirs
      end
    end
    board[square] = mark
    local lead = state.lead + (mark == 1 and gain or -gain)
    return { board = board, marks = state.marks + 1, lead = lead, winner = winner }
  end

  function game.utility(state)
    if state.winner ~= 0 then
      return state.winner == 1 and 1 or -1
    elseif state.marks == width * height then
      return 0
    end
    return nil
  end

  -- Scaled so that a win is worth more than any lead.
  function game.evaluate(state)
    return state.lead / (line_count * connect * connect * connect + 1)
  end

  function game.show(state)
    local cell, text = "%" .. #tostring(width * height) .. "s", ""
    for square, mark in ipairs(state.board) do
      local gap = square == 1 and "" or (square - 1) % width == 0 and "\n" or " "
      text = text .. gap .. cell:format(MARKS[mark] or square)
    end
    return text
  end

  return game
end
