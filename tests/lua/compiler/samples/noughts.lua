-- Tic-tac-toe, where an empty cell is nil.
local lines = {
  { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 },
}

local function winner(board)
  for _, line in ipairs(lines) do
    local a, b, c = table.unpack(line)
    if board[a] and board[a] == board[b] and board[b] == board[c] then return board[a] end
  end
end

return {
  start = { board = {}, mark = "X" },
  player = function(s) return s.mark == "X" and 1 or 2 end,
  actions = function(s)
    local free = {}
    for i = 1, 9 do
      if s.board[i] == nil then table.insert(free, i) end
    end
    return free
  end,
  result = function(s, i)
    local n = moonlab.copy(s)
    n.board[i] = s.mark
    n.mark = s.mark == "X" and "O" or "X"
    return n
  end,
  utility = function(s)
    local w = winner(s.board)
    if w == "X" then return 1 elseif w == "O" then return -1 end
    for i = 1, 9 do
      if not s.board[i] then return nil end
    end
    return 0
  end,
}
