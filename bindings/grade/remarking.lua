-- Marking again: which student a submission is, and which of their kept marks still hold.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local submissions = require("moonlab.grade.submission")
local system = require("moonlab.native.system")

local M = {}

---Adds the hash of a file, and of those that its strings name: its modules, its data, and the folders of these.
---@param path string
---@param folder string The assignment's.
---@param hashes table<string, string> By real path.
---@param skipped string? The name of the students' file.
local function add_with_named(path, folder, hashes, skipped)
  local real = files.kind(path) == "file" and files.absolute(path)
  if not real or hashes[real] or real:find("^/proc/") then
    return
  end
  local source = files.read(real)
  hashes[real] = system.hash(source)
  if not real:find("%.lua$") then
    return
  end
  for _, name in source:gmatch("([\"'])([%w_./][%w_ ./%%-]*)%1") do
    local named, inner = { name, folder .. "/" .. name }, name:match("^([%w_].*)/")
    if source:find("require%s*%(?%s*[\"']" .. name:gsub("%p", "%%%0") .. "[\"']") then
      local module = folder .. "/" .. name:gsub("%.", "/")
      named = { module .. ".lua", module .. "/init.lua" }
    elseif inner and not files.kind(named[2]) and files.kind(folder .. "/" .. inner) == "folder" then
      for i, each in ipairs(files.list(folder .. "/" .. inner)) do
        named[i] = ("%s/%s/%s"):format(folder, inner, each)
      end
    end
    for _, each in ipairs(name ~= skipped and named or {}) do
      add_with_named(each, folder, hashes, skipped)
    end
  end
end

---For each question, a hash of all that its mark depends on besides the submission.
---@param assignment moonlab.grade.Assignment
---@param seed integer?
---@return table<string, string> stamps
function M.stamps(assignment, seed)
  local folder, hashes, parts = files.folder_of(assignment.path), {}, {}
  add_with_named(assignment.path, folder, hashes, assignment.submission)
  for _, hash in next, hashes do
    table.insert(parts, hash)
  end
  table.sort(parts)
  local stamps, common = {}, core.version .. " " .. table.concat(parts)
  for _, question in ipairs(assignment.questions) do
    stamps[question.name] = system.hash(common .. " " .. tostring(question.hidden and seed))
  end
  return stamps
end

---@param earlier moonlab.grade.Submission
---@param stamps table<string, string>
function M.note_if_outdated(earlier, stamps)
  for name, mark in next, earlier.marks do
    if mark.stamp ~= stamps[name] then
      earlier.is_outdated = true
    end
  end
end

---@param submission moonlab.grade.Submission
---@param earlier moonlab.grade.Submission
local function take_identity(submission, earlier)
  for _, field in ipairs({ "key", "name", "path", "system", "id", "handle", "feedback_path", "late" }) do
    submission[field] = earlier[field]
  end
end

---@param submission moonlab.grade.Submission
---@param earlier moonlab.grade.Submission
local function take_as_choice(submission, earlier)
  take_identity(submission, earlier)
  submission.chosen = true
  table.insert(submission.notes, ("%s was chosen by hand."):format(submission.given or submission.main))
end

---Records a lone submission as the student whom the lecturer names.
---@param submission moonlab.grade.Submission
---@param known moonlab.grade.Submission[]
---@param name string A name or an ID.
---@param book moonlab.grade.Gradebook? It also knows those who have handed nothing in.
function M.assign(submission, known, name, book)
  local matches, names = {}, {}
  for i, earlier in ipairs(known) do
    names[i] = earlier.name
    if earlier.name == name or earlier.id == name or earlier.handle == name then
      table.insert(matches, earlier)
    end
  end
  if not matches[1] and book and book.by_id[name] then
    local key = book.system.name .. " " .. name
    matches[1] = { key = key, name = ("%s (%s)"):format(submission.name, name), system = book.system.name, id = name }
  elseif #matches > 1 then
    refuse('several students are called "%s". Give the ID.', name)
  elseif not matches[1] and known[1] then
    refuse('the class has no student "%s". %s', name, errors.suggest(name, names))
  end
  take_as_choice(submission, matches[1] or { key = name, name = name })
end

---A path that was marked before is the same student, whatever the other paths of this run are called. So is a
---lone file inside such a path, which settles a choice between a draft and the final.
---@param class moonlab.grade.Submission[]
---@param known moonlab.grade.Submission[]
---@param wanted string? The name that every student's file has.
function M.recognise(class, known, wanted)
  local by_path, taken = {}, {}
  for _, earlier in ipairs(known) do
    by_path[earlier.path or earlier] = earlier
  end
  for _, submission in ipairs(class) do
    taken[submission.key] = true
  end
  for _, submission in ipairs(class) do
    local earlier = by_path[submission.path]
    if earlier and not taken[earlier.key] then
      take_identity(submission, earlier)
    end
  end
  local lone = #class == 1 and class[1]
  if not (lone and lone.path and lone.given) or by_path[lone.path] then
    return
  end
  local folder = files.folder_of(lone.path)
  while not by_path[folder] and folder ~= "/" do
    folder = files.folder_of(folder)
  end
  if by_path[folder] then
    take_as_choice(lone, by_path[folder])
  elseif known[1] and lone.given:find("/") and submissions.as_lua(files.name_of(lone.given)) == wanted and wanted then
    lone.name = files.name_of(files.folder_of(lone.path))
    lone.key = lone.name
  end
end

---Gives a submission the kept marks that still hold.
---@param submission moonlab.grade.Submission
---@param earlier moonlab.grade.Submission?
---@param stamps table<string, string>
function M.reuse(submission, earlier, stamps)
  submission.hash = system.hash(core.key({ submission.main or "", submission.fault or "", submission.files }))
  if not earlier then
    return
  end
  submission.name = earlier.name
  if submission.chosen then
    submission.in_place_of = earlier.in_place_of or earlier.handed_in
  elseif earlier.chosen and earlier.in_place_of == submission.handed_in then
    -- The lecturer's choice stands until the student hands in something else.
    for _, field in ipairs({ "files", "main", "fault", "notes", "chosen", "hash", "in_place_of" }) do
      submission[field] = earlier[field]
    end
  end
  for name, mark in next, earlier.hash == submission.hash and earlier.marks or {} do
    if not mark.lost and mark.stamp == stamps[name] then
      submission.marks[name] = mark
    end
  end
end

return M
