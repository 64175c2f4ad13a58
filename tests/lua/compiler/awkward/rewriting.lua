-- A word puzzle in the manner of MIU, whose rules are gsub with a function or a table.
local SWAPPED = { I = "U", U = "I" }

local function replace_nth(word, pattern, with, n)
  local found = 0
  return (word:gsub(pattern, function()
    found = found + 1
    if found == n then return with end
  end))
end

return {
  start = "MI",
  goal = "UM",
  actions = function(word)
    local list = { "swap" }
    if #word <= 8 then list[#list + 1] = "double" end
    if #word < 16 and word:sub(-1) == "I" then list[#list + 1] = "append" end
    for n = 1, select(2, word:gsub("III", "")) do list[#list + 1] = "III " .. n end
    for n = 1, select(2, word:gsub("UU", "")) do list[#list + 1] = "UU " .. n end
    return list
  end,
  result = function(word, action)
    if action == "swap" then return (word:gsub("[IU]", SWAPPED)) end
    if action == "double" then return (word:gsub("^M(.*)$", function(rest) return "M" .. rest .. rest end)) end
    if action == "append" then return word .. "U" end
    local what, n = action:match("(%u+) (%d+)")
    return replace_nth(word, what, what == "III" and "U" or "", tonumber(n))
  end,
}
