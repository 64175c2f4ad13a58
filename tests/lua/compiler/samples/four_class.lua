-- Connect Four as a class, in the manner of Programming in Lua.
local Board = { ROWS = 6, COLS = 7 }

function Board:new(o)
  o = o or {}
  setmetatable(o, self)
  self.__index = self
  return o
end

function Board:get(r, c)
  return self.grid[r] and self.grid[r][c]
end

function Board:drop(c)
  local grid = {}
  for r = 1, self.ROWS do
    grid[r] = {}
    for k = 1, self.COLS do grid[r][k] = self.grid[r][k] end
  end
  local r = self.ROWS
  while grid[r][c] ~= "." do r = r - 1 end
  grid[r][c] = self.turn
  return Board:new({ grid = grid, turn = self.turn == "R" and "Y" or "R", last = { r, c } })
end

function Board:won()
  if not self.last then return false end
  local r, c = self.last[1], self.last[2]
  local piece = self:get(r, c)
  local function run(dr, dc)
    local n = 0
    while self:get(r + (n + 1) * dr, c + (n + 1) * dc) == piece do n = n + 1 end
    return n
  end
  for _, d in ipairs({ { 0, 1 }, { 1, 0 }, { 1, 1 }, { 1, -1 } }) do
    if 1 + run(d[1], d[2]) + run(-d[1], -d[2]) >= 4 then return true end
  end
  return false
end

function Board:moves()
  local moves = {}
  for c = 1, self.COLS do
    if self.grid[1][c] == "." then moves[#moves + 1] = c end
  end
  return moves
end

local empty = {}
for r = 1, 6 do empty[r] = { ".", ".", ".", ".", ".", ".", "." } end

return {
  start = Board:new({ grid = empty, turn = "R" }),
  player = function(b) return b.turn == "R" and 1 or 2 end,
  actions = Board.moves,
  result = Board.drop,
  utility = function(b)
    if b:won() then return b.turn == "R" and -math.huge or math.huge end
    if #b:moves() == 0 then return 0 end
  end,
  evaluate = function(b)
    local score = 0
    for r = 1, b.ROWS do
      for c = 1, b.COLS do
        local worth = 1 / (1 + math.abs(c - 4))
        if b:get(r, c) == "R" then score = score + worth elseif b:get(r, c) == "Y" then score = score - worth end
      end
    end
    return score
  end,
}
