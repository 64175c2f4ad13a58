-- Dynamic programming twice over: an edit distance by a table, with its alignment, and a knapsack by a memo.
local function strand(length, step)
  local letters = {}
  for i = 1, length do
    local at = (i * i * step + math.floor(i / 7)) % 11 % 4 + 1
    letters[i] = string.sub("ACGT", at, at)
  end
  return table.concat(letters)
end

local function align(a, b)
  local d = {}
  for i = 0, #a do d[i] = { [0] = i } end
  for j = 0, #b do d[0][j] = j end
  for i = 1, #a do
    for j = 1, #b do
      local cost = a:sub(i, i) == b:sub(j, j) and 0 or 1
      d[i][j] = math.min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + cost)
    end
  end
  local i, j, edits = #a, #b, ""
  while i > 0 and j > 0 do
    if d[i][j] == d[i - 1][j] + 1 then
      i, edits = i - 1, "-" .. edits
    elseif d[i][j] == d[i][j - 1] + 1 then
      j, edits = j - 1, "+" .. edits
    else
      i, j, edits = i - 1, j - 1, "=" .. edits
    end
  end
  return d[#a][#b], edits
end

local function knapsack(items, capacity)
  local memo = {}
  local function best(i, room)
    if i > #items then return 0 end
    local key = i .. ":" .. room
    if memo[key] then return memo[key] end
    local value = best(i + 1, room)
    if items[i].weight <= room then value = math.max(value, items[i].value + best(i + 1, room - items[i].weight)) end
    memo[key] = value
    return value
  end
  return best(1, capacity)
end

return function(length)
  local items = {}
  for i = 1, 60 do items[i] = { weight = i * 37 % 91 + 5, value = i * 53 % 97 + 1 } end
  return knapsack(items, length), align(strand(length, 3), strand(length, 5))
end
