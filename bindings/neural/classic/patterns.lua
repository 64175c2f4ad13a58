-- The patterns of a Hopfield memory: lists or text art outside, and inside a string of "#" and ".".
local errors = require("moonlab.support.errors")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local MARKS = { [1] = "#", [true] = "#", [0] = ".", [-1] = ".", [false] = "." }
local DRAWN =
  { ["#"] = "#", X = "#", x = "#", ["*"] = "#", ["1"] = "#", ["."] = ".", ["0"] = ".", ["-"] = ".", _ = "." }

---@class moonlab.neural.PatternForm
---@field width? integer Of a line or a row.
---@field text? boolean It is text art.
---@field rows? boolean It is a list of rows.
---@field on? any What stands in a list for a unit that is on.
---@field off? any And for one that is off.

---@param place string
---@param art string
---@return string[] lines
local function lines_of_art(place, art)
  local function plain_mark(mark)
    return DRAWN[mark] or errors.raise('%s has %s. Draw with "#" and ".".', place, show.brief(mark))
  end
  local lines = {}
  for _, line in ipairs(text.lines(art)) do
    line = line:gsub("%s", "")
    if line ~= "" then
      table.insert(lines, (line:gsub("[^\x80-\xBF][\x80-\xBF]*", plain_mark)))
    end
  end
  return lines
end

---@param place string
---@param rows any[][]
---@param form moonlab.neural.PatternForm Learns how the values are written.
---@return string[] lines
local function lines_of_rows(place, rows, form)
  local lines = {}
  for r, row in ipairs(rows) do
    local marks = {}
    for i, value in ipairs(type(row) == "table" and row or { row }) do
      marks[i] = MARKS[value]
        or errors.raise("%s has %s. A value is 1 or -1, or else 1 or 0.", place, show.brief(value))
      if type(value) == "boolean" then
        form.on, form.off = true, false
      elseif value ~= 1 then
        form.on, form.off = 1, math.tointeger(value)
      end
    end
    lines[r] = table.concat(marks)
  end
  return lines
end

---@param place string Such as "neural.hopfield: pattern 2".
---@param pattern any
---@return string state
---@return moonlab.neural.PatternForm
function M.read(place, pattern)
  local form, lines = {}, {}
  if type(pattern) == "string" then
    form.text, lines = true, lines_of_art(place, pattern)
  elseif type(pattern) == "table" then
    form.rows = type(pattern[1]) == "table"
    lines = lines_of_rows(place, form.rows and pattern or { pattern }, form)
  end
  if (lines[1] or "") == "" then
    errors.raise('%s must be a list of 1 and -1, or lines of "#" and ".", got %s.', place, show.brief(pattern))
  end
  for i, line in ipairs(lines) do
    if #line ~= #lines[1] then
      errors.raise("%s has %d units in its first line, and %d in line %d.", place, #lines[1], #line, i)
    end
  end
  form.width = (form.text or form.rows) and #lines[1] or nil
  return table.concat(lines), form
end

---@param state string
---@param form moonlab.neural.PatternForm
---@return any pattern
function M.write(state, form)
  local width, rows, off = form.width or #state, {}, form.off
  if off == nil then
    off = -1
  end
  for first = 1, #state, width do
    table.insert(rows, state:sub(first, first + width - 1))
  end
  if form.text then
    return table.concat(rows, "\n")
  end
  for r, line in ipairs(rows) do
    local row = {}
    for i = 1, #line do
      row[i] = line:sub(i, i) == "#" and (form.on or 1) or off
    end
    rows[r] = row
  end
  return form.rows and rows or rows[1]
end

---@param state string
---@param chosen table<integer, boolean> The units to flip.
---@return string
function M.flip(state, chosen)
  return (state:gsub("()(.)", function(unit, mark)
    return chosen[unit] and (mark == "#" and "." or "#")
  end))
end

return M
