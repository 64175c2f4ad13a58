-- Files and folders. Each function raises when it fails.
local errors = require("moonlab.support.errors")
local system = require("moonlab.native.system")

local M = {}

---@generic T
---@param doing string
---@param value T?
---@param reason? string
---@return T
local function checked(doing, value, reason)
  if value == nil then
    errors.raise("%s%s", doing, reason)
  end
  return value
end

---@param path string
---@return "file"|"folder"|"other"|nil kind Nil when nothing is there.
function M.kind(path)
  local facts = system.stat(path)
  return facts and facts.kind
end

---@param path string
---@return string
function M.read(path)
  local file <close> = checked("cannot read ", io.open(path, "rb"))
  return checked("cannot read " .. path .. ": ", file:read("a"))
end

---Replaces the file whole or not at all.
---@param path string
---@param bytes string
---@param durable? boolean Also wait until it is on the disk.
function M.write(path, bytes, durable)
  checked("", system.replace(path, bytes, durable))
end

---@param folder string
---@return string[] names Sorted.
function M.list(folder)
  local names = checked("cannot list ", system.list(folder))
  table.sort(names)
  return names
end

---@param path string
---@return string
function M.folder_of(path)
  return path:match("^(.*[^/])/+[^/]+/*$") or (path:find("^/") and "/" or ".")
end

---@param path string
---@return string
function M.name_of(path)
  return path:match("([^/]+)/*$") or path
end

---@param path string Of something that exists.
---@return string
function M.absolute(path)
  return checked("cannot find ", system.real_path(path))
end

---Makes the folder and those above it, unless they are there.
---@param path string
---@param mode? integer
function M.make_folder(path, mode)
  if M.kind(path) == "folder" then
    return
  elseif M.folder_of(path) ~= path then
    M.make_folder(M.folder_of(path), mode)
  end
  local made, reason = system.make_folder(path, mode)
  checked("cannot make the folder ", made or M.kind(path) == "folder" or nil, reason)
end

---moonlab's own folder under an XDG base folder. It may not exist yet.
---@param purpose "cache"|"state"
---@return string? path Nil for a user with no home.
function M.user_folder(purpose)
  local base, home = os.getenv("XDG_" .. purpose:upper() .. "_HOME"), os.getenv("HOME")
  if not (base and base:find("^/")) then
    base = home and home .. (purpose == "cache" and "/.cache" or "/.local/state")
  end
  return base and base .. "/moonlab"
end

---@param folder { path: string, owner: integer }
local function remove_folder(folder)
  if folder.owner == system.pid() then -- a forked child collects its parent's handles too
    system.remove_tree(folder.path)
  end
end

---A private folder that is removed when the handle is closed or collected.
---@return { path: string }
function M.temporary_folder()
  local prefix = (os.getenv("TMPDIR") or "/tmp") .. "/moonlab-"
  local path = checked("cannot make the folder ", system.temporary_folder(prefix))
  return setmetatable({ path = path, owner = system.pid() }, { __close = remove_folder, __gc = remove_folder })
end

return M
