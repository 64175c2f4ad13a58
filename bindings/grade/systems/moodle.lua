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

---The worksheet's headings are in the lecturer's language, but its first column is always "Participant 123".
---@param rows moonlab.grade.Row[]
---@return integer? header The place of the header among the rows.
function M.find_header(rows)
  for place = 1, math.min(#rows - 1, sheets.MOST_TITLES) do
    local header, first = rows[place], rows[place + 1]
    if #header >= 4 and header[1]:find("^%D+$") and first[1]:find("^%D*%d+$") and header[1] ~= "student" then
      return place
    end
  end
  return nil
end

---@param row moonlab.grade.Row
---@return string? id
function M.id_of(_, row)
  return row[1]:match("^%D*(%d+)$")
end

---In any language, the grade comes just before the one column that holds the same decimal number in every row.
---@param book moonlab.grade.Gradebook
---@return integer[] columns Those that may be the grade's.
function M.grade_columns(book)
  local columns = {}
  for column, heading in ipairs(book.header) do
    local maximum = book.rows[1][column + 1] or ""
    if heading:lower() == "grade" then
      return { column }
    end
    local is_constant = maximum:find("^%d+[.,]?%d*$") ~= nil
    for _, row in ipairs(book.rows) do
      is_constant = is_constant and row[column + 1] == maximum
    end
    if is_constant and column > 2 then
      table.insert(columns, column)
    end
  end
  return columns
end

---@param book moonlab.grade.Gradebook
---@return string?
function M.maximum(book)
  return book.rows[1][book.column + 1]
end

---A team's ID is its group's, which may be another student's too. So a team is found by its name, in the column
---that follows the status.
---@param book moonlab.grade.Gradebook
---@param submission moonlab.grade.Submission
---@return moonlab.grade.Row[]
function M.rows_of(book, submission)
  local function letters(name)
    return (name:gsub("[%p%s]", ""))
  end
  local team, members = letters(submission.handle or ""), {}
  local has_teams = false
  for column = math.max(3, book.column - 2), book.column - 1 do
    has_teams = has_teams or book.header[column]:lower() == "group"
    for _, row in ipairs(book.rows) do
      if team ~= "" and letters(row[column] or "") == team then
        table.insert(members, row)
      end
    end
  end
  -- Older versions export a team's work once for each member, as "GROUP-NAME_ID".
  if members[1] or (has_teams and submission.handle and not submission.handle:find("-", 1, true)) then
    return members
  end
  return { book.by_id[submission.id] }
end

---@param book moonlab.grade.Gradebook
---@param row moonlab.grade.Row
---@return string? why_locked
---@return string? note
function M.status_of(book, row)
  local locked, note = nil, nil
  for column, heading in ipairs(book.header) do
    local cell = row[column] or ""
    if heading:lower() == "grade can be changed" and cell == "No" then
      locked = "the grade is locked in Moodle"
    elseif heading:lower() == "status" and cell:find("%f[%a]late%f[%A]") then
      note = "Late."
    elseif heading:lower() == "status" and cell:find("^Draft") then
      note = "It is still a draft in Moodle."
    end
  end
  return locked, note
end

return M
