-- Diagnosis: whatever its rank
local M = require("solution")

local reply = M.reply

function M.reply(script, words)
  local level = moonlab.copy(script)
  for _, rule in ipairs(level.rules) do
    rule.rank = 0
  end
  return reply(level, words)
end

return M
