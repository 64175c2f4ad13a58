-- Against PyTorch and NumPy, as tests/reference/tensors.py recorded them.
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

local RECORDED = json.decode(files.read("tests/reference/tensors.json"))

local function maker(made)
  local counter = 0
  return function(...)
    local numbers = {}
    for i = 1, tensor.zeros({ ... }).size do
      counter = counter + 1
      numbers[i] = math.sin(counter ^ 2) / 2
    end
    made[#made + 1] = tensor.new(tensor.reshape(numbers, { ... }), { learn = true })
    return made[#made]
  end
end

local function assert_close(expected, x)
  local numbers = x:reshape(-1):list()
  assert.equal(#expected, #numbers)
  for i, number in ipairs(expected) do
    assert.near(number, numbers[i], 2e-5 * math.max(1, math.abs(number)))
  end
end

local function block_with(attend)
  return function(make)
    local x = make(2, 5, 8)
    local parts = x:layer_norm(make(8), make(8)):linear(make(8, 24), make(24))
    x = x + attend(parts:slice(1, 8, 3), parts:slice(9, 16, 3), parts:slice(17, 24, 3)):linear(make(8, 8), make(8))
    return x + x:layer_norm(make(8), make(8)):linear(make(8, 12), make(12)):gelu():linear(make(12, 8), make(8))
  end
end

local function by_kernel(queries, keys, values)
  return tensor.attention(queries, keys, values, { heads = 2, causal = true })
end

local function by_hand(queries, keys, values)
  local function heads(x)
    return x:reshape({ 2, 5, 2, 4 }):transpose(2, 3)
  end
  local places = tensor.range(1, 5)
  local scores = heads(queries):matmul(heads(keys):transpose()) / 2
  local shares = tensor.where(places:greater(places:reshape({ 5, 1 })), -math.huge, scores):softmax()
  return shares:matmul(heads(values)):transpose(2, 3):reshape({ 2, 5, 8 })
end

local function images(make)
  local x = make(2, 9, 8, 2):conv(make(3, 2, 2, 3), make(3), { stride = 2, padding = 1 })
  return x:leaky_relu():max_pool(2, { stride = 1 }):average_pool(2)
end

local function losses(make)
  local scores, other = make(4, 3) * 6, make(4, 3)
  return tensor.stack({
    tensor.squared_error(scores, other),
    tensor.huber(scores, other, { bend = 1.5 }),
    tensor.cross_entropy(scores, { 3, 1, 2, 3 }),
    tensor.cross_entropy(scores, other:softmax()),
    tensor.binary_cross_entropy(scores, other:sigmoid()),
  })
end

describe("PyTorch", function()
  for _, case in ipairs({
    { "a transformer's block", "block", block_with(by_kernel) },
    { "that block with attention written out", "block", block_with(by_hand) },
    { "convolution and pooling", "images", images },
    { "the losses", "losses", losses },
  }) do
    it("gives the same values and gradients for " .. case[1], function()
      local made, recorded = {}, RECORDED.computations[case[2]]
      local outputs = case[3](maker(made))
      assert.same(recorded.shape, outputs.shape)
      assert_close(recorded.outputs, outputs)
      tensor.sum(outputs ^ 2):backward()
      assert.equal(#recorded.gradients, #made)
      for i, x in ipairs(made) do
        assert_close(recorded.gradients[i], x.gradient)
      end
    end)
  end

  for name, settings in pairs({
    adam = { rate = 0.05, weight_decay = 0.1, clip = 2 },
    sgd = { rate = 0.02, momentum = 0.9 },
  }) do
    it("takes the same steps with " .. name, function()
      local weights = maker({})(2, 3)
      local optimizer = tensor[name]({ weights }, settings)
      for _ = 1, 20 do
        tensor.cos(weights * 3 - 1):sum():backward()
        optimizer:step()
      end
      assert_close(RECORDED[name], weights)
    end)
  end
end)

local function bytes_of(hex)
  return (hex:gsub("..", function(pair)
    return string.char(tonumber(pair, 16))
  end))
end

local function read(hex)
  return tensor.read(helper.file("x.npy", bytes_of(hex)))
end

describe("NumPy's files", function()
  local counted = tensor.range(-3, 8):reshape({ 2, 3, 2 })

  it("are read in every type, order and version", function()
    for name, hex in pairs(RECORDED.counted) do
      assert.same(counted:list(), read(hex):list(), name)
    end
    assert.same({ 1, 0 }, read(RECORDED.booleans):list())
    assert.same({ 255, 0 }, read(RECORDED.bytes):list())
    assert.equal(2.5, read(RECORDED.number):list())
  end)

  it("are written byte for byte", function()
    local path = helper.folder() .. "/x.npy"
    counted:save(path)
    assert.equal(bytes_of(RECORDED.counted["<f4"]), files.read(path))
    tensor.new(2.5):save(path)
    assert.equal(bytes_of(RECORDED.number), files.read(path))
  end)

  it("are refused when they hold no plain numbers", function()
    for _, hex in ipairs(RECORDED.refused) do
      helper.raises(function() read(hex) end, "x.npy holds neither floats", "astype")
    end
  end)
end)
