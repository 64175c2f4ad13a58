-- Diagnosis: the square root is left out
local M = require("solution")

local distance = M.distance

function M.distance(a, b)
  return distance(a, b) ^ 2
end

return M
