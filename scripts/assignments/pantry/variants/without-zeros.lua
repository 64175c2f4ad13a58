-- It leaves out the cells that a cat cannot go to.
local M = require("solution")

local cat_chances = M.cat_chances
function M.cat_chances(...)
  local chances = {}
  for cell, chance in pairs(cat_chances(...)) do
    chances[cell] = chance > 0 and chance or nil
  end
  return chances
end

return M
