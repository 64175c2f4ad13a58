-- Writing to a sweep's folder, safely beside other sweeps on any number of machines.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local options = require("moonlab.support.options")
local plan = require("moonlab.sweep.plan")
local records = require("moonlab.sweep.records")
local refuse = require("moonlab.support.arguments").refuse
local sources_of = require("moonlab.sweep.sources")
local system = require("moonlab.native.system")

local M = {}

-- Bytes of the lock file. Each run has one too, far above these.
local IN_USE, MANIFEST = 0, 1
-- Waiting for the disk is worth it for a run that took longer than the wait.
local WORTH_A_FLUSH = 0.1
local NAMES_SHOWN = 5

---@class moonlab.sweep.Folder
---@field path string
---@field sources moonlab.sweep.Sources
---@field accepted table<string, string> The hashes of the files that its results were made with.
---@field package usual_hash? string
---@field package in_use? any A lock.
local Folder = {}
Folder.__index = Folder

---@param byte integer
---@param shared? boolean
---@return any lock A closable lock, or false.
function Folder:lock(byte, shared)
  local lock, reason = system.lock(self.path .. "/lock", byte, shared)
  if lock == nil then
    errors.raise("cannot lock %s", reason)
  end
  return lock
end

---@package
---@return any lock
function Folder:await_manifest()
  while true do
    local lock = self:lock(MANIFEST)
    if lock then
      return lock
    end
    system.sleep(0.005)
  end
end

---@package
---@param names string[] Of sources.
---@param version? string The other version of moonlab that made the runs.
function Folder:refuse_change(names, version)
  local shown = {}
  for _, name in ipairs(names) do
    shown[self.sources:describe(name)] = true
  end
  if version then
    shown[("moonlab (%s then, %s now)"):format(version, core.version)] = true
  end
  names = errors.names(shown)
  local list = table.concat(names, ", ", 1, math.min(#names, NAMES_SHOWN))
  refuse(
    "%s changed since the runs in %s were made. Add one of:\n"
      .. "  --keep   the old runs still count\n"
      .. "  --fresh  set them aside in %s/previous, and start again",
    #names > NAMES_SHOWN and ("%s and %d more"):format(list, #names - NAMES_SHOWN) or list,
    self.path,
    self.path
  )
end

---The tasks that have no result yet. A run that failed is tried again.
---@param path string
---@param tasks moonlab.sweep.Task[]
---@return moonlab.sweep.Task[]
function M.unfinished(path, tasks)
  local done, left = {}, {}
  for _, run in ipairs((records.runs(path))) do
    done[plan.task(run.parameters, run.seed).id] = run.status == "ok"
  end
  for _, task in ipairs(tasks) do
    if not done[task.id] then
      table.insert(left, task)
    end
  end
  return left
end

---The sources that are no longer what the manifest says.
---@param manifest moonlab.sweep.Manifest?
---@param sources moonlab.sweep.Sources
---@return string[]
local function differing(manifest, sources)
  local names, accepted = {}, manifest and manifest.sources or { [sources_of.SCRIPT] = "unknown" }
  for _, name in ipairs(errors.names(accepted)) do
    if sources:updated_hash(name, accepted[name]) ~= accepted[name] then
      table.insert(names, name)
    end
  end
  return names
end

---@param path string
---@return moonlab.sweep.Run? run
local function any_result(path)
  for _, run in ipairs((records.runs(path))) do
    if run.status == "ok" then
      return run
    end
  end
  return nil
end

---What keeps the tasks from joining the folder's results. Another version of moonlab may give other results, which
---matters only when there are runs to add.
---@param path string
---@param sources moonlab.sweep.Sources
---@param tasks moonlab.sweep.Task[]
---@return string[] names The sources that have changed.
---@return string? version The other version that made the results.
function M.changed(path, sources, tasks)
  local manifest = records.manifest(path)
  local names, version = differing(manifest, sources), manifest and manifest.moonlab
  if #names == 0 and version == core.version then
    return {}
  end
  local result = any_result(path)
  if not result then
    return {}
  end
  version = version or result.moonlab
  if version ~= core.version and #M.unfinished(path, tasks) > 0 then
    return names, version
  end
  return names
end

---The manifest is copied and the runs move in one step, so no crash leaves them half moved.
---@package
function Folder:set_aside()
  local number = 1
  while files.kind(("%s/previous/%d/runs"):format(self.path, number)) do
    number = number + 1
  end
  local aside = ("%s/previous/%d"):format(self.path, number)
  files.make_folder(aside)
  if files.kind(self.path .. "/sweep.json") then
    files.write(aside .. "/sweep.json", files.read(self.path .. "/sweep.json"), true)
  end
  assert(os.rename(self.path .. "/runs", aside .. "/runs"))
  print("The earlier runs are now in " .. aside)
end

---@package
---@param manifest moonlab.sweep.Manifest
function Folder:write_manifest(manifest)
  files.write(self.path .. "/sweep.json", json.encode(manifest, 2) .. "\n", true)
  self.accepted = manifest.sources
end

---@param path string
---@param sources moonlab.sweep.Sources
---@param tasks moonlab.sweep.Task[]
---@param settings { keep?: boolean, fresh?: boolean, title?: string }
---@return moonlab.sweep.Folder
function M.open(path, sources, tasks, settings)
  local folder = setmetatable({ path = path, sources = sources }, Folder)
  files.make_folder(path)
  local _ <close> = folder:await_manifest()
  local old, changed, version = records.manifest(path), M.changed(path, sources, tasks)
  if (changed[1] or version) and not (settings.keep or settings.fresh) then
    folder:refuse_change(changed, version)
  end
  local manifest = { format = records.FORMAT, version = records.VERSION, title = settings.title, sources = {} }
  manifest.script, manifest.moonlab = files.name_of(sources.script), core.version
  if old and old.moonlab ~= core.version and not (settings.keep or settings.fresh or M.unfinished(path, tasks)[1]) then
    manifest.moonlab = old.moonlab -- this version adds nothing
  end
  local known = sources.loaded
  if old and not settings.fresh then
    known = options.merge(old.sources, sources.loaded)
  end
  for name, hash in next, known do
    manifest.sources[name] = sources:updated_hash(name, not settings.keep and hash or nil)
  end
  -- A sweep that has stored nothing yet may still be making its first results from the old sources.
  local is_other = old and (differing(old, sources)[1] or (old.moonlab or manifest.moonlab) ~= manifest.moonlab)
  if settings.fresh or is_other or changed[1] or version then
    local alone <close> = folder:lock(IN_USE)
    if not alone then
      refuse("another sweep is running in %s. Stop it first, or choose another folder.", path)
    elseif settings.fresh and files.kind(path .. "/runs") then
      folder:set_aside()
    end
  end
  folder.in_use, folder.accepted = folder:lock(IN_USE, true) or nil, manifest.sources
  if not (old and json.encode(old) == json.encode(manifest)) then
    folder:write_manifest(manifest)
  end
  files.make_folder(path .. "/runs")
  sources:ignore(path .. "/runs")
  return folder
end

---Lets other sweeps change the folder, when this one will do no runs itself.
function Folder:leave()
  local _ <close> = self.in_use
  self.in_use = nil
end

---Adds the files that a run used, and stops the sweep when one has changed under it.
---@param used table<string, string>
function Folder:accept(used)
  local new, changed = {}, {}
  for name in next, used do
    if not self.accepted[name] then
      table.insert(new, name)
      self.sources:hash_now(name) -- so that later runs, which are copies of this process, need not hash it
    end
  end
  if new[1] then
    local _ <close> = self:await_manifest()
    local manifest = assert(records.manifest(self.path))
    for _, name in ipairs(new) do
      manifest.sources[name] = manifest.sources[name] or used[name]
    end
    self:write_manifest(manifest)
  end
  for name, hash in next, used do
    if self.accepted[name] ~= hash then
      table.insert(changed, name)
    end
  end
  if changed[1] then
    self:refuse_change(changed)
  end
end

---One hash for all the files that a run was made with.
---@param used table<string, string> Beyond those of the script's top.
---@return string
function Folder:hash_of_sources(used)
  if next(used) then
    return system.hash(json.encode(options.merge(self.sources.loaded, used)))
  end
  self.usual_hash = self.usual_hash or system.hash(json.encode(self.sources.loaded))
  return self.usual_hash
end

---@param task moonlab.sweep.Task
---@return string
function Folder:folder_of(task)
  return self.path .. "/runs/" .. task.id
end

---@param task moonlab.sweep.Task
---@return any lock False while another sweep is doing this run.
function Folder:claim(task)
  return self:lock(tonumber(system.hash(task.id):sub(1, 15), 16) + MANIFEST + 1)
end

---@param task moonlab.sweep.Task
---@return moonlab.sweep.Run?
function Folder:stored(task)
  local path = self:folder_of(task) .. ".json"
  return files.kind(path) and records.parse(files.read(path)) or nil
end

---@param task moonlab.sweep.Task
---@param run moonlab.sweep.Run
function Folder:store(task, run)
  run.parameters = setmetatable(run.parameters, json.object)
  run.results = setmetatable(run.results, json.object)
  files.write(self:folder_of(task) .. ".json", json.encode(run, 1) .. "\n", run.seconds > WORTH_A_FLUSH)
end

return M
