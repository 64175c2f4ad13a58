-- Connect Four. An action is a column, numbered from the left. Player 1 is X.
local options = require("moonlab.support.options")

local OPTIONS = { columns = options.integer(1, 26, 7), rows = options.integer(1, 26, 6) }

local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }
local MARKS = { "X", "O" }

---For each cell, the number of lines of four that pass through it; and the sum of these.
---@param width integer
---@param height integer
---@return integer[][] worth
---@return integer total
local function count_lines(width, height)
  local worth, total = {}, 0
  for column = 1, width do
    worth[column] = {}
    for row = 1, height do
      local lines = 0
      for _, direction in ipairs(DIRECTIONS) do
        local right, up = direction[1], direction[2]
        for back = 0, 3 do
          local x, y = column - back * right, row - back * up
          local last_x, last_y = x + 3 * right, y + 3 * up
          if x >= 1 and last_x <= width and math.min(y, last_y) >= 1 and math.max(y, last_y) <= height then
            lines = lines + 1
          end
        end
      end
      worth[column][row], total = lines, total + lines
    end
  end
  return worth, total
end

---@param given? {columns: integer?, rows: integer?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("connect4", given, OPTIONS)
  local width, height = chosen.columns, chosen.rows
  local worth, total_worth = count_lines(width, height)

  -- Each column is a list of discs from the bottom up, and a disc is its player's number.
  -- `lead` is the worth of player 1's cells less that of player 2's.
  local game = { name = "Connect Four", start = { board = {}, discs = 0, lead = 0, winner = 0 }, range = { -1, 1 } }
  for column = 1, width do
    game.start.board[column] = {}
  end

  -- The length of the line through a disc that rises by `slope` from each column to the next.
  local function line_length(board, column, row, slope, disc)
    local right, left = column + 1, column - 1
    while right <= width and board[right][row + (right - column) * slope] == disc do
      right = right + 1
    end
    while left >= 1 and board[left][row + (left - column) * slope] == disc do
      left = left - 1
    end
    return right - left - 1
  end

  local function makes_four(board, column, row, disc)
    local stack = board[column]
    return (row >= 4 and stack[row - 1] == disc and stack[row - 2] == disc and stack[row - 3] == disc)
      or line_length(board, column, row, 0, disc) >= 4
      or line_length(board, column, row, 1, disc) >= 4
      or line_length(board, column, row, -1, disc) >= 4
  end

  function game.player(state)
    return state.discs % 2 + 1
  end

  function game.actions(state)
    local board, open = state.board, {}
    for column = 1, width do
      if #board[column] < height then
        open[#open + 1] = column
      end
    end
    return open
  end

  -- Only one column changes, so the new state shares the others with the old one.
  function game.result(state, column)
    local disc = state.discs % 2 + 1
    local board = { table.unpack(state.board) }
    local stack = { table.unpack(board[column]) }
    local row = #stack + 1
    stack[row] = disc
    board[column] = stack
    return {
      board = board,
      discs = state.discs + 1,
      lead = state.lead + (disc == 1 and worth[column][row] or -worth[column][row]),
      winner = makes_four(board, column, row, disc) and disc or 0,
    }
  end

  function game.utility(state)
    if state.winner ~= 0 then
      return state.winner == 1 and 1 or -1
    elseif state.discs == width * height then
      return 0
    end
    return nil
  end

  -- Scaled so that a win is worth more than any lead.
  function game.evaluate(state)
    return state.lead / (total_worth + 1)
  end

  function game.show(state)
    local lines = {}
    for row = height, 0, -1 do
      local cells = {}
      for column = 1, width do
        cells[column] = row == 0 and column % 10 or MARKS[state.board[column][row]] or "."
      end
      lines[#lines + 1] = table.concat(cells, " ")
    end
    return table.concat(lines, "\n")
  end

  return game
end
