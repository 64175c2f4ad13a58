-- Nets of one's own design: residual blocks, frozen layers and many inputs at once.
local files = require("moonlab.support.files")
local helper = require("support.helper")

local dense, residual = neural.dense, neural.residual
local iris = data.load("iris")

local function deep()
  local block = residual({ neural.norm(), dense(12, "gelu"), dense(6) })
  return { dense(6), block, block, dense(3, "softmax") }
end

describe("a residual block", function()
  it("adds its input to what its layers give, before its activation", function()
    local net = neural.net({ inputs = 2, layers = { residual({ dense(2) }, "relu") } })
    net:set_layer(1, { weights = { { 2, 0 }, { 0, 3 } }, biases = { 1, 1 } })
    assert.same({ 4, 0 }, net:forward({ 1, -1 }))
    assert.matches("add, around 1 layer, relu", net:summary())
  end)

  it("must keep the shape", function()
    local function build()
      neural.net({ inputs = 2, layers = { residual({ dense(3) }) } })
    end
    helper.raises(build, "takes 1×1×2 values but gives 1×1×3")
  end)

  it("learns, with right gradients, and can be drawn and saved", function()
    local net, folder = neural.train(iris, { layers = deep(), epochs = 30, seed = 1 }), helper.folder()
    assert.is_true(net:score(iris) > 0.95)
    assert.is_true(net:check_gradients(iris:row(1), "virginica").ok)
    net:save(folder .. "/deep.model")
    assert.same(net:forward(iris), moonlab.load(folder .. "/deep.model"):forward(iris))
    plot.save(net, folder .. "/layers.svg", { view = "layers" })
    assert.matches("add, around 3 layers", files.read(folder .. "/layers.svg"))
    plot.save(net, folder .. "/net.svg")
    assert.matches("<svg", files.read(folder .. "/net.svg"))
  end)

  it("of attention reads a table's categories, and names them", function()
    local d = data.load("restaurant")
    local block = neural.transformer(4, { heads = 2 })
    local layers = { neural.embedding(4), neural.positions(), block, dense(2, "softmax") }
    local net = neural.train(d, { layers = layers, epochs = 60, seed = 1 })
    assert.equal(1, net:score(d))
    assert.equal(tostring(d:row(1)[d.columns[5]]), net:attention(d:row(1)).names[5])
  end)
end)

describe("frozen layers", function()
  local function changed(frozen, more)
    local net = neural.train(iris, { layers = deep(), epochs = 2, seed = 1 })
    local before, numbers = net:copy(), {}
    net:train(iris, require("moonlab.support.options").merge({ frozen = frozen, epochs = 2 }, more))
    for number = 1, #net.layers do
      if moonlab.show(net:layer(number)) ~= moonlab.show(before:layer(number)) then
        table.insert(numbers, number)
      end
    end
    return numbers, net
  end

  it("keep their weights, under decay and clipping too", function()
    assert.same({ 1, 2, 3, 4, 6, 7, 8, 10 }, (changed({})))
    assert.same({ 4, 6, 7, 8, 10 }, (changed({ 3, 1, 2 })))
    assert.same({ 1, 2, 4, 6, 7, 8 }, (changed({ 3, 10 }, { weight_decay = 0.1, clip = 0.5 })))
  end)

  it("leave the other layers' steps as they would be", function()
    local layers = { neural.embedding(3), neural.lstm(4), dense(5, "tanh"), dense(2, "softmax") }
    local function trained(frozen)
      local settings = { layers = layers, epochs = 1, optimizer = "sgd", frozen = frozen, seed = 1 }
      return neural.train(data.load("restaurant"), settings)
    end
    local free = trained()
    for frozen = 1, 3 do
      local net = trained({ frozen })
      for number = 1, 4 do
        assert.equal(number ~= frozen, moonlab.show(free:layer(number)) == moonlab.show(net:layer(number)))
      end
    end
  end)

  it("stay frozen in the next training and in a file, until they are thawed", function()
    local _, net = changed({ 1 })
    local path, first = helper.folder() .. "/frozen.model", net:layer(1)
    net:save(path)
    net = moonlab.load(path)
    assert.same(first, net:train(iris):layer(1))
    assert.not_same(first, net:train(iris, { frozen = {} }):layer(1))
  end)

  it("must exist, and leave something to learn", function()
    helper.raises(function() changed({ 11 }) end, "frozen names layer 11, and the net has 10 layers")
    helper.raises(function() changed({ 1, 2, 3, 4, 6, 7, 8, 10 }) end, "nothing to learn")
  end)
end)

describe("forward on many inputs", function()
  local function assert_batch(net, inputs, batch)
    local outputs = net:forward(batch or inputs)
    assert.equal(#inputs, #outputs)
    for i, input in ipairs(inputs) do
      for k, output in ipairs(net:forward(input)) do
        assert.near(output, outputs[i][k], 1e-6)
      end
    end
  end

  it("takes a dataset, or a list of rows", function()
    local net, rows = neural.train(iris, { epochs = 1 }), {}
    for i = 1, 300 do
      rows[i] = iris:row(i % 150 + 1)
    end
    assert_batch(net, rows)
    assert_batch(net, { iris:row(7), iris:row(99) }, iris:subset({ 7, 99 }))
  end)

  it("tells a list of inputs from one image", function()
    local net = neural.net({ inputs = { 2, 2 }, layers = { neural.conv(3, 2) } })
    assert.same(net:forward({ 1, 2, 3, 4 }), net:forward({ { 1, 2 }, { 3, 4 } }))
    assert_batch(net, { { { 1, 2 }, { 3, 4 } } })
    assert_batch(net, { { 1, 2, 3, 4 }, { { 0, 1 }, { 1, 0 } } })
    assert_batch(neural.net({ inputs = 1, layers = { dense(2) } }), { { 1 }, { 2 }, { 3 } })
    helper.raises(function() net:forward({ { 1, 2, 3, 4 }, { 1, 2 } }) end, "forward: input 2 must be 4 numbers, got 2")
  end)
end)

describe("saving as ONNX", function()
  it("writes the same bytes each time, which are no model file", function()
    local net, folder = neural.train(iris, { layers = deep(), epochs = 1 }), helper.folder()
    net:save(folder .. "/a.onnx")
    net:copy():save(folder .. "/b.ONNX")
    local bytes = files.read(folder .. "/a.onnx")
    assert.is_true(bytes == files.read(folder .. "/b.ONNX"))
    for _, part in ipairs({ "\8\8\18\7moonlab", iris.columns[1], "virginica", string.pack("<f", net:weights()[1]) }) do
      assert.matches(part, bytes, 1, true)
    end
    helper.raises(function() moonlab.load(folder .. "/a.onnx") end, "ONNX")
  end)
end)
