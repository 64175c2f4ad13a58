-- Domineering. The moves are shuffled for variety, and the estimate is a random playout.
local SIZE = 5

local function shuffle(list)
  for i = #list, 2, -1 do
    local j = math.random(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

local function free_places(cells, player)
  local list, step = {}, player == 1 and SIZE or 1
  for cell = 1, SIZE * SIZE - step do
    if not cells[cell] and not cells[cell + step] and (player == 1 or cell % SIZE ~= 0) then list[#list + 1] = cell end
  end
  return list
end

local Game = { start = { cells = {}, player = 1 } }
for cell = 1, SIZE * SIZE do Game.start.cells[cell] = false end

function Game.player(s) return s.player end

function Game.actions(s) return free_places(s.cells, s.player) end

function Game.result(s, cell)
  local cells = table.move(s.cells, 1, SIZE * SIZE, 1, {})
  cells[cell], cells[cell + (s.player == 1 and SIZE or 1)] = true, true
  return { cells = cells, player = 3 - s.player }
end

function Game.utility(s)
  if #Game.actions(s) == 0 then return s.player == 1 and -1 or 1 end
end

function Game.evaluate(s)
  while not Game.utility(s) do s = Game.result(s, shuffle(Game.actions(s))[1]) end
  return Game.utility(s) / 2
end

return Game
