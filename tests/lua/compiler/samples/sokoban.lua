-- Sokoban, with sets keyed by "x,y".
local level = {
  "########",
  "#  .   #",
  "# $ $  #",
  "#. #@$ #",
  "#    . #",
  "########",
}
local function key(x, y) return x .. "," .. y end

local walls, targets, start = {}, {}, { boxes = {} }
for y, row in ipairs(level) do
  for x = 1, #row do
    local ch = row:sub(x, x)
    if ch == "#" then walls[key(x, y)] = true end
    if ch == "." then targets[key(x, y)] = true end
    if ch == "$" then start.boxes[key(x, y)] = true end
    if ch == "@" then start.x, start.y = x, y end
  end
end
local dirs = { N = { dx = 0, dy = -1 }, S = { dx = 0, dy = 1 }, E = { dx = 1, dy = 0 }, W = { dx = -1, dy = 0 } }

return {
  start = start,
  actions = function(s)
    local list = {}
    for name, d in pairs(dirs) do
      local near, far = key(s.x + d.dx, s.y + d.dy), key(s.x + 2 * d.dx, s.y + 2 * d.dy)
      if not walls[near] and not (s.boxes[near] and (walls[far] or s.boxes[far])) then
        list[#list + 1] = name
      end
    end
    return list
  end,
  result = function(s, name)
    local d, n = dirs[name], moonlab.copy(s)
    n.x, n.y = s.x + d.dx, s.y + d.dy
    if n.boxes[key(n.x, n.y)] then
      n.boxes[key(n.x, n.y)] = nil
      n.boxes[key(n.x + d.dx, n.y + d.dy)] = true
    end
    return n
  end,
  goal = function(s)
    for box in pairs(s.boxes) do
      if not targets[box] then return false end
    end
    return true
  end,
}
