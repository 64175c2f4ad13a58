-- A tensor's methods. Its fields and operators are in native/members.c.
local calls = require("moonlab.tensor.calls")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.tensor")
local options = require("moonlab.support.options")

local operations = native.operations

local M = {}

---An array of floats. `+ - * / ^` work number by number, and broadcast. `x[i]` is a row, and `#x` counts the rows.
---Axes and indices count from 1, or back from -1; but the indices that `take` and `pick` read count only from 1.
---@class moonlab.tensor.Tensor
---@field shape integer[] The size of each axis. A lone number has none.
---@field size integer How many numbers it holds.
---@field learn boolean Whether it was made with `learn = true`.
---@field gradient moonlab.tensor.Tensor What `backward` found. Nil when nothing that it comes from learns.
---@field name? string What graphs and messages call it.
---@field [integer] moonlab.tensor.Tensor
---@operator add(moonlab.tensor.Values): moonlab.tensor.Tensor
---@operator sub(moonlab.tensor.Values): moonlab.tensor.Tensor
---@operator mul(moonlab.tensor.Values): moonlab.tensor.Tensor
---@operator div(moonlab.tensor.Values): moonlab.tensor.Tensor
---@operator pow(moonlab.tensor.Values): moonlab.tensor.Tensor
---@operator unm: moonlab.tensor.Tensor
---@operator len: integer
local Tensor = {}
M.all = Tensor

---The only number that it holds.
---@type fun(self: moonlab.tensor.Tensor): number
Tensor.number = native.number

---Its numbers, as lists within lists.
---@type fun(self: moonlab.tensor.Tensor): any
Tensor.list = native.list

---The number at these indices, such as `x:get(2, 3)`. Fewer indices give a list.
---@type fun(self: moonlab.tensor.Tensor, ...: integer): any
Tensor.get = native.get

---Overwrites its numbers, or those under some indices: `x:set(0, 2, 3)`. It clears the gradient, and gives the tensor.
---@type fun(self: moonlab.tensor.Tensor, values: moonlab.tensor.Values, ...: integer): moonlab.tensor.Tensor
Tensor.set = native.set

---Sends gradients back from this number, by the chain rule. Each tensor that learns adds what reaches it to its
---`gradient`. From more than one number, give the gradient to start with.
---@type fun(self: moonlab.tensor.Tensor, gradient?: moonlab.tensor.Values)
Tensor.backward = native.backward

---A copy through which no gradient passes.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.detach = operations.detach

---The matrix product. Axes before the last two broadcast. A vector is a row on the left, and a column on the right.
---@type fun(self: moonlab.tensor.Tensor, other: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.matmul = operations.matmul

---`x:matmul(weights) + biases`, in one step.
---@type fun(self: moonlab.tensor.Tensor, weights: any, biases?: any): moonlab.tensor.Tensor
Tensor.linear = operations.linear

---The absolute value of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.abs = operations.abs

---The square root of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.sqrt = operations.sqrt

---The exponential of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.exp = operations.exp

---The natural logarithm of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.log = operations.log

---The sine of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.sin = operations.sin

---The cosine of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.cos = operations.cos

---The hyperbolic tangent of each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.tanh = operations.tanh

---1 / (1 + e^-x), for each number.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.sigmoid = operations.sigmoid

---Each number, or 0 where it is negative.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.relu = operations.relu

---Each number, or a hundredth of it where it is negative.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.leaky_relu = operations.leaky_relu

---Each number, times the chance that a standard normal number is below it.
---@type fun(self: moonlab.tensor.Tensor): moonlab.tensor.Tensor
Tensor.gelu = operations.gelu

---The greater of each pair of numbers.
---@type fun(self: moonlab.tensor.Tensor, other: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.maximum = operations.maximum

---The smaller of each pair of numbers.
---@type fun(self: moonlab.tensor.Tensor, other: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.minimum = operations.minimum

---1 where a number is greater than the other's, and 0 elsewhere.
---@type fun(self: moonlab.tensor.Tensor, other: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.greater = operations.greater

---1 where a number is less than the other's, and 0 elsewhere.
---@type fun(self: moonlab.tensor.Tensor, other: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.less = operations.less

---1 where a number equals the other's, and 0 elsewhere.
---@type fun(self: moonlab.tensor.Tensor, other: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.equal = operations.equal

---The sum along an axis, or of all the numbers. With `keep` the axis stays, with the size 1.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer, keep?: boolean): moonlab.tensor.Tensor
Tensor.sum = operations.sum

---The mean, along an axis or of all.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer, keep?: boolean): moonlab.tensor.Tensor
Tensor.mean = operations.mean

---The greatest, along an axis or of all.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer, keep?: boolean): moonlab.tensor.Tensor
Tensor.max = operations.max

---The least, along an axis or of all.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer, keep?: boolean): moonlab.tensor.Tensor
Tensor.min = operations.min

---The index of the first greatest, along an axis or of all.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer, keep?: boolean): moonlab.tensor.Tensor
Tensor.argmax = operations.argmax

---The index of the first least, along an axis or of all.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer, keep?: boolean): moonlab.tensor.Tensor
Tensor.argmin = operations.argmin

---The same numbers in another shape. One size may be -1, and is then worked out.
---@type fun(self: moonlab.tensor.Tensor, shape: integer[]|integer): moonlab.tensor.Tensor
Tensor.reshape = operations.reshape

---With two axes swapped; by default the last two.
---@type fun(self: moonlab.tensor.Tensor, first?: integer, second?: integer): moonlab.tensor.Tensor
Tensor.transpose = operations.transpose

---With all its axes in a new order, such as `{ 1, 3, 2, 4 }`.
---@type fun(self: moonlab.tensor.Tensor, order: integer[]): moonlab.tensor.Tensor
Tensor.permute = operations.permute

---The part from index `first` to `last` along an axis. By default it runs to the end, along axis 1.
---@type fun(self: moonlab.tensor.Tensor, first: integer, last?: integer, axis?: integer): moonlab.tensor.Tensor
Tensor.slice = operations.slice

---The rows with these indices, which may repeat: a batch, or the vectors of some symbols. Or parts along `axis`.
---@type fun(self: moonlab.tensor.Tensor, indices: moonlab.tensor.Values, axis?: integer): moonlab.tensor.Tensor
Tensor.take = operations.take

---One number from each row, by its index: `q:pick(actions)`.
---@type fun(self: moonlab.tensor.Tensor, indices: moonlab.tensor.Values): moonlab.tensor.Tensor
Tensor.pick = operations.pick

---Each row moved to a mean of 0 and scaled to a variance of 1, then multiplied by the gains, plus the biases.
---@type fun(self: moonlab.tensor.Tensor, gains?: any, biases?: any): moonlab.tensor.Tensor
Tensor.layer_norm = operations.layer_norm

---@param name string Of an operation that works along the last axis.
---@return function
local function along_any_axis(name)
  local operation = operations[name]
  return native.keeping_line(function(x, axis)
    x = native.is_tensor(x) and x or native.new(name, x)
    if axis == nil or axis == -1 or axis == #x.shape then
      return operation(x)
    elseif not options.integer(-#x.shape, #x.shape).accepts(axis) or axis == 0 then
      local shape, shown = require("moonlab.tensor.printing").shape(x), require("moonlab.support.show").brief(axis)
      errors.raise("%s: the shape %s has no axis %s.", name, shape, shown)
    end
    return operation(x:transpose(axis, -1)):transpose(axis, -1)
  end)
end

---Turns scores into probabilities that add up to 1 along an axis; by default the last.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer): moonlab.tensor.Tensor
Tensor.softmax = along_any_axis("softmax")

---The logarithm of `softmax`, which stays exact for tiny probabilities.
---@type fun(self: moonlab.tensor.Tensor, axis?: integer): moonlab.tensor.Tensor
Tensor.log_softmax = along_any_axis("log_softmax")

---Each number, held between two bounds. Either may be nil.
---@type fun(self: moonlab.tensor.Tensor, low?: number, high?: number): moonlab.tensor.Tensor
Tensor.clamp = native.keeping_line(function(x, low, high)
  if type(low) == "number" and type(high) == "number" and low > high then
    errors.raise("clamp: the low bound, %s, is above the high one, %s.", low, high)
  end
  return operations.minimum(operations.maximum(x, low or -math.huge), high or math.huge)
end)

---Writes it as a .npy file for NumPy when the name ends so, and otherwise as a model file for `moonlab.load`.
---@param path string
function Tensor:save(path)
  require("moonlab.tensor.saving").save(self, path)
end

local SIZE = options.integer(1, 1 << 23)

Tensor.dropout = calls.declare({
  name = "tensor.Tensor:dropout",
  help = "Sets a random share of the numbers to 0, and scales up the rest. Leave it out when you predict.",
  example = "print(tensor.ones(8):dropout(0.25, { seed = 1 }))",
  takes = { { "rate", options.number(0, 0.999), "The share." } },
  options = { seed = options.seed },
  run = function(x, rate, given)
    given.rate = rate
    return operations.dropout(x, given)
  end,
})

Tensor.conv = calls.declare({
  name = "tensor.Tensor:conv",
  help = "Slides filters over images of the shape `{ images, height, width, channels }`.",
  example = "print(tensor.ones{ 1, 5, 5, 1 }:conv(tensor.weights{ 3, 3, 1, 8 }, { padding = 1 }).shape[2])",
  takes = {
    { "filters", "moonlab.tensor.Values", "`{ height, width, channels, filters }`." },
    { "biases?", "moonlab.tensor.Values", "One for each filter." },
  },
  arrange = function(images, filters, third, fourth)
    if type(third) == "table" and third[1] == nil and fourth == nil then
      return images, filters, nil, third
    end
    return images, filters, third, fourth
  end,
  options = {
    stride = options.integer(1, 1 << 23, 1):describe("How far the window moves."),
    padding = options
      .one_or_pair(options.integer(0, 1 << 23), 0)
      :describe("Zeroes to add on each side. `{ 0, 1 }` adds them only to the width, as for a signal of height 1."),
  },
  run = function(images, filters, biases, given)
    local padding = type(given.padding) == "table" and given.padding or { given.padding, given.padding }
    return operations.conv(images, filters, biases, { stride = given.stride, above = padding[1], beside = padding[2] })
  end,
})

for _, pooling in ipairs({ { "max_pool", "greatest" }, { "average_pool", "mean" } }) do
  local name = pooling[1]
  Tensor[name] = calls.declare({
    name = "tensor.Tensor:" .. name,
    help = ("The %s of each window, in images of the shape `{ images, height, width, channels }`."):format(pooling[2]),
    example = ("print(tensor.range(1, 16):reshape{ 1, 4, 4, 1 }:%s(2):reshape{ 2, 2 })"):format(name),
    takes = { { "size", SIZE, "The side of a window." } },
    options = { stride = SIZE:describe("How far the window moves; by default its size.") },
    run = function(images, size, given)
      given.size = size
      return operations[name](images, given)
    end,
  })
end

-- What those who know NumPy or PyTorch will try.
local OTHER_NAMES = {
  T = "x:transpose()",
  clone = "moonlab.copy(x)",
  copy = "moonlab.copy(x)",
  dot = "x:matmul(y)",
  flatten = "x:reshape(-1)",
  gather = "x:pick(indices) or x:take(indices)",
  grad = "x.gradient",
  item = "x:number()",
  mm = "x:matmul(y)",
  ndim = "#x.shape",
  numel = "x.size",
  pow = "x ^ y",
  requires_grad = "tensor.new(values, { learn = true })",
  squeeze = "x:reshape(shape)",
  std = "((x - x:mean()) ^ 2):mean():sqrt()",
  t = "x:transpose()",
  tolist = "x:list()",
  unsqueeze = "x:reshape(shape)",
  var = "((x - x:mean()) ^ 2):mean()",
  view = "x:reshape(shape)",
}

---The method of that name, or an error that offers another.
---@param name any
---@return any
function M.named(name)
  if Tensor[name] then
    return Tensor[name]
  elseif type(name) ~= "string" then
    local shown = require("moonlab.support.show").brief(name)
    errors.raise("x[i] takes one whole number, got %s.\nFor several, use x:take, x:slice or x:get.", shown)
  end
  local names = errors.names(options.merge(Tensor, { shape = 1, size = 1, learn = 1, gradient = 1, name = 1 }))
  local advice = OTHER_NAMES[name] and ("Write %s."):format(OTHER_NAMES[name]) or errors.suggest(name, names)
  return errors.raise('a tensor has no "%s". %s', name, advice)
end

return M
