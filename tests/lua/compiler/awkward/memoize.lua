-- Kayles, with a general memoize around the moves and the estimate, keyed by strings.
local function memoize(f)
  local cache = {}
  return function(...)
    local key = table.concat({ ... }, ",")
    if cache[key] == nil then cache[key] = f(...) end
    return cache[key]
  end
end

local grundy
grundy = memoize(function(n)
  local reached = {}
  for take = 1, math.min(2, n) do
    for left = 0, n - take do reached[grundy(left) ~ grundy(n - take - left)] = true end
  end
  local least = 0
  while reached[least] do least = least + 1 end
  return least
end)

local moves_in = memoize(function(pins)
  local list = {}
  for i = 1, #pins do
    if pins:sub(i, i) == "|" then list[#list + 1] = { at = i, count = 1 } end
    if pins:sub(i, i + 1) == "||" then list[#list + 1] = { at = i, count = 2 } end
  end
  return list
end)

return {
  start = { pins = ("|"):rep(13), turn = 1 },
  player = function(s) return s.turn end,
  actions = function(s) return moves_in(s.pins) end,
  result = function(s, m)
    return { pins = s.pins:sub(1, m.at - 1) .. ("."):rep(m.count) .. s.pins:sub(m.at + m.count), turn = 3 - s.turn }
  end,
  utility = function(s)
    if not s.pins:find("|", 1, true) then return s.turn == 1 and -1 or 1 end
  end,
  evaluate = function(s)
    local sum = 0
    for run in s.pins:gmatch("|+") do sum = sum ~ grundy(#run) end
    return (sum ~= 0) == (s.turn == 1) and 0.5 or -0.5
  end,
}
