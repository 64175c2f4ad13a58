-- The build stage: runs the C compiler, and keeps what it made in the cache, by the hash of what it was given.
local cache = require("moonlab.compiler.cache")
local files = require("moonlab.support.files")
local native = require("moonlab.native.compiler")
local programs = require("moonlab.process.programs")
local refusal = require("moonlab.compiler.refusal")
local system = require("moonlab.native.system")

local M = {}

local MOST_SECONDS, CANNOT_RUN = 120, 127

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
  return files.read(scratch .. "/rules.so")
end

---@param source string
---@return string path Of the shared library.
---@return string? scratch With no private folder to keep it in: one to remove once it is loaded.
function M.build(source)
  if not native.supported then
    refusal.raise(nil, "rules are compiled only on 64-bit little-endian machines")
  end
  local words, folder = command(), cache.folder()
  local name = "/" .. system.hash(table.concat(words, " ") .. "\n" .. source) .. ".so"
  if folder and cache.read(folder .. name) then
    return folder .. name
  end
  local scratch = folder and system.temporary_folder(folder .. "/build-")
  if not scratch then
    folder = nil
    scratch = system.temporary_folder((os.getenv("TMPDIR") or "/tmp") .. "/moonlab-rules-")
  end
  if not scratch then
    refusal.raise(nil, "there is no folder to compile in")
  end
  ---@cast scratch string
  local guard <close> = setmetatable({ folder = scratch }, SCRATCH)
  local path = (folder or scratch) .. name
  local written, reason = cache.write(path, compile(words, source, files.absolute(scratch)))
  if not written then
    refusal.raise(nil, reason --[[@as string]])
  end
  if folder then
    cache.prune(folder)
    return path
  end
  guard.folder = nil
  return path, scratch
end

return M
