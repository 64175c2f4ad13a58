-- New tensors: from lists, by rule, at random and from datasets.
local calls = require("moonlab.tensor.calls")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.tensor")
local options = require("moonlab.support.options")

local LARGEST, MOST_INDEX = calls.LARGEST, (1 << 24) - 1
local SHAPE = { "shape", "integer[]|integer", "The size of each axis." }
local COUNT = options.integer(1, MOST_INDEX)
local SEED = { seed = options.seed }

---@param default? number
---@return moonlab.OptionType
local function float(default)
  return options.number(-LARGEST, LARGEST, default)
end

local SHARED = {
  learn = options.boolean(false):describe("It gathers a gradient, and an optimizer may change it."),
  name = options.string():describe("What graphs and messages call it."),
}

---Declares a call whose `run` makes a tensor. It gains the options `learn` and `name`.
---@param descriptor moonlab.Descriptor
local function declare_source(descriptor)
  local make = descriptor.run
  descriptor.options = options.merge(SHARED, descriptor.options)
  if descriptor.takes[1] == SHAPE and #descriptor.takes == 1 then
    function descriptor.arrange(shape, given)
      if type(shape) == "number" and type(given) == "number" then
        errors.raise("%s: give the sizes as one list, such as { %s, %s }.", descriptor.name, shape, given)
      end
      return shape, given
    end
  end
  function descriptor.run(...)
    local made, given = make(...), select(-1, ...)
    if given.learn then
      native.learn(made)
    end
    made.name = given.name
    return made
  end
  calls.declare(descriptor)
end

declare_source({
  name = "tensor.new",
  help = "A tensor from a number, from lists within lists, or as a copy of another.",
  example = "print(tensor.new({ { 1, 2 }, { 3, 4 } }, { learn = true }))",
  takes = { { "values", "moonlab.tensor.Values" } },
  run = function(values)
    if type(values) == "table" and (rawget(values, "learn") ~= nil or rawget(values, "name")) then
      errors.raise("tensor.new: the options have braces of their own, as in tensor.new({ 1, 2 }, { learn = true }).")
    end
    return native.new("tensor.new", values)
  end,
})

for _, constant in ipairs({ { name = "zeros", value = 0 }, { name = "ones", value = 1 } }) do
  local name, value = constant.name, constant.value
  declare_source({
    name = "tensor." .. name,
    help = ("A tensor in which each number is %d."):format(value),
    example = ("print(tensor.%s{ 2, 3 })"):format(name),
    takes = { SHAPE },
    run = function(shape)
      return native.progression("tensor." .. name, shape, { first = value })
    end,
  })
end

declare_source({
  name = "tensor.full",
  help = "A tensor in which each number is the same.",
  example = "print(tensor.full({ 2, 3 }, 0.5))",
  takes = { SHAPE, { "value", "number" } },
  run = function(shape, value)
    options.argument("tensor.full", "the value", value, options.number())
    return native.progression("tensor.full", shape, {}):set(value)
  end,
})

declare_source({
  name = "tensor.range",
  help = "The numbers that a `for` loop counts through, from `first` to `last`.",
  example = "print(tensor.range(1, 5), tensor.range(0, 1, { step = 0.25 }))",
  takes = { { "first", float() }, { "last", float() } },
  options = { step = float(1):describe("From each number to the next.") },
  run = function(first, last, given)
    -- Three steps of 0.1 reach 0.3, though rounding says that they do not quite.
    local steps = (last + 0.0 - first) / given.step + 1e-9
    if not (steps >= 0 and steps < math.huge) then
      errors.raise("tensor.range: steps of %s do not lead from %s to %s.", given.step, first, last)
    end
    return native.progression("tensor.range", math.floor(steps) + 1, { first = first, step = given.step })
  end,
})

---@param caller string
---@param count integer
---@return moonlab.tensor.Tensor
local function counting(caller, count)
  return native.progression(caller, count, { first = 1, step = 1 })
end

declare_source({
  name = "tensor.identity",
  help = "A square matrix with ones on its diagonal, and zeroes elsewhere.",
  example = "print(tensor.identity(3))",
  takes = { { "size", COUNT } },
  run = function(size)
    local places = counting("tensor.identity", size)
    return places:reshape({ size, 1 }):equal(places)
  end,
})

declare_source({
  name = "tensor.one_hot",
  help = "For each class, a row with a 1 at that place among zeroes. Classes count from 1.",
  example = "print(tensor.one_hot({ 2, 1, 3 }, 3))",
  takes = { { "classes", "moonlab.tensor.Values" }, { "count", COUNT, "How many classes there are." } },
  run = function(classes, count)
    local places = counting("tensor.one_hot", count)
    local column = places:reshape({ count, 1 })
    return column:take(native.new("tensor.one_hot", classes)):equal(places) -- `take` refuses any other class
  end,
})

declare_source({
  name = "tensor.normal",
  help = "Random numbers from the normal distribution.",
  example = "print(tensor.normal({ 2, 3 }, { deviation = 0.1, seed = 1 }))",
  takes = { SHAPE },
  options = options.merge(SEED, {
    mean = float(0):describe("Their centre."),
    deviation = options.number(0, LARGEST, 1):describe("Their standard deviation."),
  }),
  run = function(shape, given)
    return native.normal("tensor.normal", shape, given)
  end,
})

declare_source({
  name = "tensor.uniform",
  help = "Random numbers that are spread evenly.",
  example = "print(tensor.uniform({ 2, 3 }, { low = -1, seed = 1 }))",
  takes = { SHAPE },
  options = options.merge(SEED, {
    low = float(0):describe("The least."),
    high = float(1):describe("All are below it."),
  }),
  run = function(shape, given)
    if given.low >= given.high then
      errors.raise("tensor.uniform: low, %s, must be below high, %s.", given.low, given.high)
    end
    return native.uniform("tensor.uniform", shape, given)
  end,
})

declare_source({
  name = "tensor.weights",
  help = "Small random weights that learn, for a layer. The last axis is that of its outputs.\n"
    .. "They are uniform within 1 / sqrt(inputs), where the inputs are the product of the other sizes.",
  example = "print(tensor.weights({ 4, 2 }, { seed = 1 }))",
  takes = { SHAPE },
  options = options.merge(SEED, { learn = options.boolean(true):describe(SHARED.learn.help) }),
  run = function(shape, given)
    local drawn = native.uniform("tensor.weights", shape, { low = -1, seed = given.seed })
    local sizes = drawn.shape
    return drawn / math.sqrt(#sizes > 1 and drawn.size / sizes[#sizes] or drawn.size)
  end,
})

declare_source({
  name = "tensor.integers",
  help = "Random whole numbers from 1 to `most`, such as the rows of a batch.",
  example = "print(tensor.integers(8, 100, { seed = 1 }))",
  takes = { SHAPE, { "most", COUNT } },
  options = SEED,
  run = function(shape, most, given)
    return native.integers("tensor.integers", shape, { high = most, seed = given.seed })
  end,
})

declare_source({
  name = "tensor.permutation",
  help = "The numbers from 1 to `count`, in a random order.",
  example = "print(tensor.permutation(5, { seed = 1 }))",
  takes = { { "count", COUNT } },
  options = SEED,
  run = function(count, given)
    return native.permutation("tensor.permutation", count, given)
  end,
})

declare_source({
  name = "tensor.read",
  help = "A tensor from one of NumPy's .npy files. Numbers of any type become floats of 32 bits.",
  example = 'local x = tensor.read("x.npy")',
  needs_files = true,
  takes = { { "path", options.path } },
  run = function(path)
    return require("moonlab.tensor.npy").decode(require("moonlab.support.files").read(path), path)
  end,
})

local ENCODER = options.custom("an encoder, such as the third result of another call", function(value)
  return require("moonlab.support.kinds").of(value) == "moonlab.Encoder"
end, nil, "moonlab.Encoder")

calls.declare({
  name = "tensor.from_dataset",
  help = "A dataset's inputs and targets, encoded as for a net. A category becomes a column for each of its values.\n"
    .. "The inputs have the shape `{ rows, features }`, or `{ rows, height, width, channels }` for images.",
  example = 'local inputs, classes, encoder = tensor.from_dataset(data.load("iris"))\n'
    .. "print(inputs[1], encoder.schema.classes[classes:get(1)])",
  takes = { { "dataset", "moonlab.Dataset" } },
  options = {
    encoder = ENCODER:describe("That of the training rows, or a net's, to encode other rows in the same way."),
    scale = options.choice({ "none", "standard", "minmax" }):describe('Of numeric columns; "standard" by default.'),
    task = options.choice({ "classify", "regress" }):describe("Whether a target of numbers is classes or amounts."),
    targets = options.boolean(true):describe("False leaves the target out."),
  },
  gives = "moonlab.tensor.Tensor inputs\n"
    .. "moonlab.tensor.Tensor? targets For each row its amount, or its place in `encoder.schema.classes`.\n"
    .. "moonlab.Encoder encoder",
  run = function(d, given)
    local caller, encoding, encoder = "tensor.from_dataset", require("moonlab.model.encoding"), given.encoder
    options.argument(caller, "the first argument", d, encoding.dataset)
    if encoder and (given.scale or given.task) then
      errors.raise("%s: an encoder has its own scale and task, so leave those out.", caller)
    elseif not encoder then
      local schema = encoding.schema(caller, d, not given.targets and "ignore_target" or given.task)
      encoding.refuse_only_identifiers(caller, schema)
      encoder = encoding.encoder(schema, d, { scale = given.scale or "standard" })
    end
    local inputs, targets = native.encode(encoder, d, given.targets)
    local schema = encoder.schema
    if schema.height then
      inputs = inputs:reshape({ #d, schema.height, schema.width, schema.channels })
    end
    return inputs, targets, encoder
  end,
})
