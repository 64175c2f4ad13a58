-- Reads zip files that anyone may have made, within limits, and writes them. Each function raises when it fails.
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local native = require("moonlab.native.archive")
local text = require("moonlab.support.text")

local M = {}

local MEGABYTE = 1 << 20

---@class moonlab.archive.Limits
---@field entries? number The most entries; 10,000 by default.
---@field megabytes? number The most that all reads may unpack to; 256 by default.

---What has been used of the limits. A zip that is opened inside another shares its budget.
---@class moonlab.archive.Budget
---@field most_entries number
---@field most_bytes number
---@field entries integer
---@field bytes integer

---@class moonlab.archive.Entry
---@field name string A relative path in UTF-8, with "/" between its parts, which stays inside a folder.
---@field size integer In bytes, as the zip claims. Reading stops as soon as more comes out.
---@field time integer When the file was last changed, as `os.time` counts.
---@field executable boolean
---@field index integer Its place in the zip.

---@class moonlab.archive.Zip
---@field name string What messages call it.
---@field entries moonlab.archive.Entry[] Its files in their order, without folders.
---@field left_out { name: string, reason: string }[] Links, and files whose names are unsafe or taken.
---@field package by_name table<string, moonlab.archive.Entry>
---@field package budget moonlab.archive.Budget
---@field package handle userdata
local Zip = { __name = "archive.Zip" }
Zip.__index = Zip

---The name as a path that stays inside the folder that it is unpacked in.
---@param name string
---@return string? path
local function safe_path(name)
  -- Some Windows programs write backslashes, which the format forbids.
  local path, parts = name:gsub("\\", "/"), {}
  if path:find("^/") or path:find("^%a:/") or path:find("%c") then
    return nil
  end
  for part in path:gmatch("[^/]+") do
    if part == ".." then
      return nil
    elseif part ~= "." then
      table.insert(parts, part)
    end
  end
  return parts[1] and table.concat(parts, "/")
end

---@param zip moonlab.archive.Zip
---@param index integer
local function list_entry(zip, index)
  local found, fault = native.describe(zip.handle, index)
  if not found then
    errors.raise("cannot read %s: %s", zip.name, fault)
  elseif found.type == "folder" or found.name:find("[/\\]$") then
    return
  end
  local path, reason = safe_path(found.name), nil
  if found.type == "link" then
    reason = "it is a link"
  elseif not path then
    reason = "its name is not a path inside the zip"
  elseif zip.by_name[path] then
    reason = "an earlier file has the same name"
  else
    local entry = { name = path, size = found.size, time = found.time, executable = found.executable, index = index }
    zip.by_name[path] = entry
    table.insert(zip.entries, entry)
  end
  if reason then
    table.insert(zip.left_out, { name = text.valid(found.name):gsub("%c", "?"), reason = reason })
  end
end

---@param name string
---@param budget moonlab.archive.Budget
---@param handle userdata?
---@param count integer|string The number of entries, or why there is no handle.
---@return moonlab.archive.Zip
local function new_zip(name, budget, handle, count)
  if not handle then
    errors.raise("cannot read %s: %s", name, count)
  elseif budget.entries + count > budget.most_entries then
    native.close(handle)
    errors.raise("cannot read %s: it is past the limit of %s entries.", name, text.number(budget.most_entries))
  end
  budget.entries = budget.entries + count
  local zip = { name = name, budget = budget, handle = handle, entries = {}, left_out = {}, by_name = {} }
  setmetatable(zip, Zip)
  for index = 1, count do
    list_entry(zip, index)
  end
  return zip
end

---@param limits? moonlab.archive.Limits
---@return moonlab.archive.Budget
local function new_budget(limits)
  limits = limits or {}
  local most_bytes = (limits.megabytes or 256) * MEGABYTE
  return { most_entries = limits.entries or 10000, most_bytes = most_bytes, entries = 0, bytes = 0 }
end

---Opens a file, which stays open until the zip is closed or collected. Do not read it from two processes.
---@param path string
---@param limits? moonlab.archive.Limits
---@return moonlab.archive.Zip
function M.open(path, limits)
  return new_zip(path, new_budget(limits), native.open_file(path))
end

---@param bytes string
---@param name string What messages call it.
---@param limits? moonlab.archive.Limits
---@return moonlab.archive.Zip
function M.parse(bytes, name, limits)
  return new_zip(name, new_budget(limits), native.open_bytes(bytes))
end

---Whether these first bytes of a file are those of a zip.
---@param bytes string
---@return boolean
function M.is_zip(bytes)
  return bytes:find("^PK\3\4") ~= nil or bytes:find("^PK\5\6") ~= nil
end

---@param name string
---@return moonlab.archive.Entry?
function Zip:find(name)
  return self.by_name[name]
end

---@param name string An entry's.
---@return string bytes
function Zip:read(name)
  local entry = self.by_name[name] or errors.raise("cannot read %s: it does not hold %s.", self.name, name)
  local budget = self.budget
  if entry.size > budget.most_bytes - budget.bytes then
    local limit = text.number(budget.most_bytes / MEGABYTE)
    errors.raise("cannot read %s in %s: the zip unpacks to more than the limit of %s MB.", name, self.name, limit)
  end
  budget.bytes = budget.bytes + entry.size
  local bytes, fault = native.read(self.handle, entry.index, entry.size)
  fault = fault or "it is damaged (it is larger than the zip says)."
  return bytes or errors.raise("cannot read %s in %s: %s", name, self.name, fault)
end

---Opens a zip inside this one. It shares this one's limits, unless it is given its own.
---@param name string An entry's.
---@param limits? moonlab.archive.Limits
---@return moonlab.archive.Zip
function Zip:open(name, limits)
  local budget = limits and new_budget(limits) or self.budget
  return new_zip(self.name .. "/" .. name, budget, native.open_bytes(self:read(name)))
end

function Zip:close()
  native.close(self.handle)
end
Zip.__close = Zip.close

---@class moonlab.archive.NewEntry
---@field name string A relative path in UTF-8.
---@field bytes string
---@field executable? boolean

---The bytes of a zip. The same entries always give the same bytes.
---@param entries moonlab.archive.NewEntry[]
---@return string
function M.pack(entries)
  local checked, taken = {}, {}
  for i, entry in ipairs(entries) do
    if safe_path(entry.name) ~= entry.name or not utf8.len(entry.name) then
      errors.raise('cannot make a zip: "%s" is not a relative path in UTF-8.', text.valid(entry.name))
    elseif taken[entry.name] then
      errors.raise('cannot make a zip: two files are named "%s".', entry.name)
    end
    checked[i], taken[entry.name] = { entry.name, entry.bytes, entry.executable }, true
  end
  if not checked[1] then
    errors.raise("cannot make a zip of no files.")
  end
  local bytes, fault = native.pack(checked)
  return bytes or errors.raise("cannot make a zip: %s", fault)
end

---Replaces the file whole or not at all.
---@param path string
---@param entries moonlab.archive.NewEntry[]
function M.write(path, entries)
  files.write(path, M.pack(entries))
end

return M
