-- A maze with keys. Its graph is built on first use, by a table that fills itself, and visits are marked on it.
local WIDTH = 45
local KEYS = { [WIDTH] = 1, [WIDTH * WIDTH] = 2, [WIDTH * (WIDTH - 1) + 1] = 4, [WIDTH * 22 + 23] = 8 }
local WAYS = { north = -WIDTH, south = WIDTH, west = -1, east = 1 }
local ORDER = { "north", "east", "south", "west" }
local walls

local function is_wall(cell)
  if not walls then
    walls = {}
    for i = 2, WIDTH * WIDTH do walls[i] = i * i % 17 == 2 and not KEYS[i] end
  end
  return cell < 1 or cell > WIDTH * WIDTH or walls[cell]
end

local rooms = setmetatable({}, {
  __index = function(known, cell)
    local room = { exits = {}, visits = 0 }
    for _, way in ipairs(ORDER) do
      local wraps = way == "west" and cell % WIDTH == 1 or way == "east" and cell % WIDTH == 0
      if not wraps and not is_wall(cell + WAYS[way]) then table.insert(room.exits, way) end
    end
    rawset(known, cell, room)
    return room
  end,
})

return {
  start = { cell = 1, keys = 0 },
  goal = function(s) return s.keys == 15 end,
  actions = function(s)
    local room = rooms[s.cell]
    room.visits = room.visits + 1
    return room.exits
  end,
  result = function(s, way)
    local cell = s.cell + WAYS[way]
    return { cell = cell, keys = s.keys | (KEYS[cell] or 0) }
  end,
}
