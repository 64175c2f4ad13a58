-- Reading what a student handed in: a file, or a folder of Lua files.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local system = require("moonlab.native.system")

local M = {}

local MOST_BYTES, MOST_ENTRIES, DEEPEST = 8 << 20, 2000, 4

---@class moonlab.grade.Submission
---@field name string
---@field path string
---@field files table<string, string>
---@field main? string
---@field fault? string Why it cannot be run.

---@param path string
---@return boolean
local function is_link(path)
  local folder = files.absolute(files.folder_of(path)):gsub("/$", "")
  return system.real_path(path) ~= folder .. "/" .. files.name_of(path)
end

---A name of one line, which a terminal shows and does not obey. Names that differ stay apart.
---@param name string
---@return string
local function printable(name)
  local function escaped(bytes)
    return ("\\%03d"):rep(#bytes):format(bytes:byte(1, -1))
  end
  return (name:gsub(utf8.len(name) and "%c" or "[%c\128-\255]", escaped):gsub("\xC2[\x80-\x9F]", escaped))
end

---Links are left out: one could lead to the assignment, or to another student's work.
---@param root string Absolute.
---@param prefix string
---@param depth integer
---@param found { bytes: integer, entries: integer, files: table<string, string> }
local function gather(root, prefix, depth, found)
  for _, name in ipairs(files.list(root .. "/" .. prefix)) do
    local path = root .. "/" .. prefix .. name
    local facts = not name:find("^%.") and name ~= "__MACOSX" and system.real_path(path) == path and system.stat(path)
    found.entries = found.entries + 1
    if facts and facts.kind == "file" and name:find("%.lua$") then
      found.bytes = found.bytes + facts.size
      found.files[prefix .. name] = found.bytes <= MOST_BYTES and files.read(path) or nil
    elseif facts and facts.kind == "folder" and depth < DEEPEST and found.entries < MOST_ENTRIES then
      gather(root, prefix .. name .. "/", depth + 1, found)
    end
  end
end

---Finds the file to run, and makes the paths relative to it.
---@param submission moonlab.grade.Submission
---@param found table<string, string>
---@param wanted string?
local function choose_main(submission, found, wanted)
  local paths, main = errors.names(found), nil
  for _, path in ipairs(paths) do
    local suits = #paths == 1 or files.name_of(path):lower() == (wanted or ""):lower()
    main = suits and not (main and #main <= #path) and path or main
  end
  if not main then
    submission.fault = ("Hand in one Lua file%s."):format(
      wanted and ", or several with " .. wanted .. " among them" or ""
    )
    return
  end
  local prefix = main:match("^.*/") or ""
  for _, path in ipairs(paths) do
    submission.files[path:sub(#prefix + 1)] = path:sub(1, #prefix) == prefix and found[path]
      or submission.files[path:sub(#prefix + 1)]
  end
  submission.main = main:sub(#prefix + 1)
  if found[main]:find("^\xFF\xFE") or found[main]:find("^\xFE\xFF") then
    submission.fault = ("%s is saved as UTF-16. Save it as UTF-8."):format(submission.main)
  elseif found[main]:find("^PK\3\4") then
    submission.fault = ("%s is a zip file. Unpack it, and mark the folder."):format(submission.main)
  end
end

---@param submission moonlab.grade.Submission
---@param wanted string? The name of the file to run, in a folder of several.
function M.read(submission, wanted)
  local found, facts = { bytes = 0, entries = 0, files = {} }, system.stat(submission.path) or {}
  local readable, reason = pcall(function()
    if facts.kind == "folder" then
      gather(files.absolute(submission.path), "", 1, found)
    elseif is_link(submission.path) then
      error("The submission is a link, which could lead to another's work. Hand in the file itself.", 0)
    elseif facts.kind == "file" then
      found.bytes = facts.size
      found.files[files.name_of(submission.path)] = facts.size <= MOST_BYTES and files.read(submission.path) or nil
    end
  end)
  if not readable then
    submission.fault = tostring(reason)
  elseif found.bytes > MOST_BYTES then
    submission.fault = ("The submission is larger than %d MB."):format(MOST_BYTES >> 20)
  else
    choose_main(submission, found.files, wanted)
  end
end

---A link that leads nowhere is that student's fault, and no reason to refuse the class.
---@param path string
---@return boolean
local function is_listed(path)
  for _, name in ipairs(system.list(files.folder_of(path)) or {}) do
    if name == files.name_of(path) then
      return true
    end
  end
  return false
end

---Each is named after its file; where those are alike, after its folder, or else its whole path.
---@param paths string[]
---@return moonlab.grade.Submission[] submissions Not yet read.
function M.named(paths)
  for _, naming in ipairs({
    function(path)
      return (files.name_of(path):gsub("%.lua$", ""))
    end,
    function(path)
      return files.name_of(files.folder_of(path))
    end,
    tostring,
  }) do
    local submissions, seen = {}, {}
    for _, path in ipairs(paths) do
      if not files.kind(path) and not is_listed(path) then
        require("moonlab.support.arguments").refuse("there is no submission %s.", path)
      end
      local name = printable(naming(path))
      submissions[#submissions + 1], seen[name] =
        not seen[name] and { name = name, path = path, files = {} } or nil, true
    end
    if #submissions == #paths or naming == tostring then
      return submissions
    end
  end
  return {}
end

return M
