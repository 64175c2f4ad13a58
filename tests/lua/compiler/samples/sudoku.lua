-- Sudoku, counted from 0 as in Python.
local text = "000000907000420180000705026100904000050000040000507009920108000034059000507000000"
local grid = {}
for i = 0, 80 do grid[i] = tonumber(text:sub(i + 1, i + 1)) end

local function first_empty(g)
  for i = 0, 80 do
    if g[i] == 0 then return i end
  end
  return nil
end

return {
  start = grid,
  actions = function(g)
    local i = first_empty(g)
    local row, col = math.floor(i / 9), i % 9
    local used = {}
    for k = 0, 8 do
      used[g[row * 9 + k]] = true
      used[g[k * 9 + col]] = true
      used[g[(row - row % 3 + math.floor(k / 3)) * 9 + col - col % 3 + k % 3]] = true
    end
    local options = {}
    for digit = 1, 9 do
      if not used[digit] then table.insert(options, { cell = i, digit = digit }) end
    end
    return options
  end,
  result = function(g, a)
    local new = {}
    for i = 0, 80 do new[i] = g[i] end
    new[a.cell] = a.digit
    return new
  end,
  goal = function(g) return first_empty(g) == nil end,
}
