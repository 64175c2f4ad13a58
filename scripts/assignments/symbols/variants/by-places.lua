-- It matches by places in the two lists, and gives false when the pattern does not fit.
local M = require("solution")

function M.match(pattern, words)
  local parts = {}
  local function fits(item, word, star)
    if item > #pattern then
      return word > #words
    elseif pattern[item] ~= "*" then
      return pattern[item] == words[word] and fits(item + 1, word + 1, star)
    end
    for last = word - 1, #words do
      parts[star] = table.move(words, word, last, 1, {})
      if fits(item + 1, last + 1, star + 1) then
        return true
      end
    end
    return false
  end
  return fits(1, 1, 1) and parts
end

return M
