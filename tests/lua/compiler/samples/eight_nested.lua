-- The 8-puzzle on a nested board, with a home-made deep copy and named moves.
local function deepcopy(t)
  if type(t) ~= "table" then return t end
  local r = {}
  for k, v in pairs(t) do r[k] = deepcopy(v) end
  return r
end

local function find(board, tile)
  for r = 1, 3 do
    for c = 1, 3 do
      if board[r][c] == tile then return r, c end
    end
  end
end

local GOAL = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 0 } }
local DELTA = { up = { -1, 0 }, down = { 1, 0 }, left = { 0, -1 }, right = { 0, 1 } }

return {
  start = { { 8, 6, 7 }, { 2, 5, 4 }, { 3, 0, 1 } },
  goal = GOAL,
  actions = function(s)
    local r, c = find(s, 0)
    local list = {}
    if r > 1 then table.insert(list, "up") end
    if r < 3 then table.insert(list, "down") end
    if c > 1 then table.insert(list, "left") end
    if c < 3 then table.insert(list, "right") end
    return list
  end,
  result = function(s, a)
    local n = deepcopy(s)
    local r, c = find(n, 0)
    local r2, c2 = r + DELTA[a][1], c + DELTA[a][2]
    n[r][c], n[r2][c2] = n[r2][c2], n[r][c]
    return n
  end,
  heuristic = function(s)
    local h = 0
    for tile = 1, 8 do
      local r1, c1 = find(s, tile)
      local r2, c2 = find(GOAL, tile)
      h = h + math.abs(r1 - r2) + math.abs(c1 - c2)
    end
    return h
  end,
}
