-- Diagnosis: the discount is left out
local M = require("solution")

local update = M.update
function M.update(q, step, rate)
  update(q, step, rate, 1)
end

return M
