-- Diagnosis: must try again
local M = require("solution")

function M.match(pattern, words)
  local parts, at = {}, 1
  for i, item in ipairs(pattern) do
    if item == "*" then
      table.insert(parts, {})
      while words[at] and words[at] ~= pattern[i + 1] do
        table.insert(parts[#parts], words[at])
        at = at + 1
      end
    elseif item == words[at] then
      at = at + 1
    else
      return nil
    end
  end
  return at > #words and parts
end

return M
