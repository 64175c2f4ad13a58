-- Peg solitaire on a triangle. A move is legal if making it raises no error.
local ROWS = 6
local WAYS = { { 0, 1 }, { 0, -1 }, { 1, 0 }, { -1, 0 }, { 1, 1 }, { -1, -1 } }

local function check(board, r, c, way)
  assert(board[r][c] == 1, "no peg there")
  if board[r + way[1]][c + way[2]] ~= 1 then error("nothing to jump over") end
  if board[r + 2 * way[1]][c + 2 * way[2]] ~= 0 then error({ reason = "no room" }) end
  return true
end

local start = {}
for r = 1, ROWS do
  start[r] = {}
  for c = 1, r do start[r][c] = r == 1 and 0 or 1 end
end

return {
  start = start,
  goal = function(board)
    local pegs = 0
    for _, row in ipairs(board) do
      for _, cell in ipairs(row) do pegs = pegs + cell end
    end
    return pegs == 1
  end,
  actions = function(board)
    local legal = {}
    for r = 1, ROWS do
      for c = 1, r do
        for w, way in ipairs(WAYS) do
          if pcall(check, board, r, c, way) then legal[#legal + 1] = { r, c, w } end
        end
      end
    end
    return legal
  end,
  result = function(board, move)
    local r, c, way = move[1], move[2], WAYS[move[3]]
    local new = moonlab.copy(board)
    new[r][c], new[r + way[1]][c + way[2]], new[r + 2 * way[1]][c + 2 * way[2]] = 0, 0, 1
    return new
  end,
}
