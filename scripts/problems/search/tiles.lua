-- Sliding tiles of any size: the 8-puzzle, the 15-puzzle and their kin.
-- A state lists the tiles row by row, with 0 for the blank. An action says which way the blank moves.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local CALLER = 'search.load("tiles")'
local BOARD = options.either(options.list(options.integer(0)), options.string())
local OPTIONS = {
  start = BOARD,
  goal = BOARD,
  size = options.integer(2, 32),
  width = options.integer(1, 32),
  height = options.integer(1, 32),
  heuristic = options.choice({ "manhattan", "misplaced" }, "manhattan"),
  shuffle = options.integer(0, 1000000),
  seed = options.seed,
}
local HARDEST_8_PUZZLE = { 8, 6, 7, 2, 5, 4, 3, 0, 1 }
local USUAL_SHUFFLE = 40

---A board from a list, or from text such as "1 2 3 4 5 6 _ 7 8" or "123456_78".
---@param board integer[]|string
---@return integer[]
local function read_board(board)
  local tiles = {}
  if type(board) == "table" then
    return table.move(board, 1, #board, 1, tiles)
  end
  local one_digit_each = select(2, board:gsub("[%d_]", "")) <= 10
  for word in board:gmatch(one_digit_each and "[%d_]" or "[%d_]+") do
    tiles[#tiles + 1] = tonumber(word) or 0
  end
  return tiles
end

---@param name string
---@param board integer[]
---@param squares integer
local function check_board(name, board, squares)
  local seen = {}
  for _, tile in ipairs(board) do
    seen[tile] = true
  end
  for tile = 0, squares - 1 do
    if not seen[tile] or #board ~= squares then
      local fault = #board ~= squares and ("has %d tiles"):format(#board) or ("has no %d"):format(tile)
      errors.raise("%s: %s must hold each of 0 (the blank) to %d once, but it %s.", CALLER, name, squares - 1, fault)
    end
  end
end

---@param board integer[]
---@return integer square
local function find_blank(board)
  for square = 1, #board do
    if board[square] == 0 then
      return square
    end
  end
  error("this is not a board with a blank, 0.")
end

---@param width integer
---@param height integer
---@param goal integer[]
---@param measure string
---@return moonlab.search.Problem
local function make_puzzle(width, height, goal, measure)
  local squares = width * height
  local offsets = { up = -width, left = -1, right = 1, down = width }

  -- moves[square] lists where a blank there can go, and distances[square][tile] is how far that tile is from home.
  local moves, distances = {}, {}
  for square = 1, squares do
    local row, column = (square - 1) // width, (square - 1) % width
    local list, far = {}, {}
    local is_open = { up = row > 0, left = column > 0, right = column < width - 1, down = row < height - 1 }
    for _, move in ipairs({ "up", "left", "right", "down" }) do
      if is_open[move] then
        table.insert(list, move)
      end
    end
    for home, tile in ipairs(goal) do
      local steps = math.abs(row - (home - 1) // width) + math.abs(column - (home - 1) % width)
      far[tile] = measure == "manhattan" and steps or math.min(steps, 1)
    end
    far[0] = 0 -- the blank is no tile
    moves[square], distances[square] = list, far
  end

  local puzzle = { start = goal, goal = goal, reversible = true, width = width, height = height }

  function puzzle.actions(board)
    return moves[find_blank(board)]
  end

  function puzzle.result(board, move)
    local blank = find_blank(board)
    local target = blank + offsets[move]
    local moved = { table.unpack(board) }
    moved[blank], moved[target] = board[target], 0
    return moved
  end

  function puzzle.heuristic(board)
    local total = 0
    for square = 1, squares do
      total = total + distances[square][board[square]]
    end
    return total
  end

  function puzzle.show(board)
    local cell, parts = "%" .. #tostring(squares - 1) .. "s", {}
    for square, tile in ipairs(board) do
      parts[square] = cell:format(tile == 0 and "_" or tile) .. (square % width == 0 and "\n" or " ")
    end
    return table.concat(parts):sub(1, -2)
  end

  return puzzle
end

---The board after some random moves from the goal, so that it can be solved.
---@param puzzle moonlab.search.Problem
---@param count integer
---@param seed? integer
---@return integer[]
local function shuffle(puzzle, count, seed)
  local core = require("moonlab.native.core")
  local random = seed and core.generator(seed) or core.random
  local board, previous = core.copy(puzzle.goal), nil
  for _ = 1, count do
    local moves = puzzle.actions(board)
    local moved
    repeat
      moved = puzzle.result(board, moves[random(#moves)])
    until #moves == 1 or not core.equal(moved, previous)
    board, previous = moved, board
  end
  return board
end

---@param given table
---@param squares? integer
---@return integer width
---@return integer height
local function shape(given, squares)
  local width, height = given.width or given.size, given.height or given.size
  if not squares then
    width = width or height or 3
    height = height or width
  elseif width then
    height = height or squares // width
  elseif height then
    width = squares // height
  else
    width = math.tointeger(math.sqrt(squares)) or 0
    height = width
  end
  if width * height < 2 or width * height > 1024 then
    errors.raise("%s: a board has 2 to 1,024 squares, and needs a `width` unless it is square.", CALLER)
  end
  return width, height
end

---@param given? table
---@return moonlab.search.Problem
return function(given)
  given = options.check(CALLER, given, OPTIONS)
  local start, goal = given.start and read_board(given.start), given.goal and read_board(given.goal)
  local width, height = shape(given, (start or goal) and #(start or goal))
  if not goal then
    goal = {}
    for square = 1, width * height do
      goal[square] = square % (width * height)
    end
  end
  check_board("goal", goal, width * height)
  local puzzle = make_puzzle(width, height, goal, given.heuristic)
  if start then
    check_board("start", start, width * height)
  elseif width == 3 and height == 3 and not (given.goal or given.shuffle or given.seed) then
    start = read_board(HARDEST_8_PUZZLE)
  end
  puzzle.start = start or shuffle(puzzle, given.shuffle or USUAL_SHUFFLE, given.seed)
  return puzzle
end
