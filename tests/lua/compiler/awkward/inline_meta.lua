-- A knight collects coins. Vectors and tables with a default get their metatables where they are made.
local SIZE = 12
local COINS = { { 3, 9 }, { 12, 12 }, { 7, 2 }, { 10, 6 }, { 1, 12 }, { 6, 6 }, { 12, 1 } }
local JUMPS = { { 1, 2 }, { 2, 1 }, { -1, 2 }, { -2, 1 }, { 1, -2 }, { 2, -1 }, { -1, -2 }, { -2, -1 } }

local function vec(x, y)
  return setmetatable({ x = x, y = y }, {
    __add = function(a, b) return vec(a.x + b.x, a.y + b.y) end,
    __eq = function(a, b) return a.x == b.x and a.y == b.y end,
  })
end

local function defaulting(value)
  return setmetatable({}, { __index = function() return value end })
end

return {
  start = { x = 1, y = 1, taken = { 0, 0, 0, 0, 0, 0, 0 } },
  goal = function(s)
    local tally = defaulting(0)
    for _, flag in ipairs(s.taken) do tally[flag] = tally[flag] + 1 end
    return tally[0] == 0
  end,
  actions = function(s)
    local list = {}
    for i, jump in ipairs(JUMPS) do
      local to = vec(s.x, s.y) + vec(jump[1], jump[2])
      if to.x >= 1 and to.x <= SIZE and to.y >= 1 and to.y <= SIZE then table.insert(list, i) end
    end
    return list
  end,
  result = function(s, i)
    local to, taken = vec(s.x, s.y) + vec(table.unpack(JUMPS[i])), {}
    for k, coin in ipairs(COINS) do taken[k] = to == vec(coin[1], coin[2]) and 1 or s.taken[k] end
    return { x = to.x, y = to.y, taken = taken }
  end,
}
