-- error, assert and pcall. Outside a pcall, an error leaves the whole call to the interpreter, which words it.
local builder = require("moonlab.compiler.infer.builder")
local errors = require("moonlab.support.errors")
local operators = require("moonlab.compiler.infer.operators")
local ops = require("moonlab.compiler.ir.operations")
local types = require("moonlab.compiler.infer.types")

local M = {}

local constant = builder.constant

---@param b moonlab.compiler.Builder
---@return boolean
function M.may_be_caught(b)
  local proto = b.instance.callee.proto
  return b.instance.is_protected == true and proto ~= nil and not errors.is_library(proto.file)
end

---@param b moonlab.compiler.Builder
---@param arguments moonlab.compiler.Values
function M.error(b, arguments)
  if not M.may_be_caught(b) then
    b:stop()
  end
  local thrown, level = table.unpack(b:take(arguments, 2))
  local is_known, number = types.scalar(level.type)
  if not is_known or number ~= nil and math.type(number) ~= "integer" then
    b:stop("the level of an error varies")
  end
  b:raise(b:split(thrown, types.STRING, function(text)
    if number == 0 then
      return text
    elseif number == nil or number == 1 then
      return operators.concat(b, { constant(b:place() .. ": "), text })
    end
    return { type = types.opaque } -- the place of a caller is not known here
  end, function(other) return other end))
end

---@param b moonlab.compiler.Builder
---@param arguments moonlab.compiler.Values
---@return moonlab.compiler.Values
function M.assert(b, arguments)
  local results = b:flatten(arguments)
  if not results[1] then
    b:stop()
  end
  local has_message = (results.least or #results) >= 2
  b:choose(b:is(results[1], types.FALSY), function()
    if not M.may_be_caught(b) or results[2] and not has_message then
      b:stop()
    end
    b:raise(results[2] or { type = types.opaque })
  end, function() return {} end)
  results[1], results.least = b:assume(results[1], ~types.FALSY), math.max(1, results.least or #results)
  return results
end

---@param b moonlab.compiler.Builder
---@param arguments moonlab.compiler.Values
---@return moonlab.compiler.Values
function M.pcall(b, arguments)
  local succeeded, results = b:call_protected(b:flatten(arguments))
  return b:choose(succeeded, function()
    local all = { constant(true), least = (results.least or b:stop()) + 1 }
    return table.move(results, 1, #results, 2, all)
  end, function()
    b:guard(constant(b.program.thrown.kinds ~= 0))
    return { constant(false), b:compute(ops.thrown, b.program.thrown) }
  end)
end

return M
