-- The private folder in which builds, and the analyses that led to them, are kept between runs.
local files = require("moonlab.support.files")
local native = require("moonlab.native.compiler")
local system = require("moonlab.native.system")

local M = {}

local PRIVATE, OTHERS = tonumber("700", 8), tonumber("077", 8)
local MOST_FILES, MOST_BYTES = 400, 64 << 20
local ABANDONED_AFTER = 3600 -- seconds
local HASH_SIZE = 32

---Whoever can write to the folder can run code as its user, so one that others can open is not used.
---@return string? folder
function M.folder()
  local base = files.user_folder("cache")
  if not base then
    return nil
  end
  local folder = base .. "/rules"
  local found = pcall(files.make_folder, folder, PRIVATE) and system.stat(folder)
  if found and found.mine and found.mode & OTHERS == 0 and found.mode & PRIVATE == PRIVATE then
    return folder
  end
end

---Each file ends with the hash of all before it, which tells one that a crash or a full disk has damaged.
---@param path string
---@param bytes string
---@return boolean? written
---@return string? reason
function M.write(path, bytes)
  return system.replace(path, bytes .. system.hash(bytes))
end

---Also marks the file as lately used.
---@param path string
---@return string? bytes Nil when it is absent or damaged.
function M.read(path)
  local file <close> = io.open(path, "rb")
  local stored = file and file:read("a") or ""
  local bytes, hash = stored:sub(1, -HASH_SIZE - 1), stored:sub(-HASH_SIZE)
  if system.hash(bytes) == hash then
    native.touch(path)
    return bytes
  end
end

---Removes the files that were used longest ago, and the folders of compilers that were stopped.
---@param folder string
function M.prune(folder)
  local entries, bytes = {}, 0
  for _, name in ipairs(system.list(folder) or {}) do
    local path = folder .. "/" .. name
    local entry = system.stat(path)
    if entry and entry.kind == "folder" and os.time() - entry.modified > ABANDONED_AFTER then
      system.remove_tree(path)
    elseif entry and entry.kind == "file" then
      entry.path = path
      table.insert(entries, entry)
    end
  end
  table.sort(entries, function(a, b) return a.modified > b.modified end)
  for i, entry in ipairs(entries) do
    bytes = bytes + entry.size
    if i > MOST_FILES or (i > 1 and bytes > MOST_BYTES) then
      os.remove(entry.path)
    end
  end
end

return M
