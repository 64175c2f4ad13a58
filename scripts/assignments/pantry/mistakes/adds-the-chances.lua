-- Diagnosis: the cats' chances are added
local M = require("solution")

local risk = M.risk
function M.risk(maze, state, way, chase)
  local sum = 0
  for _, cat in ipairs(state.cats) do
    sum = sum + risk(maze, { mouse = state.mouse, cats = { cat }, crumbs = state.crumbs }, way, chase)
  end
  return sum
end

return M
