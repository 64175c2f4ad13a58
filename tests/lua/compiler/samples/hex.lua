-- Hex, with a recursive flood fill.
local N = 4
local around = { { -1, 0 }, { -1, 1 }, { 0, -1 }, { 0, 1 }, { 1, -1 }, { 1, 0 } }

local function connects(board, who)
  local seen = {}
  local function visit(r, c)
    if r < 1 or r > N or c < 1 or c > N or board[r][c] ~= who or seen[r * 10 + c] then return false end
    seen[r * 10 + c] = true
    if (who == 1 and r or c) == N then return true end
    for _, d in pairs(around) do
      if visit(r + d[1], c + d[2]) then return true end
    end
    return false
  end
  for i = 1, N do
    if who == 1 and visit(1, i) or who == 2 and visit(i, 1) then return true end
  end
  return false
end

local board = {}
for r = 1, N do board[r] = { false, false, false, false } end

return {
  start = { board = board, player = 1 },
  player = function(s) return s.player end,
  actions = function(s)
    local cells = {}
    for r = 1, N do
      for c = 1, N do
        if not s.board[r][c] then table.insert(cells, { row = r, col = c }) end
      end
    end
    return cells
  end,
  result = function(s, a)
    local n = moonlab.copy(s)
    n.board[a.row][a.col] = s.player
    n.player = s.player % 2 + 1
    return n
  end,
  utility = function(s)
    if connects(s.board, 1) then return 1 end
    if connects(s.board, 2) then return -1 end
    return nil
  end,
}
