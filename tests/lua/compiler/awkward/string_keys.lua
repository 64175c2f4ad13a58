-- Fox and hounds, where the board is a table with keys such as "3,4".
local function key(x, y) return x .. "," .. y end

local function split(text, separator)
  local parts = {}
  for part in string.gmatch(text, "([^" .. separator .. "]+)") do table.insert(parts, part) end
  return parts
end

local function place(k)
  local parts = split(k, ",")
  return tonumber(parts[1]), tonumber(parts[2])
end

local function moves(s, side)
  local list = {}
  for square, piece in pairs(s.pieces) do
    if piece == side then
      local x, y = place(square)
      for _, dy in ipairs(side == "fox" and { -1, 1 } or { 1 }) do
        for dx = -1, 1, 2 do
          local inside = x + dx >= 1 and x + dx <= 8 and y + dy >= 1 and y + dy <= 8
          if inside and not s.pieces[key(x + dx, y + dy)] then
            list[#list + 1] = string.format("%s>%d,%d", square, x + dx, y + dy)
          end
        end
      end
    end
  end
  table.sort(list)
  return list
end

local function fox_row(s)
  for square, piece in pairs(s.pieces) do
    if piece == "fox" then return (select(2, place(square))) end
  end
end

return {
  start = {
    pieces = { ["2,1"] = "hound", ["4,1"] = "hound", ["6,1"] = "hound", ["8,1"] = "hound", ["5,8"] = "fox" },
    side = "fox",
  },
  player = function(s) return ({ fox = 1, hound = 2 })[s.side] end,
  actions = function(s) return moves(s, s.side) end,
  result = function(s, move)
    local from, to = table.unpack(split(move, ">"))
    local pieces = {}
    for square, piece in pairs(s.pieces) do pieces[square] = piece end
    pieces[to], pieces[from] = pieces[from], nil
    return { pieces = pieces, side = s.side == "fox" and "hound" or "fox" }
  end,
  utility = function(s)
    if fox_row(s) == 1 then return 100 end
    if #moves(s, s.side) == 0 then return s.side == "fox" and -100 or 100 end
  end,
  evaluate = function(s) return #moves(s, "fox") - fox_row(s) end,
}
