-- Reads Excel's workbooks (ECMA-376): a zip of XML parts that name each other through lists of relationships.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.data")
local text = require("moonlab.support.text")

local M = {}

-- How a style shows a number, as src/data/sheet.h has it.
local NUMBER, DATE, TIME, DATE_AND_TIME, DURATION = 0, -1, -2, -3, -4

---The built-in formats of dates and times (18.8.30), as first number, last number and what they show.
local BUILT_IN = {
  { 14, 17, DATE }, { 18, 21, TIME }, { 22, 22, DATE_AND_TIME }, { 27, 31, DATE }, { 32, 33, TIME },
  { 34, 36, DATE }, { 45, 47, TIME }, { 46, 46, DURATION }, { 50, 58, DATE }, { 71, 81, DATE },
}

---@class moonlab.data.Workbook
---@field zip moonlab.archive.Zip
---@field fail fun(format: string, ...: any)

---@param book moonlab.data.Workbook
---@param part string? Nil for one that the workbook lacks.
---@param parent string
---@param name string
---@return table<string, string>[] elements Those of that name inside `parent`, each with its attributes.
local function elements(book, part, parent, name)
  if not (part and book.zip:find(part)) then
    return {}
  end
  local all, fault = native.xml_elements(book.zip:read(part), parent)
  local found = {}
  for _, element in ipairs(all or book.fail("%s", fault)) do
    if element[1] == name then
      table.insert(found, element)
    end
  end
  return found
end

---The parts that one part refers to. "" stands for the package itself.
---@param book moonlab.data.Workbook
---@param part string
---@return table<string, string> by_type Such as "styles".
---@return table<string, string> worksheets By the identifier of the relationship.
local function relationships(book, part)
  local folder, name = part:match("^(.-)([^/]*)$")
  local by_type, worksheets = {}, {}
  for _, link in ipairs(elements(book, folder .. "_rels/" .. name .. ".rels", "Relationships", "Relationship")) do
    local target, link_type = link.Target or "", (link.Type or ""):match("^.*/(.*)$") or ""
    by_type[link_type] = target:match("^/(.*)") or folder .. target:gsub("^%./", "")
    if link_type == "worksheet" and link.Id then
      worksheets[link.Id] = by_type[link_type]
    end
  end
  return by_type, worksheets
end

---@param code string Such as "dd/mm/yyyy" or "00000".
---@return integer
local function shown_by_code(code)
  if code:find("^00+$") then
    return #code
  end
  -- Quoted and escaped text, colours and locales are no part of the pattern. [h], [m] and [s] count elapsed time.
  local pattern = code:sub(1, 255):lower():gsub('"[^"]*"', ""):gsub("[\\_*].", "")
  if pattern:find("%[[hms]+%]") then
    return DURATION
  end
  pattern = pattern:gsub("%b[]", ""):gsub("general", "")
  local has_time = pattern:find("[hs]")
  if pattern:find("[dy]") or pattern:find("m") and not has_time then
    return has_time and DATE_AND_TIME or DATE
  end
  return has_time and TIME or NUMBER
end

---@param book moonlab.data.Workbook
---@param part string?
---@return integer[] styles How each cell style shows a number.
local function read_styles(book, part)
  local formats, styles = {}, {}
  for _, range in ipairs(BUILT_IN) do
    for id = range[1], range[2] do
      formats[tostring(id)] = range[3]
    end
  end
  for _, format in ipairs(elements(book, part, "numFmts", "numFmt")) do
    formats[format.numFmtId or ""] = shown_by_code(format.formatCode or "")
  end
  for i, style in ipairs(elements(book, part, "cellXfs", "xf")) do
    styles[i] = formats[style.numFmtId] or NUMBER
  end
  return styles
end

---The worksheets to try, in order: the one that was asked for, or else those that are not hidden.
---@param book moonlab.data.Workbook
---@param main string
---@param worksheets table<string, string>
---@param wanted? string|integer
---@return { name: string, part: string }[] chosen
---@return string[] names Of all worksheets.
local function choose_sheets(book, main, worksheets, wanted)
  local names, chosen = {}, {}
  for _, sheet in ipairs(elements(book, main, "sheets", "sheet")) do
    if worksheets[sheet.id] then
      table.insert(names, sheet.name or "")
      local is_shown = sheet.state == nil or sheet.state == "visible"
      if wanted == nil and is_shown or wanted == #names or wanted == names[#names] then
        table.insert(chosen, { name = names[#names], part = worksheets[sheet.id] })
      end
    end
  end
  if wanted and not chosen[1] then
    book.fail("there is no sheet %s. %s", require("moonlab.support.show").brief(wanted), errors.suggest(wanted, names))
  end
  return chosen, names
end

---@param zip moonlab.archive.Zip
---@return boolean
function M.is_workbook(zip)
  return zip:find("_rels/.rels") ~= nil
end

---Gives the source the cells of a sheet, as text. By default it is the first sheet that holds something.
---@param source moonlab.data.Source
---@param zip moonlab.archive.Zip
function M.open_sheet(source, zip)
  local given, fail = source.given, source.fail
  local book = { zip = zip, fail = fail }
  local main = relationships(book, "").officeDocument
  if not main or not main:find("%.xml$") or not elements(book, main, "sheets", "sheets")[1] then
    fail("it is no workbook that can be read. Save it as .xlsx or as CSV.")
  end
  local parts, worksheets = relationships(book, main)
  local settings = elements(book, main, "workbookPr", "workbookPr")[1] or {}
  local from_1904 = settings.date1904 == "1" or settings.date1904 == "true"
  local strings = parts.sharedStrings and zip:find(parts.sharedStrings) and zip:read(parts.sharedStrings)
  local styles = read_styles(book, parts.styles)
  local chosen, names = choose_sheets(book, main, worksheets, given.sheet)
  for _, sheet in ipairs(chosen) do
    if names[2] and not given.sheet then
      local wording = '\nThis is the sheet "%s". The option `sheet` chooses among %s.'
      source.aside = wording:format(sheet.name, text.cut(table.concat(names, ", "), 200))
    end
    local bytes, width, frozen = native.sheet_text(strings, zip:read(sheet.part), styles, from_1904)
    if not bytes then
      fail("%s", width)
    elseif width > 0 then
      source.bytes, source.sheet_width, source.frozen_rows = bytes, width, frozen
      return
    end
  end
  fail("it is empty.")
end

return M
