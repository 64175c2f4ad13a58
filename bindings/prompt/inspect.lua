-- Help on what a name stands for, for an editor.
local fields = require("moonlab.explain.fields")

local M = {}

---Only a value that exists has help, so that a variable is never taken for an option of the same name.
---@param session moonlab.Session
---@param path string Such as "search.astar" or "plan:table".
---@return string? page
function M.help(session, path)
  local value = fields.follow(path:gsub(":", "."), function(name)
    return session:lookup(name)
  end)
  if type(value) ~= "table" and type(value) ~= "function" then
    return nil
  end
  local page, found = require("moonlab.help").text(value)
  return found and page or nil
end

return M
