-- The files of a folder or a zip, as one flat list. Nothing is unpacked to the disk, and no link is followed.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local MOST_ENTRIES, DEEPEST = 100000, 10
local OUTER_ZIP = { entries = MOST_ENTRIES, megabytes = 8192 }
local INNER_ZIP = { entries = 2000, megabytes = 64 }

---@class moonlab.grade.File
---@field path string With "/" between its parts.
---@field size integer
---@field read? fun(): string Nil when it is left out.
---@field left_out? string Why.
---@field unzipped? boolean It comes from a zip among the files.

---What editors and operating systems leave beside a person's files.
---@param path string
---@return boolean
local function is_litter(path)
  -- Moodle names a folder after its student, and one who has no first name is often given a dot.
  local parts = ("/" .. path .. "/"):gsub("/%.([^_/][^/]*_assignsubmission_)", "/%1")
  return (parts:find("/%.[^./]") or parts:find("/__MACOSX/", 1, true)) ~= nil
end

---@param path string
---@param name string
---@param size integer
---@return moonlab.grade.File
local function on_disk(path, name, size)
  local function read()
    return files.read(path)
  end
  return { path = name, size = size, read = read }
end

---A link could lead to the assignment, or to another student's work.
---@param name string
---@return moonlab.grade.File
local function link(name)
  return { path = name, size = 0, left_out = "it is a link" }
end

---@param root string Absolute.
---@param prefix string
---@param depth integer
---@param found moonlab.grade.File[]
local function gather(root, prefix, depth, found)
  local names = system.list(root .. "/" .. prefix)
  if not names or depth > DEEPEST then
    table.insert(found, { path = prefix, size = 0, left_out = names and "it lies too deep" or "it cannot be read" })
    return
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local path = root .. "/" .. prefix .. name
    if not is_litter(name) then
      local facts = system.real_path(path) == path and system.stat(path)
      if not facts then
        table.insert(found, link(prefix .. name))
      elseif facts.kind == "file" then
        table.insert(found, on_disk(path, prefix .. name, facts.size))
      elseif facts.kind == "folder" then
        gather(root, prefix .. name .. "/", depth + 1, found)
      end
    end
    if #found > MOST_ENTRIES then
      errors.raise("%s holds more than %s files.", root, text.number(MOST_ENTRIES))
    end
  end
end

---@param zip moonlab.archive.Zip
---@param prefix string
---@return moonlab.grade.File[]
local function of_zip(zip, prefix)
  local found = {}
  for _, entry in ipairs(zip.entries) do
    local function read()
      return zip:read(entry.name)
    end
    if not is_litter(entry.name) then
      table.insert(found, { path = prefix .. entry.name, size = entry.size, read = read })
    end
  end
  for _, entry in ipairs(zip.left_out) do
    if not is_litter(entry.name) then
      table.insert(found, { path = prefix .. entry.name, size = 0, left_out = entry.reason })
    end
  end
  return found
end

---@param path string
---@return boolean
function M.is_zip(path)
  return path:lower():find("%.zip$") ~= nil
end

---The files in a folder or a zip, or else the one file.
---@param path string
---@return moonlab.grade.File[]
function M.list(path)
  local facts, name = system.stat(path), files.name_of(path)
  if facts and facts.kind == "folder" then
    local found = {}
    gather(files.absolute(path), "", 1, found)
    return found
  end
  local folder = files.absolute(files.folder_of(path)):gsub("/$", "")
  if not facts or system.real_path(path) ~= folder .. "/" .. name then
    return { link(name) }
  elseif facts.kind ~= "file" then
    return { { path = name, size = 0, left_out = "it is no ordinary file" } }
  elseif M.is_zip(path) then
    return of_zip(require("moonlab.archive").open(path, OUTER_ZIP), "")
  end
  return { on_disk(path, name, facts.size) }
end

---One student's files, with each zip among them opened as a folder of its name. They share one limit.
---@param found moonlab.grade.File[]
---@return moonlab.grade.File[]
function M.with_zips_opened(found)
  local opened, waiting, bytes, count = {}, table.move(found, 1, #found, 1, {}), 0, 0
  for _, file in ipairs(waiting) do
    if file.read and M.is_zip(file.path) then
      bytes = bytes + file.size
      local _, depth = file.path:lower():gsub("%.zip/", "")
      if bytes > INNER_ZIP.megabytes << 20 or count > INNER_ZIP.entries or depth > 2 then
        local message = "%s is past the limits on a student's zips: %d MB, %d files and three deep."
        errors.raise(message, file.path, INNER_ZIP.megabytes, INNER_ZIP.entries)
      end
      local zip = require("moonlab.archive").parse(file.read(), file.path, INNER_ZIP)
      for _, inner in ipairs(of_zip(zip, file.path .. "/")) do
        inner.unzipped, count = true, count + 1
        table.insert(waiting, inner)
      end
    else
      table.insert(opened, file)
    end
  end
  return opened
end

return M
