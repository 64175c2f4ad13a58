-- Writes a dataset in the format that its file's ending names.
local endings = require("moonlab.data.endings")
local errors = require("moonlab.support.errors")
local files = require("moonlab.support.files")
local native = require("moonlab.native.data")

local M = {}

---@param separator string
---@return fun(d: moonlab.Dataset): userdata
local function delimited(separator)
  return function(d)
    return native.csv_bytes(d, separator)
  end
end

---@type table<string, fun(d: moonlab.Dataset): userdata>
local FORMATS = { csv = delimited(","), tsv = delimited("\t"), tab = delimited("\t") }

function FORMATS.arff(d)
  return native.string_bytes(require("moonlab.data.arff").format(d))
end

function FORMATS.xlsx(d)
  return native.string_bytes(require("moonlab.data.xlsx_writer").format(d))
end

---@param d moonlab.Dataset
---@param path string
function M.write(d, path)
  local name, gzipped = files.name_of(path):lower():gsub("%.gz$", "")
  local ending = name:match(".%.(%w+)$") or ""
  if not FORMATS[ending] and endings.family_of(ending) then
    local wording = "Dataset:write: cannot write a .%s file. Choose .csv, .tsv, .arff or .xlsx; add .gz to pack it."
    errors.raise(wording, ending)
  end
  local bytes = (FORMATS[ending] or FORMATS.csv)(d)
  native.write_bytes(bytes, path, gzipped > 0)
  native.discard(bytes)
end

return M
