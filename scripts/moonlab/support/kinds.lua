-- Results, models and charts are plain tables with a named metatable. The name picks their picture.
local M = {}

---A metatable whose tables print as `report` says, and find their methods in it.
---@param name string Such as "search.Result": the module, then the thing.
---@param report fun(thing: any): string Leaves out timings, so that runs repeat.
---@return table
function M.define(name, report)
  local metatable = { __name = name, __tostring = report }
  metatable.__index = metatable
  return metatable
end

---The name of a thing's kind, for userdata too.
---@param thing any
---@return string?
function M.of(thing)
  local metatable = debug.getmetatable(thing)
  return metatable and rawget(metatable, "__name")
end

return M
