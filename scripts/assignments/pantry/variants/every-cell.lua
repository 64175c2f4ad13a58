-- It gives a chance for every cell of the maze, and takes the cats' chances one after another.
local M = require("solution")

local cat_chances = M.cat_chances
function M.cat_chances(maze, ...)
  local chances = cat_chances(maze, ...)
  for cell in pairs(maze.moves) do
    chances[cell] = chances[cell] or 0
  end
  return chances
end

function M.risk(maze, state, way, chase)
  local cell, caught = maze.moves[state.mouse][way], 0
  if moonlab.set(state.cats):has(cell) then
    return 1
  elseif moonlab.equal(state.crumbs, { cell }) then
    return 0
  end
  for _, cat in ipairs(state.cats) do
    caught = caught + (1 - caught) * M.cat_chances(maze, cat, cell, chase)[cell]
  end
  return caught
end

return M
