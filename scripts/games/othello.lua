-- Othello. An action is a square such as "d3", or "pass" when there is no other. Player 1 is X, and plays black.
local options = require("moonlab.support.options")

local OPTIONS = {
  size = options.custom("an even number from 4 to 26", function(size)
    return options.integer(4, 26).accepts(size) and size % 2 == 0
  end, 8),
}

local EMPTY, EDGE = 0, 3
local MARKS = { [EMPTY] = ".", "X", "O" }

---Corners can never be turned over, and the squares next to them give them away.
---@param inset_x integer Squares between it and the nearer side.
---@param inset_y integer
---@return integer
local function worth_at(inset_x, inset_y)
  if inset_x == 0 and inset_y == 0 then
    return 30
  elseif inset_x <= 1 and inset_y <= 1 then
    return -4 * (inset_x + inset_y)
  end
  return (inset_x == 0 or inset_y == 0) and 4 or 1
end

---@param given? {size: integer?}
---@return moonlab.Game
return function(given)
  local chosen = options.check("othello", given, OPTIONS)
  local size = math.floor(chosen.size)

  -- The board is one list, row after row, with a border of EDGE that ends every walk.
  local stride = size + 1
  local steps = { -stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1 }
  local function square_at(x, y)
    return y * stride + x + 1
  end

  local first_board, squares, names, square_named, worth, total_worth = {}, {}, {}, {}, {}, 0
  for square = 1, square_at(size + 1, size + 1) do
    first_board[square], names[square], worth[square] = EDGE, "", 0
  end
  for y = 1, size do
    for x = 1, size do
      local square, name = square_at(x, y), string.char(("a"):byte() + x - 1) .. y
      squares[#squares + 1], names[square], square_named[name] = square, name, square
      first_board[square] = EMPTY
      worth[square] = worth_at(math.min(x - 1, size - x), math.min(y - 1, size - y))
      total_worth = total_worth + math.abs(worth[square])
    end
  end
  local middle = square_at(size // 2, size // 2)
  first_board[middle], first_board[middle + 1] = 2, 1
  first_board[middle + stride], first_board[middle + stride + 1] = 1, 2

  local game = { name = "Othello", start = { board = first_board, turn = 1 }, range = { -1, 1 } }

  -- How many discs a move would turn over in one direction.
  local function flips(board, square, step, disc)
    local count = 0
    while board[square + (count + 1) * step] == 3 - disc do
      count = count + 1
    end
    return board[square + (count + 1) * step] == disc and count or 0
  end

  local function is_legal(board, square, disc)
    for i = 1, #steps do
      if board[square + steps[i]] == 3 - disc and flips(board, square, steps[i], disc) > 0 then
        return true
      end
    end
    return false
  end

  local function can_move(board, disc)
    for _, square in ipairs(squares) do
      if board[square] == EMPTY and is_legal(board, square, disc) then
        return true
      end
    end
    return false
  end

  local function count_discs(board, disc)
    local count = 0
    for _, square in ipairs(squares) do
      if board[square] == disc then
        count = count + 1
      end
    end
    return count
  end

  function game.player(state)
    return state.turn
  end

  function game.actions(state)
    local board, moves = state.board, {}
    for _, square in ipairs(squares) do
      if board[square] == EMPTY and is_legal(board, square, state.turn) then
        moves[#moves + 1] = names[square]
      end
    end
    moves[1] = moves[1] or "pass"
    return moves
  end

  function game.result(state, name)
    local board, disc = { table.unpack(state.board) }, state.turn
    if name ~= "pass" then
      local square = square_named[name]
      board[square] = disc
      for _, step in ipairs(steps) do
        for i = 1, flips(board, square, step, disc) do
          board[square + i * step] = disc
        end
      end
    end
    return { board = board, turn = 3 - disc }
  end

  function game.utility(state)
    local board = state.board
    if can_move(board, state.turn) or can_move(board, 3 - state.turn) then
      return nil
    end
    local lead = count_discs(board, 1) - count_discs(board, 2)
    return lead > 0 and 1 or lead < 0 and -1 or 0
  end

  -- Scaled so that a win is worth more than any lead.
  function game.evaluate(state)
    local board, lead = state.board, 0
    for _, square in ipairs(squares) do
      if board[square] == 1 then
        lead = lead + worth[square]
      elseif board[square] == 2 then
        lead = lead - worth[square]
      end
    end
    return lead / (total_worth + 1)
  end

  function game.show(state)
    local lines = { "  " .. ("abcdefghijklmnopqrstuvwxyz"):sub(1, size):gsub(".", " %0") }
    for y = 1, size do
      lines[y + 1] = ("%2d"):format(y)
      for x = 1, size do
        lines[y + 1] = lines[y + 1] .. " " .. MARKS[state.board[square_at(x, y)]]
      end
    end
    lines[#lines + 1] = ("X %d, O %d"):format(count_discs(state.board, 1), count_discs(state.board, 2))
    return table.concat(lines, "\n")
  end

  return game
end
