-- ONNX's own checker accepts each exported net, and onnxruntime answers as the net does.
local building = require("support.building")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")

local conv, dense, pool = neural.conv, neural.dense, neural.pool

describe("under onnxruntime", function()
  local python = building.bash("conda_environment onnx onnx onnxruntime"):match("[^\n]+") .. "/bin/python"

  local function run(model, inputs)
    local folder = helper.folder()
    model:save(folder .. "/net.onnx")
    files.write(folder .. "/inputs.json", json.encode(inputs))
    local script = helper.root .. "/tests/slow/run_onnx.py"
    return json.decode(building.run({ python, script, "net.onnx", "inputs.json" }, { folder = folder }))
  end

  local function assert_close(expected, found)
    if type(expected) == "table" then
      assert.equal(#expected, #found)
      for i = 1, #expected do
        assert_close(expected[i], found[i])
      end
    elseif type(expected) == "number" then
      assert.near(expected, found, 1e-4 * math.max(1, math.min(math.abs(expected), 100)))
    else
      assert.equal(tostring(expected), found)
    end
  end

  local function in_order(probabilities, classes)
    local list = {}
    for i, class in ipairs(classes) do
      list[i] = probabilities[class]
    end
    return list
  end

  local function check(net, d, inputs)
    local found = run(net, inputs)
    assert_close(net:forward(d), found.outputs)
    assert_close(net:predict(d), found.prediction)
    assert.same(net.classes, found.classes)
    for row, probabilities in ipairs(net.classes and net:probabilities(d) or {}) do
      assert_close(in_order(probabilities, net.classes), found.probabilities[row])
    end
  end

  local function check_table(net, d)
    local inputs = {}
    for _, column in ipairs(net.schema.inputs) do
      local cells = {}
      for row = 1, #d do
        local value = d:row(row)[column.name]
        if value == nil then
          cells[row] = column.levels and "" or "nan"
        else
          cells[row] = column.levels and tostring(value) or value
        end
      end
      inputs[column.name == "outputs" and "outputs_2" or column.name] = cells
    end
    check(net, d, inputs)
  end

  -- It has missing values, a column with the name of an output, and times that a float cannot tell apart.
  local function trips(skies, target)
    local rows = {}
    for i = 1, 90 do
      local sky, distance = skies[i % #skies + 1], i % 11
      rows[i] = { sky = i % 7 > 0 and sky or nil, outputs = i % 5 > 0 and distance or nil, late = i % 4 == 0 }
      rows[i].time, rows[i].target = 1.7e9 + i % 13 / 4, target(distance, i)
    end
    return data.table({ columns = { "sky", "outputs", "late", "time", "target" }, rows = rows })
  end

  it("a dense net encodes a table, with its missing and unseen values", function()
    local function way(distance)
      return ({ "walk", "cycle", "bus" })[distance // 4 + 1]
    end
    local cases = {
      { way, { dense(9, "leaky_relu"), neural.dropout(0.3), dense(7, "gelu"), dense(3, "softmax") } },
      { way, { dense(5, "tanh"), dense(3) } },
      { function(distance) return distance > 4 end, { dense(5, "relu"), dense(1, "sigmoid") } },
      { function(distance) return distance % 2 end, { dense(5, "sigmoid"), dense(2, "softmax") } },
      { function(distance, i) return 1e6 + 3.5 * distance + i / 100 end, { dense(5, "tanh"), dense(1) } },
    }
    for _, case in ipairs(cases) do
      local d = trips({ "sun", "rain", "brume é" }, case[1])
      local net = neural.train(d, { layers = case[2], epochs = 20, seed = 1 })
      check_table(net, trips({ "sun", "hail", "rain", "brume é" }, case[1]))
    end
  end)

  it("a CNN takes pixels", function()
    local digits = data.load("digits")
    local layers = {
      conv(6, 3, "relu", { padding = "same" }),
      pool(2),
      conv(5, { 2, 3 }, "tanh", { padding = { 1, 0 } }),
      pool({ 2, 1 }, "average"),
      dense(10, "softmax"),
    }
    local net, some, pixels = neural.train(digits, { layers = layers, epochs = 3, seed = 1 }), digits:head(40), {}
    for row = 1, #some do
      pixels[row] = {}
      for i, share in ipairs(net.encoder:encode(some:row(row))) do
        pixels[row][i] = math.floor(255 * share + 0.5)
      end
    end
    check(net, some, { pixels = pixels })
  end)

  it("an LSTM reads a table's categories as steps", function()
    local d = data.load("restaurant")
    local layers = { neural.embedding(4), neural.lstm(7), neural.lstm(5), dense(2, "softmax") }
    check_table(neural.train(d, { layers = layers, epochs = 30, seed = 1 }), d)
  end)

  it("every kind of layer gives the same outputs", function()
    local recurrent, residual = neural.recurrent, neural.residual
    local designs = {
      { { 5, 3 }, { recurrent(4), recurrent(4, "relu"), recurrent(3, "sigmoid"), recurrent(3, "leaky_relu") } },
      { 4, { recurrent(3, "linear"), residual({ neural.lstm(3) }, "tanh"), dense(2) } },
      { { 7, 6, 2 }, { conv(4, 2, { stride = { 2, 1 } }), residual({ conv(4, 3, { padding = 1 }) }) } },
      { { 4, 5, 2 }, { pool(2, { stride = 1 }), pool(2, { kind = "average", stride = { 1, 2 } }) } },
      { { 3, 2, 6 }, { neural.positions(9), neural.transformer(6, { heads = 2 }), neural.pointwise(3, "softmax") } },
      { 6, { neural.embedding(8, 2), neural.attention(4, { causal = true }), neural.norm() } },
      { 5, { residual({ residual({ dense(5, "relu") }), neural.norm() }), dense(1) } },
    }
    moonlab.seed(1)
    for _, design in ipairs(designs) do
      local net, inputs = neural.net({ inputs = design[1], layers = design[2] }), {}
      local weights = net:weights()
      for i = 1, #weights do
        weights[i] = weights[i] + math.random() / 4
      end
      if #weights > 0 then
        net:set_weights(weights)
      end
      for row = 1, 3 do
        inputs[row] = {}
        for i = 1, net.shape[1] * net.shape[2] * net.shape[3] do
          inputs[row][i] = math.random(-4, 14) / 4
        end
      end
      assert_close(net:forward(inputs), run(net, { inputs = inputs }).outputs)
    end
  end)

  for _, cell in ipairs({ "lstm", "plain", "transformer" }) do
    local settings = { cell = cell, hidden = 16, sequence = 12, steps = 60, seed = 1 }

    it(("a model of text with the cell %s answers at each step"):format(cell), function()
      local writer = neural.text(("to bé, or not\n"):rep(20), settings)
      local characters = { "n", "o", "t", "\n", "t", "o", "?", "b", "é" }
      local found = run(writer, { items = { characters } })
      assert.same(writer.symbols, found.classes)
      for step = 1, #characters do
        local prime = table.concat(characters, "", 1, step)
        assert_close(in_order(writer:probabilities(prime), writer.symbols), found.probabilities[1][step])
        assert.equal(writer:predict(prime), found.prediction[1][step])
      end
    end)

    it(("a model of numbers with the cell %s predicts on their own scale"):format(cell), function()
      local wave, circle = {}, {}
      for i = 1, 100 do
        wave[i], circle[i] = 50 + 9 * math.sin(i / 3), { math.sin(i / 3), 20 * math.cos(i / 3) }
      end
      for _, items in ipairs({ wave, circle }) do
        local model, start = neural.sequence(items, settings), table.move(items, 1, 10, 1, {})
        assert_close(model:predict(start), run(model, { items = { start } }).prediction[1][10])
      end
    end)
  end
end)
