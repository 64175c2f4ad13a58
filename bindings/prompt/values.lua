-- What a prompt does with the results of an entry.
local modules = require("moonlab.support.modules")
local show = require("moonlab.support.show")
local system = require("moonlab.native.system")

local M = {}

---What to say of a value that is of no use to look at.
---@param value any
---@return string?
local function pointer_for(value)
  for _, name in ipairs(modules.documented) do
    if value ~= nil and rawequal(value, package.loaded[modules.full_name(name)]) then
      return ('The module %s. Type help "%s" for what it holds.'):format(name, name)
    end
  end
  if rawequal(value, package.loaded.moonlab.help) then
    return 'Type help() for an overview, help "search" for a module, or help(search.astar).'
  end
  return nil
end

---@param ... any
---@return string
function M.show(...)
  local shown, width = table.pack(...), system.terminal(1) or 80
  for i = 1, shown.n do
    local value = shown[i]
    if type(value) ~= "string" then
      shown[i] = pointer_for(value) or show.screen(value, width)
    end
  end
  return table.concat(shown, "\t")
end

---What was last put in `_`.
local last_result

---Keeps an entry's first result in `_`, unless it is nil or the user has a global of that name.
---@param value any
function M.keep(value)
  if value ~= nil and rawequal(rawget(_G, "_"), last_result) then
    last_result = value
    rawset(_G, "_", value)
  end
end

---@param ... any
function M.print(...)
  if select("#", ...) > 0 then
    M.keep((...))
    print(M.show(...))
  end
end

return M
