-- Why a value is not a state.
local core = require("moonlab.native.core")
local show = require("moonlab.support.show")

local M = {}

local DEEPEST, MOST_LOOKS = 200, 1e6
local RULE = "States and actions are booleans, numbers, strings, and tables of these."

---Names the part of `root` that keeps it from being a state, and what to do.
---@param root any
---@param name string What to call it.
---@return string
function M.fault(root, name)
  local open, sound, looks = {}, {}, 0

  ---@param value any
  ---@param path string
  ---@param depth integer
  ---@return string?
  local function look(value, path, depth)
    local kind = type(value)
    looks = looks + 1
    if value ~= value then
      return path .. " is NaN, which equals nothing, not even itself.\nLook for a division of 0 by 0."
    elseif kind == "nil" then
      return path .. " is nil.\n" .. RULE
    elseif kind == "function" or kind == "userdata" or kind == "thread" then
      return ("%s is a %s.\n%s\nKeep it outside the state, or in a metatable."):format(path, kind, RULE)
    elseif kind ~= "table" or sound[value] or looks > MOST_LOOKS then
      return nil
    elseif rawget(debug.getmetatable(value) or {}, "__duplicate") then
      local advice = "In a state, use a plain table: { a = true, b = true } is a set."
      return ("%s is a %s.\n%s"):format(path, require("moonlab.support.kinds").of(value), advice)
    elseif open[value] then
      local cycle = "%s is %s again: a cycle.\nA state cannot hold itself. Leave out links back, or use an index."
      return cycle:format(path, open[value])
    elseif depth > DEEPEST then
      return ("%s is nested more than %d tables deep.\nKeep a flat list instead."):format(name, DEEPEST)
    end
    open[value] = path
    local plain = {}
    for key, item in next, value do
      plain[key] = item
    end
    for key, item in core.pairs(plain) do
      if type(key) ~= "string" and type(key) ~= "number" and type(key) ~= "boolean" then
        local advice = 'Lua finds such a key by identity, not by content. Use a string, such as x .. "," .. y.'
        return ("%s has a %s as a key.\n%s"):format(path, type(key), advice)
      end
      local step = type(key) == "string" and key:find("^[%a_][%w_]*$") and "." .. key or "[" .. show.brief(key) .. "]"
      local fault = look(item, path .. step, depth + 1)
      if fault then
        return fault
      end
    end
    open[value], sound[value] = nil, true
    return nil
  end

  return look(root, name, 1) or name .. " is too large: a state holds at most 64 MB, and a table 400,000 named keys."
end

return M
