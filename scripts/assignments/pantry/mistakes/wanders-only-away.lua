-- Diagnosis: may come nearer too
local M = require("solution")

local cat_chances = M.cat_chances
function M.cat_chances(maze, cat, mouse, chase)
  local chasing, chances, others = cat_chances(maze, cat, mouse, 1), {}, 0
  for _, share in pairs(chasing) do
    others = others + (share == 0 and 1 or 0)
  end
  for cell, share in pairs(chasing) do
    chances[cell] = share > 0 and chase * share or (1 - chase) / others
  end
  return chances
end

-- Only the one step is wrong.
local risk = M.risk
function M.risk(...)
  local wrong = M.cat_chances
  M.cat_chances = cat_chances
  local chance = risk(...)
  M.cat_chances = wrong
  return chance
end

return M
