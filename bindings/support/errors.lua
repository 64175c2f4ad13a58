-- Raising at the user's own line, and guessing what they meant.
local core = require("moonlab.native.core")

local M = {}

---Raises at the nearest caller outside the library, however deep the library has gone.
---@param format string
---@param ... any
---@return any never So that `value or errors.raise(...)` has the type of the value.
function M.raise(format, ...)
  error(core.where() .. format:format(...), 0)
end

---Edits that turn one word into the other; swapping two neighbours is one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = { [0] = {} }
  for j = 0, #b do
    rows[0][j] = j
  end
  for i = 1, #a do
    local row, above = { [0] = i }, rows[i - 1]
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + change)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
    rows[i] = row
  end
  return rows[#a][#b]
end

local LONGEST_WORD = 64

---The name that `word` is most likely a slip for.
---@param word any
---@param names string[]
---@param most? integer The most edits; by default a third of the word, and at least one.
---@return string?
function M.nearest(word, names, most)
  if type(word) ~= "string" or #word > LONGEST_WORD then
    return nil
  end
  local best, least = nil, (most or math.max(1, (#word + 1) // 3)) + 1
  for _, name in ipairs(names) do
    local edits = math.abs(#name - #word) < least and distance(word:lower(), name:lower()) or least
    if edits < least then
      best, least = name, edits
    end
  end
  return best
end

---The string keys of a table, sorted.
---@param map table
---@return string[]
function M.names(map)
  local names = {}
  for name in next, map do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  table.sort(names)
  return names
end

local MOST_LISTED = 40

---Other tools say learning_rate, batch_size and max_depth.
---@param word any
---@param names string[]
---@return string? name The only one that is a part of the word, between underscores.
local function only_part(word, names)
  local found = {}
  for _, name in ipairs(type(word) == "string" and names or {}) do
    found[#found + 1] = ("_" .. word .. "_"):find("_" .. name .. "_", 1, true) and name or nil
  end
  return #found == 1 and found[1] or nil
end

---The sentence after "there is no such name": the nearest, or else all of them.
---@param word any
---@param names string[]
---@return string
function M.suggest(word, names)
  local nearest = M.nearest(word, names) or only_part(word, names)
  if nearest then
    return ('Did you mean "%s"?'):format(nearest)
  elseif #names == 0 then
    return "There are none."
  end
  local listed = table.concat(names, ", ", 1, math.min(#names, MOST_LISTED))
  return ("Choose from: %s%s"):format(listed, #names > MOST_LISTED and ", ..." or ".")
end

return M
