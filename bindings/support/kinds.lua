-- Results, models and charts are plain tables with a named metatable. The name picks their picture.
local M = {}

local bodies = setmetatable({}, { __mode = "k" })

---A method as it was written, without its guard.
---@param method any
---@return any
function M.body_of(method)
  return bodies[method] or method
end

---Raises for a method that was not given its object.
---@param method string
---@param kind string The name of the object's kind.
function M.raise_missing_colon(method, kind)
  local message = "%s is a method of a %s: write x:%s(...), with a colon."
  require("moonlab.support.errors").raise(message, method, kind, method)
end

---@param class table
---@param name string
---@param body function
---@return function
local function guard(class, name, body)
  local guarded
  -- An object of another class may still have inherited the method.
  local function check_inherits(self)
    if type(self) ~= "table" or self[name] ~= guarded then
      M.raise_missing_colon(name, class.__name)
    end
  end
  local shape = debug.getinfo(body, "u")
  if shape.isvararg or shape.nparams > 3 then
    function guarded(self, ...)
      if getmetatable(self) ~= class then
        check_inherits(self)
      end
      return body(self, ...)
    end
  else -- `...` is slow, and containers and models are called in loops
    function guarded(self, first, second)
      if getmetatable(self) ~= class then
        check_inherits(self)
      end
      return body(self, first, second)
    end
  end
  bodies[guarded] = body
  return guarded
end

local Class = {
  __newindex = function(class, name, value)
    local is_method = type(value) == "function" and not name:find("^__")
    rawset(class, name, is_method and guard(class, name, M.body_of(value)) or value)
  end,
}

---A metatable whose tables print as `report` says, and find their methods in it.
---Each method that is added to it explains a call with a dot for the colon.
---@param name string Such as "search.Result": the module, then the thing.
---@param report fun(thing: any): string Leaves out timings, so that runs repeat.
---@return table
function M.define(name, report)
  local metatable = { __name = name, __tostring = report }
  metatable.__index = metatable
  return setmetatable(metatable, Class)
end

---The name of a thing's kind, for userdata too.
---@param thing any
---@return string?
function M.of(thing)
  local metatable = debug.getmetatable(thing)
  return metatable and rawget(metatable, "__name")
end

return M
