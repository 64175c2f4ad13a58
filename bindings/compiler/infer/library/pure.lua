-- Library functions with no side effect, for which compiled code calls Lua's own.
local statements = require("moonlab.compiler.ir.statements")
local types = require("moonlab.compiler.infer.types")

local M = {}

local SCALAR = types.NIL | types.BOOLEAN | types.NUMBER | types.STRING
local MOST_CAPTURES = 9
local PLACE = types.range(0, types.LONGEST)

---The types of a pattern's captures. It may list too many.
local function captures(pattern)
  local known, text = types.scalar(pattern and pattern.type or types.null)
  local count, capture = MOST_CAPTURES, types.join(types.string, PLACE)
  if known and type(text) == "string" then
    count = math.min(count, select(2, text:gsub("%(", "")))
    capture = text:find("()", 1, true) and capture or types.string
  end
  local all = {}
  for i = 1, count do
    all[i] = types.or_nil(capture)
  end
  return all
end

local function gives(...)
  local results = { ... }
  return function() return results end
end

---@type table<string, fun(arguments: moonlab.compiler.Value[]): moonlab.compiler.Signature>
local RESULTS = {
  tostring = gives(types.string),
  ["utf8.char"] = gives(types.string),
  tonumber = gives(types.or_nil(types.number)),
  ["string.gsub"] = gives(types.string, PLACE),
  ["math.fmod"] = gives(types.number),
  ["math.modf"] = gives(types.number, types.float),
  ["math.tointeger"] = gives(types.or_nil(types.integer)),
  ["math.ult"] = gives(types.boolean),
  ["string.find"] = function(arguments)
    return { least = 1, types.or_nil(PLACE), types.or_nil(PLACE), table.unpack(captures(arguments[2])) }
  end,
  ["string.match"] = function(arguments)
    local all = captures(arguments[2])
    all[1], all.least = all[1] or types.or_nil(types.string), 1
    return all
  end,
}
for name in ("char format lower upper rep reverse"):gmatch("%S+") do
  RESULTS["string." .. name] = gives(types.string)
end
for name in ("deg rad pow log10 sinh cosh tanh ldexp"):gmatch("%S+") do
  RESULTS["math." .. name] = gives(types.float)
end

---@param name string
---@return boolean
function M.knows(name)
  return RESULTS[name] ~= nil
end

---@param b moonlab.compiler.Builder
---@param name string
---@param arguments moonlab.compiler.Value[]
---@return moonlab.compiler.Values
function M.call(b, name, arguments)
  local scalars = {}
  for i, argument in ipairs(arguments) do
    scalars[i] = b:narrow(argument, SCALAR, name .. " is compiled only for strings, numbers and booleans")
  end
  local expected = RESULTS[name](scalars)
  local results = { least = expected.least }
  for i, t in ipairs(expected) do
    results[i] = b:temporary(t --[[@as moonlab.compiler.Type]])
    results[i].tagged = true
  end
  b:add(statements.library(name, scalars, results))
  return results
end

return M
