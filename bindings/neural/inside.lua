-- Looking inside a net: its activations, its gradients, and a check of those.
local coding = require("moonlab.neural.coding")
local kinds = require("moonlab.support.kinds")
local layers = require("moonlab.neural.layer")
local native = require("moonlab.native.neural")
local options = require("moonlab.support.options")
local slopes = require("moonlab.tensor.slopes")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.neural.Values
---@field [integer] number
---@field shape integer[] Height, width and channels.

---@param net moonlab.neural.Net
---@param input table
---@return moonlab.neural.Values[]
function M.activations(net, input)
  local inputs = coding.inputs(net, input)
  local values = native.inspect(net.handle, inputs).values
  values[0] = native.unpack(native.pack(inputs, "the net's input"))
  for i = 0, #values do
    values[i].shape = { table.unpack(i == 0 and net.shape or net.layers[i].shape) }
  end
  return values
end

---@param net moonlab.neural.Net
---@param input table
---@return moonlab.neural.Attention
function M.attention(net, input)
  local floats, items = native.pack(coding.inputs(net, input), "the net's input", layers.size_of(net.shape)), {}
  if net.symbols then
    for i, number in ipairs(native.unpack(floats)) do
      items[i] = net.symbols[number] or "?"
    end
  end
  return require("moonlab.neural.attention").of(net, floats, items)
end

---@class moonlab.neural.LayerGradients: moonlab.neural.LayerWeights
---@field deltas number[] The slopes by the units' sums; for a layer with no sums, or a recurrent one, by its outputs.

---A list with an entry for each layer, in the form of `net:layer(i)`.
---@class moonlab.neural.Gradients
---@field [integer] moonlab.neural.LayerGradients
---@field loss number
---@field flat number[] In the order of `net:weights()`.

---@param net moonlab.neural.Net
---@param input table
---@param target any
---@return moonlab.neural.Gradients
function M.gradients(net, input, target)
  local inputs, wanted = coding.inputs(net, input), coding.target("gradients", net, input, target)
  local found = native.inspect(net.handle, inputs, wanted, coding.judge("gradients", net))
  local gradients = { loss = found.loss, flat = found.gradient }
  for i, layer in ipairs(net.layers) do
    gradients[i] = layers.arrange(layer, function(place)
      return found.gradient[layer.first + place - 1]
    end)
    gradients[i].deltas = found.deltas[i]
  end
  return gradients
end

---One example, ready to be judged.
---@param caller string
---@param net moonlab.neural.Net
---@param input table
---@param target any
---@return { inputs: string, targets: string, judge: function? }
local function example_of(caller, net, input, target)
  local shape, output = net.shape, net.layers[#net.layers].shape
  local outputs = net.schema and 1 or layers.size_of(output)
  return {
    inputs = native.pack(coding.inputs(net, input), "the net's input", layers.size_of(shape)),
    targets = native.pack(coding.target(caller, net, input, target), "the target", outputs),
    judge = coding.judge(caller, net),
  }
end

local ALONE = { threads = 1 }

---@param net moonlab.neural.Net
---@param input table
---@param target any
---@return number
function M.loss(net, input, target)
  return (native.judge(net.handle, example_of("loss", net, input, target), ALONE))
end

---@class moonlab.neural.CheckedWeight
---@field layer integer
---@field place integer In `net:weights()`.
---@field computed number By back-propagation.
---@field measured number By nudging the weight both ways: the nearest of three sizes of nudge.
---@field error number Their difference as a share of their size, beyond what rounding and kinks explain.

---@class moonlab.neural.GradientCheck
---@field ok boolean Whether no error is above 1%.
---@field error number The greatest.
---@field weights moonlab.neural.CheckedWeight[]
local Check = kinds.define("neural.GradientCheck", function(check)
  local rows = {}
  for i, weight in ipairs(slopes.most_telling(check.weights, "layer", check.ok)) do
    rows[i] = { weight.layer, weight.place, weight.computed, weight.measured }
  end
  return ("Back-propagation %s with the measured slopes of %s. The %s of each layer:\n%s"):format(
    check.ok and "agrees" or "does not agree",
    text.count(#check.weights, "weight"),
    check.ok and "steepest" or "worst",
    text.table({ "layer", "weight", "computed", "measured" }, rows)
  )
end)

---@param net moonlab.neural.Net A copy, whose weights may change.
---@param example table
---@param place integer
---@param computed number
---@param loss number
---@return number measured
---@return number error
local function measure(net, example, place, computed, loss)
  local original = native.weights(net.handle, place, 1)
  local measured, least = slopes.measure(function(weight)
    native.set_weights(net.handle, string.pack("f", weight), place)
    return (native.judge(net.handle, example, ALONE))
  end, string.unpack("f", original), loss, computed)
  native.set_weights(net.handle, original, place)
  return measured, least
end

---@param net moonlab.neural.Net
---@param input table
---@param target any
---@param samples integer
---@return moonlab.neural.GradientCheck
function M.check_gradients(net, input, target, samples)
  local example, trial = example_of("check_gradients", net, input, target), net:copy()
  local found = native.inspect(net.handle, native.unpack(example.inputs), native.unpack(example.targets), example.judge)
  local weights = {}
  for i, layer in ipairs(net.layers) do
    for _, offset in ipairs(slopes.spread(layer.weights, samples)) do
      local place = layer.first + offset
      local weight = { layer = i, place = place, computed = found.gradient[place] }
      weight.measured, weight.error = measure(trial, example, place, weight.computed, found.loss)
      table.insert(weights, weight)
    end
  end
  return setmetatable(options.merge(slopes.verdict(weights), { weights = weights }), Check)
end

return M
