-- Values as bytes between the grader and a submission. Neither side trusts what it reads.
--
-- A message is a count and its values, then the body of each table in the order in which they were
-- first named: a count of pairs, and the pairs. So depth, sharing and cycles cost no recursion.
local M = {}

local NIL, FALSE, TRUE, INTEGER, FLOAT, STRING, TABLE, THEIRS, OURS = 0, 1, 2, 3, 4, 5, 6, 7, 8
local pack, unpack, char, math_type = string.pack, string.unpack, string.char, math.type

M.MOST_VALUES = 250

---What becomes of the values that do not cross by content.
---@class moonlab.grade.Handles
---@field export fun(value: any): integer?, string? A handle and a description, for a value of this side.
---@field origin fun(value: any): integer? The other side's handle, for a value that came from there.
---@field import fun(handle: integer, description: string): any
---@field own fun(handle: integer): any

---@param values table A list with its length in `n`.
---@param handles? moonlab.grade.Handles
---@return string bytes
---@return table[] tables In the order of their bodies.
function M.encode(values, handles)
  local parts, size, tables, numbers = { pack("<B", values.n) }, 1, {}, {}
  local function put(value)
    local kind = type(value)
    size = size + 1
    if kind == "number" then
      parts[size] = math_type(value) == "integer" and pack("<Bj", INTEGER, value) or pack("<Bn", FLOAT, value)
    elseif kind == "string" then
      parts[size] = pack("<Bs4", STRING, value)
    elseif kind == "boolean" or kind == "nil" then
      parts[size] = char(value == nil and NIL or (value and TRUE or FALSE))
    elseif numbers[value] then
      parts[size] = pack("<BI4", TABLE, numbers[value])
    else
      local origin = handles and handles.origin(value)
      local handle, description = nil, nil
      if handles and not origin then
        handle, description = handles.export(value)
      end
      if origin or handle then
        parts[size] = origin and pack("<BI4", OURS, origin) or pack("<BI4s4", THEIRS, handle, description)
      else
        tables[#tables + 1], numbers[value] = value, #tables + 1
        parts[size] = pack("<BI4", TABLE, #tables)
      end
    end
  end
  for i = 1, values.n do
    put(values[i])
  end
  for _, map in ipairs(tables) do
    size = size + 1
    local place = size
    for key, value in next, map do
      put(key)
      put(value)
    end
    parts[place] = pack("<I4", (size - place) // 2)
  end
  return table.concat(parts), tables
end

---Raises when the bytes are no message.
---@param bytes string
---@param handles? moonlab.grade.Handles
---@return table values A list with its length in `n`.
---@return table[] tables
function M.decode(bytes, handles)
  local at, tables, values = 2, {}, { n = unpack("<B", bytes) }
  local function take()
    local tag, value = bytes:byte(at), nil
    if tag == INTEGER then
      value, at = unpack("<j", bytes, at + 1)
    elseif tag == STRING then
      value, at = unpack("<s4", bytes, at + 1)
    elseif tag == FLOAT then
      value, at = unpack("<n", bytes, at + 1)
    elseif tag == TABLE then
      value, at = unpack("<I4", bytes, at + 1)
      if value == #tables + 1 then
        tables[value] = {}
      end
      value = tables[value] or error("a table is named out of turn", 0)
    elseif tag == NIL or tag == FALSE or tag == TRUE then
      at = at + 1
      if tag ~= NIL then
        value = tag == TRUE
      end
    elseif tag == THEIRS and handles then
      local description
      value, description, at = unpack("<I4s4", bytes, at + 1)
      value = handles.import(value, description)
    elseif tag == OURS and handles then
      value, at = unpack("<I4", bytes, at + 1)
      value = handles.own(value)
    else
      error("a value has no known tag", 0)
    end
    return value
  end
  for i = 1, values.n do
    values[i] = take()
  end
  for _, map in ipairs(tables) do
    local count
    count, at = unpack("<I4", bytes, at)
    for _ = 1, count do
      local key = take()
      map[key --[[@as any]]] = take()
    end
  end
  if at ~= #bytes + 1 then
    error("a message runs on past its end", 0)
  end
  return values, tables
end

return M
