-- Three in a row on a 4 by 4 board. Moves are tried on the state itself, and taken back.
local N = 4

local function wins(b, r, c)
  local p = b[r][c]
  for _, d in ipairs({ { 0, 1 }, { 1, 0 }, { 1, 1 }, { 1, -1 } }) do
    local count = 1
    for sign = -1, 1, 2 do
      local i, j = r + sign * d[1], c + sign * d[2]
      while b[i] and b[i][j] == p do
        count = count + 1
        i, j = i + sign * d[1], j + sign * d[2]
      end
    end
    if count >= 3 then return true end
  end
  return false
end

local function threats(b, p)
  local n = 0
  for r = 1, N do
    for c = 1, N do
      if b[r][c] == "." then
        b[r][c] = p
        if wins(b, r, c) then n = n + 1 end
        b[r][c] = "."
      end
    end
  end
  return n
end

local empty = {}
for r = 1, N do empty[r] = { ".", ".", ".", "." } end

return {
  start = { board = empty, turn = "x", left = N * N },
  player = function(s) return s.turn == "x" and 1 or 2 end,
  actions = function(s)
    local list = {}
    for r = 1, N do
      for c = 1, N do
        if s.board[r][c] == "." then list[#list + 1] = { r, c } end
      end
    end
    return list
  end,
  result = function(s, a)
    s.board[a[1]][a[2]] = s.turn
    local new = { board = moonlab.copy(s.board), turn = s.turn == "x" and "o" or "x", left = s.left - 1 }
    if wins(s.board, a[1], a[2]) then new.winner = s.turn end
    s.board[a[1]][a[2]] = "."
    return new
  end,
  utility = function(s)
    if s.winner then return s.winner == "x" and 100 or -100 end
    if s.left == 0 then return 0 end
  end,
  evaluate = function(s) return threats(s.board, "x") - threats(s.board, "o") end,
}
