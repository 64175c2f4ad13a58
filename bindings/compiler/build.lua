-- The build stage: runs the C compiler, and keeps what it made in a private folder, by the hash of what it was given.
local files = require("moonlab.support.files")
local native = require("moonlab.native.compiler")
local programs = require("moonlab.process.programs")
local refusal = require("moonlab.compiler.refusal")
local system = require("moonlab.native.system")

local M = {}

local PRIVATE, OTHERS = tonumber("700", 8), tonumber("077", 8)
local MOST_FILES, MOST_BYTES, ABANDONED_AFTER = 400, 64 << 20, 3600
local HASH_SIZE, MOST_SECONDS, CANNOT_RUN = 32, 120, 127

-- Floats must round as in Lua: no fused operations, and no function of libm worked out by the compiler.
local FLAGS = [[-std=gnu11 -O2 -shared -fPIC -pipe -nostdlib -ffp-contract=off -ffreestanding -fno-math-errno
  -fno-trapping-math -fno-plt -fno-stack-protector -ftree-vectorize -fpeel-loops
  -Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion
  --param=max-completely-peeled-insns=400 --param=max-peel-branches=80]]

local SCRATCH = {
  __close = function(guard) return guard.folder and system.remove_tree(guard.folder) end,
}

---@return string[] words
local function command()
  local words = {}
  for word in ("%s %s %s %s"):format("cc", FLAGS, native.flags, os.getenv("MOONLAB_CFLAGS") or ""):gmatch("%S+") do
    words[#words + 1] = word
  end
  return words
end

---Whoever can write to the folder can run code as its user.
---@return string? folder
local function private_folder()
  local base = files.user_folder("cache")
  local folder = base and base .. "/rules"
  local facts = folder and pcall(files.make_folder, folder, PRIVATE) and system.stat(folder)
  return facts and facts.mine and facts.mode & OTHERS == 0 and facts.mode & PRIVATE == PRIVATE and folder or nil
end

---A build ends with the hash of all before it, which tells one that a crash or a full disk has damaged.
---@param path string
---@return boolean
local function is_whole(path)
  local file <close> = io.open(path, "rb")
  local bytes = file and file:read("a") or ""
  return #bytes > HASH_SIZE and system.hash(bytes:sub(1, -HASH_SIZE - 1)) == bytes:sub(-HASH_SIZE)
end

---Removes the builds that were used longest ago, and the folders of compilers that were stopped.
---@param folder string
local function prune(folder)
  local entries, bytes = {}, 0
  for _, name in ipairs(system.list(folder) or {}) do
    local entry = system.stat(folder .. "/" .. name)
    if entry and entry.kind == "folder" and os.time() - entry.modified > ABANDONED_AFTER then
      system.remove_tree(folder .. "/" .. name)
    elseif entry and entry.kind == "file" then
      entry.name, entries[#entries + 1] = name, entry
    end
  end
  table.sort(entries, function(a, b) return a.modified > b.modified end)
  for i, entry in ipairs(entries) do
    bytes = bytes + entry.size
    if i > MOST_FILES or i > 1 and bytes > MOST_BYTES then
      os.remove(folder .. "/" .. entry.name)
    end
  end
end

---@param words string[]
---@param source string
---@param scratch string
---@return string library
local function compile(words, source, scratch)
  table.move({ "-o", "rules.so", "-x", "c", "-" }, 1, 5, #words + 1, words)
  local run = programs.run(words, {
    input = source, folder = scratch, environment = { "TMPDIR=" .. scratch, "LC_ALL=C" }, seconds = MOST_SECONDS,
  })
  if run.code == CANNOT_RUN then
    refusal.raise(nil, "there is no C compiler: install one that answers to cc")
  elseif run.signal then
    refusal.raise(nil, ("the C compiler was killed, or took over %d s"):format(MOST_SECONDS))
  elseif run.code ~= 0 then
    refusal.raise(nil, "the C compiler failed: "
      .. (run.errors:match("[^\n]*error[^\n]*") or run.errors:match("[^\n]*")))
  end
  local library = files.read(scratch .. "/rules.so")
  return library .. system.hash(library)
end

---@param source string
---@return string path Of the shared library.
---@return string? scratch With no private folder to keep it in: one to remove once it is loaded.
function M.build(source)
  if not native.supported then
    refusal.raise(nil, "rules are compiled only on 64-bit little-endian machines")
  end
  local words, folder = command(), private_folder()
  local name = "/" .. system.hash(table.concat(words, " ") .. "\n" .. source) .. ".so"
  if folder and is_whole(folder .. name) then
    native.touch(folder .. name)
    return folder .. name
  end
  local scratch = folder and system.temporary_folder(folder .. "/build-")
  local is_kept = scratch ~= nil
  scratch = scratch or system.temporary_folder((os.getenv("TMPDIR") or "/tmp") .. "/moonlab-rules-")
  if not scratch then
    refusal.raise(nil, "there is no folder to compile in")
  end
  ---@cast scratch string
  local guard <close> = setmetatable({ folder = scratch }, SCRATCH)
  local path = (is_kept and folder or scratch) .. name
  local written, reason = system.replace(path, compile(words, source, files.absolute(scratch)))
  if not written then
    refusal.raise(nil, reason)
  elseif is_kept then
    prune(folder --[[@as string]])
  end
  guard.folder = is_kept and scratch or nil
  return path, not is_kept and scratch or nil
end

return M
