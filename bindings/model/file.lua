-- The model file, as docs/model-files.md describes it: a header, JSON, binary arrays and a checksum.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local json = require("moonlab.native.json")
local native = require("moonlab.native.data")

local M = {}

local MAGIC, VERSION = "\x89moonlab model\r\n", 2
local HEADER, CHECKSUM = "<c16I4I8I8", "<I4"
local HEADER_SIZE, CHECKSUM_SIZE = HEADER:packsize(), CHECKSUM:packsize()
local DEEPEST, LONG_TEXT, LONG_LIST, BATCH = 60, 256, 64, 200
local PACKINGS = { float = { key = "$doubles", code = "d" }, integer = { key = "$integers", code = "i8" } }
local WIDTH = 8

---@param value table
---@return integer? length Nil unless it is a list.
local function list_length(value)
  local count = 0
  for _ in next, value do
    count = count + 1
    if rawget(value, count) == nil then
      return nil
    end
  end
  return count
end

---@param list any[]
---@return { key: string, code: string }? packing When the list is long, and all of one type of number.
local function packing_of(list)
  local number_type = math.type(list[1])
  if #list < LONG_LIST or not number_type then
    return nil
  end
  for i = 2, #list do
    if math.type(list[i]) ~= number_type then
      return nil
    end
  end
  return PACKINGS[number_type]
end

---@param key any
---@return boolean
local function is_name(key)
  return type(key) == "string" and not key:find("^%$") and not key:find("\0", 1, true) and utf8.len(key) ~= nil
end

---@class moonlab.model.Arrays
---@field size integer
---@field [integer] string

---@param arrays moonlab.model.Arrays
---@param bytes string
local function append(arrays, bytes)
  arrays[#arrays + 1], arrays.size = bytes, arrays.size + #bytes
end

local flatten

---@param value table
---@param arrays moonlab.model.Arrays
---@param depth integer
---@return table
local function flatten_map(value, arrays, depth)
  local named, listed, plain = {}, {}, true
  for key, item in core.pairs(value) do
    plain = plain and is_name(key)
    named[key] = flatten(item, arrays, depth + 1)
    listed[#listed + 1] = key
  end
  if plain then
    return named
  end
  for i, key in ipairs(listed) do
    listed[i] = { flatten(key, arrays, depth + 1), named[key] }
  end
  return { ["$pairs"] = listed }
end

---The value as JSON can hold it, with its long and binary parts moved to `arrays`.
---@param value any
---@param arrays moonlab.model.Arrays
---@param depth integer
---@return any
function flatten(value, arrays, depth)
  local kind, offset = type(value), arrays.size
  if kind == "string" and (#value > LONG_TEXT or not utf8.len(value)) then
    append(arrays, value)
    return { ["$bytes"] = { offset, #value } }
  elseif kind == "string" or kind == "number" or kind == "boolean" then
    return value
  elseif kind ~= "table" then
    errors.raise("a model file holds data and never code, so a %s cannot be saved.", kind)
  elseif depth > DEEPEST then
    errors.raise("a model that holds itself, or is over %d tables deep, cannot be saved.", DEEPEST)
  end
  local length = list_length(value)
  if not length then
    return flatten_map(value, arrays, depth)
  end
  local packing, list = packing_of(value), {}
  if packing then
    for first = 1, length, BATCH do
      local last = math.min(first + BATCH - 1, length)
      append(arrays, ("<" .. packing.code:rep(last - first + 1)):pack(table.unpack(value, first, last)))
    end
    return { [packing.key] = { offset, length * WIDTH } }
  end
  for i = 1, length do
    list[i] = flatten(value[i], arrays, depth + 1)
  end
  return list
end

---@param kind string
---@param fields table
---@param version? integer The oldest format that has these fields; 1.
---@return string bytes
function M.encode(kind, fields, version)
  local parts = { "", "", size = 0 }
  parts[2] = json.encode({ kind = kind, moonlab = core.version, fields = flatten(fields, parts, 0) })
  parts[1] = HEADER:pack(MAGIC, version or 1, #parts[2], parts.size)
  local body = table.concat(parts)
  return body .. CHECKSUM:pack(native.checksum(body, #body))
end

---@param fits any
local function expect(fits)
  if not fits then
    error("its contents are malformed", 0)
  end
end

---@class moonlab.model.ArrayReader
---@field bytes string The whole file.
---@field start integer Bytes before the arrays.
---@field size integer Of the arrays.
---@field left integer Arrays do not overlap, so a small file cannot ask for much memory.

---@param reader moonlab.model.ArrayReader
---@param span any
---@return integer first
---@return integer size
local function claim(reader, span)
  expect(type(span) == "table" and math.type(span[1]) == "integer" and math.type(span[2]) == "integer")
  local offset, size = span[1], span[2]
  expect(size >= 0 and size <= reader.left and offset >= 0 and offset <= reader.size - size)
  reader.left = reader.left - size
  return reader.start + offset + 1, size
end

---@param reader moonlab.model.ArrayReader
---@param span any
---@param code string
---@return number[]
local function unpack_list(reader, span, code)
  local first, size = claim(reader, span)
  expect(size % WIDTH == 0)
  local list, length = {}, size // WIDTH
  for done = 0, length - 1, BATCH do
    local count = math.min(BATCH, length - done)
    table.move({ ("<" .. code:rep(count)):unpack(reader.bytes, first + done * WIDTH) }, 1, count, done + 1, list)
  end
  return list
end

---@param value any
---@param reader moonlab.model.ArrayReader
---@return any
local function inflate(value, reader)
  if type(value) ~= "table" then
    return value
  elseif value["$bytes"] then
    local first, size = claim(reader, value["$bytes"])
    return reader.bytes:sub(first, first + size - 1)
  elseif value["$pairs"] then
    local map = {}
    expect(type(value["$pairs"]) == "table")
    for _, pair in ipairs(inflate(value["$pairs"], reader)) do
      expect(type(pair) == "table" and pair[1] ~= nil and pair[1] == pair[1])
      map[pair[1]] = pair[2]
    end
    return map
  end
  for _, packing in next, PACKINGS do
    if value[packing.key] then
      return unpack_list(reader, value[packing.key], packing.code)
    end
  end
  for key, item in next, value do
    value[key] = inflate(item, reader)
  end
  return value
end

---@param bytes string
---@return string? kind
---@return table|string fields Without a kind, the rest of a sentence that begins with the file's name.
function M.decode(bytes)
  if bytes:sub(1, #MAGIC) ~= MAGIC then
    return nil, "is not a moonlab model file."
  elseif #bytes < HEADER_SIZE + CHECKSUM_SIZE then
    return nil, "is damaged: it is cut short."
  end
  local _, version, text_size, arrays_size = HEADER:unpack(bytes)
  local body = #bytes - CHECKSUM_SIZE
  if CHECKSUM:unpack(bytes, body + 1) ~= native.checksum(bytes, body) then
    local short = text_size + arrays_size > body - HEADER_SIZE
    return nil, short and "is damaged: it is cut short." or "is damaged: its checksum does not match."
  elseif version > VERSION then
    local newer = "was saved by a newer moonlab, in format %d. This one reads up to format %d: upgrade it."
    return nil, newer:format(version, VERSION)
  end
  local ok, contents, error_type = errors.catch(function()
    expect(version >= 1 and text_size >= 0 and arrays_size >= 0 and HEADER_SIZE + text_size + arrays_size == body)
    local start = HEADER_SIZE + text_size
    local read = json.decode(bytes:sub(HEADER_SIZE + 1, start))
    read = inflate(read, { bytes = bytes, start = start, size = arrays_size, left = arrays_size })
    expect(type(read) == "table" and type(read.kind) == "string" and type(read.fields) == "table")
    return read
  end)
  if error_type == "memory" then
    errors.throw(error_type, contents)
  elseif not ok then
    return nil, ("is damaged: %s."):format(contents)
  end
  return contents.kind, contents.fields
end

return M
