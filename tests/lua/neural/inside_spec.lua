local helper = require("support.helper")
local model_file = require("moonlab.model.file")
local store = require("moonlab.model.store")

local dense = neural.dense

local function near_all(expected, actual)
  assert.equal(#expected, #actual)
  for i, value in ipairs(expected) do
    assert.near(value, actual[i], 5e-5)
  end
end

local function random_list(count)
  local list = {}
  for i = 1, count do
    list[i] = math.random() - 0.5
  end
  return list
end

describe("the textbook's figures", function()
  it("hold for softmax on large scores", function()
    near_all({ 0.2447, 0.6652, 0.0900 }, neural.softmax({ 1000, 1001, 999 }))
    local net = neural.net({ inputs = 2, layers = { dense(2, "softmax") } })
    net:set_layer(1, { weights = { { 1, 0 }, { 0, 1 } } })
    assert.equal(800, net:loss({ 0, -800 }, { 0, 1 }))
    assert.same({ 1, -1 }, net:gradients({ 0, -800 }, { 0, 1 })[1].biases)
  end)

  it("hold for the derivative of one tanh unit", function()
    local net = neural.net({ inputs = 1, layers = { dense(1, "tanh") } })
    net:set_weights({ 0.5, 0 })
    assert.near(0.363431, net:gradients({ 1 }, 0)[1].weights[1][1], 1e-6)
    net:train({ inputs = { 1 }, targets = { 0 } }, { optimizer = "sgd", rate = 0.1, epochs = 1 })
    near_all({ 0.5 - 0.0363431, -0.0363431 }, net:weights())
  end)

  it("hold for a filter, which finds its pattern wherever it is", function()
    local corner = { { 1, 1 }, { 1, -1 } }
    local image = { { 1, 1, 0, 0, 0 }, { 1, 0, 0, 0, 0 }, { 0, 0, 0, 1, 1 }, { 0, 0, 0, 1, 0 }, { 0, 0, 0, 0, 0 } }
    local found = neural.filter(image, corner, { bias = -2, activation = "relu" })
    assert.same({ { 1, 0, 0, 0 }, { 0, 0, 0, 0 }, { 0, 0, 0, 1 }, { 0, 0, 0, 0 } }, found)
    assert.same({ { 1, 0 }, { 0, 1 } }, neural.subsample(found, 2))
    assert.same({ { 0.25, 0 }, { 0, 0.25 } }, neural.subsample(found, 2, "average"))
    assert.same({ { 3, 12 } }, neural.filter({ { 1, 2, 4, 6 } }, { { 1, 1, 1 } }, { stride = 2, padding = { 0, 1 } }))
    assert.same({ { 21, 43 } }, neural.filter({ { { 1, 2 }, { 3, 4 } } }, { { { 1, 10 } } }))
    assert.same({ { { 3, 4 } } }, neural.subsample({ { { 1, 4 }, { 3, 2 } } }, { 1, 2 }))
    helper.raises(function()
      neural.filter({ { 1, 2 }, { 3 } }, corner)
    end, "row 2 of the image is not 2 wide")
  end)
end)

describe("looking inside", function()
  local function small_cnn()
    local layers = { neural.conv(3, { 2, 3 }, "relu"), neural.pool(2), neural.dropout(0.5), dense(2, "softmax") }
    return neural.net({ inputs = { 5, 6, 2 }, layers = layers, seed = 1 })
  end

  it("gives a summary with shapes", function()
    assert.equal(
      [[
   layer                shape  weights
   input                5×6×2
1  conv 3 of 2×3, relu  4×4×3       39
2  max pool 2×2         2×2×3
3  dropout 0.5          2×2×3
4  dense 2, softmax     2           26
   total                            65]],
      small_cnn():summary()
    )
  end)

  it("gives and sets weights by unit, and all of them as one list", function()
    local net = neural.net({ inputs = 3, layers = { dense(2, "relu"), dense(1) } })
    net:set_weights({ 1, 2, 3, 4, 5, 6, -1, -100, 2, 7, 0.5 })
    assert.same({ weights = { { 1, 3, 5 }, { 2, 4, 6 } }, biases = { -1, -100 } }, net:layer(1))
    local values = net:activations({ 1, 1, 1 })
    assert.same({ { 8, 0, shape = { 1, 1, 2 } }, 16.5, 1 }, { values[1], values[2][1], values[0][3] })
    local copy = net:copy()
    copy:set_layer(2, { biases = { 10 } })
    assert.same({ { 16.5 }, { 26 } }, { net:forward({ 1, 1, 1 }), copy:predict({ 1, 1, 1 }) })
    helper.raises(function()
      net:set_weights({ 1, 2 })
    end, "the weights must be 11 numbers, got 2")
    helper.raises(function()
      net:forward({ 1, 0 / 0, 1 })
    end, "got nan among them")
    helper.raises(function()
      net:set_layer(1, { weights = { { 1, 2 }, { 3, 4 }, { 5, 6 } } })
    end, "a list of 2, one for each unit")
  end)

  it("gives a convolution's weights as filters", function()
    local net, input = small_cnn(), random_list(60)
    local filter, sum = net:layer(1).weights[2], 0
    for channel = 1, 2 do
      for k = 0, 5 do
        sum = sum + filter[channel][k // 3 + 1][k % 3 + 1] * input[(k // 3 * 6 + k % 3) * 2 + channel]
      end
    end
    net:set_layer(1, { biases = { 0, 9, 0 }, weights = net:layer(1).weights })
    assert.near(sum + 9, net:activations(input)[1][2], 1e-5)
  end)

  it("checks gradients numerically, and notices a wrong one", function()
    moonlab.seed(1)
    local recurrent = { neural.embedding(3, 4), neural.lstm(5), neural.recurrent(3), dense(2, "sigmoid") }
    assert.is_true(neural.net({ inputs = 3, layers = recurrent }):check_gradients({ 1, 4, 2 }, { 0, 1 }).ok)
    local net, input = small_cnn(), random_list(60)
    local check = net:check_gradients(input, { 1, 0 })
    assert.same({ true, 65 }, { check.ok, #check.weights })

    local native = require("moonlab.native.neural")
    local inspect = native.inspect
    finally(function()
      native.inspect = inspect
    end)
    native.inspect = function(...)
      local found = inspect(...)
      found.gradient[65] = found.gradient[65] * 1.1
      return found
    end
    assert.matches("does not agree.*4 +65", tostring(net:check_gradients(input, { 1, 0 })))
  end)

  it("lets a genetic algorithm evolve XOR", function()
    local net = neural.net({ inputs = 2, layers = { dense(3, "tanh"), dense(1, "sigmoid") }, loss = "squared" })
    local xor = { inputs = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }, targets = { 0, 1, 1, 0 } }
    local function fitness(genes)
      net:set_weights(genes)
      return net:loss(xor)
    end
    local problem = { genome = ga.reals(net.size, -8, 8), fitness = fitness, minimize = true }
    assert.is_true(ga.evolve(problem, { population = 50, generations = 60, seed = 1, compile = false }).fitness < 0.01)
  end)
end)

describe("a damaged model", function()
  local JUNK = { false, -1, 0, 3, 2 ^ 40, 0 / 0, "", "lstm", {}, { {} } }

  -- Calls back once with each field replaced by each piece of junk.
  local function each_damage(fields, try)
    for key, value in pairs(fields) do
      for i = 0, key == "encoder" and 3 or #JUNK do
        fields[key] = JUNK[i]
        try()
      end
      fields[key] = value
      if type(value) == "table" and key ~= "encoder" then
        each_damage(value, try)
      end
    end
  end

  it("is refused, or else works", function()
    local d = data.load("iris"):head(60)
    local layers = { neural.conv(2, 2), neural.pool(1), dense(3, "softmax") }
    for kind, model in pairs({
      Net = neural.train(d, { layers = layers, shape = { 2, 2 }, epochs = 1 }),
      Text = neural.text("abcab", { hidden = 2, embedding = 2, steps = 1 }),
      Sequence = neural.sequence({ 0.5, 1, 2 }, { hidden = 2, steps = 1 }),
    }) do
      local fields, refused = moonlab.copy(model:fields()), 0
      each_damage(fields, function()
        local ok, loaded = pcall(store.restore, store.kinds["neural." .. kind], moonlab.copy(fields))
        refused = refused + (ok and 0 or 1)
        if ok and (kind ~= "Net" or loaded.schema) then
          assert.is_string(tostring(loaded) .. loaded:summary())
          assert.truthy(kind == "Net" and loaded:score(d) or loaded:sample({ prime = kind == "Text" and "a" or { 1 } }))
        end
      end)
      assert.is_true(refused > 100)
    end
  end)

  it("is named as such", function()
    local net, path = neural.net({ inputs = 1, layers = { dense(1) } }), helper.folder() .. "/net.model"
    local fields = net:fields()
    fields.weights = string.pack("ff", 1, 0 / 0)
    require("moonlab.support.files").write(path, model_file.encode("neural.Net", fields))
    helper.raises(function()
      moonlab.load(path)
    end, "net.model is damaged", "not a finite number")
  end)
end)
