-- Diagnosis: only the nearest example has a say
local M = require("solution")

local classify = M.classify

function M.classify(examples, point)
  return classify(examples, point, 1)
end

return M
