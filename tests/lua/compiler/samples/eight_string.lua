-- The 8-puzzle as a string.
local function swap(s, i, j)
  if i > j then i, j = j, i end
  return s:sub(1, i - 1) .. s:sub(j, j) .. s:sub(i + 1, j - 1) .. s:sub(i, i) .. s:sub(j + 1)
end

return {
  start = "8672543_1",
  goal = function(s) return s == "12345678_" end,
  actions = function(s)
    local p = s:find("_")
    local moves = {}
    if p > 3 then moves[#moves + 1] = -3 end
    if p < 7 then moves[#moves + 1] = 3 end
    if p % 3 ~= 1 then moves[#moves + 1] = -1 end
    if p % 3 ~= 0 then moves[#moves + 1] = 1 end
    return moves
  end,
  result = function(s, d)
    local p = s:find("_")
    return swap(s, p, p + d)
  end,
  heuristic = function(s)
    local wrong = 0
    for i = 1, #s do
      local ch = s:sub(i, i)
      if ch ~= "_" and tonumber(ch) ~= i then wrong = wrong + 1 end
    end
    return wrong
  end,
}
