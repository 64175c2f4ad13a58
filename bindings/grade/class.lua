-- From the paths on the command line to the students: files, folders, zips, and the exports of course systems.
local entries = require("moonlab.grade.entries")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local submissions = require("moonlab.grade.submission")
local system = require("moonlab.native.system")
local systems = require("moonlab.grade.systems")

local M = {}

---A name of one line, which a terminal shows and does not obey. Names that differ stay apart.
---@param name string
---@return string
local function escaped(name)
  local function as_digits(bytes)
    return ("\\%03d"):rep(#bytes):format(bytes:byte(1, -1))
  end
  return (name:gsub(utf8.len(name) and "%c" or "[%c\128-\255]", as_digits):gsub("\xC2[\x80-\x9F]", as_digits))
end

---@param fields table
---@return moonlab.grade.Submission
local function new_submission(fields)
  fields.files, fields.notes, fields.marks = {}, {}, {}
  return fields
end

---A link that leads nowhere is that student's fault, and no reason to refuse the class.
---@param path string
---@return boolean
local function exists(path)
  if files.kind(path) then
    return true
  end
  for _, name in ipairs(system.list(files.folder_of(path)) or {}) do
    if name == files.name_of(path) then
      return true
    end
  end
  return false
end

---The system that has named at least half of the files, and whose each is.
---@param found moonlab.grade.File[]
---@param prefix string
---@return table? course_system
---@return table<moonlab.grade.File, moonlab.grade.Owner> owners
local function recognise(found, prefix)
  for _, course_system in ipairs(systems) do
    local owners, count = {}, 0
    for _, file in ipairs(found) do
      owners[file] = course_system.owner_of(prefix .. file.path)
      count = count + (owners[file] and 1 or 0)
    end
    if count > 0 and 2 * count >= #found then
      return course_system, owners
    end
  end
  return nil, {}
end

---@class moonlab.grade.Gathering
---@field class moonlab.grade.Submission[]
---@field by_key table<string, moonlab.grade.Submission> Those of exports.
---@field came_from table<moonlab.grade.Submission, string> The export.
---@field owners table<moonlab.grade.File, moonlab.grade.Owner>
---@field passed_over string[]
---@field is_plain boolean No name is taken for a course system's.
---@field shares_an_id? boolean One export has two names for one ID.

---@param gathering moonlab.grade.Gathering
---@param course_system table
---@param file moonlab.grade.File
---@param owner moonlab.grade.Owner
---@param export string
local function add_exported(gathering, course_system, file, owner, export)
  local key = escaped(("%s %s"):format(course_system.name, owner.id or owner.handle))
  local submission = gathering.by_key[key]
  if not submission then
    local name = escaped(owner.id and ("%s (%s)"):format(owner.handle, owner.id) or owner.handle)
    submission = new_submission({ key = key, name = name, system = course_system.name, found = {} })
    submission.id, submission.handle, gathering.by_key[key] = owner.id, owner.handle, submission
    table.insert(gathering.class, submission)
  elseif gathering.came_from[submission] ~= export then
    submission.found = {}
    local note = ("The work in %s replaces that in %s."):format(export, gathering.came_from[submission])
    table.insert(submission.notes, note)
  elseif submission.handle ~= owner.handle and course_system.name == "canvas" then
    gathering.shares_an_id = true
  end
  file.path, gathering.owners[file], gathering.came_from[submission] = owner.path, owner, export
  table.insert(submission.found, file)
end

---Leaves a student of an export with their newest files, which say whether they were late and where feedback goes.
---@param submission moonlab.grade.Submission
---@param owners table<moonlab.grade.File, moonlab.grade.Owner>
---@param wanted string?
local function keep_latest(submission, owners, wanted)
  local kept, older = require("moonlab.grade.systems." .. submission.system).latest(submission.found, owners, wanted)
  for _, file in ipairs(older or {}) do
    table.insert(submission.notes, ("%s was passed over for a newer upload."):format(file.path))
  end
  for _, file in ipairs(kept) do
    submission.late = submission.late or owners[file].late
    if not submission.feedback_path or submissions.as_lua(file.path) then
      submission.feedback_path = owners[file].feedback_path or submission.feedback_path
    end
  end
  submission.found = kept
end

---@param gathering moonlab.grade.Gathering
---@param path string
---@param is_alone boolean
local function add_path(gathering, path, is_alone)
  local readable, found = errors.catch(entries.list, path)
  local holds_files = files.kind(path) == "folder" or entries.is_zip(path)
  -- The path is an export, or else a part of one, as with export/*. Among several paths the second is likelier.
  local own_prefix = holds_files and files.name_of(path) .. "/" or ""
  local course_system, owners, is_part
  for _, prefix in ipairs(is_alone and { "", own_prefix } or { own_prefix, "" }) do
    if readable and not (course_system or gathering.is_plain) then
      course_system, owners = recognise(found, prefix)
      is_part = course_system and course_system.owner_of(files.name_of(path))
    end
  end
  if course_system then
    for _, file in ipairs(found) do
      if owners[file] then
        add_exported(gathering, course_system, file, owners[file], is_part and files.folder_of(path) or path)
      else
        table.insert(gathering.passed_over, escaped(("%s/%s: it is no student's"):format(path, file.path)))
      end
    end
    if is_alone and not holds_files then
      gathering.class[1].given = path
    end
  elseif holds_files or is_alone or submissions.as_lua(path) or submissions.is_lua_inside(found[1]) then
    local submission = new_submission({ found = readable and found or {}, given = path })
    submission.fault = not readable and tostring(found) or nil
    submission.path = system.real_path(path)
    table.insert(gathering.class, submission)
  else
    table.insert(gathering.passed_over, escaped(path .. ": it is no Lua file, folder or zip"))
  end
end

---@param path string
---@return string
local function own_name(path)
  local name = files.name_of(path)
  if name == "." or name == ".." then
    return files.name_of(files.absolute(path))
  end
  return ((submissions.as_lua(name) or name):gsub("%.lua$", ""):gsub("%.[zZ][iI][pP]$", ""):gsub("%.txt$", ""))
end

---@param path string
---@return string
local function folder_name(path)
  return files.name_of(files.folder_of(path))
end

---Each is named after its file. Those that are then alike are named after their folders, or else their paths.
---@param unnamed table[]
local function give_names(unnamed)
  local taken = {}
  for _, naming in ipairs({ own_name, folder_name, tostring }) do
    local counts, clashing = {}, {}
    for _, submission in ipairs(unnamed) do
      submission.name = escaped(naming(submission.given))
      counts[submission.name] = (counts[submission.name] or 0) + 1
    end
    for _, submission in ipairs(unnamed) do
      if naming == tostring or counts[submission.name] == 1 and not taken[submission.name] then
        submission.key, taken[submission.name] = submission.name, true
      else
        table.insert(clashing, submission)
      end
    end
    unnamed = clashing
  end
end

---Names such as lab_3_1001_x.lua or ann_2026_10_x.lua only look like Canvas's. They would merge several students.
---@param gathering moonlab.grade.Gathering
---@param paths string[]
---@return boolean
local function only_looks_like_canvas(gathering, paths)
  local exported = {}
  for _, submission in ipairs(gathering.class) do
    if submission.system == "canvas" then
      table.insert(exported, submission)
    end
  end
  local loose = 0
  for _, path in ipairs(paths) do
    loose = loose + (submissions.as_lua(path) and 1 or 0)
  end
  if gathering.shares_an_id then
    return true
  end
  -- Several loose files that all fall to one student, who then has rival answers, are likelier to be a class.
  return loose > 1 and #exported == 1 and (exported[1].is_ambiguous or #exported[1].notes > 0)
end

---@param paths string[]
---@param wanted string?
---@param is_plain boolean
---@return moonlab.grade.Submission[] class
---@return string[] passed_over
local function gather(paths, wanted, is_plain)
  local gathering = { class = {}, by_key = {}, came_from = {}, owners = {}, passed_over = {}, is_plain = is_plain }
  local seen = {}
  for _, given in ipairs(paths) do
    local path = given:gsub("(.)/+$", "%1")
    if not exists(path) then
      local folder = files.folder_of(path)
      local nearest = files.kind(folder) == "folder" and errors.nearest(files.name_of(path), files.list(folder))
      refuse("there is no submission %s.%s", path, nearest and (' Did you mean "%s"?'):format(escaped(nearest)) or "")
    elseif not seen[path] then
      add_path(gathering, path, #paths == 1)
    end
    seen[path] = true
  end
  local unnamed = {}
  for _, submission in ipairs(gathering.class) do
    if submission.system then
      keep_latest(submission, gathering.owners, wanted)
    else
      table.insert(unnamed, submission)
    end
    submissions.read(submission, wanted)
  end
  if only_looks_like_canvas(gathering, paths) then
    return gather(paths, wanted, true)
  end
  give_names(unnamed)
  return gathering.class, gathering.passed_over
end

---Finds the students and reads their work.
---@param paths string[]
---@param wanted string? The name of the file to run, in a folder of several.
---@return moonlab.grade.Submission[] class
---@return string[] passed_over The files that are nobody's submission, each with why.
function M.read(paths, wanted)
  return gather(paths, wanted, false)
end

return M
