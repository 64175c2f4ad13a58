-- A sudoku as text: one line of 81 characters, or a grid as people draw it.
local errors = require("moonlab.support.errors")
local text = require("moonlab.support.text")

local M = {}

local BOXES = { [16] = 2, [81] = 3, [256] = 4, [625] = 5 }

-- What stands between cells: spaces, rules, and the punctuation of a list.
local BETWEEN = "[%s|+=,;\"'{}%[%]%-]"
local CHARACTER = "[^ \128-\191][\128-\191]*"

local CELLS = { ["."] = 0, ["0"] = 0, ["_"] = 0, ["*"] = 0, ["?"] = 0, x = 0, X = 0 }
for digit = 1, 25 do
  CELLS[tostring(digit)] = digit
end

---@param puzzle string
---@param pattern string
---@return string[]
local function split(puzzle, pattern)
  local words, count = {}, 0
  for word in puzzle:gmatch(pattern) do
    count = count + 1
    words[count] = word
  end
  return words
end

---Each character is a cell, unless the grid is so large that its numbers need spaces between them.
---A dash is a rule, unless only dashes as blanks make the grid whole.
---@param puzzle string
---@return string[]
local function words_of(puzzle)
  if not puzzle:find("[^.%d]") then
    return split(puzzle, ".")
  end
  puzzle = text.valid(puzzle):gsub("\u{FEFF}", ""):gsub("\u{A0}", " "):gsub("\226[\148\149].", "|") -- box drawing
  local spaced = puzzle:gsub(BETWEEN, " ")
  local words = split(spaced, "%S+")
  if #words > 81 and BOXES[#words] then
    return words
  end
  words = split(spaced, CHARACTER)
  local dashed = split(puzzle:gsub("%-", "."):gsub(BETWEEN, " "), CHARACTER)
  return #words ~= 81 and #dashed == 81 and dashed or words
end

---@param puzzle string
---@param caller string
---@return integer[] clues In reading order, with 0 for a blank.
---@return integer box The cells along the side of a box.
function M.parse(puzzle, caller)
  local words, clues = words_of(puzzle), {}
  local box = BOXES[#words]
  local side = box and box * box or 9
  for cell = 1, #words do
    local clue = CELLS[words[cell]]
    if not clue or clue > side then
      local message = '%s: row %d, column %d of the puzzle holds "%s". Write a number from 1 to %d, or "." if blank.'
      errors.raise(message, caller, (cell - 1) // side + 1, (cell - 1) % side + 1, text.cut(words[cell], 20), side)
    end
    clues[cell] = clue
  end
  if not box then
    local message = '%s: the puzzle has %s, and a sudoku has 81, or else 16, 256 or 625. Write "." for each blank.'
    errors.raise(message, caller, text.count(#words, "cell"))
  end
  return clues, box
end

---@param digits table<integer, integer> By cell; nil for a blank.
---@param box integer
---@return string
function M.write(digits, box)
  local side, lines = box * box, {}
  for row = 0, side - 1 do
    local parts = {}
    for column = 0, side - 1 do
      if column > 0 and column % box == 0 then
        table.insert(parts, "|")
      end
      table.insert(parts, text.pad(tostring(digits[row * side + column + 1] or "."), #tostring(side), true))
    end
    local line = table.concat(parts, " ")
    if row > 0 and row % box == 0 then
      table.insert(lines, (line:gsub("[^|]", "-"):gsub("|", "+")))
    end
    table.insert(lines, line)
  end
  return table.concat(lines, "\n")
end

return M
