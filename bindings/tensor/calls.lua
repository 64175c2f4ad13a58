-- What the calls of this module share.
local declare = require("moonlab.support.declare")
local native = require("moonlab.native.tensor")

local M = {}

---What an operation takes for a tensor.
---@alias moonlab.tensor.Values moonlab.tensor.Tensor|number|table

M.LARGEST = 3e38 -- a round number within the range of a float

---As declare.call, for a call that may stand after `return`: its errors still name that line.
---@param descriptor moonlab.Descriptor
---@return function
function M.declare(descriptor)
  descriptor.gives = descriptor.gives or "moonlab.tensor.Tensor"
  descriptor.call = native.keeping_line(declare.call(descriptor))
  return descriptor.call
end

return M
