-- What the grader's tests share: running it, and made-up exports of the two course systems.
local archive = require("moonlab.archive")
local assert = require("luassert")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local helper = require("support.helper")

local M = {}

-- The option that a build without confinement needs.
M.unconfined = not pcall(require("moonlab.native.confine").filter) and "--unconfined" or nil

function M.needs_confinement(pending)
  if M.unconfined then
    pending("skipped: this build cannot confine")
  end
end

-- The command that marks with the folder's a.lua.
function M.words(...)
  local words = { helper.program, "grade", "a.lua", "--seed", "7", ... }
  words[#words + 1] = M.unconfined
  return words
end

function M.run(folder, ...)
  return require("moonlab.process.programs").run(M.words(...), { folder = folder })
end

-- As `run`, which must succeed; gives what it printed.
function M.grade(folder, ...)
  local run = M.run(folder, ...)
  assert.equal(0, run.code, run.errors)
  return run.output
end

-- Two questions, of 1 and 3 points.
M.ASSIGNMENT = [[
return { title = "Week 3", submission = "x.lua", questions = {
  { name = "double", check = function(student, t) t.equal(student.double(4), 8) end },
  { name = "square", points = 3, hidden = true, check = function(student, t) t.equal(student.square(5), 25) end },
} }]]

-- An answer that earns 0, 1, 3 or 4 points.
function M.answer(points)
  local source = "local M = {}\nfunction M.double(x) return %s end\nfunction M.square(x) return %s end\nreturn M\n"
  return source:format(points % 3 == 1 and "2 * x" or "x", points >= 3 and "x * x" or "x")
end

-- The same program with other names, comments and layout.
function M.disguised(source)
  source = source:gsub("%-%-[^\n]*", ""):gsub("%f[%w.]node", "item"):gsub("%f[%w.]frontier", "todo"):gsub('"', "'")
  return "-- All my own.\r\n" .. source:gsub("\n%s*", " "):gsub(" end ", " --[[ <script> ]] end;\r\n")
end

-- The bytes of a zip that holds `contents`, a table of name = text.
function M.zip(contents)
  local entries = {}
  for i, name in ipairs(errors.names(contents)) do
    entries[i] = { name = name, bytes = contents[name] }
  end
  return archive.pack(entries)
end

function M.unzip(path)
  local zip <close> = archive.open(path)
  local contents = {}
  for _, entry in ipairs(zip.entries) do
    contents[entry.name] = zip:read(entry.name)
  end
  return contents
end

-- The rows of a CSV of marks by student, each by heading.
function M.marks(path)
  local sheet, rows = require("moonlab.grade.sheet").parse(files.read(path), path, function()
    return 1
  end), {}
  for place = 2, #sheet.rows do
    local row = {}
    for column, heading in ipairs(sheet.rows[1]) do
      row[heading] = sheet.rows[place][column]
    end
    rows[row.student] = row
  end
  return rows
end

-- Replaces the first `old` in a file, as an editor would.
function M.edit(path, old, new)
  local bytes = files.read(path)
  local first, last = bytes:find(old, 1, true)
  assert(first, bytes)
  files.write(path, bytes:sub(1, first - 1) .. new .. bytes:sub(last + 1))
end

-- Each system names a student's file, and writes a gradebook of students { name, id, grade }.
M.moodle, M.canvas = {}, {}

function M.moodle.path(name, id, file)
  return ("%s_%d_assignsubmission_file/%s"):format(name, id, file)
end

function M.moodle.gradebook(students)
  local lines = {
    '\u{FEFF}Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
      .. '"Last modified (submission)","Last modified (grade)","Feedback comments"',
  }
  for i, student in ipairs(students) do
    local row = '"Participant %d","%s",s%d@example.org,"Submitted for grading",%s,100.00,Yes,"1 May, 9:00",-,'
    lines[i + 1] = row:format(student[2], student[1], i, student[3] or "")
  end
  return table.concat(lines, "\n") .. "\n"
end

function M.canvas.path(name, id, file)
  return ("%s_%d_%d_%s"):format(name:lower():gsub("[%s%p]", ""), id, 9000 + id, file)
end

function M.canvas.gradebook(students)
  local lines = {
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (71),Week 3 (72),Current Score",
    ",,,,,Manual Posting,Manual Posting,",
    "    Points Possible,,,,,10.00,100.00,(read only)",
  }
  for i, student in ipairs(students) do
    lines[i + 3] = ('"%s",%d,007%d,s%d,AI 1,7.50,%s,75.00'):format(student[1], student[2], i, i, student[3] or "")
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end

return M
