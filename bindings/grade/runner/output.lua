-- A submission's print and io.write. Once enough is kept they do nothing, so debugging prints cost almost no work.
local errors = require("moonlab.support.errors")

local M = {}

local BYTES_KEPT = 1024

---@class moonlab.grade.Output
---@field print fun(...: any)
---@field write fun(...: any): table
---@field file table Stands for io.stdout and io.stderr.

---@param value any
---@return string
local function shown(value)
  if type(value) == "table" then
    return require("moonlab.support.show").brief(value)
  end
  return tostring(value)
end

---@param keep fun(bytes: string)
---@param limit integer? The assignment's limit on output, if it has one.
---@param on_limit fun()
---@return moonlab.grade.Output
function M.new(keep, limit, on_limit)
  local file, written, is_cut = {}, 0, false

  local function emit(bytes)
    if written < BYTES_KEPT then
      keep(bytes:sub(1, BYTES_KEPT - written))
    end
    written = written + #bytes
    is_cut = not limit and written >= BYTES_KEPT
    if limit and written > limit then
      on_limit()
    end
  end

  local function print(...)
    if is_cut then
      return
    end
    local values = table.pack(...)
    for i = 1, values.n do
      values[i] = shown(values[i])
    end
    emit(table.concat(values, "\t") .. "\n")
  end

  local function write(...)
    if is_cut then
      return file
    end
    local values = table.pack(...)
    for i = 1, values.n do
      if type(values[i]) ~= "string" and type(values[i]) ~= "number" then
        errors.raise("bad argument #%d to 'write' (string expected, got %s)", i, type(values[i]))
      end
    end
    emit(table.concat(values))
    return file
  end

  function file.write(_, ...)
    return write(...)
  end

  function file.flush()
    return file
  end
  file.setvbuf = file.flush

  return { print = print, write = write, file = file }
end

return M
