-- Compares the chain rule with measured slopes.
local chain = require("moonlab.tensor.chain")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tensor")
local options = require("moonlab.support.options")
local parameters = require("moonlab.tensor.parameters")
local slopes = require("moonlab.tensor.slopes")
local text = require("moonlab.support.text")
local tracking = require("moonlab.tensor.tracking")

local M = {}

local CALLER = "tensor.check_gradients"

---@class moonlab.tensor.CheckedNumber
---@field tensor string Its name, or its place in the table that was given.
---@field indices integer[] Where the number stands in that tensor.
---@field computed number Its gradient by `backward`.
---@field measured number Its gradient by nudging it.
---@field error number Their difference as a share of their size, beyond what rounding and kinks explain.

---@class moonlab.tensor.GradientCheck
---@field ok boolean Whether no error is above 1%.
---@field error number The greatest.
---@field numbers moonlab.tensor.CheckedNumber[]
local Check = kinds.define("tensor.GradientCheck", function(check)
  local rows = {}
  for i, number in ipairs(slopes.most_telling(check.numbers, "tensor", check.ok)) do
    rows[i] = { number.tensor, table.concat(number.indices, ", "), number.computed, number.measured }
  end
  return ("The gradient %s with the measured slopes of %s. The %s of each tensor:\n%s"):format(
    check.ok and "agrees" or "does not agree",
    text.count(#check.numbers, "number"),
    check.ok and "steepest" or "worst",
    text.table({ "tensor", "at", "computed", "measured" }, rows)
  )
end)

---@param shape integer[]
---@param offset integer From 0.
---@return integer[]
local function indices_at(shape, offset)
  local indices = {}
  for axis = #shape, 1, -1 do
    indices[axis], offset = offset % shape[axis] + 1, offset // shape[axis]
  end
  return indices
end

---@param evaluate fun(): number
---@param x moonlab.tensor.Tensor
---@param number moonlab.tensor.CheckedNumber With its indices and what was computed.
---@param loss number
local function measure(evaluate, x, number, loss)
  local value = x:get(table.unpack(number.indices))
  local _ <close> = setmetatable({}, {
    __close = function()
      x:set(value, table.unpack(number.indices))
    end,
  })
  number.measured, number.error = slopes.measure(function(moved)
    x:set(moved, table.unpack(number.indices))
    return evaluate()
  end, value, loss, number.computed)
end

---@param compute fun(): moonlab.tensor.Tensor
---@param given_tensors table
---@param samples integer
---@return moonlab.tensor.GradientCheck
function M.check(compute, given_tensors, samples)
  local tensors, labels = parameters.gather(CALLER, given_tensors)
  local last = tracking.call(true, compute)
  native.check_loss(CALLER, last)
  local function evaluate()
    return native.number(tracking.call(false, compute))
  end
  local loss = last:number()
  if loss ~= loss or math.abs(loss) == math.huge then
    errors.raise("%s: the loss is %s, which has no slope.", CALLER, text.number(loss))
  elseif math.abs(evaluate() - loss) > 1e-6 * math.max(1, math.abs(loss)) then
    errors.raise("%s: the function gives another loss each time. Give its random numbers a seed.", CALLER)
  end
  local links, by_serial = chain.links(last, math.huge)
  chain.send_back(assert(links))
  local numbers = {}
  for i, x in ipairs(tensors) do
    local link, gathered = by_serial[native.origin(x)], x.gradient
    for _, offset in ipairs(slopes.spread(x.size, samples)) do
      local number = { tensor = labels[i], indices = indices_at(x.shape, offset), computed = 0 }
      if link and link.gradient then
        number.computed = link.gradient:get(table.unpack(number.indices))
      end
      measure(evaluate, x, number, loss)
      table.insert(numbers, number)
    end
    if gathered:abs():max():number() ~= 0 then
      x.gradient = gathered -- `set` has cleared it
    end
  end
  return setmetatable(options.merge(slopes.verdict(numbers), { numbers = numbers }), Check)
end

return M
