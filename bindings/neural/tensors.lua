-- Nets among tensors: a net inside a computation, and a computation as a net's loss.
local coding = require("moonlab.neural.coding")
local errors = require("moonlab.support.errors")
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

---@param net moonlab.neural.Net
---@param d moonlab.Dataset
---@return moonlab.tensor.Tensor
function M.encode(net, d)
  if not net.maps then
    return (require("moonlab.tensor").from_dataset(d, { encoder = net.encoder, targets = false }))
  end
  local rows = {}
  for i = 1, #d do
    rows[i] = coding.inputs(net, d:row(i))
  end
  return tensors.new("encode", rows)
end

---Whether a result was computed from any of these tensors.
---@param result moonlab.tensor.Tensor
---@param sources moonlab.tensor.Tensor[]
---@return boolean
local function comes_from(result, sources)
  local reached, waiting = {}, { result }
  while waiting[1] do
    local serial, _, inputs = tensors.origin(table.remove(waiting))
    if not reached[serial] then
      reached[serial] = true
      table.move(inputs, 1, #inputs, #waiting + 1, waiting)
    end
  end
  for _, source in ipairs(sources) do
    if reached[tensors.origin(source)] then
      return true
    end
  end
  return false
end

local USES_WEIGHTS = [[
your loss function uses the net's own weights, but train follows only the gradient of the outputs.
To keep the weights small, give weight_decay. Or write the loop yourself, with tensor.adam(net:parameters()).]]

---Judges a batch by a loss of the user's own.
---@param net moonlab.neural.Net
---@param compute fun(outputs: moonlab.tensor.Tensor, targets: moonlab.tensor.Tensor): moonlab.tensor.Tensor
---@param output_floats string
---@param target_floats string
---@param rows integer
---@param width integer
---@return number loss
---@return string slopes By the outputs.
function M.judge(net, compute, output_floats, target_floats, rows, width)
  local outputs = tensors.from_floats(output_floats, { rows, width }, true)
  local loss = tracking.call(true, compute, outputs, tensors.from_floats(target_floats, { rows, width }))
  tensors.check_loss("your loss function", loss)
  if by_handle[net.handle] and comes_from(loss, by_handle[net.handle]) then
    errors.raise(USES_WEIGHTS)
  end
  loss:backward()
  return loss:number(), tensors.floats(outputs.gradient)
end

return M
