-- Filling in the CSV that a course system exported. Only the cells of this assignment's grades change.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local results = require("moonlab.grade.results")
local sheets = require("moonlab.grade.sheet")
local systems = require("moonlab.grade.systems")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.grade.Gradebook
---@field path string
---@field system table
---@field sheet moonlab.grade.Sheet
---@field header moonlab.grade.Row
---@field rows moonlab.grade.Row[] The students'.
---@field by_id table<string, moonlab.grade.Row>
---@field column integer The grade's.
---@field maximum? number
---@field decimal_mark string
---@field is_known? boolean The filled copy is as a run left it, but for changes by hand.
---@field package edits table<moonlab.grade.Row, table<integer, string>> What the lecturer wrote in the filled copy.
local Gradebook = {}
Gradebook.__index = Gradebook

---@param path string
---@param bytes string
---@param course_system table
---@return moonlab.grade.Gradebook?
local function parse_as(path, bytes, course_system)
  local sheet, first = sheets.parse(bytes, path, course_system.find_header)
  if not (sheet and first) then
    return nil
  end
  local book = { path = path, system = course_system, sheet = sheet, header = sheet.rows[first] }
  book.rows, book.by_id, book.edits = {}, {}, {}
  for place = first + 1, #sheet.rows do
    local row = sheet.rows[place]
    local id = course_system.id_of(book.header, row)
    if id and book.by_id[id] then
      refuse("%s: rows %d and %d have the same identifier, %s.", path, book.by_id[id].number, row.number, id)
    elseif id and #row > #book.header and table.concat(row, "", #book.header + 1) ~= "" then
      refuse("%s, row %d: it has %d cells, and the header has %d.", path, row.number, #row, #book.header)
    elseif id then
      book.by_id[id] = row
      table.insert(book.rows, row)
    end
  end
  return setmetatable(book, Gradebook)
end

---@param book moonlab.grade.Gradebook
---@param title string The assignment's.
---@param wanted string? A heading; or in Canvas, its title or its ID alone.
---@return integer
local function grade_column(book, title, wanted)
  local columns = wanted and {} or book.system.grade_columns(book, title)
  for column, heading in ipairs(book.header) do
    local name, id = heading:match("^(.*) %((%d+)%)$")
    if wanted and (heading == wanted or name == wanted or id == wanted) then
      table.insert(columns, column)
    end
  end
  if #columns == 1 then
    return columns[1]
  end
  local headings = {}
  for i, column in ipairs(columns) do
    headings[i] = book.header[column]
  end
  local advice = results.printable(errors.suggest(wanted, headings[1] and headings or { table.unpack(book.header) }))
  return refuse("%s: it is not clear which column is for the grades. Name it with --column. %s", book.path, advice)
end

---@param path string
---@param bytes string
---@param title string The assignment's.
---@param column string?
---@return moonlab.grade.Gradebook
function M.parse(path, bytes, title, column)
  local book
  -- Canvas's header is told by its words, and Moodle's only by its shape, so that is tried last.
  for i = #systems, 1, -1 do
    book = book or parse_as(path, bytes, systems[i])
  end
  if not (book and book.rows[1]) then
    local kinds = "Moodle's grading worksheet (Identifier, ..., Grade) or Canvas's gradebook (Student, ID, ...)"
    return refuse("%s is not %s, with a row for each student.", path, kinds)
  end
  book.column = grade_column(book, title, column)
  local maximum = book.system.maximum(book)
    or refuse("%s does not give one greatest grade, so the marks cannot be scaled. Export it again.", path)
  book.maximum, book.decimal_mark = sheets.number(maximum), maximum:match("[.,]") or "."
  if maximum ~= "" and not book.maximum then
    local shown = results.printable(text.cut(maximum:gsub("%s+", " "), 40))
    refuse('%s: the greatest grade is "%s", which is no number. Grade this assignment in points.', path, shown)
  end
  return book
end

---@param path string
---@param title string The assignment's.
---@param column string?
---@return moonlab.grade.Gradebook
function M.read(path, title, column)
  if not files.kind(path) then
    refuse("there is no gradebook %s.", path)
  end
  return M.parse(path, files.read(path), title, column)
end

---@param submission moonlab.grade.Submission
---@return moonlab.grade.Row[]
function Gradebook:rows_of(submission)
  return submission.system == self.system.name and self.system.rows_of(self, submission) or {}
end

---@param submission moonlab.grade.Submission
---@return boolean
function Gradebook:lists(submission)
  return self:rows_of(submission)[1] ~= nil
end

---@package
---@param row moonlab.grade.Row
---@return string
function Gradebook:id_of(row)
  return self.system.id_of(self.header, row)
end

---Finds what the lecturer has written in the filled copy since the last run.
---@param path string
---@param bytes string?
---@param store moonlab.grade.Store?
function Gradebook:take_edits(path, bytes, store)
  local filled = bytes and parse_as(path, bytes, self.system)
  self.is_known = bytes == self.sheet.bytes
  if not (filled and store and store.written[1]) or self.is_known then
    return
  end
  self.is_known = #filled.header == #self.header
  local columns = {}
  for column, heading in ipairs(filled.header) do
    columns[heading] = column
  end
  for id, row in next, self.by_id do
    self.edits[row] = {}
    for column, heading in ipairs(self.header) do
      local cell = (filled.by_id[id] or {})[columns[heading]] or ""
      if cell ~= "" and store:wrote(id, text.valid(heading), text.valid(cell)) == false then
        self.edits[row][column] = cell
      end
    end
  end
end

---A grade that the system already has is the lecturer's, unless it came from an earlier run.
---@package
---@param row moonlab.grade.Row
---@param written moonlab.grade.Written
---@return boolean
function Gradebook:has_own_grade(row, written)
  local cell = row[self.column] or ""
  for _, grade in ipairs(written.grades[self:id_of(row)] or {}) do
    if sheets.same(cell, grade) then
      return false
    end
  end
  return cell ~= ""
end

---Decides one row's grade, and tells the result when another stands in its place.
---@package
---@param row moonlab.grade.Row
---@param result moonlab.grade.Result
---@param written moonlab.grade.Written
---@param overwrite boolean?
---@return string? grade Nil leaves the cell as it was exported.
function Gradebook:grade_for(row, result, written, overwrite)
  local scale = self.maximum and self.maximum > 0 and result.points > 0 and self.maximum / result.points or 1
  local grade = result.computed and ("%.2f"):format(result.computed * scale):gsub("%.", self.decimal_mark)
  local locked, status = self.system.status_of(self, row)
  if status and result.notes[1] ~= status then
    table.insert(result.notes, 1, status)
  end
  local standing = (self.edits[row] or {})[self.column]
  if locked then
    table.insert(result.notes, ("The gradebook is left as it was: %s."):format(locked))
    return nil
  elseif self:has_own_grade(row, written) and not sheets.same(row[self.column], grade) and not overwrite then
    local note = "The gradebook's own grade, %s, is kept; the checks give %s. --overwrite replaces it."
    table.insert(result.notes, results.printable(note:format(row[self.column], grade or "none")))
    standing, grade = standing or row[self.column], nil
  end
  if standing and #self:rows_of(result.submission) == 1 then
    local number = sheets.number(standing)
    results.set_total(result, number and number / scale or standing)
  end
  return grade
end

---@param class moonlab.grade.Result[] They gain notes, and the totals that were set by hand.
---@param written moonlab.grade.Written It gains the cells.
---@param overwrite boolean?
---@return string bytes
---@return string[] remarks For the lecturer.
function Gradebook:format(class, written, overwrite)
  local grades, is_matched, remarks = {}, {}, {}
  for _, result in ipairs(class) do
    local rows = self:rows_of(result.submission)
    if not rows[1] then
      table.insert(result.notes, "The gradebook has no row for this student.")
    end
    for _, row in ipairs(rows) do
      grades[row], is_matched[row] = self:grade_for(row, result, written, overwrite), true
    end
  end
  local changes, absent = {}, {}
  for _, row in ipairs(self.rows) do
    local id, cells = self:id_of(row), {}
    for column, heading in ipairs(self.header) do
      cells[text.valid(heading)] = text.valid(column == self.column and grades[row] or row[column] or "")
    end
    written.cells[id], changes[row] = cells, self.edits[row] or {}
    if grades[row] and not sheets.same(grades[row], row[self.column]) then
      changes[row][self.column] = changes[row][self.column] or grades[row]
      written.grades[id] = written.grades[id] or {}
      if written.grades[id][1] ~= grades[row] then
        table.insert(written.grades[id], 1, grades[row])
      end
    elseif not is_matched[row] then
      table.insert(absent, self.system.name_of(self, row))
    end
  end
  local filled = ('The grades are under "%s"'):format(self.header[self.column])
  if self.maximum and self.maximum > 0 and class[1] and self.maximum ~= class[1].points then
    filled = ("%s, scaled from %s points to %s"):format(filled, class[1].points, text.number(self.maximum))
  end
  table.insert(remarks, filled .. ".")
  if absent[1] then
    table.insert(remarks, ("Left as they were, with nothing handed in: %s."):format(table.concat(absent, "; ")))
    table.insert(remarks, self.system.OF_THE_ABSENT)
  end
  return sheets.with_changes(self.sheet, changes), remarks
end

return M
