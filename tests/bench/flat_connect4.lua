-- Connect Four on one flat list of cells, which each move copies with table.unpack.
local WORTH = { { 3, 4, 5, 7, 5, 4, 3 }, { 4, 6, 8, 10, 8, 6, 4 }, { 5, 8, 11, 13, 11, 8, 5 } }
local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

local function makes_four(board, column, row, disc)
  for _, direction in ipairs(DIRECTIONS) do
    local run = 1
    for way = -1, 1, 2 do
      local x, y = column + way * direction[1], row + way * direction[2]
      while x >= 1 and x <= 7 and y >= 1 and y <= 6 and board[(x - 1) * 6 + y] == disc do
        run, x, y = run + 1, x + way * direction[1], y + way * direction[2]
      end
    end
    if run >= 4 then return true end
  end
  return false
end

local empty = {}
for cell = 1, 42 do empty[cell] = 0 end

return {
  start = { board = empty, discs = 0, lead = 0, winner = 0 },
  player = function(s) return s.discs % 2 + 1 end,
  actions = function(s)
    local open = {}
    for column = 1, 7 do
      if s.board[column * 6] == 0 then open[#open + 1] = column end
    end
    return open
  end,
  result = function(s, column)
    local board, disc, row = { table.unpack(s.board) }, s.discs % 2 == 0 and 1 or -1, 1
    while board[(column - 1) * 6 + row] ~= 0 do row = row + 1 end
    board[(column - 1) * 6 + row] = disc
    return {
      board = board, discs = s.discs + 1, lead = s.lead + disc * WORTH[math.min(row, 7 - row)][column],
      winner = makes_four(board, column, row, disc) and disc or 0,
    }
  end,
  utility = function(s)
    if s.winner ~= 0 or s.discs == 42 then return 1000 * s.winner end
  end,
  evaluate = function(s) return s.lead end,
}
