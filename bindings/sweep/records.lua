-- Reading a sweep's folder. docs/experiments.md gives the format.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")

local M = {}

M.FORMAT, M.VERSION = "moonlab sweep", 1

---One finished run, as it is stored.
---@class moonlab.sweep.Run
---@field id string Names its file, and its folder under runs/.
---@field parameters table<string, any> Its configuration.
---@field seed integer From 1.
---@field status "ok"|"failed"|"timeout" How it ended.
---@field results table<string, number|string|boolean|number[]> What `run` returned.
---@field error? string The message and traceback, unless it is "ok".
---@field seconds number Wall time.
---@field started string In UTC, as ISO 8601.
---@field moonlab string The version that ran it.
---@field hash string Of the script and the files that it loaded.

---@class moonlab.sweep.Manifest
---@field format string
---@field version integer
---@field script string
---@field title? string
---@field moonlab? string The version that may add runs. Without it, the runs' own version counts.
---@field sources table<string, string>

---@param map any
---@param accepts fun(value: any): boolean
---@return boolean
local function is_map_of(map, accepts)
  if type(map) ~= "table" then
    return false
  end
  for name, value in next, map do
    if type(name) ~= "string" or not accepts(value) then
      return false
    end
  end
  return true
end

---Whether a value may be a result: a number, a string, a boolean or a list of numbers.
---@param value any
---@return boolean
function M.is_result(value)
  if type(value) ~= "table" then
    return type(value) == "number" or type(value) == "string" or type(value) == "boolean"
  end
  local count = 0
  for _ in next, value do
    count = count + 1
    if type(rawget(value, count)) ~= "number" then
      return false
    end
  end
  return true
end

---@param value any
---@return boolean
local function is_string(value)
  return type(value) == "string"
end

---@param value any
---@return boolean
local function is_parameter(value)
  if type(value) == "table" then
    return (pcall(core.key, value))
  end
  return value == value
end

local STATUSES = { ok = true, failed = true, timeout = true }

---@param bytes string
---@return moonlab.sweep.Run? run Nil when it is damaged.
function M.parse(bytes)
  local run = json.decode(bytes)
  local whole = type(run) == "table"
    and STATUSES[run.status]
    and math.type(run.seed) == "integer"
    and type(run.seconds) == "number"
    and (run.status == "ok" or is_string(run.error))
    and is_map_of(run.parameters, is_parameter)
    and is_map_of(run.results, M.is_result)
  return whole and run or nil
end

---@param folder string
---@return moonlab.sweep.Manifest? manifest Nil when the folder holds no sweep.
function M.manifest(folder)
  local path = folder .. "/sweep.json"
  if not files.kind(path) then
    return nil
  end
  local manifest = json.decode(files.read(path))
  local is_ours = type(manifest) == "table" and manifest.format == M.FORMAT and math.type(manifest.version)
  if is_ours and manifest.version > M.VERSION then
    errors.raise(
      "%s is in format %s, and this moonlab reads up to %d. Upgrade it.",
      folder,
      manifest.version,
      M.VERSION
    )
  elseif not (is_ours and is_map_of(manifest.sources, is_string) and is_string(manifest.script)) then
    errors.raise("%s is damaged, or is not moonlab's. Remove it and run the sweep again with --keep.", path)
  end
  manifest.title = is_string(manifest.title) and manifest.title or nil
  manifest.moonlab = is_string(manifest.moonlab) and manifest.moonlab or nil
  return manifest
end

---A run that is there twice, as after a file was copied, counts once.
---@param folder string
---@return moonlab.sweep.Run[] runs
---@return string[] damaged The paths of files that cannot be read.
function M.runs(folder)
  local runs, damaged, places = {}, {}, {}
  if not files.kind(folder .. "/runs") then
    return runs, damaged
  end
  for _, name in ipairs(files.list(folder .. "/runs")) do
    local id, path = name:match("^([^.].*)%.json$"), folder .. "/runs/" .. name
    local run = id and M.parse(files.read(path))
    if run then
      local key = core.key(run.parameters) .. run.seed
      local place = places[key] or #runs + 1
      if not (runs[place] and runs[place].status == "ok") then
        runs[place], places[key], run.id = run, place, id
      end
    elseif id then
      damaged[#damaged + 1] = path
    end
  end
  return runs, damaged
end

return M
