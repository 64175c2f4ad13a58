-- Diagnosis: as many words as it can
local M = require("solution")

local match = M.match

function M.match(pattern, words)
  if pattern[1] ~= "*" then
    return match(pattern, words)
  end
  for taken = #words, 0, -1 do
    local parts = M.match({ table.unpack(pattern, 2) }, { table.unpack(words, taken + 1) })
    if parts then
      return { { table.unpack(words, 1, taken) }, table.unpack(parts) }
    end
  end
end

return M
