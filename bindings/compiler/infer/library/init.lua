-- The C functions that compiled code may call.
local common = require("moonlab.compiler.infer.library.common")
local outside = require("moonlab.compiler.infer.library.outside")
local pure = require("moonlab.compiler.infer.library.pure")

local LIBRARY, VARIADIC = common.LIBRARY, common.VARIADIC

local M = {}

for _, name in ipairs({ "basic", "moonlab", "table", "string", "math" }) do
  require("moonlab.compiler.infer.library." .. name)
end

local REFUSALS = {
  pairs = "this pairs has no fixed order; moonlab's own has",
  ["table.sort"] = "this table.sort has no fixed order for equal items; moonlab's own has",
  ["ipairs step"] = "the iterator of ipairs is compiled only in a for loop",
  ["pairs step"] = "the iterator of pairs is compiled only in a for loop",
}

---@param b moonlab.compiler.Builder
---@param callee moonlab.compiler.Callee Of a C function.
---@param arguments moonlab.compiler.Values
---@return moonlab.compiler.Values
function M.call(b, callee, arguments)
  local name = callee.builtin
  if not name then
    b:refuse("%s is a C function that the compiler does not know", callee.name or "what is called")
  elseif outside.BUILTINS[name] then
    return outside.BUILTINS[name](b, callee, b:all(arguments))
  elseif not (LIBRARY[name] or VARIADIC[name] or pure.knows(name)) then
    b:refuse("%s", REFUSALS[name] or name .. " is not compiled")
  end
  ---@cast name string
  local results = VARIADIC[name] and VARIADIC[name](b, arguments)
  if results then
    return results
  elseif LIBRARY[name] then
    return LIBRARY[name](b, table.unpack(b:all(arguments)))
  end
  return pure.call(b, name, b:all(arguments))
end

return M
