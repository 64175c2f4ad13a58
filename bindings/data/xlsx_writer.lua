-- Writes a dataset as an Excel workbook (ECMA-376) of one sheet.
local archive = require("moonlab.archive")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local text = require("moonlab.support.text")

local M = {}

local MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1 << 20, 1 << 14, 32767
local PACKAGE = "http://schemas.openxmlformats.org/package/2006/"
local RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
local SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
local CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml."
local FROZEN_HEADER = '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView>'

---@param place integer
---@return string letters Such as "AB".
local function column_letters(place)
  local letter = string.char(("A"):byte() + (place - 1) % 26)
  return place > 26 and column_letters((place - 1) // 26) .. letter or letter
end

---@param letter string
---@return string
local function escape(letter)
  return ("_x%04X_"):format(letter:byte())
end

---Text goes into a cell of the type for text, which no spreadsheet runs.
---@param address string
---@param value string|number|boolean
---@return string
local function cell_element(address, value)
  if type(value) == "number" then
    return ('<c r="%s"><v>%s</v></c>'):format(address, native.number_text(value))
  elseif type(value) == "boolean" then
    return ('<c r="%s" t="b"><v>%d</v></c>'):format(address, value and 1 or 0)
  elseif text.width(value) > LONGEST_TEXT then
    errors.raise("Dataset:write: the cell %s is longer than the %d characters of a workbook.", address, LONGEST_TEXT)
  end
  if value:find("[^%w .,:/-]") then
    value = text.markup((value:gsub("_%f[x]", escape):gsub("[\1-\8\11-\31]", escape)))
  end
  return ('<c r="%s" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>'):format(address, value)
end

---@param d moonlab.Dataset
---@return string
local function sheet_part(d)
  local names, letters = d.columns, {}
  if #d >= MOST_ROWS or #names > MOST_COLUMNS then
    errors.raise("Dataset:write: a workbook holds %d rows and %d columns. Write CSV.", MOST_ROWS - 1, MOST_COLUMNS)
  end
  local header, lines = {}, {}
  for place, name in ipairs(names) do
    header[name], letters[place] = name, column_letters(place)
  end
  for number = 1, #d + 1 do
    local row, cells, digits = number == 1 and header or d:row(number - 1), {}, tostring(number)
    for place, name in ipairs(names) do
      if row[name] ~= nil then
        table.insert(cells, cell_element(letters[place] .. digits, row[name]))
      end
    end
    -- Readers pass over an empty row, so a row of missing values has one that is spelt out.
    cells[1] = cells[1] or ('<c r="A%d" t="e"><v>#N/A</v></c>'):format(number)
    lines[number] = ('<row r="%d">%s</row>'):format(number, table.concat(cells))
  end
  local sheet = '<worksheet xmlns="%s"><sheetViews>%s</sheetViews><sheetData>%s</sheetData></worksheet>'
  return sheet:format(SPREADSHEET, FROZEN_HEADER, table.concat(lines))
end

---@param link_type string
---@param target string
---@return string
local function relationship_part(link_type, target)
  local link = ('<Relationship Id="rId1" Type="%s/%s" Target="%s"/>'):format(RELATIONS, link_type, target)
  return ('<Relationships xmlns="%srelationships">%s</Relationships>'):format(PACKAGE, link)
end

---A workbook of one sheet.
---@param d moonlab.Dataset
---@return string bytes
function M.format(d)
  local types = table.concat({
    ('<Types xmlns="%scontent-types">'):format(PACKAGE),
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    ('<Override PartName="/xl/workbook.xml" ContentType="%ssheet.main+xml"/>'):format(CONTENT),
    ('<Override PartName="/xl/worksheets/sheet1.xml" ContentType="%sworksheet+xml"/>'):format(CONTENT),
    "</Types>",
  })
  local sheets = '<bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>'
  local workbook = ('<workbook xmlns="%s" xmlns:r="%s">%s</workbook>'):format(SPREADSHEET, RELATIONS, sheets)
  local entries = {
    { name = "[Content_Types].xml", bytes = types },
    { name = "_rels/.rels", bytes = relationship_part("officeDocument", "xl/workbook.xml") },
    { name = "xl/workbook.xml", bytes = workbook },
    { name = "xl/_rels/workbook.xml.rels", bytes = relationship_part("worksheet", "worksheets/sheet1.xml") },
    { name = "xl/worksheets/sheet1.xml", bytes = sheet_part(d) },
  }
  for _, entry in ipairs(entries) do
    entry.bytes = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n' .. entry.bytes
  end
  return archive.pack(entries)
end

return M
