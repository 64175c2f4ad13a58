-- Typed input in a page. A worker hears the page only while it is idle, and a plain host allows no shared memory.
-- So each job is a coroutine, which a read of standard input suspends until the page has sent a line.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")

local M = {}

---What a job yields when it waits. It is resumed with the page's order.
M.WAITING = {}
M.resume = coroutine.resume

local stdin, yield = io.stdin, coroutine.yield
local file_methods = getmetatable(stdin).__index
local read_file, file_lines, input_lines = file_methods.read, file_methods.lines, io.lines

---What has been typed is kept in a file, so that Lua's own reader deals with the formats.
---@type file*?
local typed

---@param file file*
---@return boolean typed False at the end of the input.
local function wait_for_line(file)
  if not coroutine.isyieldable() then
    errors.raise("in a browser, typed input cannot be read in a function that an engine, a sort or a require calls.")
  end
  local order = yield(M.WAITING)
  if order.kind == "interrupt" then
    core.throw("interrupt", "interrupted")
  elseif type(order.line) ~= "string" then
    return false
  end
  file:seek("end")
  file:write(order.line, "\n")
  return true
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

---A wait inside a script's own coroutine suspends those around it too, and the script never sees it.
---@param thread thread
---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function relay(thread, ok, ...)
  if rawequal(..., M.WAITING) then
    return relay(thread, M.resume(thread, yield(M.WAITING)))
  end
  return ok, ...
end

---@param thread thread
---@param ok boolean
---@param ... any
---@return any ...
local function results_or_error(thread, ok, ...)
  if ok then
    return ...
  elseif coroutine.status(thread) == "dead" then
    coroutine.close(thread)
  end
  error((...), 2)
end

---Forgets what an earlier job left unread.
function M.discard()
  if typed then
    typed:seek("end")
  end
end

function M.install()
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
  function coroutine.resume(thread, ...)
    return relay(thread, M.resume(thread, ...))
  end
  function coroutine.wrap(body)
    local thread = coroutine.create(body)
    return function(...)
      return results_or_error(thread, relay(thread, M.resume(thread, ...)))
    end
  end
end

return M
