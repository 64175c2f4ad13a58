-- A CSV file in which cells can be replaced while every other byte stays. libcsv cannot say where a cell lies.
local refuse = require("moonlab.support.arguments").refuse
local text = require("moonlab.support.text")

local M = {}

---The most rows that are searched for a header.
M.MOST_TITLES = 10
local MOST_BYTES = 64 << 20

---@class moonlab.grade.Row
---@field [integer] string The cells, without quotes or the spaces around them.
---@field bounds integer[] Where each cell begins in the file, and then where one more would.
---@field number integer From 1, as a spreadsheet counts.

---@class moonlab.grade.Sheet
---@field bytes string
---@field separator string
---@field rows moonlab.grade.Row[] Without the empty ones.

---@param bytes string
---@param at integer
---@param separator string
---@return string? cell Nil when a quote is never closed.
---@return integer after
local function read_cell(bytes, at, separator)
  local opening, quoted = bytes:match('^ *()"', at), ""
  if opening then
    local closing = opening - 1
    repeat
      closing = bytes:find('"', closing + 2, true) or 0
    until closing == 0 or bytes:sub(closing + 1, closing + 1) ~= '"'
    if closing == 0 then
      return nil, at
    end
    quoted, at = bytes:sub(opening + 1, closing - 1):gsub('""', '"'), closing + 1
  end
  local after = bytes:find("[\r\n" .. separator .. "]", at) or #bytes + 1
  return text.trim((quoted .. bytes:sub(at, after - 1)):gsub("\u{A0}", " ")), after
end

---@param bytes string
---@param separator string
---@return moonlab.grade.Row[] rows
---@return integer? unclosed The row in which a quote is never closed.
local function read_rows(bytes, separator)
  local rows, number, at = {}, 0, bytes:find("^\u{FEFF}") and 4 or 1
  while at <= #bytes do
    number = number + 1
    local row, is_empty = { bounds = { at }, number = number }, true
    repeat
      local cell, after = read_cell(bytes, at, separator)
      if not cell then
        return rows, number
      end
      at, is_empty = after + 1, is_empty and cell == ""
      table.insert(row, cell)
      table.insert(row.bounds, at)
    until bytes:sub(after, after) ~= separator
    if bytes:sub(at - 1, at) == "\r\n" then
      at = at + 1
    end
    if not is_empty then
      table.insert(rows, row)
    end
  end
  return rows
end

---Reads it with each separator that spreadsheets use, until the header is found.
---@param bytes string
---@param name string For messages.
---@param find_header fun(rows: moonlab.grade.Row[]): integer?
---@return moonlab.grade.Sheet? sheet Nil when there is no such header.
---@return integer? header Its place among the rows.
function M.parse(bytes, name, find_header)
  if #bytes > MOST_BYTES then
    refuse("%s is larger than %d MB.", name, MOST_BYTES >> 20)
  elseif bytes:sub(1, 64):find("\0") then
    refuse('%s is a workbook, or is saved as UTF-16. Save it as "CSV UTF-8".', name)
  end
  for _, separator in ipairs({ ",", ";", "\t" }) do
    local rows, unclosed = read_rows(bytes, separator)
    local header = find_header(rows)
    if header and unclosed then
      refuse("%s, row %d: a quote is never closed.", name, unclosed)
    elseif header then
      return { bytes = bytes, separator = separator, rows = rows }, header
    end
  end
  return nil
end

---@param cell string?
---@return number? value With a decimal point or a decimal comma.
function M.number(cell)
  local digits = cell and cell:match("^[%d.,eE+-]+$")
  local value = digits and tonumber((digits:gsub(",", ".")))
  return value and math.abs(value) < math.huge and value or nil
end

---Whether two cells say the same, as they do after a spreadsheet has saved 17.50 as 17,5.
---@param first string?
---@param second string?
---@return boolean
function M.same(first, second)
  return (first or "") == (second or "") or M.number(first) ~= nil and M.number(first) == M.number(second)
end

---The file with other text in some cells. A row that ends too early is lengthened.
---@param sheet moonlab.grade.Sheet
---@param changes table<moonlab.grade.Row, table<integer, string>>
---@return string bytes
function M.with_changes(sheet, changes)
  local parts, copied = {}, 0
  for _, row in ipairs(sheet.rows) do
    local changed, last = changes[row] or {}, 0
    for column in next, changed do
      last = math.max(last, column)
    end
    for column = 1, last do
      local cell = changed[column]
      if cell and cell:find('[\r\n"' .. sheet.separator .. "]") then
        cell = '"' .. cell:gsub('"', '""') .. '"'
      end
      if column > #row then
        table.insert(parts, sheet.bytes:sub(copied + 1, row.bounds[#row + 1] - 2) .. sheet.separator .. (cell or ""))
        copied = row.bounds[#row + 1] - 2
      elseif cell then
        table.insert(parts, sheet.bytes:sub(copied + 1, row.bounds[column] - 1) .. cell)
        copied = row.bounds[column + 1] - 2
      end
    end
  end
  return table.concat(parts) .. sheet.bytes:sub(copied + 1)
end

return M
