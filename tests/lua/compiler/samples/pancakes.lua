-- Pancake sorting with the gap heuristic.
return {
  start = { 3, 9, 1, 12, 6, 14, 4, 11, 2, 8, 13, 5, 10, 7 },
  actions = function(s)
    local flips = {}
    for k = 2, #s do flips[k - 1] = k end
    return flips
  end,
  result = function(s, k)
    local t = { table.unpack(s) }
    local i, j = 1, k
    while i < j do
      t[i], t[j] = t[j], t[i]
      i, j = i + 1, j - 1
    end
    return t
  end,
  goal = function(s)
    for i, size in ipairs(s) do
      if size ~= i then return false end
    end
    return true
  end,
  heuristic = function(s)
    local gaps = 0
    for i = 1, #s do
      if math.abs(s[i] - (s[i + 1] or #s + 1)) > 1 then gaps = gaps + 1 end
    end
    return gaps
  end,
}
