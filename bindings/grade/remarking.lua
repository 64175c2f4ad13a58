-- Marking again: which student a submission is, and which of their kept marks still hold.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local submissions = require("moonlab.grade.submission")
local system = require("moonlab.native.system")
local systems = require("moonlab.grade.systems")

local M = {}

---What marks depend on besides the submission.
---@class moonlab.grade.Basis
---@field stamps table<string, string> For each question, a hash of the seed and of all that the assignment loaded.
---@field sources moonlab.sweep.Sources

---@param assignment moonlab.grade.Assignment
---@param sources moonlab.sweep.Sources
---@param seed integer?
---@return moonlab.grade.Basis
function M.basis(assignment, sources, seed)
  -- Only contents count, since the files' names depend on the working folder.
  local hashes, stamps = {}, {}
  for _, hash in next, sources.loaded do
    hashes[hash] = true
  end
  local common = core.version .. " " .. table.concat(errors.names(hashes))
  for _, question in ipairs(assignment.questions) do
    stamps[question.name] = system.hash(common .. " " .. tostring(question.hidden and seed))
  end
  return { stamps = stamps, sources = sources }
end

---@param name string The question's.
---@param mark moonlab.grade.Mark
---@param basis moonlab.grade.Basis
---@return boolean
local function is_current(name, mark, basis)
  for file, hash in next, mark.read or {} do
    if basis.sources:hash_now(file) ~= hash then
      return false
    end
  end
  return mark.stamp == basis.stamps[name]
end

---@param submission moonlab.grade.Submission
---@param basis moonlab.grade.Basis
function M.note_if_outdated(submission, basis)
  submission.is_outdated = nil
  for name, mark in next, submission.marks do
    if not is_current(name, mark, basis) then
      submission.is_outdated = true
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
  if submission.key ~= earlier.key or not submission.system then
    take_identity(submission, earlier)
  end
  submissions.restore_modules(submission, earlier.sources)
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

---The student whose folder this is, among several or in an unpacked export.
---@param folder string Absolute.
---@param known moonlab.grade.Submission[]
---@return moonlab.grade.Submission?
local function student_in(folder, known)
  local owners = {}
  for _, course_system in ipairs(systems) do
    owners[course_system.name] = course_system.owner_of(files.name_of(folder))
  end
  for _, earlier in ipairs(known) do
    local owner = owners[earlier.system]
    if earlier.path == folder or owner and owner.id == earlier.id and owner.handle == earlier.handle then
      return earlier
    end
  end
  return folder ~= "/" and student_in(files.folder_of(folder), known) or nil
end

---A path that was marked before is the same student, whatever the other paths of this run are called. So is a
---lone file inside such a path or out of an export, which settles a choice between a draft and the final.
---@param class moonlab.grade.Submission[]
---@param known moonlab.grade.Submission[]
---@param wanted string? The name that every student's file has.
function M.recognise(class, known, wanted)
  local by_path, by_key, taken = {}, {}, {}
  for _, earlier in ipairs(known) do
    by_path[earlier.path or earlier], by_key[earlier.key] = earlier, earlier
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
  if not (lone and lone.given) or by_path[lone.path] then
    return
  end
  local student = lone.system and by_key[lone.key] or lone.path and student_in(files.folder_of(lone.path), known)
  local has_common_name = wanted and submissions.as_lua(files.name_of(lone.given)) == wanted
  if student then
    take_as_choice(lone, student)
  elseif known[1] and lone.path and lone.given:find("/") and has_common_name then
    lone.name = files.name_of(files.folder_of(lone.path))
    lone.key = lone.name
  end
end

---Gives a submission the kept marks that still hold, and those of the questions that this run leaves alone.
---@param submission moonlab.grade.Submission
---@param earlier moonlab.grade.Submission?
---@param basis moonlab.grade.Basis
---@param is_asked table<string, true> By the question's name.
function M.reuse(submission, earlier, basis, is_asked)
  submission.hash = system.hash(core.key({ submission.main or "", submission.fault or "", submission.files }))
  if not earlier then
    return
  end
  submission.name = earlier.name
  if submission.chosen then
    submission.in_place_of = earlier.in_place_of or earlier.handed_in
  elseif earlier.chosen and earlier.in_place_of == submission.handed_in then
    -- The lecturer's choice stands until the student hands in something else.
    for _, field in ipairs({ "files", "main", "fault", "is_ambiguous", "notes", "chosen", "hash", "in_place_of" }) do
      submission[field] = earlier[field]
    end
  end
  if earlier.hash ~= submission.hash then
    return
  end
  for name, mark in next, earlier.marks do
    -- A check that raised an error may have lacked a file that is there now.
    local holds = not mark.doubtful and is_current(name, mark, basis)
    if not mark.lost and basis.stamps[name] and (holds or not is_asked[name]) then
      submission.marks[name] = mark
    end
  end
end

return M
