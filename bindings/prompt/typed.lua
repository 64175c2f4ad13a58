-- Standard input for a host that has none, such as a page or a notebook. The host is asked for a line at a time.
local errors = require("moonlab.support.errors")

local M = {}

local stdin = io.stdin
local file_methods = getmetatable(stdin).__index
local read_file, file_lines, input_lines = file_methods.read, file_methods.lines, io.lines

---What has been typed is kept in a file, so that Lua's own reader deals with the formats.
---@type file*?
local typed

---@type fun(): string?
local next_line

---@param file file*
---@return boolean typed False at the end of the input.
local function wait_for_line(file)
  local line = next_line()
  if line then
    file:seek("end")
    file:write(line, "\n")
  end
  return line ~= nil
end

---@param format string|integer
---@return any
local function read_one(format)
  typed = typed or assert(io.tmpfile())
  local start = typed:seek()
  while true do
    local value = read_file(typed, format)
    local needs_more = not read_file(typed, 0)
      and (value == nil or tostring(format):find("^%*?a") or (math.type(format) and #value < format))
    if not (needs_more and wait_for_line(typed)) then
      return value
    end
    typed:seek("set", start)
  end
end

---@param ... string|integer
---@return any ...
local function read_typed(...)
  local values = select("#", ...) > 0 and table.pack(...) or { "l", n = 1 }
  for i = 1, values.n do
    local format = values[i]
    if not (math.type(format) or tostring(format):find("^%*?[nlLa]")) then
      errors.raise("bad argument #%d to 'read' (invalid format)", i)
    end
    values[i] = read_one(format)
    if values[i] == nil then
      return table.unpack(values, 1, i)
    end
  end
  return table.unpack(values, 1, values.n)
end

---@param ... string|integer
---@return function
local function typed_lines(...)
  local formats = table.pack(...)
  return function()
    return read_typed(table.unpack(formats, 1, formats.n))
  end
end

---Forgets what an earlier job left unread.
function M.discard()
  if typed then
    typed:seek("end")
  end
end

---@param source fun(): string? Waits for a line, and gives it without its end. Nil ends the input.
function M.install(source)
  next_line = source
  -- luacheck: ignore 122
  ---@diagnostic disable: duplicate-set-field
  function file_methods.read(file, ...)
    if file == stdin then
      return read_typed(...)
    end
    return read_file(file, ...)
  end
  function file_methods.lines(file, ...)
    return file == stdin and typed_lines(...) or file_lines(file, ...)
  end
  function io.read(...)
    return io.input():read(...)
  end
  function io.lines(path, ...)
    if path == nil then
      return io.input():lines(...)
    end
    return input_lines(path, ...)
  end
end

return M
