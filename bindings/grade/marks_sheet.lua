-- The CSV of a class's marks. The lecturer may write in it, and what they wrote is there again after each run.
local refuse = require("moonlab.support.arguments").refuse
local reports = require("moonlab.grade.reports")
local results = require("moonlab.grade.results")
local sheets = require("moonlab.grade.sheet")
local text = require("moonlab.support.text")

local M = {}

local CLOSING_COLUMNS = { "total", "possible", "adjustment", "comment", "note" }
-- The first so many of those hold numbers.
local CLOSING_NUMBERS = 3
local MOST_ZEROS = 16

---@class moonlab.grade.MarksSheet
---@field is_known boolean The file is as a run left it, but for changes by hand.
---@field package path string
---@field package questions moonlab.grade.Question[]
---@field package header string[]
---@field package names string[] Of the rows that the file has.
---@field package cells table<string, table<string, string>> What the file has, by name and heading.
---@field package edits table<string, table<string, string>> The cells that are the lecturer's.
local MarksSheet = {}
MarksSheet.__index = MarksSheet

---A question that has the name of another column gets a heading of its own.
---@param name string
---@return string
local function heading_of(name)
  for _, reserved in ipairs({ "student", table.unpack(CLOSING_COLUMNS) }) do
    if name == reserved then
      return name .. " (question)"
    end
  end
  return name
end

---@param rows moonlab.grade.Row[]
---@return integer?
local function find_header(rows)
  for place = 1, math.min(#rows, sheets.MOST_TITLES) do
    local headings = "\0" .. table.concat(rows[place], "\0") .. "\0"
    if headings:find("\0student\0", 1, true) and headings:find("\0total\0", 1, true) then
      return place
    end
  end
  return nil
end

---The CSV writer puts an apostrophe before text that a spreadsheet would take for a formula.
---@param cell string
---@return string
local function unguarded(cell)
  return (cell:gsub("^'('*%s*[=+@-])", "%1"))
end

---A spreadsheet saves the student number 00123 as 123.
---@param name string
---@param store moonlab.grade.Store
---@return string
local function name_as_written(name, store)
  local rows = store.written[1] and store.written[1].cells or {}
  if not name:find("^%d+$") then
    return name
  end
  for zeros = 0, MOST_ZEROS do
    if rows[("0"):rep(zeros) .. name] then
      return ("0"):rep(zeros) .. name
    end
  end
  return name
end

---@package
---@param rows moonlab.grade.Row[]
---@param first integer The header's place.
---@param store moonlab.grade.Store
function MarksSheet:take_rows(rows, first, store)
  local header, is_listed = {}, {}
  for _, heading in ipairs(self.header) do
    is_listed[heading] = "computed"
  end
  is_listed.adjustment, is_listed.comment = "the lecturer's", "the lecturer's"
  for _, name in ipairs(store.written[1] and store.written[1].questions or {}) do
    is_listed[heading_of(name)] = "computed"
  end
  for place = first + 1, #rows do
    local cells, edits = {}, {}
    for column, cell in ipairs(rows[place]) do
      local heading = unguarded(rows[first][column] or "")
      header[column] = heading ~= "" and heading or ("column %d"):format(column)
      cells[header[column]] = unguarded(cell)
    end
    local name = name_as_written(cells.student or "", store)
    cells.student = name
    if self.cells[name] and name ~= "" then
      refuse('%s, row %d: "%s" has a row already. Remove one of them.', self.path, rows[place].number, name)
    end
    for _, heading in ipairs(header) do
      local cell = cells[heading] or ""
      if cell ~= "" and (is_listed[heading] ~= "computed" or store:wrote(name, heading, cell) == false) then
        edits[heading] = cell
        if not is_listed[heading] then
          is_listed[heading] = "the lecturer's"
          table.insert(self.header, heading)
        end
      end
    end
    name = name ~= "" and name or "\0" .. place
    self.cells[name], self.edits[name] = cells, edits
    table.insert(self.names, name)
  end
end

---@param path string
---@param bytes string? What the file holds now.
---@param questions moonlab.grade.Question[]
---@param store moonlab.grade.Store?
---@return moonlab.grade.MarksSheet
function M.open(path, bytes, questions, store)
  local header = { "student" }
  for _, question in ipairs(questions) do
    table.insert(header, heading_of(question.name))
  end
  table.move(CLOSING_COLUMNS, 1, #CLOSING_COLUMNS, #header + 1, header)
  local self = { path = path, questions = questions, header = header, names = {}, cells = {}, edits = {} }
  setmetatable(self, MarksSheet)
  local sheet, first = sheets.parse(bytes or "", path, find_header)
  if not (sheet and first and store) then
    return self
  elseif not utf8.len(sheet.bytes) then
    refuse('%s is no longer UTF-8, so its names cannot be matched. Save it as "CSV UTF-8".', path)
  end
  self.is_known = store.written[1] ~= nil
  local headings, has_questions = "\0" .. table.concat(sheet.rows[first], "\0") .. "\0", true
  for _, question in ipairs(questions) do
    has_questions = has_questions and headings:find("\0" .. heading_of(question.name) .. "\0", 1, true) ~= nil
  end
  if self.is_known or has_questions then
    self:take_rows(sheet.rows, first, store)
  end
  return self
end

---@param submission moonlab.grade.Submission
---@return boolean
function MarksSheet:lists(submission)
  return self.cells[text.trim(submission.name)] ~= nil
end

---@param submission moonlab.grade.Submission
---@return moonlab.grade.ByHand
function MarksSheet:by_hand(submission)
  local edits = self.edits[text.trim(submission.name)] or {}
  local function number_under(heading)
    if edits[heading] and not sheets.number(edits[heading]) then
      local message = '%s: under "%s", %s has "%s", which is no number. Words go under "comment".'
      refuse(message, self.path, heading, submission.name, results.printable(edits[heading]))
    end
    return sheets.number(edits[heading])
  end
  local by_hand = { questions = {}, adjustment = number_under("adjustment"), comment = edits.comment }
  by_hand.total = sheets.number(edits.total) or edits.total
  for _, question in ipairs(self.questions) do
    by_hand.questions[question.name] = number_under(heading_of(question.name))
  end
  return by_hand
end

---The cells that a run computes, whatever the lecturer has put over them.
---@package
---@param result moonlab.grade.Result
---@return table<string, string>
function MarksSheet:computed_cells(result)
  local cells = { student = result.name, total = tostring(result.computed or ""), possible = tostring(result.points) }
  cells.note = reports.note(result):gsub("%s+", " ")
  for _, entry in ipairs(results.of(self.questions, result.submission).questions) do
    cells[heading_of(entry.name)] = tostring(entry.score or "")
  end
  return cells
end

---Rows keep their order, those of students whom this run does not know stay as they are, and new ones follow.
---@param class moonlab.grade.Result[]
---@param written moonlab.grade.Written It gains the cells.
---@return string bytes
function MarksSheet:format(class, written)
  local names = { table.unpack(self.names) }
  for _, result in ipairs(class) do
    local name = text.trim(result.name)
    written.cells[name] = self:computed_cells(result)
    if not self.cells[name] then
      table.insert(names, name)
    end
  end
  ---@type (string|number)[][]
  local rows = { self.header }
  for i, name in ipairs(names) do
    local cells, edits = written.cells[name] or self.cells[name], self.edits[name] or {}
    rows[i + 1] = {}
    for column, heading in ipairs(self.header) do
      local cell = edits[heading] or cells[heading] or ""
      local is_mark = column > 1 and column <= 1 + #self.questions + CLOSING_NUMBERS
      local number = (is_mark or cell:find("^%-")) and sheets.number(cell)
      rows[i + 1][column] = number or cell
    end
  end
  return require("moonlab.data.csv").format(rows)
end

return M
