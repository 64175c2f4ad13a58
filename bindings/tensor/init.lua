---Arrays of numbers with automatic gradients, for nets of your own design.
---A method that computes a tensor is also a function here: `tensor.exp(x)` is `x:exp()`, and takes lists too.
---@class moonlab.tensor
local M = {}

local calls = require("moonlab.tensor.calls")
local methods = require("moonlab.tensor.methods")
local native = require("moonlab.native.tensor")
local options = require("moonlab.support.options")
local saving = require("moonlab.tensor.saving")

require("moonlab.tensor.making")
require("moonlab.tensor.optimizers")

local operations = native.operations

---Whether a value is a tensor.
---@type fun(value: any): boolean
M.is_tensor = native.is_tensor

---Tensors end to end along an axis, by default the first.
---@type fun(tensors: moonlab.tensor.Values[], axis?: integer): moonlab.tensor.Tensor
M.join = operations.join

---Tensors of one shape along a new axis, by default the first.
---@type fun(tensors: moonlab.tensor.Values[], axis?: integer): moonlab.tensor.Tensor
M.stack = operations.stack

---The numbers of `yes` where `test` is not 0, and those of `no` elsewhere. All three broadcast.
---@type fun(test: moonlab.tensor.Values, yes: moonlab.tensor.Values, no: moonlab.tensor.Values): moonlab.tensor.Tensor
M.where = operations.where

---The mean of the squared differences.
---@type fun(outputs: moonlab.tensor.Values, targets: moonlab.tensor.Values): moonlab.tensor.Tensor
M.squared_error = operations.squared_error

---The mean cross-entropy of rows of scores, to which it applies softmax itself.
---A row's target is its class, from 1, or a probability for each score.
---@type fun(scores: moonlab.tensor.Values, targets: moonlab.tensor.Values): moonlab.tensor.Tensor
M.cross_entropy = operations.cross_entropy

---The mean cross-entropy of separate scores, to which it applies sigmoid itself. A target is from 0 to 1.
---@type fun(scores: moonlab.tensor.Values, targets: moonlab.tensor.Values): moonlab.tensor.Tensor
M.binary_cross_entropy = operations.binary_cross_entropy

calls.declare({
  name = "tensor.huber",
  help = "Huber's mean loss: half the squared error while that is small, and a straight line beyond.",
  example = "print(tensor.huber({ 0.5, 3 }, { 0, 0 }))",
  takes = { { "outputs", "moonlab.tensor.Values" }, { "targets", "moonlab.tensor.Values" } },
  options = { bend = options.number(1e-30, calls.LARGEST, 1):describe("The error at which the line begins.") },
  run = function(outputs, targets, given)
    return operations.huber(outputs, targets, given)
  end,
})

calls.declare({
  name = "tensor.attention",
  help = "For each query a mean of the values, weighted by the softmax of its scaled products with the keys.\n"
    .. "All three have the shape `{ ..., positions, width }`.",
  example = "local x = tensor.normal{ 5, 8 }\nprint(tensor.attention(x, x, x, { heads = 2, causal = true }))",
  takes = {
    { "queries", "moonlab.tensor.Values" },
    { "keys", "moonlab.tensor.Values" },
    { "values", "moonlab.tensor.Values" },
  },
  options = {
    heads = options.integer(1, 1 << 23, 1):describe("Each attends with its own part of the width."),
    causal = options.boolean(false):describe("No query sees a later key. The last query goes with the last key."),
  },
  run = function(queries, keys, values, given)
    return operations.attention(queries, keys, values, given)
  end,
})

---Calls a function, and gives its results. What it computes keeps no graph, which saves memory when you only predict.
---@param body function The function to call.
---@param ... any Its arguments.
---@return any ...
function M.no_gradient(body, ...)
  options.argument("tensor.no_gradient", "the first argument", body, options.func())
  return require("moonlab.tensor.tracking").call(false, body, ...)
end

calls.declare({
  name = "tensor.check_gradients",
  help = "Compares the gradient of a loss with the slopes measured by nudging each number. It changes no tensor.",
  example = [[
local w = tensor.new({ 1, 2 }, { learn = true, name = "w" })
print(tensor.check_gradients(function() return (w:tanh() * w):sum() end, { w }))]],
  takes = {
    { "compute", options.func():describe(nil, "fun(): moonlab.tensor.Tensor"), "Gives the loss." },
    { "tensors", "table", "Those that learn, as for an optimizer." },
  },
  options = { samples = options.integer(1, nil, 50):describe("The most numbers to try in each tensor.") },
  gives = "moonlab.tensor.GradientCheck",
  run = function(compute, tensors, given)
    return require("moonlab.tensor.checking").check(compute, tensors, given.samples)
  end,
})

---How a number was computed, with each value and gradient. It leaves the tensors' own gradients alone.
---```lua
---local x = tensor.new(3, { learn = true, name = "x" })
---print(tensor.graph(x * x + x):table())
---```
---@param loss moonlab.tensor.Tensor
---@return moonlab.tensor.Graph
function M.graph(loss)
  return require("moonlab.tensor.graph").of(loss)
end

---Writes a table of tensors to a model file, from which `moonlab.load` gives it back.
---It may hold more tables, numbers, strings and booleans too.
---@param tensors table|moonlab.tensor.Tensor
---@param path string Such as "weights.model". One tensor may also go to a ".npy" file.
function M.save(tensors, path)
  saving.save(tensors, path)
end

return setmetatable(require("moonlab.support.declare").export("tensor", M), {
  __index = function(_, name)
    return (operations[name] or name == "clamp") and methods.all[name] or nil
  end,
})
