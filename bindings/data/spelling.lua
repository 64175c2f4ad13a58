-- Whether two values of a category are one word spelt in two ways, such as "Sunny" and "sunny", or "low." and "low".
local native = require("moonlab.native.data")

local M = {}

local LONGEST_EXACT_NUMBER = 15

---What the spellings of a value have in common. Capitals, blanks and quotation marks around it, a closing full stop,
---the mark between its words and the way a number is written do not count. Any other letter does: "Iran" is not "Iraq".
---@param value string|number|boolean
---@return string|number
function M.plain(value)
  local spelt = tostring(value)
  local is_beyond_ascii = spelt:find("[\128-\255]") and utf8.len(spelt) and not spelt:find("\0", 1, true)
  spelt = is_beyond_ascii and native.fold_case(spelt):gsub("\u{A0}", " ") or spelt:lower()
  local first = spelt:find("[^%s'\"]")
  spelt = first and spelt:match(".*[^%s'\".]", first) or spelt
  if #spelt <= LONGEST_EXACT_NUMBER and spelt:find("^[-+]?[%d.]+$") then
    return tonumber(spelt) or spelt
  end
  return (spelt:gsub("(%a)%-(%a)", "%1 %2"):gsub("[%s_]+", " "))
end

---The levels by their plain spelling. It is empty when two of them share one, since spelling then tells values apart.
---@param levels any[]
---@return table<string|number, any>
function M.index(levels)
  local by_spelling = {}
  for _, level in ipairs(levels) do
    local plain = M.plain(level)
    if by_spelling[plain] ~= nil then
      return {}
    end
    by_spelling[plain] = level
  end
  return by_spelling
end

return M
