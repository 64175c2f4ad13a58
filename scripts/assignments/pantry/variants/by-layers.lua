-- It spreads layer by layer, and forages by looking from the crumb's side.
local M = require("solution")

function M.distances(maze, from)
  local distances, layer = { [from] = 0 }, { from }
  while #layer > 0 do
    local further = {}
    for _, cell in ipairs(layer) do
      for _, way in ipairs(maze.ways[cell]) do
        local beside = maze.moves[cell][way]
        if distances[beside] == nil then
          distances[beside], further[#further + 1] = distances[cell] + 1, beside
        end
      end
    end
    layer = further
  end
  return distances
end

function M.forage(maze, state)
  local from_mouse, crumbs = M.distances(maze, state.mouse), moonlab.copy(state.crumbs)
  table.sort(crumbs, function(a, b)
    return from_mouse[a] < from_mouse[b]
  end)
  local from_crumb = M.distances(maze, crumbs[1])
  for way, beside in pairs(maze.moves[state.mouse]) do
    if from_crumb[beside] < from_crumb[state.mouse] then
      return way
    end
  end
end

return M
