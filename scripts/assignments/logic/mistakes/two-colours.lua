-- It lets a region have several colours.
-- Diagnosis: nothing keeps a region from having two colours
local M = require("solution")

local colouring = M.colouring
function M.colouring(regions, borders, colours)
  local kept = {}
  for _, clause in ipairs(colouring(regions, borders, colours)) do
    if clause[1] > 0 or (-clause[1] - 1) // colours ~= (-clause[2] - 1) // colours then
      table.insert(kept, clause)
    end
  end
  return kept
end

return M
