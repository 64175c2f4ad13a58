-- Nets inside a computation, and a computation as a net's loss.
local helper = require("support.helper")

local dense = neural.dense

local function distance(a, b)
  return (a - b):abs():max():number()
end

describe("a net that is given a tensor", function()
  it("gives the values and gradients of its layers written out", function()
    local net = neural.net({ inputs = 3, layers = { dense(5, "tanh"), dense(2, "softmax") }, seed = 1 })
    local x, p = tensor.normal({ 70, 3 }, { learn = true }), net:parameters()
    local function gradients(outputs)
      outputs[1][1]:backward() -- a second pass must find what the first left
      tensor.mean(outputs ^ 2):backward()
      local all = {}
      for i, each in ipairs({ x, table.unpack(p) }) do
        all[i], each.gradient = each.gradient:reshape(-1), nil
      end
      return tensor.join(all)
    end
    local whole, by_hand = net:forward(x), x:linear(p[1], p[2]):tanh():linear(p[3], p[4]):softmax()
    assert.near(0, distance(whole, by_hand), 1e-6)
    assert.near(0, distance(net:forward(x[2]), net:forward(x:get(2))), 1e-6)
    assert.near(0, distance(gradients(whole), gradients(by_hand)), 1e-6)
  end)

  for name, design in pairs({
    convolution = { { 6, 5, 2 }, { neural.conv(3, 3, "gelu"), neural.pool(2), neural.dropout(0.3), dense(2) } },
    recurrence = { { 4, 1, 3 }, { neural.lstm(5), dense(2, "sigmoid") } },
    attention = { { 4, 1, 6 }, { neural.norm(), neural.attention(2), dense(2) } },
  }) do
    it("passes a gradient check with " .. name, function()
      moonlab.seed(1)
      local net = neural.net({ inputs = design[1], layers = design[2] })
      local x = tensor.normal({ 3, table.unpack(design[1]) }, { learn = true })
      local check = tensor.check_gradients(function()
        return net:forward(x, { training = true, seed = 1 }):sin():sum()
      end, { x, net:parameters() }, { samples = 15 })
      assert.is_true(check.ok, tostring(check))
    end)
  end

  it("lends its weights, which outlast it", function()
    local net = neural.net({ inputs = 1, layers = { dense(1) } })
    local p = net:parameters()
    net:set_weights({ 2, 1 })
    net:forward(tensor.new({ 3 })):backward()
    tensor.sgd(p, { rate = 0.5 }):step()
    assert.same({ { 0.5, 0.5 }, { 2 } }, { net:weights(), net:forward({ 3 }) })
    net = nil -- luacheck: ignore 311
    collectgarbage()
    collectgarbage()
    assert.same({ { 0.5 } }, p[1]:list())
  end)

  it("refuses another shape, and a graph from before its weights changed", function()
    local net = neural.net({ inputs = { 4, 3, 2 }, layers = { dense(1) } })
    helper.raises(function() net:forward(tensor.zeros({ 5, 2, 4, 3 })) end, "{rows, 4, 3, 2}, got {5, 2, 4, 3}")
    local outputs = net:forward(tensor.zeros({ 1, 24 }))
    net:set_weights(net:weights())
    helper.raises(function() outputs:backward() end, "weights have changed")
    helper.raises(function() tensor.adam(net) end, "net:parameters()")
  end)

  it("reads a dataset's tensor as it reads the dataset", function()
    for _, name in ipairs({ "iris", "digits" }) do
      local d = data.load(name):head(120)
      local net = neural.train(d, { epochs = 1, seed = 1 })
      assert.near(0, distance(net:forward(net:encode(d)), net:forward(d)), 1e-5)
    end
    helper.raises(function() neural.net({ inputs = 1, layers = { dense(1) } }):encode({}) end, "with no dataset")
  end)

  it("reads a dataset's symbols through an embedding", function()
    local d = data.load("restaurant")
    local net = neural.train(d, { layers = { neural.embedding(3), dense(2, "softmax") }, epochs = 3, seed = 1 })
    assert.near(0, distance(net:forward(net:encode(d)), net:forward(d)), 1e-6)
  end)
end)

describe("a loss of one's own", function()
  local iris = data.load("iris")

  it("trains as the built-in one that it spells out", function()
    local function cross_entropy(outputs, targets)
      return -(targets * outputs:log()):sum(2):mean()
    end
    local built_in = neural.train(iris, { epochs = 5, seed = 1 })
    local own = tensor.no_gradient(neural.train, iris, { epochs = 5, seed = 1, loss = cross_entropy })
    assert.near(0, distance(tensor.new(own:weights()), built_in:weights()), 1e-4)
    assert.near(built_in:loss(iris), own:loss(iris), 1e-4)
    assert.is_true(own:check_gradients(iris:row(60)).ok)
  end)

  it("finds the median where squared error finds the mean", function()
    local net = neural.net({ inputs = 1, layers = { dense(1) }, seed = 1 })
    local examples = { inputs = { { 0 }, { 0 }, { 0 } }, targets = { 1, 2, 30 } }
    net:train(examples, { epochs = 1000, loss = function(y, t) return (y - t):abs():mean() end })
    assert.near(2, net:forward({ 0 })[1], 0.05)
  end)

  it("cannot use the net's own weights, though it may use another's", function()
    local net, other = neural.train(iris, { epochs = 1 }), neural.net({ inputs = 3, layers = { dense(1) } })
    local weights, before = net:parameters()[1], net:weights()
    local function penalised(outputs, targets)
      return tensor.squared_error(outputs, targets) + (weights ^ 2):sum()
    end
    helper.raises(function() net:train(iris, { loss = penalised }) end, "uses the net's own weights", "weight_decay")
    assert.same(before, net:weights())
    net:train(iris, { epochs = 1, loss = function(outputs) return (other:forward(outputs) ^ 2):mean() end })
    assert.are_not.same(before, net:weights())
  end)

  it("is blamed when it is not a number", function()
    local function loss(outputs)
      return (outputs - 2):log():mean()
    end
    helper.raises(function() neural.train(iris, { loss = loss }) end, "your loss overflows, or is not a number")
  end)

  it("must give one tracked number", function()
    helper.raises(function() neural.train(iris, { loss = tensor.maximum }) end, "your loss function", "{32, 3}")
    helper.raises(function() neural.train(iris, { loss = function() return 1 end }) end, "a tensor of one number")
  end)
end)
