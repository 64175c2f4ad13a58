-- Writing a run's files, so that each holds the whole class and nothing that was in it is lost.
local core = require("moonlab.native.core")
local entries = require("moonlab.grade.entries")
local files = require("moonlab.support.files")
local refuse = require("moonlab.support.arguments").refuse
local reports = require("moonlab.grade.reports")
local results = require("moonlab.grade.results")
local system = require("moonlab.native.system")

local M = {}

-- The marks are kept beside the first of these that is asked for.
local OPTIONS = { "csv", "html", "feedback", "similarity", "json" }

---@class moonlab.grade.OutputFile
---@field path string
---@field bytes string
---@field option? string
---@field is_known? boolean All that the file holds now is in the new bytes, or is out of date.

---@param path string?
---@return string? bytes Nil unless it is an ordinary file.
local function read_if_there(path)
  if path and files.kind(path) == "file" and not path:find("^/dev/") then
    return files.read(path)
  end
  return nil
end

---Comes before the work, so that none of it is lost to a path that cannot be written.
---@param given table The command's options.
---@param inputs string[] The submissions' paths.
function M.prepare(given, inputs)
  local is_input, is_taken = {}, {}
  for _, path in ipairs(inputs) do
    is_input[system.real_path(path) or path] = true
  end
  for _, option in ipairs(OPTIONS) do
    local path = given[option]
    if path and option == "feedback" and not entries.is_zip(path) then
      files.make_folder(path)
    elseif path then
      -- As in `--csv class/*`, where the name was forgotten.
      local is_code = path:lower():find("%.lua$") or option ~= "feedback" and entries.is_zip(path)
      if is_code or files.kind(path) == "folder" or is_input[system.real_path(path) or path] or is_taken[path] then
        refuse("--%s would overwrite %s. Name a file of its own.", option, path)
      end
      files.make_folder(files.folder_of(path))
      is_taken[path] = not path:find("^/dev/")
    end
  end
end

---@param given table
---@return boolean
function M.are_asked_for(given)
  for _, option in ipairs(OPTIONS) do
    if given[option] then
      return true
    end
  end
  return false
end

---A lone results.json stands for itself, and only a list of them is a class's.
---@param given table
---@param count integer Of this run's submissions.
---@return boolean
local function is_json_of_class(given, count)
  return count > 1 or (read_if_there(given.json) or ""):find("^%s*%[") ~= nil
end

---@param given table
---@param count integer Of this run's submissions.
---@return string? path The output that the marks are kept beside.
function M.home(given, count)
  for _, option in ipairs(OPTIONS) do
    local path = given[option]
    if path and not path:find("^/dev/") and files.kind(path) ~= "other" then
      if option == "json" and not is_json_of_class(given, count) then
        return nil
      end
      return path
    end
  end
  return nil
end

---@class moonlab.grade.Run
---@field given table The command's options.
---@field assignment moonlab.grade.Assignment
---@field questions moonlab.grade.Question[] Those that are reported.
---@field class moonlab.grade.Submission[] This run's.
---@field known moonlab.grade.Submission[] Those that the outputs hold from earlier runs.
---@field store? moonlab.grade.Store
---@field sources? moonlab.sweep.Sources The files that the assignment reads, where there is an output.
---@field gradebook? moonlab.grade.Gradebook

---The earlier students in their order, and then the new. One whose row the lecturer has deleted is left out.
---@param run moonlab.grade.Run
---@param sheet table? A marks sheet or a gradebook.
---@return moonlab.grade.Submission[]
local function whole_class(run, sheet)
  local class, fresh, is_placed = {}, {}, {}
  for _, submission in ipairs(run.class) do
    fresh[submission.key] = submission
  end
  for _, earlier in ipairs(run.known) do
    if fresh[earlier.key] or not sheet or sheet:lists(earlier) then
      table.insert(class, fresh[earlier.key] or earlier)
      is_placed[earlier.key] = true
    end
  end
  for _, submission in ipairs(run.class) do
    if not is_placed[submission.key] then
      table.insert(class, submission)
    end
  end
  return class
end

---@param run moonlab.grade.Run
---@param class moonlab.grade.Submission[]
---@return moonlab.grade.Written
local function new_written(run, class)
  local last = run.store and run.store.written[1]
  local written = { title = run.assignment.title, students = {}, questions = {}, cells = {} }
  written.path, written.has_gradebook = files.absolute(run.assignment.path), run.gradebook ~= nil
  for _, field in ipairs({ "grades", "feedback", "hashes" }) do
    written[field] = last and core.copy(last[field]) or {}
  end
  for i, submission in ipairs(class) do
    written.students[i] = submission.key
  end
  for i, question in ipairs(run.questions) do
    written.questions[i] = question.name
  end
  return written
end

---A file that holds what no run wrote is copied aside before it is replaced.
---@param made moonlab.grade.OutputFile[]
---@param store moonlab.grade.Store?
---@param written moonlab.grade.Written
---@param remarks string[]
local function write_all(made, store, written, remarks)
  local changed, copies = {}, {}
  for _, file in ipairs(made) do
    local old, is_known = read_if_there(file.path), file.is_known
    if store and old and file.option then
      for _, earlier in ipairs(store.written) do
        is_known = is_known or earlier.hashes[file.option] == system.hash(old)
      end
    end
    if file.option then
      written.hashes[file.option] = system.hash(file.bytes)
    end
    if old ~= file.bytes then
      table.insert(changed, file)
      if store and old and old ~= "" and not is_known then
        table.insert(copies, store:keep_copy(file.path))
      end
    end
  end
  if copies[1] then
    local remark = "Files that held something else were replaced. Their copies are in %s."
    table.insert(remarks, remark:format(files.folder_of(copies[1])))
  end
  if store then
    store:announce(written)
  end
  for _, file in ipairs(changed) do
    files.write(file.path, file.bytes, file.option == "csv")
  end
  if store then
    store:settle()
  end
end

---@param run moonlab.grade.Run
---@return table? sheet The CSV, with what the lecturer has written in it.
local function open_sheet(run)
  local path = run.given.csv
  if run.gradebook then
    run.gradebook:take_edits(path, read_if_there(path), run.store)
    return run.gradebook
  end
  return path and require("moonlab.grade.marks_sheet").open(path, read_if_there(path), run.questions, run.store)
end

---@param run moonlab.grade.Run
---@return moonlab.grade.Result[] results Of this run's submissions.
---@return moonlab.grade.Result[] class Of the whole class.
---@return string[] remarks For the lecturer.
function M.write(run)
  local given, title, sheet = run.given, run.assignment.title, open_sheet(run)
  local submissions, class, by_key, own = whole_class(run, sheet), {}, {}, {}
  for i, submission in ipairs(submissions) do
    local by_hand = sheet and sheet.by_hand and sheet:by_hand(submission)
    class[i] = results.of(run.questions, submission, given.reveal, by_hand)
    by_key[submission.key] = class[i]
  end
  for i, submission in ipairs(run.class) do
    own[i] = by_key[submission.key]
  end

  local written, made, remarks = new_written(run, submissions), {}, {}
  local function add(option, bytes, is_known)
    if bytes then
      table.insert(made, { option = option, path = given[option], bytes = bytes, is_known = is_known })
    end
  end
  if sheet then
    local bytes, said = sheet:format(class, written, given.overwrite)
    add("csv", bytes, sheet.is_known)
    remarks = said or remarks
  end
  if given.feedback and entries.is_zip(given.feedback) then
    add("feedback", require("moonlab.grade.feedback").zip(title, class))
  elseif given.feedback then
    local earlier = run.store and run.store.written or {}
    local texts = require("moonlab.grade.feedback").files(given.feedback, title, class, earlier, written)
    table.move(texts, 1, #texts, #made + 1, made)
  end
  if given.html then
    add("html", reports.html(class, title))
  end
  if given.json then
    local is_of_class = is_json_of_class(given, #own)
    add("json", reports.json(is_of_class and class or own), not is_of_class)
  end
  if given.similarity then
    local page, remark = require("moonlab.grade.similarity.page").make(run.assignment, submissions)
    add("similarity", page)
    table.insert(remarks, remark)
  end
  write_all(made, run.store, written, remarks)
  return own, class, remarks
end

return M
