-- What an experiment is made of: the script, the code that it loads, and the data and variables that it reads.
--
-- A file under the script's folder is named from there, and any other by its whole path. A folder that is listed
-- counts by its names. A file is also known by the path that asked for it, with "./" before a relative one, since
-- the same words mean another file in another working folder, or after a link has been pointed elsewhere.
local files = require("moonlab.support.files")
local native = require("moonlab.native.sweep")
local system = require("moonlab.native.system")
local variables = require("moonlab.sweep.variables")

local M = {}

M.SCRIPT = "(script)"
---In place of a hash, for a file that is not there or cannot be read.
M.MISSING = "missing"

-- A file of this size is hashed again only when its size or its time has changed.
local WORTH_REMEMBERING = 1 << 20

---What a piece of the script does with files.
---@class moonlab.sweep.Watch
---@field found table<string, string> Hashes by name.
---@field data table<string, string> The real path of each name that is data.
---@field missing table<string, string> The path of each name that was looked for in vain.
---@field written table<string, true> Paths.
---@field started integer
---@field ran_programs? boolean

---@class moonlab.sweep.Sources
---@field script string Its absolute path.
---@field loaded table<string, string> Hashes by name, of what the top of the script used.
---@field package code string[] Paths.
---@field package ignored string[] Folders that hold no data of the experiment's.
---@field package remembered table<string, { size: integer, modified: number, hash: string }>
---@field package watch? moonlab.sweep.Watch
local Sources = {}
Sources.__index = Sources

---Whether the name stands for whatever its path means in the working folder.
---@param name string
---@return boolean
local function is_relative(name)
  return name:find("^%./") ~= nil
end

---@package
---@param name string
---@return string
function Sources:path_of(name)
  if name == M.SCRIPT then
    return self.script
  end
  return (name:find("^/") or is_relative(name)) and name or files.folder_of(self.script) .. "/" .. name
end

---@package
---@param path string A real path.
---@return string
function Sources:name_of(path)
  local prefix = files.folder_of(self.script) .. "/"
  if path == self.script then
    return M.SCRIPT
  end
  return path:sub(1, #prefix) == prefix and path:sub(#prefix + 1) or path
end

---The name of a path as the script wrote it.
---@param path string
---@return string
local function name_as_asked(path)
  return path:find("^/") and path or "./" .. path:gsub("^%./", "")
end

---@package
---@param path string
---@param real string
---@return string[]
function Sources:names_of(path, real)
  return { self:name_of(real), path ~= real and name_as_asked(path) or nil }
end

---@param name string
---@return string
function Sources:describe(name)
  local variable = variables.variable_of(name)
  if variable then
    return "the environment variable " .. variable
  end
  return name == M.SCRIPT and files.name_of(self.script) or (name:gsub("^%./", ""))
end

---@param folder string
---@return string?
local function hash_listing(folder)
  local names = {}
  for _, name in ipairs(files.list(folder)) do
    if not name:find("^%.") then
      table.insert(names, name)
    end
  end
  return system.hash(table.concat(names, "/"))
end

---The hash of a source as it is now.
---@param name string
---@return string
function Sources:hash_now(name)
  local variable = variables.variable_of(name)
  if variable then
    return variables.hash(variable)
  end
  local path = self:path_of(name)
  local facts = system.stat(path) or {}
  if facts.kind ~= "file" then
    return facts.kind == "folder" and hash_listing(path) or M.MISSING
  end
  local real = system.real_path(path) or path
  local known = self.remembered[real]
  if known and known.size == facts.size and known.modified == facts.modified then
    return known.hash
  end
  facts.hash = native.hash_file(path) or M.MISSING
  self.remembered[real] = facts.size >= WORTH_REMEMBERING and facts or nil
  return facts.hash
end

---The hash that a folder would now record. A run's relative path that leads nowhere from this working folder keeps
---the recorded one, until a run asks for it.
---@param name string
---@param recorded string?
---@return string
function Sources:updated_hash(name, recorded)
  if self.loaded[name] then
    return self.loaded[name]
  end
  local hash = self:hash_now(name)
  if hash == M.MISSING and is_relative(name) and recorded then
    return recorded
  end
  return hash
end

---Whether the code has `.name` in it.
---@param name string
---@return boolean
function Sources:read_field(name)
  for _, path in ipairs(self.code) do
    for field in files.read(path):gmatch("%.([%a_][%w_]*)") do
      if field == name then
        return true
      end
    end
  end
  return false
end

---@package
---@param name string
function Sources:add(name)
  local watch = assert(self.watch)
  if not (watch.found[name] or self.loaded[name]) then
    self.watch = nil -- hashing reads the folder or the variable again
    watch.found[name] = self:hash_now(name)
    self.watch = watch
  end
end

---@package
---@param path any
function Sources:note_code(path)
  local real = self.watch and type(path) == "string" and system.real_path(path)
  if real then
    table.insert(self.code, real)
    for _, name in ipairs(self:names_of(path, real)) do
      self:add(name)
    end
  end
end

---@package
---@param variable any
function Sources:note_variable(variable)
  local name = self.watch and variables.source_name(variable)
  if name then
    self:add(name)
  end
end

---The real path of a file that may not exist.
---@param path string
---@return string
local function intended_path(path)
  local folder = files.folder_of(path)
  local real = system.real_path(path)
  if real or folder == path then
    return real or path
  end
  return intended_path(folder) .. "/" .. files.name_of(path)
end

---@package
---@param path any
---@param is_written? boolean
function Sources:note_data(path, is_written)
  local watch = self.watch
  if not watch or type(path) ~= "string" or path:find("\0", 1, true) then
    return
  elseif is_written then
    watch.written[path] = true
    return
  end
  local real = intended_path(path)
  for _, folder in ipairs(self.ignored) do
    if (real .. "/"):sub(1, #folder + 1) == folder .. "/" then
      return
    end
  end
  if not files.kind(path) then
    watch.missing[name_as_asked(path)] = real
    return
  end
  for _, name in ipairs(self:names_of(path, real)) do
    watch.data[name] = real
    self:add(name)
  end
end

---Leaves a folder's files out from now on.
---@param folder string?
function Sources:ignore(folder)
  if folder then
    table.insert(self.ignored, intended_path(folder))
  end
end

---Starts to note the files that are used.
function Sources:start_watching()
  self.watch = { found = {}, data = {}, missing = {}, written = {}, started = os.time() }
end

---Gives the hashes of the files that were used. A file that the script wrote or removed is its own work, and no
---data. In a run, so is a new file that a program which it started may have written.
---@param accepted? table<string, string> For a run: the files that the folder knows.
---@return table<string, string>
function Sources:stop_watching(accepted)
  local watch, written = assert(self.watch), {}
  self.watch = nil
  for path in next, watch.written do
    written[intended_path(path)] = true
  end
  for name, real in next, watch.data do
    local facts = system.stat(real)
    local is_new = facts and accepted and not accepted[name] and facts.modified >= watch.started
    if written[real] or not facts or (is_new and watch.ran_programs) then
      watch.found[name] = nil
    end
  end
  for name, real in next, watch.missing do
    if not (written[real] or files.kind(real) or self.loaded[name]) and utf8.len(name) then
      watch.found[name] = M.MISSING
    end
  end
  return watch.found
end

---@param sources moonlab.sweep.Sources
local function observe_library(sources)
  local function note_code(path)
    sources:note_code(path)
  end
  local function note_read(path)
    sources:note_data(path)
  end
  local function note_written(path)
    sources:note_data(path, true)
  end
  local function note_opened(path, mode)
    sources:note_data(path, type(mode) == "string" and mode:find("[wa+]") ~= nil)
  end
  local function note_renamed(_, path)
    note_written(path)
  end
  local function note_program()
    if sources.watch then
      sources.watch.ran_programs = true
    end
  end
  local function note_variable(variable)
    sources:note_variable(variable)
  end
  local observers = {
    [_G] = { dofile = note_code, loadfile = note_code },
    [io] = { open = note_opened, lines = note_read, input = note_read, output = note_written, popen = note_program },
    [os] = { rename = note_renamed, execute = note_program, getenv = note_variable },
    [system] = { list = note_read, replace = note_written },
  }
  for library, by_name in next, observers do
    for name, observer in next, by_name do
      library[name] = native.observed(library[name], observer)
    end
  end
  native.observe_files(function(path, is_written)
    sources:note_data(path, is_written)
  end)
  for i = 2, #package.searchers do
    local searcher = package.searchers[i]
    package.searchers[i] = function(name) -- luacheck: ignore 122
      local loader, path = searcher(name)
      note_code(path)
      return loader, path
    end
  end
end

---This replaces the library's functions that take a path, for the rest of the process.
---@param script string
---@return moonlab.sweep.Sources
function M.new(script)
  script = files.absolute(script)
  local sources = { script = script, loaded = {}, code = { script }, remembered = {} }
  sources.ignored = { "/dev", "/proc", "/sys" }
  setmetatable(sources, Sources)
  sources:ignore(files.user_folder("cache"))
  sources.loaded[M.SCRIPT] = sources:hash_now(M.SCRIPT)
  observe_library(sources)
  return sources
end

return M
