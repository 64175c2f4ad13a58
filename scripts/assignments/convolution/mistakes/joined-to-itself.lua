-- Diagnosis: a unit is joined to itself
local M = require("solution")

local store = M.store

function M.store(patterns)
  local weights = store(patterns)
  for i, row in ipairs(weights) do
    row[i] = #patterns
  end
  return weights
end

return M
