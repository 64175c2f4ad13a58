-- The files that an experiment is made of: the script, and whatever it loads.
local files = require("moonlab.support.files")
local system = require("moonlab.native.system")

local M = {}

M.SCRIPT = "(script)"

---@class moonlab.sweep.Sources
---@field script string Its absolute path.
---@field loaded table<string, string> Hashes by name. A file under the script's folder has a relative name.
local Sources = {}
Sources.__index = Sources

---@param name string
---@return string
function Sources:path_of(name)
  if name == M.SCRIPT then
    return self.script
  end
  return name:find("^/") and name or files.folder_of(self.script) .. "/" .. name
end

---The hash of a file as it is now, or nil when it is gone.
---@param name string
---@return string?
function Sources:hash_now(name)
  local path = self:path_of(name)
  return files.kind(path) == "file" and system.hash(files.read(path)) or nil
end

---Whether one of the files has `.name` in it.
---@param name string
---@return boolean
function Sources:read_field(name)
  for file in next, self.loaded do
    for field in files.read(self:path_of(file)):gmatch("%.([%a_][%w_]*)") do
      if field == name then
        return true
      end
    end
  end
  return false
end

---@param path any
function Sources:note(path)
  local absolute = type(path) == "string" and system.real_path(path)
  if absolute then
    local prefix = files.folder_of(self.script) .. "/"
    local name = absolute:sub(1, #prefix) == prefix and absolute:sub(#prefix + 1) or absolute
    self.loaded[name] = self.loaded[name] or self:hash_now(name)
  end
end

---From now on, notes each file that `require`, `dofile` and `loadfile` read.
---@param script string
---@return moonlab.sweep.Sources
function M.watch(script)
  local sources = setmetatable({ script = files.absolute(script), loaded = {} }, Sources)
  sources.loaded[M.SCRIPT] = sources:hash_now(M.SCRIPT)
  for i = 2, #package.searchers do
    local searcher = package.searchers[i]
    package.searchers[i] = function(name) -- luacheck: ignore 122
      local loader, path = searcher(name)
      sources:note(path)
      return loader, path
    end
  end
  for _, name in ipairs({ "dofile", "loadfile" }) do
    local original = _G[name]
    _G[name] = function(path, ...)
      sources:note(path)
      return original(path, ...)
    end
  end
  return sources
end

return M
