-- Every operation's gradient, against central differences on seeded random shapes.
local native = require("moonlab.native.tensor")

local TRIALS, NUDGE, MOST_TRIED = 12, 2 ^ -7, 24
local random = math.random

local function shape_of(fewest, most)
  local shape = {}
  for axis = 1, random(fewest, most) do
    shape[axis] = random(axis == 1 and 11 or 4)
  end
  return shape
end

local function with(shape, ...)
  local longer = { table.unpack(shape) }
  return table.move({ ... }, 1, select("#", ...), #longer + 1, longer)
end

-- A shape that broadcasts to this one.
local function narrowed(shape)
  local narrow = {}
  for axis = random(#shape + 1), #shape do
    table.insert(narrow, random(3) == 1 and 1 or shape[axis])
  end
  return narrow
end

local normal = tensor.normal

local function positive(shape)
  return tensor.uniform(shape, { low = 0.5, high = 2 })
end

-- No two numbers are near each other, or near a multiple of 1/8, so no nudge crosses a kink.
local function apart(shape, offset)
  local size = tensor.zeros(shape).size
  return ((tensor.permutation(size) - size // 2) / 8 + (offset or 1 / 16)):reshape(shape)
end

-- A case gives a function and its inputs.
local cases = {}

local OPERATORS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["^"] = function(a, b) return a ^ b end,
}
for name, operator in pairs(OPERATORS) do
  cases[name] = function()
    local shape = shape_of(0, 4)
    return operator, positive(narrowed(shape)), positive(narrowed(shape))
  end
end

cases["^ a half"] = function()
  return function(x) return (x * x + 1) ^ 0.5 end, normal(shape_of(0, 3))
end

cases["^ a whole number"] = function()
  local exponent = random(0, 4)
  return function(x) return x ^ exponent end, normal(shape_of(0, 3))
end

for _, name in ipairs({ "maximum", "minimum" }) do
  cases[name] = function()
    local shape = shape_of(0, 3)
    return tensor[name], apart(narrowed(shape)), apart(narrowed(shape), 0)
  end
end

for draw, names in next, {
  [normal] = "exp sin cos sigmoid tanh gelu softmax log_softmax",
  [positive] = "sqrt log",
  [apart] = "abs relu leaky_relu",
} do
  for name in names:gmatch("%S+") do
    cases[name] = function()
      return tensor[name], draw(shape_of(0, 3))
    end
  end
end

function cases.negate()
  return function(x) return -x end, normal(shape_of(0, 3))
end

function cases.clamp()
  return function(x) return x:clamp(-0.5, 0.25) end, apart(shape_of(0, 3))
end

cases["softmax along an axis"] = function()
  local shape = shape_of(1, 4)
  local axis = random(#shape)
  return function(x) return x:softmax(axis) + x:log_softmax(-axis) end, normal(shape)
end

function cases.where()
  local shape = shape_of(0, 3)
  local condition = normal(narrowed(shape)):greater(0)
  return function(a, b) return tensor.where(condition, a, b) end, normal(narrowed(shape)), normal(narrowed(shape))
end

for _, name in ipairs({ "sum", "mean", "max", "min" }) do
  cases[name] = function()
    local shape = shape_of(1, 4)
    local axis, keep = random(4) > 1 and random(#shape) or nil, random(2) == 1
    return function(x) return x[name](x, axis, keep) end, apart(shape)
  end
end

function cases.matmul()
  local batch, depth = shape_of(0, 2), random(19)
  local left = random(4) == 1 and { depth } or with(narrowed(batch), random(9), depth)
  local right = random(4) == 1 and { depth } or with(narrowed(batch), depth, random(19))
  return tensor.matmul, normal(left), normal(right)
end

function cases.linear()
  local depth, width = random(19), random(35)
  return tensor.linear, normal(with(shape_of(0, 2), depth)), normal({ depth, width }), normal(width)
end

function cases.reshape()
  local shape = shape_of(1, 4)
  return function(x) return x:reshape({ -1, shape[1] }) end, normal(shape)
end

function cases.transpose()
  local shape = shape_of(2, 4)
  local first, second = random(#shape), random(#shape)
  return function(x) return x:transpose(first, second) end, normal(shape)
end

function cases.permute()
  local shape = shape_of(1, 5)
  local order = tensor.permutation(#shape):list()
  return function(x) return x:permute(order) end, normal(shape)
end

function cases.slice()
  local shape = shape_of(1, 4)
  local axis = random(#shape)
  local first = random(shape[axis])
  local last = random(first, shape[axis])
  return function(x) return x:slice(first, last, axis)[-1] end, normal(shape)
end

function cases.take()
  local shape = shape_of(1, 3)
  local axis = random(#shape)
  local indices = tensor.integers(shape_of(0, 2), shape[axis])
  return function(x) return x:take(indices, axis) end, normal(shape)
end

function cases.pick()
  local shape, width = shape_of(0, 2), random(5)
  local indices = tensor.integers(shape, width)
  return function(x) return x:pick(indices) end, normal(with(shape, width))
end

function cases.join()
  local shape = shape_of(1, 3)
  local axis, other = random(#shape), with(shape)
  other[axis] = random(3)
  return function(a, b) return tensor.join({ a, b, a }, axis) end, normal(shape), normal(other)
end

function cases.stack()
  local shape = shape_of(0, 3)
  local axis = random(#shape + 1)
  return function(a, b) return tensor.stack({ a, b, a }, axis) end, normal(shape), normal(shape)
end

function cases.layer_norm()
  local width = random(4, 19)
  local inputs = { normal(with(shape_of(0, 2), width)), normal(width), normal(width) }
  return tensor.layer_norm, table.unpack(inputs, 1, random(3))
end

function cases.attention()
  local batch, heads, keys = shape_of(0, 1), random(3), random(10)
  local width, settings = heads * random(9), { heads = heads, causal = random(2) == 1 }
  local function attend(...)
    return tensor.attention(table.unpack(with({ ... }, settings)))
  end
  local queries = settings.causal and random(keys) or random(10)
  return attend, normal(with(batch, queries, width)), normal(with(batch, keys, width)), normal(with(batch, keys, width))
end

function cases.dropout()
  return function(x) return x:dropout(0.4, { seed = 7 }) end, normal(shape_of(0, 3))
end

function cases.conv()
  local channels, filters, settings = random(3), random(18), { stride = random(2), padding = { random(0, 1), 1 } }
  local function convolve(images, weights, biases)
    return images:conv(weights, biases, settings)
  end
  local images = normal({ random(3), random(3, 7), random(3, 7), channels })
  return convolve, images, normal({ random(2, 3), random(2, 3), channels, filters }), normal(filters)
end

for _, name in ipairs({ "max_pool", "average_pool" }) do
  cases[name] = function()
    local size, settings = random(3), { stride = random(3) }
    local images = apart({ random(2), random(3, 6), random(3, 6), random(3) })
    return function(x) return x[name](x, size, settings) end, images
  end
end

for _, name in ipairs({ "squared_error", "huber" }) do
  cases[name] = function()
    local shape = shape_of(0, 3)
    return tensor[name], normal(shape), normal(shape)
  end
end

function cases.binary_cross_entropy()
  local shape = shape_of(0, 3)
  return tensor.binary_cross_entropy, normal(shape), positive(shape) / 3
end

function cases.cross_entropy()
  local shape, count = shape_of(0, 2), random(2, 12)
  local classes = tensor.integers(shape, count)
  return function(scores) return tensor.cross_entropy(scores, classes) end, normal(with(shape, count))
end

cases["cross_entropy with probabilities"] = function()
  local shape = with(shape_of(0, 2), random(2, 12))
  return tensor.cross_entropy, normal(shape), positive(shape) / 3
end

local function flat(x)
  return x:reshape(-1):list()
end

-- The slope of a random mix of the outputs. They are mixed in doubles, so that rounding hides no mistake.
local function measure(compute, inputs, which, place, mix)
  local function outputs(nudge)
    local numbers, moved = flat(inputs[which]), with(inputs)
    numbers[place] = numbers[place] + nudge
    moved[which] = tensor.reshape(numbers, inputs[which].shape)
    return flat(compute(table.unpack(moved)))
  end
  local above, below, slope = outputs(NUDGE), outputs(-NUDGE), 0
  for i, weight in ipairs(mix) do
    slope = slope + weight * (above[i] - below[i]) / (2 * NUDGE)
  end
  return slope
end

-- One input in four is a constant, since an operation then takes other paths.
local function check(compute, ...)
  local inputs, always = { ... }, random(select("#", ...))
  for i, input in ipairs(inputs) do
    inputs[i] = tensor.new(input, { learn = i == always or random(4) > 1 })
  end
  local result = compute(table.unpack(inputs))
  local mix = normal(result.shape)
  result:backward(mix)
  for which, input in ipairs(inputs) do
    local gradient = input.learn and flat(input.gradient) or {}
    for _ = 1, math.min(2 * #gradient, MOST_TRIED) do
      local place = random(#gradient)
      local measured = measure(compute, inputs, which, place, flat(mix))
      local where = ("input %d of the shape %s, at %d"):format(which, moonlab.show(input.shape), place)
      assert.near(measured, gradient[place], 2e-3 * math.max(1, math.abs(measured)), where)
    end
  end
end

describe("the gradient", function()
  for name, case in pairs(cases) do
    it("of " .. name .. " agrees with finite differences", function()
      for seed = 1, TRIALS do
        moonlab.seed(seed)
        check(case())
      end
    end)
  end

  it("is checked for every operation that has one", function()
    local x = tensor.ones(2, { learn = true })
    for name, operation in pairs(native.operations) do
      if not cases[name] then
        local result = select(2, pcall(operation, x))
        assert.is_nil((tensor.is_tensor(result) and result or operation(x, x)).gradient, name)
      end
    end
  end)
end)
