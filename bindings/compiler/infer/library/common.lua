-- The lists of the library's functions, to which the files beside this one add, and their checks of arguments.
local builder = require("moonlab.compiler.infer.builder")
local metatables = require("moonlab.compiler.infer.metatables")
local numbers = require("moonlab.compiler.infer.numbers")
local operators = require("moonlab.compiler.infer.operators")
local types = require("moonlab.compiler.infer.types")

local M = {}

---@type table<string, fun(b: moonlab.compiler.Builder, ...: moonlab.compiler.Value): moonlab.compiler.Values>
M.LIBRARY = {}
---These take the arguments as they come, a list of unknown length included. With nil they leave the call to LIBRARY.
---@type table<string, fun(b: moonlab.compiler.Builder, arguments: moonlab.compiler.Values): moonlab.compiler.Values?>
M.VARIADIC = {}

---@alias moonlab.compiler.Check
---| fun(b: moonlab.compiler.Builder, value: moonlab.compiler.Value?): moonlab.compiler.Value

---@type moonlab.compiler.Check
function M.given(b, value)
  return value or b:stop()
end

---@type moonlab.compiler.Check
function M.a_table(b, value)
  return b:narrow(M.given(b, value), types.TABLE, "a table was expected")
end

---The functions of `table` would call __len.
---@type moonlab.compiler.Check
function M.a_list(b, value)
  value = M.a_table(b, value)
  if metatables.may_have(value.type, "__len") then
    b:refuse("the table library is not compiled for a table with __len")
  end
  return value
end

---@type moonlab.compiler.Check
function M.a_string(b, value)
  return b:split(M.given(b, value), types.STRING, function(text) return text end,
    function(other) return operators.concat(b, { other }) end)
end

---@param b moonlab.compiler.Builder
---@param value moonlab.compiler.Value?
---@param otherwise? fun(): moonlab.compiler.Value Gives the default.
---@return moonlab.compiler.Value
function M.an_integer(b, value, otherwise)
  if not otherwise then
    return numbers.integer(b, M.given(b, value))
  end
  return b:split(value or builder.constant(nil), types.NIL, otherwise,
    function(number) return numbers.integer(b, number) end)
end

---@param value nil|boolean|number|string
---@return fun(): moonlab.compiler.Value
function M.just(value)
  return function() return builder.constant(value) end
end

return M
