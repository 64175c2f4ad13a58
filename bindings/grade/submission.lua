-- Reading what a student handed in, and finding the file to run. Where that is in doubt, nothing is marked.
local core = require("moonlab.native.core")
local entries = require("moonlab.grade.entries")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local options = require("moonlab.support.options")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local MOST_BYTES, MOST_FILES, MOST_NAMED = 8 << 20, 2000, 6
-- Each file is compared with only so many others, or the time would grow with the square of their number.
local MOST_COMPARED = 50
local SPARE_WORDS = { "old", "bak", "backup", "draft", "orig", "original", "starter", "template" }

---@class moonlab.grade.Submission
---@field name string
---@field key string What stays the same when the student hands in again.
---@field given? string Its path on the command line, unless it is one of an export's several.
---@field path? string The same, absolute.
---@field system? "moodle"|"canvas"
---@field id? string The system's.
---@field handle? string The system's name for the student or the team.
---@field feedback_path? string In the zip that the system takes back.
---@field late? boolean
---@field found? moonlab.grade.File[] Until it is read.
---@field files table<string, string> The sources, by their paths from the main file's folder.
---@field main? string
---@field sources? table<string, string> All that was handed in, by path, where that is several files.
---@field fault? string Why it cannot be marked.
---@field is_ambiguous? boolean The fault is that several files could be the answer.
---@field notes string[] For the lecturer.
---@field chosen? boolean The lecturer named the file to run.
---@field hash? string Of what is run.
---@field handed_in? string A hash of all its sources, those that were passed over too.
---@field in_place_of? string With `chosen`: that hash of what the student had handed in.
---@field is_outdated? boolean The assignment or the seed has changed since it was marked.
---@field seed? integer In place of the class's.
---@field marks table<string, moonlab.grade.Mark> By question.

---@param paths string[]
---@return string
local function listed(paths)
  local named = table.move(paths, 1, math.min(#paths, MOST_NAMED), 1, {})
  if #paths > MOST_NAMED then
    table.insert(named, ("%d more"):format(#paths - MOST_NAMED))
  end
  return text.series(named, "and")
end

---@param path string
---@return string? path As it is run. Notepad adds .txt to a name.
function M.as_lua(path)
  local stem = path:match("^(.*)%.[lL][uU][aA]$") or path:match("^(.*)%.[lL][uU][aA]%.[tT][xX][tT]$")
  return stem and stem .. ".lua"
end

---Canvas numbers a file that is handed in again, as in x-1.lua, and a browser one that is saved again: x (1).lua.
---@param path string
---@return string
function M.unnumbered(path)
  local stem, ending = path:match("^(.*)%-%d+(%.[%a.]+)$")
  if not stem then
    stem, ending = path:match("^(.-) ?%(%d+%)(%.[%a.]+)$")
  end
  return stem and stem .. ending or path
end

---Whether a file with another ending holds a submission all the same.
---@param file moonlab.grade.File
---@return boolean
function M.is_lua_inside(file)
  if not file.read or file.size > MOST_BYTES then
    return false
  end
  local source = file.read():gsub("^\u{FEFF}", "")
  return source:find("%f[%w]return%f[%W]") ~= nil and load(source, "=", "t") ~= nil
end

---@param found moonlab.grade.File[]
---@return table<string, string> sources By path.
---@return table<string, true> unzipped
local function read_sources(found)
  local chosen, bytes = {}, 0
  for _, file in ipairs(found) do
    if file.read and M.as_lua(file.path) then
      table.insert(chosen, file)
      bytes = bytes + file.size
    end
  end
  if bytes > MOST_BYTES or #chosen > MOST_FILES then
    errors.raise("The submission is larger than %d MB, or %s files.", MOST_BYTES >> 20, text.number(MOST_FILES))
  elseif #found == 1 and not chosen[1] and M.is_lua_inside(found[1]) then
    chosen = found
  end
  local sources, unzipped = {}, {}
  for _, file in ipairs(chosen) do
    local source = file.read()
    local path = M.as_lua(file.path) or file.path
    while sources[path] and sources[path] ~= source do
      path = path:gsub("%.lua$", " (2).lua")
    end
    sources[path], unzipped[path] = source, file.unzipped
  end
  return sources, unzipped
end

---@param source string
---@param path string
---@return boolean
local function requires(source, path)
  local file = files.name_of((path:gsub("/init%.lua$", ".lua")))
  for name in source:gmatch("require%s*%(?%s*[\"']([^\"'\n]*)") do
    local required = name:match("[^./]*$") .. ".lua"
    if required == file or required == M.unnumbered(file) then
      return true
    end
  end
  return false
end

---The files that return something and that no other such file requires. The handout's assignment is none.
---@param sources table<string, string>
---@return string[]
local function entry_points(sources)
  local returning, points = {}, {}
  for _, path in ipairs(errors.names(sources)) do
    local source = "\n" .. sources[path]
    local is_module = source:find("[\r\n]return%f[%W]") or source:find("^\n\u{FEFF}return%f[%W]")
    if is_module and files.name_of(path) ~= "assignment.lua" then
      table.insert(returning, path)
    end
  end
  for _, path in ipairs(returning) do
    local is_required = false
    for i = 1, math.min(#returning, MOST_COMPARED) do
      is_required = is_required or (returning[i] ~= path and requires(sources[returning[i]], path))
    end
    if not is_required then
      table.insert(points, path)
    end
  end
  return points
end

---@param source string
---@return table<string, true>
local function function_names(source)
  local names = {}
  for _, pattern in ipairs({ "%f[%w_]function%s+([%w_.:]+)", "%f[%w_]([%w_]+)%s*=%s*function%f[%W]" }) do
    for name in source:gmatch(pattern) do
      names[name:match("[%w_]*$")] = true
    end
  end
  return names
end

---The other files that could be the answer: they stand alone, and define at least half of the same functions.
---@param sources table<string, string>
---@param main string
---@return string[]
local function rivals_of(sources, main)
  local rivals, names = {}, errors.names(function_names(sources[main]))
  for _, path in ipairs(entry_points(sources)) do
    local defined, shared = function_names(sources[path]), 0
    for _, name in ipairs(names) do
      shared = shared + (defined[name] and 1 or 0)
    end
    if path ~= main and 2 * shared >= #names and not requires(sources[path], main) then
      table.insert(rivals, path)
    end
  end
  return rivals
end

---A student who hands in a file and also a zip of it has handed in one answer.
---@param sources table<string, string>
---@param unzipped table<string, true>
local function drop_zipped_copies(sources, unzipped)
  local loose = {}
  for path, source in next, sources do
    if not unzipped[path] then
      loose[source] = true
    end
  end
  local is_copy = next(unzipped) ~= nil
  for path in next, unzipped do
    is_copy = is_copy and loose[sources[path]]
  end
  if is_copy then
    for path in next, unzipped do
      sources[path] = nil
    end
  end
end

---Only a name such as x_old.lua tells which is the later. x2.lua or my_x.lua may well be the real answer.
---@param path string
---@return boolean
local function is_named_as_spare(path)
  for _, word in ipairs(SPARE_WORDS) do
    if path:lower():find("%f[%a]" .. word .. "%f[%A]") then
      return true
    end
  end
  return false
end

---@param sources table<string, string>
---@param wanted string?
---@return string[] candidates There is one when it is clear which to run.
---@return string[] passed_over
local function candidates_in(sources, wanted)
  local paths, named = errors.names(sources), {}
  if #paths == 1 then
    return paths, {}
  end
  for _, path in ipairs(paths) do
    local name = files.name_of(path):lower()
    if wanted and (name == wanted:lower() or M.unnumbered(name) == wanted:lower()) then
      table.insert(named, path)
    end
  end
  if #named == 0 then
    local points = entry_points(sources)
    return points[1] and points or paths, {}
  elseif #named > 1 then
    return named, {}
  end
  local main, rivals = named[1], rivals_of(sources, named[1])
  for _, rival in ipairs(rivals) do
    local is_beside = files.folder_of(rival) == files.folder_of(main)
    if not (is_beside and (sources[rival] == sources[main] or is_named_as_spare(files.name_of(rival)))) then
      return { main, table.unpack(rivals) }, {}
    end
  end
  return named, rivals
end

---@param found moonlab.grade.File[]
---@return string
local function why_no_source(found)
  local paths = {}
  for i, file in ipairs(found) do
    paths[i] = file.path .. (file.left_out and (" (%s)"):format(file.left_out) or "")
  end
  return paths[1] and ("There is no Lua file, only %s."):format(listed(paths)) or "There is no Lua file: it is empty."
end

---@param path string
---@param source string
---@return string?
local function why_no_answer(path, source)
  if source:find("^\xFF\xFE") or source:find("^\xFE\xFF") then
    return ("%s is saved as UTF-16. Save it as UTF-8."):format(path)
  elseif source:find("^PK\3\4") then
    return ("%s is a zip file or a word processor's. Save the code as plain text."):format(path)
  elseif source:find("^%%PDF") or source:find("^{\\rtf") or source:sub(1, 512):find("\0") then
    return ("%s is not plain text. Save the code as plain text."):format(path)
  elseif M.unnumbered(path) == "assignment.lua" and source:find("%f[%w_]questions%s*=") then
    return ("%s is the assignment itself, and no answer to it."):format(path)
  end
  return nil
end

---Makes one of the sources the main file, which may require those in its folder and below.
---@param submission moonlab.grade.Submission
---@param sources table<string, string>
---@param main string
local function take_main(submission, sources, main)
  local prefix = main:match("^.*/") or ""
  submission.files, submission.main = {}, main:sub(#prefix + 1)
  for _, path in ipairs(errors.names(sources)) do
    if path:sub(1, #prefix) == prefix then
      local relative = path:sub(#prefix + 1)
      submission.files[relative] = sources[path]
      if path ~= main and not sources[M.unnumbered(path)] then
        submission.files[M.unnumbered(relative)] = sources[path]
      end
    end
  end
  submission.fault = why_no_answer(submission.main, sources[main])
end

---A file that the lecturer picks out of a student's work still needs the modules that came with it.
---@param lone moonlab.grade.Submission
---@param sources table<string, string>? What the student had handed in.
function M.restore_modules(lone, sources)
  if not (sources and lone.main and lone.given) or lone.sources then
    return
  end
  local source, best, best_fit = lone.files[lone.main], nil, 0
  local given, source_text = "/" .. files.folder_of(lone.given) .. "/" .. lone.main, text.valid(source)
  for _, path in ipairs(errors.names(sources)) do
    -- The same text tells more than the same place, and a longer path more than a shorter.
    local is_same_text, is_same_place = text.valid(sources[path]) == source_text, given:sub(-#path - 1) == "/" .. path
    local fit = (is_same_text and #given or 0) + (is_same_place and #path or 0)
    if fit > best_fit then
      best, best_fit = path, fit
    end
  end
  lone.sources = sources
  if best then
    take_main(lone, options.merge(sources, { [best] = source }), best)
  end
end

---@param submission moonlab.grade.Submission
---@param wanted string?
local function read(submission, wanted)
  local found = entries.with_zips_opened(submission.found)
  local sources, unzipped = read_sources(found)
  submission.handed_in = system.hash(core.key(sources))
  if not next(sources) then
    submission.fault = why_no_source(found)
    return
  end
  drop_zipped_copies(sources, unzipped)
  if #errors.names(sources) > 1 then
    submission.sources = sources
  end
  local candidates, passed_over = candidates_in(sources, wanted)
  if #candidates > 1 then
    submission.fault = ("It is not clear which file to mark: %s."):format(listed(candidates))
    submission.is_ambiguous = true
    return
  elseif passed_over[1] then
    table.insert(submission.notes, ("%s was marked, and not %s."):format(candidates[1], listed(passed_over)))
  end
  take_main(submission, sources, candidates[1])
end

---Gives the submission its `files` and `main`, or else a `fault`.
---@param submission moonlab.grade.Submission
---@param wanted string? The name of the file to run, in a folder of several.
function M.read(submission, wanted)
  if not submission.fault then
    local readable, reason = errors.catch(read, submission, wanted)
    if not readable then
      submission.fault = tostring(reason)
    end
  end
  submission.found = nil
end

return M
