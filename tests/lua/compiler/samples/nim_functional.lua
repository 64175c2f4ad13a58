-- Nim with map, filter and fold.
local function map(list, f)
  local out = {}
  for i, v in ipairs(list) do out[i] = f(v, i) end
  return out
end
local function filter(list, keep)
  local out = {}
  for _, v in ipairs(list) do
    if keep(v) then out[#out + 1] = v end
  end
  return out
end
local function fold(list, f, acc)
  for _, v in ipairs(list) do acc = f(acc, v) end
  return acc
end
local function range(n)
  local i = 0
  return function()
    i = i + 1
    if i <= n then return i end
  end
end

return {
  start = { heaps = { 3, 4, 5 }, turn = 1 },
  player = function(s) return s.turn end,
  actions = function(s)
    local moves = {}
    for heap, size in ipairs(s.heaps) do
      for take in range(size) do moves[#moves + 1] = { heap, take } end
    end
    return moves
  end,
  result = function(s, move)
    local heaps = map(s.heaps, function(size, i) return i == move[1] and size - move[2] or size end)
    return { heaps = filter(heaps, function(size) return size > 0 end), turn = 3 - s.turn }
  end,
  utility = function(s)
    if fold(s.heaps, function(a, b) return a + b end, 0) == 0 then return s.turn == 1 and -1 or 1 end
  end,
}
