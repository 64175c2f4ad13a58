-- Canvas's formats, as canvas-lms writes and reads them: lib/content_zipper.rb for the export,
-- lib/gradebook_exporter.rb and gradebook_importer.rb, and infer_comment_context_from_filename for feedback.
local sheets = require("moonlab.grade.sheet")
local submissions = require("moonlab.grade.submission")
local text = require("moonlab.support.text")

local M = { name = "canvas", title = "Canvas" }

-- An import posts only the cells that changed, each through grade_student, which grades the whole group.
M.OF_THE_ABSENT = "A group's work is under one member, and Canvas gives that grade to the rest: leave theirs empty."

local LOCKED = { EX = "the student is excused in Canvas", ["N/A"] = "Canvas takes no grade for this student" }

---@param name string
---@return string? prefix
---@return string? id
---@return string? rest
local function split(name)
  local late, anonymous, rest = name:match("^(%u*_?)anon_(%w+)_(.+)$")
  if late == "" or late == "LATE_" then
    return late .. "anon", anonymous, rest
  end
  local prefix, id
  -- Canvas leaves the number at the end of a group's name such as team_7. It is shorter than the IDs.
  prefix, id, rest = name:match("^(%D-_%d%d?)_([1-9]%d%d+)_([1-9]%d%d+_.+)$")
  if not prefix then
    prefix, id, rest = name:match("^(.-)_([1-9]%d*)_([1-9]%d*_.+)$")
  end
  if not prefix then
    prefix, id, rest = name:match("^(.-)_([1-9]%d*)_(%l+%.html)$")
  end
  return prefix, id, rest
end

---A file is NAME_[LATE_]USER_ATTACHMENT_FILE, and typed text or a link is NAME_[LATE_]USER_text.html or _link.html.
---With anonymous grading, [LATE_]anon_CODE stands for the name and the user.
---@param path string
---@return moonlab.grade.Owner?
function M.owner_of(path)
  local folder, name, below = path:match("^([^/]*)/([^/]*)(.*)$")
  if not folder or split(folder) then
    name, below = path:match("^([^/]*)(.*)$")
  end
  local prefix, id, rest = split(name)
  if not (prefix and rest) then
    return nil
  end
  local attachment, file = rest:match("^(%d+)_(.+)$")
  local handle = prefix:gsub("_LATE$", ""):gsub("_late$", ""):gsub("^LATE_", "")
  if handle:find("%u") or not (attachment or rest == "text.html" or rest == "link.html") then
    return nil
  end
  -- Canvas takes back only a file whose name's first two numbers are the IDs of a user and of an attachment.
  local unnumbered = prefix:gsub("_(%d)", "%1"):gsub("^%d", "group%0")
  local feedback_path = attachment and ("%s_%s_%s_feedback.txt"):format(unnumbered, id, attachment)
  return {
    handle = handle,
    id = id,
    late = handle ~= prefix,
    path = (file or rest) .. below,
    attachment = tonumber(attachment),
    feedback_path = feedback_path and text.valid(feedback_path):gsub("[%c\\:]", ""),
  }
end

---Of a file that was handed in several times, keeps the one with the highest attachment ID, which is the newest.
---Names such as part-1.lua and part-2.lua are different files, unless there is also a part.lua or one is wanted.
---@param found moonlab.grade.File[]
---@param owners table<moonlab.grade.File, moonlab.grade.Owner>
---@param wanted string?
---@return moonlab.grade.File[] kept
---@return moonlab.grade.File[] older
function M.latest(found, owners, wanted)
  local is_base = { [(wanted or ""):lower()] = true }
  for _, file in ipairs(found) do
    is_base[file.path:lower()] = true
  end
  local function base_of(file)
    local base = submissions.unnumbered(file.path):lower()
    return (is_base[base] or base:find("%.zip$")) and base or file.path:lower()
  end
  local newest, kept, older = {}, {}, {}
  for _, file in ipairs(found) do
    newest[base_of(file)] = math.max(newest[base_of(file)] or 0, owners[file].attachment or 0)
  end
  for _, file in ipairs(found) do
    table.insert((owners[file].attachment or 0) == newest[base_of(file)] and kept or older, file)
  end
  return kept, older
end

---@param header moonlab.grade.Row
---@return integer?
local function id_column(header)
  local first = header[1]:lower()
  local column = first == "lastname" and 3 or 2
  return (first == "lastname" or first:find("^student")) and (header[column] or ""):upper() == "ID" and column or nil
end

---@param rows moonlab.grade.Row[]
---@return integer? header The place of the header among the rows.
function M.find_header(rows)
  for place = 1, math.min(#rows, sheets.MOST_TITLES) do
    if id_column(rows[place]) then
      return place
    end
  end
  return nil
end

---@param header moonlab.grade.Row
---@param row moonlab.grade.Row
---@return string? id
function M.id_of(header, row)
  return (row[id_column(header)] or ""):match("^%d+$")
end

---@param book moonlab.grade.Gradebook
---@param row moonlab.grade.Row
---@return string
function M.name_of(book, row)
  return ("%s (%s)"):format(table.concat(row, ", ", 1, id_column(book.header) - 1), M.id_of(book.header, row))
end

---Each assignment has a column "TITLE (ID)". A title that is only alike may be a quiz's on the same subject.
---@param book moonlab.grade.Gradebook
---@param title string
---@return integer[] columns Those that may be the grade's.
function M.grade_columns(book, title)
  local all, same = {}, {}
  for column, heading in ipairs(book.header) do
    local name = heading:lower():match("^(.*) %(%d+%)$")
    if name and not name:find("%f[%a]current score$") and not name:find("%f[%a]final score$") then
      table.insert(all, column)
      if name == title:lower() then
        table.insert(same, column)
      end
    end
  end
  return same[1] and same or all
end

---@param book moonlab.grade.Gradebook
---@return string?
function M.maximum(book)
  for _, row in ipairs(book.sheet.rows) do
    if row[1]:lower() == "points possible" then
      return row[book.column] or ""
    end
  end
  return nil
end

---@param book moonlab.grade.Gradebook
---@param submission moonlab.grade.Submission
---@return moonlab.grade.Row[]
function M.rows_of(book, submission)
  return { submission.handle ~= "anon" and book.by_id[submission.id] or nil }
end

---@param book moonlab.grade.Gradebook
---@param row moonlab.grade.Row
---@return string? why_locked
function M.status_of(book, row)
  return LOCKED[(row[book.column] or ""):upper()]
end

return M
