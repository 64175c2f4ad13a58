-- Diagnosis: starts at 0
local M = require("solution")

local pool = M.pool

function M.pool(map, size)
  local pooled = pool(map, size)
  for _, row in ipairs(pooled) do
    for column, greatest in ipairs(row) do
      row[column] = math.max(0, greatest)
    end
  end
  return pooled
end

return M
