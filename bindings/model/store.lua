-- Saving and loading. A kind that can be saved lists its fields once, and they are checked on the way back.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.model.StoredKind
---@field name string Such as "tree.Tree". Requiring that module must define the kind.
---@field report fun(thing: any): string
---@field saved table<string, moonlab.OptionType> The fields of its file.
---@field optional? table<string, moonlab.OptionType> Those that a file may lack.
---@field fields fun(thing: any): table, integer? A table that has those fields, and their format if it is not 1.
---@field restore fun(fields: table): table Makes the thing again. What it raises is reported as damage.
---@field exports? table<string, fun(thing: any): string> Other formats that `save` writes: their bytes, by ending.

---@type table<string, moonlab.model.StoredKind>
M.kinds = {}

---What its file holds.
---@param thing table
---@return table fields
---@return integer? format
function M.fields(thing)
  local kind, fields = M.kinds[kinds.of(thing)], {}
  local source, format = kind.fields(thing)
  for name in next, options.merge(kind.saved, kind.optional) do
    fields[name] = source[name]
  end
  return fields, format
end

local ADVICE = {
  document = " For its text, write tostring(model) to the file.",
  model = ' Only a net on its own can also be saved as ".onnx".',
  picture = " For its picture, use plot.save(model, path).",
}

---@param ending string
local function refuse_other_formats(ending)
  local family = ending:lower() == "txt" and "document" or require("moonlab.data.endings").family_of(ending:lower())
  if family then
    local wording = 'save: ".%s" names a format that save does not write. End the name in ".model".%s'
    errors.raise(wording, ending, ADVICE[family] or "")
  end
end

---What `moonlab.load` can read back.
---@class moonlab.Stored
local Stored = {}

---Writes it to a file for `moonlab.load`, whole or not at all.
---@param path string Such as "iris.model". A net also writes ".onnx", for other programs. An ending that names any
---other format is refused.
function Stored:save(path)
  local ending = options.argument("save", "the path", path, options.path):match("%.(%w+)$") or ""
  local name = kinds.of(self) --[[@as string]]
  local export = (M.kinds[name].exports or {})[ending:lower()]
  local bytes
  if export then
    bytes = export(self)
  else
    refuse_other_formats(ending)
    bytes = require("moonlab.model.file").encode(name, M.fields(self))
  end
  require("moonlab.support.files").write(path, bytes, true)
end

---Defines a kind that has `save`.
---@param kind moonlab.model.StoredKind
---@return table class
function M.define(kind)
  local class = kinds.define(kind.name, kind.report)
  M.kinds[kind.name], class.save = kind, Stored.save
  return class
end

---For a restore function: raises unless the fields make sense.
---@param holds any
---@param complaint string
function M.expect(holds, complaint)
  if not holds then
    error(complaint, 0)
  end
end

---The described fields of a table from a file.
---@param fields table
---@param required table<string, moonlab.OptionType>
---@param optional? table<string, moonlab.OptionType>
---@return table
function M.checked(fields, required, optional)
  local checked, all = {}, options.merge(required, optional)
  for _, name in ipairs(errors.names(all)) do
    local value = fields[name]
    if value ~= nil or required[name] then
      M.expect(all[name].accepts(value), ('its field "%s" is not valid'):format(name))
      checked[name] = options.argument("moonlab.load", name, value, all[name])
    end
  end
  return checked
end

---@param kind moonlab.model.StoredKind
---@param fields table
---@return table
function M.restore(kind, fields)
  return kind.restore(M.checked(fields, kind.saved, kind.optional))
end

---One of its own, as if it had been saved and loaded.
---@param thing table
---@return any
function M.copy(thing)
  return M.restore(M.kinds[kinds.of(thing)], core.copy((M.fields(thing))))
end

---A file names its kind, and so must not be able to load any module but a global one that uses this folder.
---@param name string
---@return moonlab.model.StoredKind?
local function kind_named(name)
  for _, manifest in ipairs(require("moonlab.manifests")) do
    if manifest.exposed == "global" and manifest.name == name:match("^(%l+)%.") then
      for _, used in ipairs(manifest.uses) do
        if used == "model" then
          local _ = require("moonlab." .. manifest.name)[true] -- Looking up any key makes a module load its kinds.
        end
      end
    end
  end
  return M.kinds[name]
end

---What a file holds of a thing that is a part of another.
---@param thing table Of a kind that can be saved.
---@return { kind: string, fields: table }
---@return integer format
function M.part(thing)
  local fields, format = M.fields(thing)
  return { kind = kinds.of(thing), fields = fields }, format or 1
end

---@param part any From `M.part`, by way of a file.
---@return table
function M.restore_part(part)
  local kind = type(part) == "table" and type(part.kind) == "string" and kind_named(part.kind)
  M.expect(kind and type(part.fields) == "table", "one of its parts is of no known kind")
  return M.restore(kind --[[@as moonlab.model.StoredKind]], part.fields)
end

---A model from the bytes of its file.
---@param bytes string
---@param file_name string For messages.
---@return table
function M.decode(bytes, file_name)
  local name, fields = require("moonlab.model.file").decode(bytes)
  if not name then
    local is_onnx = file_name:lower():match("%.onnx$")
    local advice = is_onnx and ' ONNX is for other programs. To load a net again, save it as ".model".' or ""
    return errors.raise("%s %s%s", file_name, fields, advice)
  end
  local kind = kind_named(name)
  if not kind then
    local shown = require("moonlab.support.show").brief(name)
    errors.raise("%s holds a %s, which this moonlab does not know. A newer one may have saved it.", file_name, shown)
  end
  local ok, found, error_type = errors.catch(M.restore, kind, fields)
  if ok then
    return found
  elseif error_type == "internal" then
    found = ("its fields are not those of a %s."):format(name)
  elseif error_type ~= "error" then
    errors.throw(error_type, found)
  end
  return errors.raise("%s is damaged: %s", file_name, (found:gsub("^[^\n]-:%d+: ", "")))
end

---Reads any saved model.
---@param path string
---@return table
function M.load(path)
  options.argument("moonlab.load", "the path", path, options.path)
  return M.decode(require("moonlab.support.files").read(path), path)
end

return M
