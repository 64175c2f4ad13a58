-- The pantry: the reference solution.
local M = {}

function M.distances(maze, from)
  local distances, queue = { [from] = 0 }, { from }
  for _, cell in ipairs(queue) do
    for _, beside in pairs(maze.moves[cell]) do
      if not distances[beside] then
        distances[beside] = distances[cell] + 1
        table.insert(queue, beside)
      end
    end
  end
  return distances
end

function M.forage(maze, state)
  local best, least = nil, math.huge
  for _, way in ipairs(maze.ways[state.mouse]) do
    local distances = M.distances(maze, maze.moves[state.mouse][way])
    for _, crumb in ipairs(state.crumbs) do
      if distances[crumb] < least then
        best, least = way, distances[crumb]
      end
    end
  end
  return best
end

function M.cat_chances(maze, cat, mouse, chase)
  local from_mouse, chances, nearer = M.distances(maze, mouse), {}, {}
  for _, beside in pairs(maze.moves[cat]) do
    chances[beside] = (1 - chase) / #maze.ways[cat]
    if from_mouse[beside] < from_mouse[cat] then
      table.insert(nearer, beside)
    end
  end
  for _, beside in ipairs(nearer) do
    chances[beside] = chances[beside] + chase / #nearer
  end
  return chances
end

function M.risk(maze, state, way, chase)
  local mouse, escape = maze.moves[state.mouse][way], 1
  for _, cat in ipairs(state.cats) do
    if cat == mouse then
      return 1
    end
    escape = escape * (1 - (M.cat_chances(maze, cat, mouse, chase)[mouse] or 0))
  end
  if #state.crumbs == 1 and state.crumbs[1] == mouse then
    return 0
  end
  return 1 - escape
end

-- A cell is safe if the mouse can be there, by safe cells, before any cat can pounce on it. The mouse takes the way
-- that leaves it room among safe cells, and of those that leave enough, the one towards a crumb.
function M.driver(maze)
  local ENOUGH_ROOM, between = 7, {}
  for cell in pairs(maze.moves) do
    between[cell] = M.distances(maze, cell)
  end

  local function is_safe(state, cell, steps)
    for _, cat in ipairs(state.cats) do
      if between[cat][cell] <= steps then
        return false
      end
    end
    return true
  end

  local function worth(state, first, has_crumb)
    local steps, queue, room, to_crumb = { [first] = 1 }, { first }, 0, nil
    for _, cell in ipairs(queue) do
      if is_safe(state, cell, steps[cell]) then
        room, to_crumb = math.max(room, steps[cell]), to_crumb or has_crumb[cell] and steps[cell]
        for _, beside in pairs(maze.moves[cell]) do
          if not steps[beside] then
            steps[beside] = steps[cell] + 1
            table.insert(queue, beside)
          end
        end
      end
    end
    room = to_crumb and #state.crumbs == 1 and ENOUGH_ROOM or math.min(room, ENOUGH_ROOM)
    local nearest = math.huge
    for _, crumb in ipairs(state.crumbs) do
      nearest = math.min(nearest, between[first][crumb])
    end
    return 1000 * room - (to_crumb or (100 + nearest)) - (is_safe(state, first, 0) and 0 or 1000)
  end

  return function(state)
    local has_crumb, best, greatest = {}, nil, -math.huge
    for _, crumb in ipairs(state.crumbs) do
      has_crumb[crumb] = true
    end
    for _, way in ipairs(maze.ways[state.mouse]) do
      local value = worth(state, maze.moves[state.mouse][way], has_crumb)
      if value > greatest then
        best, greatest = way, value
      end
    end
    return best
  end
end

return M
