-- Diagnosis: swapped back
local M = require("solution")

function M.swap(words, swaps)
  local swapped = moonlab.copy(words)
  for old, new in pairs(swaps) do
    for i, word in ipairs(swapped) do
      if word == old then
        swapped[i] = new
      end
    end
  end
  return swapped
end

-- The reply would go wrong in ways that look like other mistakes.
M.reply = nil

return M
