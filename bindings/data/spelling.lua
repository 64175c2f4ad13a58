-- Whether two values of a category are one word spelt in two ways, such as "Sunny" and "sunny", or "low." and "low".
local native = require("moonlab.native.data")

local M = {}

local LONGEST_EXACT_NUMBER = 15

-- Among more levels, or in shorter words, a new value is often one letter away from another by chance.
local FEW_LEVELS, SHORTEST_WORD, LONGEST_WORD = 12, 4, 30

---What the spellings of a value have in common. Capitals, blanks and quotation marks around it, a closing full stop,
---the mark between its words and the way a number is written do not count. Any other letter does.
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

---@param value any
---@return string? word In lower case. "typeAB" and "x12" are codes, in which each letter counts.
local function as_word(value)
  local is_word = type(value) == "string" and #value >= SHORTEST_WORD and #value <= LONGEST_WORD
  return is_word and value:find("^%a%l+$") and value:lower() or nil
end

---Whether `other` lacks one of the word's letters, or has two of them swapped. The first letter stays, since
---"atypical" is not "typical".
---@param word string
---@param other string
---@return boolean
local function is_slip_for(word, other)
  for i = 2, #word do
    local before, letter, following, rest = word:sub(1, i - 1), word:sub(i, i), word:sub(i + 1, i + 1), word:sub(i + 2)
    if other == before .. following .. rest or other == before .. following .. letter .. rest then
      return true
    end
  end
  return false
end

---The level that `value` is a typing slip for, as "suny" is for "sunny". Another letter is no slip: "Iran" is not
---"Iraq".
---@param value any
---@param levels any[]
---@return any level
function M.mistyped(value, levels)
  local typed = #levels <= FEW_LEVELS and as_word(value)
  if not typed then
    return nil
  end
  for _, level in ipairs(levels) do
    local word = as_word(level)
    if word and word ~= typed and (is_slip_for(word, typed) or is_slip_for(typed, word)) then
      return level
    end
  end
  return nil
end

return M
