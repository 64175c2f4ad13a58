-- Nets among tensors: a net inside a computation, and a computation as a net's loss.
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")
local tensors = require("moonlab.native.tensor")
local tracking = require("moonlab.tensor.tracking")

local M = {}

-- A net's gradients gather in these, so each net has just one set.
local by_handle = setmetatable({}, { __mode = "k" })

---@param net moonlab.neural.Net
---@return moonlab.tensor.Tensor[]
function M.parameters(net)
  by_handle[net.handle] = by_handle[net.handle] or native.parameters(net.handle)
  return by_handle[net.handle]
end

local OPTIONS = { training = options.boolean(false), seed = options.seed }

---@param net moonlab.neural.Net
---@param inputs moonlab.tensor.Tensor
---@param given? table
---@return moonlab.tensor.Tensor
function M.forward(net, inputs, given)
  return native.apply(net.handle, inputs, M.parameters(net), options.check("forward", given, OPTIONS))
end

---Judges a batch by a loss of the user's own.
---@param compute fun(outputs: moonlab.tensor.Tensor, targets: moonlab.tensor.Tensor): moonlab.tensor.Tensor
---@param output_floats string
---@param target_floats string
---@param ... integer The rows and the width.
---@return number loss
---@return string slopes By the outputs.
function M.judge(compute, output_floats, target_floats, ...)
  local outputs = tensors.from_floats(output_floats, { ... }, true)
  local loss = tracking.call(true, compute, outputs, tensors.from_floats(target_floats, { ... }))
  tensors.check_loss("your loss function", loss)
  loss:backward()
  return loss:number(), tensors.floats(outputs.gradient)
end

return M
