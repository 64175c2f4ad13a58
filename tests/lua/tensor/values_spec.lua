local helper = require("support.helper")

local x = tensor.new({ { 1, 5, 3 }, { 4, 2, 6 } })

local function same(expected, got)
  assert.same(expected, got:list())
end

describe("a new tensor", function()
  it("comes from lists, or from a rule", function()
    assert.same({ { 2, 3 }, 6, 2, false }, { x.shape, x.size, #x, x.learn })
    same(7, tensor.new(7))
    same({ { 0, 0 } }, tensor.zeros({ 1, 2 }))
    same({ -math.huge, -math.huge }, tensor.full(2, -math.huge))
    same({ 3, 2, 1 }, tensor.range(3, 1, { step = -1 }))
    assert.equal(4, #tensor.range(0, 0.3, { step = 0.1 }))
    same({ { 1, 0 }, { 0, 1 } }, tensor.identity(2))
    same({ { 0, 1, 0 }, { 1, 0, 0 } }, tensor.one_hot({ 2, 1 }, 3))
    same({ 0, 0, 1 }, tensor.one_hot(3, 3))
  end)

  it("is a copy", function()
    local copy = tensor.new(x):set(0, 1):set({ 9 }, 2)
    same({ { 0, 0, 0 }, { 9, 9, 9 } }, copy)
    assert.equal(5, x:get(1, 2))
  end)

  it("comes from moonlab.copy, in a table too", function()
    local w = tensor.new({ 1, 2 }, { learn = true, name = "w" })
    local alone, within = moonlab.copy(w), moonlab.copy({ { w } })[1][1]
    w:set(0)
    assert.same({ { 1, 2 }, { 1, 2 }, true, "w" }, { alone:list(), within:list(), within.learn, within.name })
  end)

  it("is drawn by the seed, from its distribution", function()
    moonlab.seed(3)
    local first = tensor.normal(5):list()
    assert.are_not.same(first, tensor.normal(5):list())
    moonlab.seed(3)
    same(first, tensor.normal(5))
    local normal = tensor.normal(40000, { mean = 3, deviation = 2, seed = 1 })
    assert.near(3, normal:mean():number(), 0.04)
    assert.near(4, tensor.mean((normal - 3) ^ 2):number(), 0.1)
    local weights = tensor.weights({ 5, 5, 4, 80 }, { seed = 1 })
    assert.is_true(weights.learn and weights:abs():max() <= 0.1 + 1e-7 and weights:min() < -0.099)
    local counts = tensor.one_hot(tensor.integers(30000, 3, { seed = 1 }), 3):sum(1)
    assert.is_true(counts:min() > 9700)
    same({ 1, 1, 1, 1 }, tensor.one_hot(tensor.permutation(4), 4):sum(1))
    local kept = tensor.ones(40000):dropout(0.25, { seed = 1 })
    assert.near(0.25, kept:equal(0):mean():number(), 0.01)
    assert.near(1, kept:mean():number(), 0.02)
  end)

  it("comes from a dataset, and other rows are encoded alike", function()
    local rows = { { 1, "sun", "no" }, { 3, "rain", "yes" }, { 3, "sun", "no" }, { 1, "rain", "no" } }
    local d = data.table({ columns = { "km", "sky", "go" }, rows = rows })
    local inputs, classes, encoder = tensor.from_dataset(d, { scale = "minmax" })
    for i = 1, #d do
      same(encoder:encode(d:row(i)), inputs[i])
      assert.equal(d:row(i).go, encoder.schema.classes[classes:get(i)])
    end
    same({ inputs:get(2) }, tensor.from_dataset(d:subset({ 2 }), { encoder = encoder }))
    assert.is_nil((select(2, tensor.from_dataset(d, { targets = false }))))
    assert.same({ 1797, 8, 8, 1 }, tensor.from_dataset(data.load("digits")).shape)
  end)
end)

describe("an operation", function()
  it("broadcasts as a loop over the indices does", function()
    moonlab.seed(1)
    for _ = 1, 60 do
      local shapes = { {}, {} }
      for axis = 1, 3 do
        local size = math.random(4)
        shapes[1][axis], shapes[2][axis] = math.random(3) > 1 and size or 1, math.random(3) > 1 and size or 1
      end
      local a, b = tensor.integers(shapes[1], 99), tensor.integers(shapes[2], 99)
      local difference, place = a - b, {}
      for axis, size in ipairs(difference.shape) do
        assert.equal(math.max(shapes[1][axis], shapes[2][axis]), size)
        place[axis] = math.random(size)
      end
      local function at(t)
        return t:get(table.unpack(tensor.minimum(place, t.shape):list()))
      end
      assert.equal(at(a) - at(b), at(difference))
    end
  end)

  it("repeats a number or a row along a long tensor, from either side", function()
    for _, width in ipairs({ 1, 3, 64, 512, 513, 1500 }) do
      local row = tensor.integers(width, 99, { seed = width })
      local rows = tensor.integers({ 2900 // width + 2, width }, 99, { seed = 1 })
      local repeated = tensor.zeros(rows.shape):set(row)
      assert.same((rows - repeated):list(), (rows - row):list())
      assert.same((repeated - rows):list(), (row - rows):list())
    end
  end)

  it("raises to the usual powers as to any other", function()
    local list = tensor.range(0.5, 10, { step = 0.5 })
    for _, exponent in ipairs({ 2, 3, 0.5, -1, 1.5 }) do
      for i, power in ipairs((list ^ exponent):list()) do
        assert.near((i / 2) ^ exponent, power, 1e-5)
      end
    end
  end)

  it("finds the first extreme, or the first NaN, anywhere in a long list", function()
    for _, place in ipairs({ 1, 2, 129, 130, 257, 258, 399 }) do
      local list = tensor.uniform(400, { seed = place }):set(2, place):set(2, 400)
      assert.same({ place, place }, { list:argmax():number(), (-list):argmin():number() })
      assert.equal(place, list:set(3, 400):set(0 / 0, place):argmax():number())
    end
  end)

  it("multiplies by a long vector", function()
    for _, depth in ipairs({ 31, 32, 33, 77 }) do
      local rows, vector = tensor.integers({ 5, depth }, 9, { seed = 1 }), tensor.integers(depth, 9, { seed = 2 })
      assert.same(((rows * vector):sum(2) + 7):list(), rows:linear(vector, { 7 }):list())
    end
  end)

  it("takes the cross-entropy of many scores", function()
    assert.near(math.log(2), tensor.binary_cross_entropy(tensor.zeros(5000), tensor.ones(5000)):number(), 1e-6)
  end)

  it("works on each number as Lua does", function()
    for _, name in ipairs({ "abs", "sqrt", "exp", "log", "sin", "cos" }) do
      assert.near(math[name](1.7), tensor[name](1.7):number(), 1e-6)
    end
    same({ 0, math.huge }, tensor.exp({ -200, 100 }))
    same({ 0.5, 1 }, 2 ^ tensor.new({ -1, 0 }))
    same({ { 2, 4, 3 }, { 4, 2, 4 } }, x:clamp(2, 4))
    same({ { 2, 5, 3 }, { 4, 2, 6 } }, x:clamp(2))
    same({ { 1, 4, 3 }, { 4, 2, 4 } }, x:clamp(nil, 4))
    same({ { 0, 5, 0 }, { 4, 0, 6 } }, tensor.where(x:greater(3), x, 0))
    same({ 1, 0 }, tensor.softmax({ 1000, -1000 }))
    same({ { 0.5, 1 }, { 0.5, 0 } }, tensor.softmax({ { 1, 0 }, { 1, -math.huge } }, 1))
  end)

  it("reduces", function()
    same({ 9, 12 }, x:sum(-1))
    same({ { 2.5, 3.5, 4.5 } }, x:mean(1, true))
    same({ 1, 2 }, x:min(2))
    same({ 2, 1, 2 }, x:argmax(1))
    same(6, x:argmax())
    same(1 << 21, tensor.full(1 << 24, 0.125):sum())
  end)

  it("arranges", function()
    same({ { 1, 4 }, { 5, 2 }, { 3, 6 } }, x:transpose())
    same({ { 1, 5 }, { 3, 4 }, { 2, 6 } }, x:reshape({ -1, 2 }))
    same({ { 5, 3 }, { 2, 6 } }, x:slice(2, -1, 2))
    same({ { 3, 3, 1 }, { 6, 6, 4 } }, x:take({ 3, 3, 1 }, 2))
    same({ 3, 4 }, x:pick({ 3, 1 }))
    same({ { 1, 5, 3, 0 }, { 4, 2, 6, 9 } }, tensor.join({ x, { { 0 }, { 9 } } }, 2))
    same(x:transpose():list(), tensor.stack({ x[1], x[2] }, 2))
    local sums = {}
    for i, row in ipairs(x) do
      sums[i] = row:sum():number()
    end
    assert.same({ 9, 12 }, sums)
  end)

  it("multiplies matrices as sums of products do", function()
    moonlab.seed(1)
    for _ = 1, 30 do
      local rows, depth, columns = math.random(40), math.random(70), math.random(70)
      local a, b = tensor.integers({ 2, 1, rows, depth }, 9), tensor.integers({ 3, depth, columns }, 9)
      local products = a:reshape({ 2, 1, rows, depth, 1 }) * b:reshape({ 3, 1, depth, columns })
      assert.equal(1, a:matmul(b):equal(products:sum(4)):min():number())
    end
    same({ 9, 12 }, x:matmul({ 1, 1, 1 }))
    same(11, tensor.matmul({ 1, 2 }, { 3, 4 }))
  end)
end)

describe("a convolution", function()
  it("pads a signal along its width alone", function()
    local signal, filter = tensor.range(1, 4):reshape({ 1, 1, 4, 1 }), tensor.ones({ 1, 3, 1, 1 })
    same({ 3, 6, 9, 7 }, signal:conv(filter, { padding = { 0, 1 } }):reshape(-1))
  end)
end)

describe("a large tensor", function()
  it("is summed with little rounding, whichever axes are kept", function()
    local kept_of = { [{ 5e5, 2, 2 }] = { 2, 1 }, [{ 2000, 1100 }] = { 1100 }, [{ 2e5, 2, 2, 2 }] = { 2, 1, 2 } }
    for shape, kept in pairs(kept_of) do
      local small = tensor.zeros(kept, { learn = true })
      tensor.mean(tensor.zeros(shape) + small):backward()
      assert.near(0, (small.gradient * small.size - 1):abs():max():number(), 2e-6)
    end
  end)

  it("meets a long row or column as it meets that repeated", function()
    local whole = tensor.normal({ 70, 3, 70 }, { seed = 1 })
    for _, shape in ipairs({ { 70 }, { 3, 70 }, { 70, 1, 1 }, { 70, 1, 70 }, { 70, 3, 1 } }) do
      local part = tensor.normal(shape, { seed = 2 })
      same((whole - (tensor.zeros(whole.shape) + part)):list(), whole - part)
      same((-(part - whole)):list(), whole - part)
    end
  end)

  it("has the sines, cosines and logarithms of Lua, for numbers of any size", function()
    local sizes = (tensor.normal(4000, { seed = 1 }) * 8):exp()
    local zeroes = tensor.range(-2000, 2000) * (math.pi / 2)
    local all = tensor.join({ sizes, -sizes, zeroes, { 1, 3e38, math.huge, 0 / 0 } })
    for _, name in ipairs({ "sin", "cos", "log" }) do
      local results = all[name](all):list()
      for i, value in ipairs(all:list()) do
        local exact, got = math[name](value), results[i]
        local agrees = got == exact or (got ~= got and exact ~= exact) or math.abs(got / exact - 1) < 4e-7
        assert(agrees, ("%s(%.9g) is %.9g, not %.9g"):format(name, value, got, exact))
      end
    end
  end)
end)

describe("a tensor as text", function()
  it("has a row on each line, and the ends of a long axis", function()
    assert.equal("{{   1, -2.5},\n {1000,    4}}", tostring(tensor.new({ { 1, -2.5 }, { 1000, 4 } })))
    assert.equal("{1, 2, 3, ..., 98, 99, 100}\nof the shape {100}", tostring(tensor.range(1, 100)))
    assert.equal("loss 0.25", "loss " .. tensor.new(0.25))
    assert.is_true(#tostring(tensor.zeros({ 6, 6, 6, 6, 6, 6, 6 })) < 4000)
  end)
end)

describe("a mistake", function()
  local MISTAKES = {
    ["x + { 1, 2 }"] = "a + b: the shapes {2, 3} and {2} do not fit",
    ["x * x:transpose()"] = "The matrix product is a:matmul(b)",
    ["x:matmul(x)"] = "the shapes {2, 3} and {2, 3} do not fit together.\nThe first has 3 columns",
    ["x:linear(x:transpose(), { 1, 2, 3 })"] = "weights of the shape {3, 2} need biases of the shape {2}, got {3}",
    ["x:reshape({ 4, 2 })"] = "the shape {2, 3} holds 6 numbers, but {4, 2} holds 8",
    ["x:reshape(3, 2)"] = "Give them as one list",
    ["x:sum(0)"] = "Counting starts at 1",
    ["x:softmax(3)"] = "the shape {2, 3} has no axis 3",
    ["x:softmax({ axis = 1 })"] = "has no axis {axis = 1}",
    ["x:clamp(3, 1)"] = "the low bound, 3, is above the high one, 1",
    ["x:take({ 3 })"] = "each index must be a whole number from 1 to 2, got 3",
    ["x:conv(x)"] = "images have the shape {images, height, width, channels}, got {2, 3}",
    ["x.sum()"] = "with a colon",
    ["x.sigmod"] = 'Did you mean "sigmoid"?',
    ["x:item()"] = "Write x:number()",
    ["x[2]:set(0)"] = "Write x:set(values, index...)",
    ["x:sum(1, { keep = false })"] = "true to keep it",
    ["tensor.zeros(2, 3)"] = "give the sizes as one list, such as { 2, 3 }",
    ["tensor.new({ 1, learn = true })"] = "braces of their own",
    ["tensor.sgd({ tensor.weights(2), rate = 1 })"] = "braces of their own",
    ["x < 2"] = "use a:less(b)",
    ["x:backward()"] = "Take a mean or a sum",
    ["x:sum():backward()"] = "{ learn = true }",
    ["tensor.join({ x, x[1] })"] = "tensor 1 has the shape {2, 3}, and tensor 2 has {3}",
    ["tensor.attention(x, x, x[1])"] = "the queries have the shape {2, 3}, the keys {2, 3} and the values {3}",
    ["tensor.squared_error(x, x[1])"] = "the outputs have the shape {2, 3}, and the targets {3}",
    ["tensor.cross_entropy(x, { 0, 1 })"] = "each class must be a whole number from 1 to 3, got 0",
    ["tensor.new({ { 1, 2 }, { 3 } })"] = "item [2] must be a list of 2",
    ["tensor.zeros({ 2, learn = true })"] = "a shape is a list of sizes",
    ["tensor.zeros({ 1e5, 1e5 })"] = "536870912",
    ["tensor.range(2, 1)"] = "steps of 1 do not lead from 2 to 1",
  }
  it("from PyTorch's habits gets a hint", function()
    assert.matches("tensor.no_gradient(function", helper.moonlab({ "-e", "tensor.no_grad()" }).errors, 1, true)
    assert.matches("x:number()", helper.moonlab({ "-e", "math.sqrt(tensor.new(2))" }).errors, 1, true)
  end)

  for code, fragment in pairs(MISTAKES) do
    it("in " .. code .. " is explained at its line", function()
      local layer = assert(load("local x = ...\nreturn " .. code, "@net.lua"))
      helper.raises(function() layer(x) end, "net.lua:2: ", fragment)
    end)
  end
end)
