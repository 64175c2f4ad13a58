-- Moodle's formats, as mod/assign writes and reads them: classes/downloader.php for the export,
-- gradingtable.php and feedback/offline for the grading worksheet, and feedback/file for the feedback zip.
local sheets = require("moonlab.grade.sheet")
local text = require("moonlab.support.text")

local M = { name = "moodle", title = "Moodle" }

---Each student has a folder, or else a prefix on each file: NAME_ID_assignsubmission_PLUGIN. Before Moodle 4.1 a
---folder's name ended in "_". A team has its group's name and ID, and the default team has no ID.
---@param path string
---@return moonlab.grade.Owner?
function M.owner_of(path)
  local first, last = path:find("_assignsubmission_%l+")
  if not first then
    return nil
  end
  local prefix = path:sub(1, first - 1):gsub("^.*/", "")
  local handle, id = prefix:match("^(.*)_(%d+)$")
  local rest = path:sub(last + 1):gsub("^_?/?", "")
  -- With the "_" this folder suits every version. Moodle would take a "_" in the name for the end of it.
  local feedback_prefix = handle and handle:gsub("_", " ") .. "_" .. id or prefix
  return {
    handle = handle or prefix,
    id = id,
    path = rest,
    feedback_path = text.valid(feedback_prefix):gsub("[%c\\:]", "") .. "_assignsubmission_file_/feedback.txt",
  }
end

---@param found moonlab.grade.File[]
---@return moonlab.grade.File[]
function M.latest(found)
  return found
end

---@param header moonlab.grade.Row
---@param heading string In English, in lower case.
---@return integer?
local function column_of(header, heading)
  for column, cell in ipairs(header) do
    if cell:lower() == heading then
      return column
    end
  end
  return nil
end

---@param header moonlab.grade.Row
---@param row moonlab.grade.Row
---@return string? id
function M.id_of(header, row)
  return (row[column_of(header, "identifier") or 1] or ""):match("^%D*(%d+)$")
end

---The worksheet's headings are in the lecturer's language, but Moodle always puts "Participant 123" first in a row.
---@param rows moonlab.grade.Row[]
---@return integer? header The place of the header among the rows.
function M.find_header(rows)
  for place = 1, math.min(#rows - 1, sheets.MOST_TITLES) do
    local header = rows[place]
    local is_alike = #header >= 4 and header[1]:find("^%D+$") and M.id_of(header, rows[place + 1])
    if column_of(header, "identifier") or is_alike and not column_of(header, "student") then
      return place
    end
  end
  return nil
end

---@param book moonlab.grade.Gradebook
---@param row moonlab.grade.Row
---@return string
function M.name_of(book, row)
  return ("%s (%s)"):format(row[column_of(book.header, "full name") or 2] or "", M.id_of(book.header, row))
end

---In any language, the grade comes just before the one column that holds the same decimal number in every row.
---@param book moonlab.grade.Gradebook
---@return integer[] columns Those that may be the grade's.
function M.grade_columns(book)
  local columns = { column_of(book.header, "grade") }
  if columns[1] then
    return columns
  end
  for column = 3, #book.header - 1 do
    local maximum = book.rows[1][column + 1] or ""
    local is_constant = maximum:find("^%d+[.,]?%d*$") ~= nil
    for _, row in ipairs(book.rows) do
      is_constant = is_constant and row[column + 1] == maximum
    end
    if is_constant then
      table.insert(columns, column)
    end
  end
  return columns
end

---@param book moonlab.grade.Gradebook
---@return string? maximum Nil unless all rows agree on one.
function M.maximum(book)
  local column = column_of(book.header, "maximum grade") or book.column + 1
  local maximum = book.rows[1][column]
  for _, row in ipairs(book.rows) do
    if not sheets.same(row[column], maximum) then
      return nil
    end
  end
  return maximum ~= "" and maximum or nil
end

---A group's name without what Moodle drops from a file's name, or leaves in it of an HTML entity.
---@param name string
---@return string
local function as_exported(name)
  name = name:gsub("amp;", ""):gsub("[lg]t;", ""):gsub("[%c&<>\"`|':\\/]", "")
  return text.trim((name:gsub("[_%s]+", " ")))
end

---@param book moonlab.grade.Gradebook
---@param column integer
---@param team string
---@return moonlab.grade.Row[]? members Nil when no group has that name, and empty when two have.
local function members_of(book, column, team)
  local members = {}
  for _, row in ipairs(book.rows) do
    if team ~= "" and as_exported(row[column] or "") == team then
      if members[1] and members[1][column] ~= row[column] then
        return {}
      end
      table.insert(members, row)
    end
  end
  return members[1] and members
end

---A team's ID is its group's, which may be another student's too. So a team is found by its name, in the column
---that follows the status.
---@param book moonlab.grade.Gradebook
---@param submission moonlab.grade.Submission
---@return moonlab.grade.Row[]
function M.rows_of(book, submission)
  local own, group = book.by_id[submission.id], column_of(book.header, "group")
  if not submission.handle or not group and column_of(book.header, "identifier") then
    return { own }
  end
  local team = as_exported(submission.handle)
  if not group then
    -- In another language it is the column before the grade, or before the marker.
    return members_of(book, book.column - 1, team) or members_of(book, math.max(3, book.column - 2), team) or { own }
  end
  -- Older versions export a team's work once for each member, as "GROUP-NAME_ID".
  local is_own = own and team:find(as_exported(own[group] or "") .. "-", 1, true) == 1
  return members_of(book, group, team) or { is_own and own or nil }
end

---@param book moonlab.grade.Gradebook
---@param row moonlab.grade.Row
---@return string? why_locked
---@return string? note
function M.status_of(book, row)
  local locked = row[column_of(book.header, "grade can be changed")] == "No" and "the grade is locked in Moodle" or nil
  local status = row[column_of(book.header, "status")] or ""
  if status:find("%f[%a]late%f[%A]") then
    return locked, "Late."
  end
  return locked, status:find("^Draft") and "It is still a draft in Moodle." or nil
end

return M
