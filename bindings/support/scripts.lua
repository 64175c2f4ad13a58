-- Loading a user's script.
local system = require("moonlab.native.system")

local M = {}

---Compiles the file, and lets `require` find the files beside it from any working folder.
---@param path string
---@return function chunk Raises when the file cannot be read or has a syntax error.
function M.load(path)
  local chunk, reason = loadfile(path)
  if not chunk then
    error(reason, 0)
  end
  local folder = (system.real_path(path) or path):match("^(.*)/") or "."
  package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(folder, folder, package.path)
  return chunk
end

local PYTHON_CONSTANTS = { True = "true", False = "false", None = "nil" }

---The __index of a script's globals. One that does not exist is nil as usual, but `True` would then be false.
---@param _ table
---@param name any
function M.missing_global(_, name)
  if PYTHON_CONSTANTS[name] then
    require("moonlab.support.errors").raise("in Lua, %s is written %s.", name, PYTHON_CONSTANTS[name])
  end
  return nil
end

return M
