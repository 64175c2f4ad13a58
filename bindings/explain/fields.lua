-- The fields and methods that a value offers, for completion and for hints.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")

local M = {}

local LONGEST_CHAIN = 20

---@param value any
---@param name string
---@return any
function M.get(value, name)
  local ok, field = pcall(function()
    return value[name]
  end)
  if ok then
    return field
  end
  return nil
end

---The value of a path such as "a.b.c", or nil.
---@param path string
---@param lookup fun(name: string): any
---@return any
function M.follow(path, lookup)
  local value = lookup(path:match("^[^.]*"))
  for name in path:gmatch("%.([^.]*)") do
    value = M.get(value, name)
  end
  return value
end

---Whether values of this one's kind can have the field, as a search's result has actions only when it is solved.
---@param value any
---@param name string
---@return boolean
function M.is_optional(value, name)
  local kind = kinds.of(value)
  for _, member in ipairs(kind and require("moonlab.help.catalogue").members(kind) or {}) do
    if member == name then
      return true
    end
  end
  return false
end

---@param value any
---@return string[] names Sorted. They leave out metamethods, and the private fields of moonlab's own values.
function M.names(value)
  local found, hidden = {}, kinds.of(value) and "^_" or "^__"
  M.get(value, "") -- a module fills itself at its first use
  for _ = 1, LONGEST_CHAIN do
    for name in next, type(value) == "table" and value or {} do
      if type(name) == "string" and name:find("^[%a_][%w_]*$") and not name:find(hidden) then
        found[name] = true
      end
    end
    local metatable = debug.getmetatable(value)
    local behind = metatable and rawget(metatable, "__index")
    if type(behind) == "function" then
      -- A function hides its names, so they are taken from the annotations of the kind.
      for _, name in ipairs(require("moonlab.help.catalogue").members(rawget(metatable, "__name"))) do
        if not name:find(hidden) then
          found[name] = true
        end
      end
    end
    if type(behind) ~= "table" then
      break
    end
    value = behind
  end
  return errors.names(found)
end

return M
