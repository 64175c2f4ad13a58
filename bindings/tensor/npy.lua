-- NumPy's .npy files: a magic string, a version, a Python dictionary that describes the array, and its numbers.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.tensor")

local M = {}

local MAGIC, ALIGNMENT, LONGEST_HEADER = "\x93NUMPY", 64, 10000
local LENGTH_BY_VERSION = { "<I2", "<I4", "<I4" }
local SIZES_BY_TYPE = { f = "248", i = "1248", u = "1248", b = "1" }

---@param x moonlab.tensor.Tensor
---@return string
function M.encode(x)
  local shape = table.concat(x.shape, ", ") .. (#x.shape == 1 and "," or "")
  local header = ("{'descr': '<f4', 'fortran_order': False, 'shape': (%s), }"):format(shape)
  local padding = (" "):rep(-(#MAGIC + 4 + #header + 1) % ALIGNMENT)
  return MAGIC .. ("<BBs2"):pack(1, 0, header .. padding .. "\n") .. native.floats(x)
end

---@param bytes string
---@param path string
---@return string header
---@return integer before The bytes before the numbers.
local function header_of(bytes, path)
  if bytes:find("^PK\3\4") then
    errors.raise("%s is a zip file, as a .npz is. Unzip it, and read each .npy in it.", path)
  elseif bytes:find("^\x89moonlab") then
    errors.raise("%s is a model file. Read it with moonlab.load.", path)
  elseif bytes:sub(1, #MAGIC) ~= MAGIC then
    errors.raise("%s is not a .npy file, as numpy.save writes them. For a table of text, use data.read.", path)
  end
  local version = bytes:byte(#MAGIC + 1) or 1
  local length_format = LENGTH_BY_VERSION[version]
  if not length_format then
    errors.raise("%s is in version %d of the .npy format, and moonlab reads 1 to 3.", path, version)
  end
  local start = #MAGIC + 2 + length_format:packsize()
  local length = #bytes >= start and length_format:unpack(bytes, #MAGIC + 3)
  if not length or start + length > #bytes then
    errors.raise("%s is damaged: it is cut short.", path)
  elseif length > LONGEST_HEADER then
    errors.raise("%s has a header of %d bytes, and the most is %d.", path, length, LONGEST_HEADER)
  end
  return bytes:sub(start + 1, start + length), start + length
end

---@param header string
---@param path string
---@return table format As the native `decode` takes it.
local function format_of(header, path)
  local order, type, size = header:match("'descr':'([<>|=]?)(%a)(%d)'")
  if not (SIZES_BY_TYPE[type] and SIZES_BY_TYPE[type]:find(size, 1, true)) then
    local advice = 'Save it as x.astype("float32").'
    errors.raise("%s holds neither floats of up to 64 bits, whole numbers nor booleans. %s", path, advice)
  end
  return { type = type == "b" and "u" or type, size = tonumber(size), big_endian = order == ">" }
end

---@param bytes string
---@param path string For messages.
---@return moonlab.tensor.Tensor
function M.decode(bytes, path)
  local header, before = header_of(bytes, path)
  header = header:gsub("%s", ""):gsub('"', "'")
  local sizes, by_columns = header:match("'shape':%(([%d,L]*)%)"), header:match("'fortran_order':(%a+)")
  if not (sizes and header:find("'descr':", 1, true) and (by_columns == "True" or by_columns == "False")) then
    errors.raise("%s is damaged: its header does not describe an array.", path)
  end
  local format, shape, reversed = format_of(header, path), {}, {}
  for size in sizes:gmatch("%d+") do
    if tonumber(size) == 0 then
      errors.raise("%s holds no numbers, and a tensor is never empty.", path)
    end
    -- Fortran's order is the usual one of the array with its axes reversed.
    table.insert(shape, by_columns == "True" and 1 or #shape + 1, tonumber(size))
    table.insert(reversed, 1, #shape)
  end
  format.skip = before
  local x = native.decode(path, shape, format, bytes)
  return by_columns == "True" and x:permute(reversed) or x
end

return M
