local helper = require("support.helper")

local function unit(weights, threshold, more)
  more = more or {}
  more.weights, more.threshold = weights, threshold
  return neural.unit(more)
end

local function reloaded(thing)
  local path = helper.folder() .. "/thing.model"
  thing:save(path)
  return moonlab.load(path)
end

describe("a threshold unit", function()
  it("is AND, OR, NOT, and x1 and not x2 and x3", function()
    assert.same({ 0, 0, 0, 1 }, unit({ 1, 1 }, 1.5):truth())
    assert.same({ 0, 1, 1, 1 }, unit({ 1, 1 }, 0.5):truth())
    assert.same({ 1, 0 }, unit({ -1 }, -0.5):truth())
    assert.same({ 0, 0, 0, 0, 0, 1, 0, 0 }, unit({ 1, -1, 1 }, 1.5):truth())
    local AND = unit({ 1, 1 }, 1.5)
    assert.same({ 1, 0, 1 }, { AND({ 1, 1 }), AND(1, 0), AND(true, true) })
    assert.equal("x1  x2  sum  output\n 2   3    5       1", AND:table({ { 2, 3 } }))
    assert.equal("a step unit that fires when x1 + x2 >= 1.5", tostring(AND))
  end)

  it("says where its boundary lies", function()
    assert.same({ 0.5, 1 }, unit({ 2, 1 }, 1):cuts())
    assert.same({ -0.5, 0.5 }, unit({ -2, 2 }, 1):cuts())
    assert.same({ math.huge, 2 }, unit({ 0, 1 }, 2):cuts())
    assert.equal("x1 + x2 + x3 = 1.5", unit({ -1, -1, -1 }, -1.5):equation())
  end)

  it("fires at the threshold unless it is strict, as on paper", function()
    assert.same({ 1, 0 }, { unit({ 0.1, 0.7 }, 0.8)(1, 1), unit({ 0.1, 0.2 }, 0.3, { strict = true })(1, 1) })
    assert.equal(0, unit({ 1 }, 16777217)(16777216))
  end)

  it("has each output function", function()
    for output, expected in pairs({
      step = { 0, 1, 1 },
      sign = { -1, 1, 1 },
      ramp = { 0, 0.5, 1 },
      sigmoid = { 0, 0.622459, 1 },
      tanh = { -1, 0.462117, 1 },
      linear = { -1001, 0.5, 999 },
    }) do
      for i, x in ipairs({ -1000, 1.5, 1000 }) do
        assert.near(expected[i], unit({ 1 }, 1, { output = output })(x), 1e-6)
      end
    end
  end)

  it("explains mistakes", function()
    local AND = unit({ 1, 1 }, 1.5)
    for message, call in pairs({
      ["takes 2 inputs, and was given 3"] = { AND, { 1, 1, 1 } },
      ['input 2 must be a finite number, got "1"'] = { AND, 1, "1" },
      ['Did you mean "threshold"?'] = { neural.unit, { weights = { 1 }, treshold = 1 } },
      ["weights must be a list of finite numbers"] = { neural.unit, { weights = { 0 / 0 } } },
      ["too large for a number"] = { unit({ 1e308, -1e308 }, 0), 9, 9 },
      ["with a colon"] = { AND.table },
      ["point 2 of the first set has 1"] = { neural.thresholds, { 1, 1 }, { { 1, 1 }, { 1 } }, {} },
      ["has 2 weights, but layer 1 has 1 unit"] = { neural.layered, { { AND }, { AND } } },
      ["unit 1 of layer 2: weights must be"] = { neural.layered, { { AND }, { {} } } },
      ["2, 4, 8, 16, ... outputs, and this has 3"] = { neural.from_truth, { 0, 1, 1 } },
      ["the output for (1) must be 0, 1, true or false"] = { neural.from_truth, { 0, 2 } },
      ["is not convex"] = { neural.region, { { 0, 0 }, { 4, 0 }, { 1, 1 }, { 0, 4 } } },
      ["has no area"] = { neural.region, { { 0, 0 }, { 1, 1 } } },
    }) do
      helper.raises(function()
        call[1](table.unpack(call, 2))
      end, message)
    end
  end)
end)

describe("parting two sets", function()
  it("gives the course's figures", function()
    local yes, no = { { 0, 1, 2 }, { 9, 0, 1 }, { -3, -3, 3 } }, { { 1, 2, 0 }, { -1, 3, 0 }, { -2, -3, 0 } }
    assert.is_true(unit({ 0, 0, 2 }, 2):separates(yes, no))
    assert.same({ false, { 9, 0, 1 } }, { unit({ 0, 0, 2 }, 2, { strict = true }):separates(yes, no) })
    assert.is_true(neural.separate(yes, no):separates(yes, no))
    yes, no = { { 0, 1, 3 }, { -1, 0, 6 }, { 3, 0, 0 } }, { { 1, 2, 0 }, { 1, 3, 0 }, { -2, 3, 0 } }
    assert.same({ 2, 3 }, { neural.thresholds({ 2, 0, 1 }, yes, no) })
    local low, reason = neural.thresholds({ 1, 1, 1 }, yes, no)
    assert.is_nil(low)
    assert.matches("(3, 0, 0) must fire with a sum of 3, and (1, 3, 0) must not", reason, 1, true)
  end)

  it("finds the 104 threshold functions of three inputs, and refutes the rest", function()
    local found = 2 -- the constants
    for truth = 1, 254 do
      local sets = { [0] = {}, {} }
      for row = 0, 7 do
        table.insert(sets[truth >> row & 1], { row >> 2, row >> 1 & 1, row & 1 })
      end
      local parting, reason = neural.separate(sets[1], sets[0])
      assert.is_true(parting and parting:separates(sets[1], sets[0]) or reason:find("not linearly separable") ~= nil)
      found = found + (parting and 1 or 0)
    end
    assert.equal(104, found)
  end)

  it("parts whatever a hidden unit parts, at any scale", function()
    math.randomseed(1)
    for trial = 1, 40 do
      local sets, weights, scale = { [0] = {}, {} }, {}, 10.0 ^ (trial % 13 - 6)
      for i = 1, trial % 9 + 1 do
        weights[i] = math.random() - 0.5
      end
      local hidden = unit(weights, 0)
      for _ = 1, 80 do
        local point = {}
        for i = 1, #weights do
          point[i] = (math.random() - 0.5) * scale
        end
        table.insert(sets[hidden(point)], point)
      end
      assert.is_true(neural.separate(sets[1], sets[0]):separates(sets[1], sets[0]))
      table.insert(sets[0], sets[1][1])
      assert.matches("not linearly separable", select(2, neural.separate(sets[1], sets[0])))
    end
  end)
end)

describe("layers by hand", function()
  local OR = unit({ 1, 1 }, 0.5)

  it("make XOR and its negation", function()
    local XOR = neural.layered({ { unit({ 1, -1 }, 0.5), unit({ -1, 1 }, 0.5) }, { OR } })
    assert.same({ 0, 1, 1, 0 }, XOR:truth())
    assert.same({ { 1, 0 }, { 1 } }, XOR:activations(1, 0))
    assert.matches("^x1  x2  h1  h2  y\n 0   0   0   0  0\n 0   1   0   1  1", XOR:table())
    assert.same({ 1, 0, 0, 1 }, neural.layered({ { unit({ 1, 1 }, 1.5), unit({ -1, -1 }, -0.5) }, OR }):truth())
    assert.equal(tostring(XOR), tostring(reloaded(XOR)))
    assert.same(OR, reloaded(OR))
  end)

  it("make any truth table", function()
    for truth = 0, 255 do
      local outputs = {}
      for row = 1, 8 do
        outputs[row] = truth >> (row - 1) & 1
      end
      assert.same(outputs, neural.from_truth(outputs):truth())
    end
    assert.same({ 0, 1, 1, 0 }, neural.from_truth(data.load("xor")):truth())
    local implies = neural.from_truth(function(a, b)
      return a == 0 or b == 1
    end)
    assert.same({ 1, 1, 0, 1 }, implies:truth())
  end)

  it("need one hidden layer for a convex region, and two for a union", function()
    local triangle, square = { { 0, 0 }, { 4, 0 }, { 0, 3 } }, { { 5, 5 }, { 5, 6 }, { 6, 6 }, { 6, 5 }, { 5, 5 } }
    local one, both = neural.region(triangle), neural.region(triangle, square)
    assert.same({ 2, 1, 1, 0 }, { #one.layers, one(1, 1), one(4, 0), one(3, 2) })
    assert.same({ 3, 1, 1, 0 }, { #both.layers, both(1, 1), both(5.5, 5.5), both(4, 4) })
  end)
end)
