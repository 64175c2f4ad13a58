-- A race of pawns, kept as a list of pieces.
local SIZE = 5
local function at(s, x, y)
  for i, p in ipairs(s.pieces) do
    if p.x == x and p.y == y then return p, i end
  end
end

local pieces = {}
for x = 1, SIZE do
  table.insert(pieces, { x = x, y = 1, colour = "white" })
  table.insert(pieces, { x = x, y = SIZE, colour = "black" })
end

local game = { start = { pieces = pieces, side = "white" } }
function game.player(s) return ({ white = 1, black = 2 })[s.side] end

function game.actions(s)
  local moves = {}
  for _, p in ipairs(s.pieces) do
    if p.colour ~= s.side then goto continue end
    for dx = -1, 1 do
      local x, y = p.x + dx, p.y + (s.side == "white" and 1 or -1)
      local other = at(s, x, y)
      if (dx == 0 and not other) or (dx ~= 0 and other and other.colour ~= s.side) then
        moves[#moves + 1] = { from = { p.x, p.y }, to = { x, y } }
      end
    end
    ::continue::
  end
  return moves
end

function game.result(s, move)
  local n = moonlab.copy(s)
  local _, taken = at(n, table.unpack(move.to))
  if taken then table.remove(n.pieces, taken) end
  local p = assert(at(n, move.from[1], move.from[2]), "no piece there")
  p.x, p.y = move.to[1], move.to[2]
  n.side = s.side == "white" and "black" or "white"
  return n
end

function game.utility(s)
  for _, p in ipairs(s.pieces) do
    if p.colour == "white" and p.y == SIZE then return 100 end
    if p.colour == "black" and p.y == 1 then return -100 end
  end
  if #game.actions(s) == 0 then return s.side == "white" and -100 or 100 end
end

function game.evaluate(s)
  local total = 0
  for _, p in ipairs(s.pieces) do
    total = total + (p.colour == "white" and 5 + p.y or -(5 + SIZE + 1 - p.y))
  end
  return total
end

return game
