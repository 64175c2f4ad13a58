-- A class's marks, kept as they come in a hidden folder beside its output. docs/marking.md says what it holds.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local system = require("moonlab.native.system")

local M = {}

local FORMAT, LOCK_NAP = 1, 0.05

---What one run put in its outputs, before any change by hand. Whatever differs from it later is the lecturer's.
---@class moonlab.grade.Written
---@field title string The assignment's.
---@field path string The assignment's.
---@field has_gradebook boolean The CSV is a course system's.
---@field students string[] Their keys.
---@field questions string[]
---@field cells table<string, table<string, string>> Of the CSV, by row and heading.
---@field grades table<string, string[]> Every grade that was ever put in a gradebook, by row.
---@field feedback table<string, string> By file name.
---@field hashes table<string, string> Of whole files, by option.

---@class moonlab.grade.Store
---@field written moonlab.grade.Written[] The newest first. There are several when a run died while it wrote.
---@field package folder string
---@field package lock any
local Store = {}
Store.__index = Store

function Store:__close()
  local _ <close> = self.lock
end

---@param path string
---@return table? content Nil when it is missing, damaged or of another format.
local function read(path)
  local stored = files.kind(path) == "file" and json.decode(files.read(path))
  if type(stored) == "table" and stored.format == FORMAT and type(stored.content) == "table" then
    return stored.content
  end
  return nil
end

---@param path string
---@param content table
---@param durable? boolean
local function write(path, content, durable)
  files.write(path, json.encode({ format = FORMAT, content = content }), durable)
end

---A corrected title makes no new assignment of the same file with the same questions.
---@param written moonlab.grade.Written
---@param assignment moonlab.grade.Assignment
---@return boolean
local function is_written_for(written, assignment)
  local has_question, is_same = {}, written.path == files.absolute(assignment.path)
  for _, question in ipairs(assignment.questions) do
    has_question[question.name] = true
  end
  for _, name in ipairs(written.questions) do
    is_same = is_same and has_question[name] == true
  end
  return is_same or written.title == assignment.title
end

---Waits while another run has the same store.
---@param output string The file or folder that it lies beside.
---@param assignment moonlab.grade.Assignment What was written for another assignment is forgotten.
---@return moonlab.grade.Store store Keep it in a <close> variable.
function M.open(output, assignment)
  output = system.real_path(output) or output
  local folder = ("%s/.%s.marks"):format(files.folder_of(output), files.name_of(output))
  files.make_folder(folder .. "/students", tonumber("700", 8))
  local lock, reason = system.lock(folder .. "/lock")
  if lock == false then
    io.stderr:write(("moonlab: waiting for another run that writes %s.\n"):format(output))
  end
  while lock == false do
    system.sleep(LOCK_NAP)
    lock, reason = system.lock(folder .. "/lock")
  end
  local store = setmetatable({ folder = folder, lock = lock or errors.raise("%s", reason), written = {} }, Store)
  for _, written in ipairs(read(folder .. "/written.json") or {}) do
    if is_written_for(written, assignment) then
      table.insert(store.written, written)
    end
  end
  return store
end

---@package
---@param key string
---@return string
function Store:path_of(key)
  return ("%s/students/%s.json"):format(self.folder, system.hash(key))
end

---@param key string
---@return moonlab.grade.Submission?
function Store:load(key)
  return read(self:path_of(key))
end

---@param submission moonlab.grade.Submission
function Store:save(submission)
  write(self:path_of(submission.key), submission)
end

---Call this before the outputs are replaced, and `settle` after, so that a run may die at any moment.
---@param written moonlab.grade.Written
function Store:announce(written)
  table.insert(self.written, 1, written)
  write(self.folder .. "/written.json", self.written, true)
end

function Store:settle()
  self.written = { self.written[1] }
  write(self.folder .. "/written.json", self.written, true)
end

---Whether a cell of the CSV is as a run wrote it.
---@param row string
---@param heading string
---@param cell string
---@return boolean? is_ours Nil when nothing is known of that cell.
function Store:wrote(row, heading, cell)
  local is_ours = nil
  for _, written in ipairs(self.written) do
    local before = (written.cells[row] or {})[heading]
    if before then
      is_ours = is_ours or require("moonlab.grade.sheet").same(before, cell)
    end
  end
  return is_ours
end

---Keeps a copy of a file that is about to be replaced.
---@param path string
---@return string copy
function Store:keep_copy(path)
  local folder = self.folder .. "/replaced"
  files.make_folder(folder)
  local copy = ("%s/%d-%s"):format(folder, #files.list(folder) + 1, files.name_of(path))
  files.write(copy, files.read(path), true)
  return copy
end

return M
