local helper = require("support.helper")

local dense = neural.dense
local xor = data.table({ columns = { "a", "b", "xor" }, rows = { { 0, 0, 0 }, { 0, 1, 1 }, { 1, 0, 1 }, { 1, 1, 0 } } })
local iris = data.load("iris")

local function table_of(columns, count, make_row)
  moonlab.seed(1)
  local rows = {}
  for i = 1, count do
    rows[i] = make_row(i)
  end
  return data.table({ columns = columns, rows = rows })
end

-- Images with a bright line, upright or level, in noise.
local function lines(count, side)
  local columns = {}
  for i = 1, side * side + 1 do
    columns[i] = "x" .. i
  end
  return table_of(columns, count, function(i)
    local row, place = {}, math.random(side) - 1
    for k = 0, side * side - 1 do
      row[k + 1] = (place == (i % 2 == 0 and k // side or k % side) and 1 or 0) + math.random() / 4
    end
    row[#row + 1] = i % 2 == 0 and "level" or "upright"
    return row
  end)
end

local function noisy_line(count)
  return table_of({ "x", "y", "z", "side" }, count, function()
    local x = math.random()
    return { x, math.random(), math.random(), (x > 0.5) ~= (math.random() < 0.25) and "right" or "left" }
  end)
end

describe("neural.train", function()
  it("learns XOR and iris with its defaults, for at least 19 of 20 seeds", function()
    local learned = { xor = 0, iris = 0 }
    for seed = 1, 20 do
      local train, test = iris:split(0.7, { seed = seed })
      learned.xor = learned.xor + (neural.train(xor, { seed = seed }):score(xor) == 1 and 1 or 0)
      learned.iris = learned.iris + (neural.train(train, { seed = seed }):score(test) >= 0.88 and 1 or 0)
    end
    assert.is_true(learned.xor >= 19 and learned.iris >= 19, moonlab.show(learned))
  end)

  it("learns with each optimiser, loss and kind of output", function()
    for _, options in ipairs({
      { layers = { dense(8, "tanh"), dense(1, "sigmoid") } },
      { layers = { dense(8, "sigmoid"), dense(2, "sigmoid") }, loss = "squared", schedule = "cosine", rate = 0.05 },
      { layers = { dense(8, "leaky_relu"), dense(1) }, optimizer = "sgd", momentum = 0.9, clip = 1 },
    }) do
      options.seed = 1
      local net = neural.train(xor, options)
      assert.same({ 0, 1, 1, 0 }, net:predict(xor))
      local chances = net:probabilities({ a = 1, b = 0 })
      assert.near(1, chances[0] + chances[1], 1e-9)
      assert.is_true(chances[1] > 0.8)
    end
  end)

  it("cannot learn XOR with linear layers, which collapse into one", function()
    local net = neural.train(xor, { layers = { dense(8), dense(8), dense(1) }, task = "regress", seed = 1 })
    for _, value in ipairs(net:predict(xor)) do
      assert.near(0.5, value, 0.02)
    end
  end)

  it("takes categories, gaps and large amounts as they are", function()
    local cars = table_of({ "km", "wear", "price" }, 200, function(i)
      local km, heavy = math.random(200000), i % 2 == 0
      return { i % 17 ~= 0 and km or nil, heavy and "heavy" or "light", 5e9 - km * 100 - (heavy and 9e6 or 0) }
    end)
    for _, output in ipairs({ "linear", "sigmoid" }) do
      local net = neural.train(cars, { layers = { dense(16, "tanh"), dense(1, output) }, seed = 1 })
      assert.is_true(net:score(cars) > 0.93)
      assert.near(5e9 - 1.4e7, net:predict({ km = 50000, wear = "heavy" }), 1e6)
      assert.near(net:predict(cars)[17], net:predict(cars:row(17)), 100)
      assert.near(5e9 - 1.5e7, net:predict({ wear = "unheard of" }), 1e7)
    end
  end)

  it("learns images with convolution, and with rows read as a sequence", function()
    local train, test = lines(200, 6):split(0.7, { seed = 1 })
    for _, layers in ipairs({
      { neural.conv(6, 3, "relu", { padding = "same" }), neural.pool(2), neural.dropout(0.1), dense(2, "softmax") },
      { neural.lstm(12), dense(2, "softmax") },
    }) do
      local net = neural.train(train, { layers = layers, shape = { 6, 6 }, epochs = 40, seed = 1 })
      assert.is_true(net:score(test) > 0.9)
    end
  end)

  it("shares an embedding among columns of symbols", function()
    local words = table_of({ "first", "second", "third", "same" }, 300, function()
      local row = {}
      for i = 1, 3 do
        row[i] = ({ "p", "q", "r" })[math.random(3)]
      end
      return { row[1], row[2], row[3], row[1] == row[3] and "yes" or "no" }
    end)
    for _, middle in ipairs({ dense(16, "tanh"), neural.recurrent(16) }) do
      local net = neural.train(words, { layers = { neural.embedding(4), middle, dense(2, "softmax") }, seed = 1 })
      assert.equal(1, net:score(words))
      assert.equal(3, #net.symbols)
      assert.equal("yes", net:predict({ first = "q", second = "p", third = "q" }))
      assert.same(net:forward({ first = "q", second = "z" }), net:forward({ first = "q" }))
    end
  end)

  it("gives the same weights on any number of threads, and others with another seed", function()
    local images = lines(70, 12)
    local wide = { dense(128, "relu"), neural.dropout(0.3), dense(64, "relu"), dense(2, "softmax") }
    local conv = neural.conv(8, 3, "relu")
    local deep = { conv, conv, neural.pool(2), neural.lstm(9), dense(2, "softmax") }
    for clip, layers in ipairs({ wide, deep }) do
      local function weights(threads, seed)
        local options = { layers = layers, shape = { 12, 12 }, epochs = 2, batch = 50, clip = clip - 1 }
        options.threads, options.seed = threads, seed
        return neural.train(images, options):weights()
      end
      local alone = weights(1, 1)
      assert.is_true(moonlab.equal(alone, weights(2, 1)) and moonlab.equal(alone, weights(5, 1)))
      assert.is_false(moonlab.equal(alone, weights(1, 2)))
    end
  end)

  it("is a configured learner when it gets options alone", function()
    assert.equal(3, #neural.train({ epochs = 3 })(iris).history)
  end)

  it("runs in stock Lua", function()
    local code = [[local neural = require("moonlab").neural
      local net = neural.net({ inputs = 1, layers = { neural.dense(1) }, seed = 1 })
      net:train({ inputs = { 1, 2, 3 }, targets = { 3, 5, 7 } }, { rate = 0.1 })
      print(("%.2f"):format(net:forward({ 10 })[1]))]]
    assert.equal("21.00\n", helper.stock_lua(code))
  end)
end)

describe("a run of training", function()
  local train, held_out = noisy_line(260):split(60 / 260, { seed = 1 })
  local LARGE = { dense(64, "relu"), dense(64, "relu"), dense(2, "softmax") }

  it("shows the validation loss turning up while the training loss falls", function()
    local history = neural.train(train, { layers = LARGE, validation = held_out, epochs = 200, seed = 1 }).history
    assert.is_true(history[200].loss < history[5].loss / 3)
    assert.is_true(history[200].validation_loss > history[5].validation_loss * 2)
  end)

  it("stops early, and goes back to the best weights", function()
    local net = neural.train(train, { layers = LARGE, validation = held_out, patience = 7, seed = 1 })
    assert.same({ "patience", net.best + 7 }, { net.stopped, #net.history })
    for _, record in ipairs(net.history) do
      assert.is_true(record.validation_loss >= net.history[net.best].validation_loss)
    end
    assert.equal(net.history[net.best].validation_loss, net:loss(held_out))
    assert.equal(net.history[net.best].validation_accuracy, net:score(held_out))
    assert.matches("stopped early, back at epoch " .. net.best, tostring(net))
  end)

  it("calls back after each epoch, and stops when told or when its time is up", function()
    local seen = {}
    local net = neural.train(iris, {
      validation = 0.2,
      on_epoch = function(record, model)
        seen[#seen + 1] = record.epoch
        assert.is_string(model:predict(iris:row(1)))
        return record.epoch < 3
      end,
    })
    assert.same({ { 1, 2, 3 }, "callback", 12 }, { seen, net.stopped, net.steps })
    assert.equal("seconds", net:train(iris, { epochs = 1e9, seconds = 0.02 }).stopped)
  end)

  it("survives a callback that fails or trains the net itself", function()
    local function fail(_, net)
      net:train(xor)
    end
    helper.raises(function()
      neural.train(xor, { on_epoch = fail })
    end, "busy")
    assert.equal(1, neural.interrupted():train(xor):score(xor))
  end)

  it("leaves a usable net at Ctrl-C", function()
    local terminal <close> = require("support.terminal")({})
    terminal:await(">")
    terminal:enter('iris = data.load("iris"); neural.train(iris, { epochs = 1e9 })')
    terminal:await("training .*loss")
    terminal:press("C-c")
    terminal:await("neural.interrupted%(%) gives it")
    terminal:enter('print("usable", neural.interrupted():score(iris) > 0.9)')
    terminal:await("usable%s+true")
  end)

  it("stops a diverging run, and leaves the net as it was", function()
    for _, optimizer in ipairs({ "adam", "sgd" }) do
      for _, activation in ipairs({ "relu", "sigmoid" }) do
        local layers = { dense(5, activation), dense(3, activation) }
        local net = neural.train(iris, { layers = layers, epochs = 2, seed = 1 })
        local before = net:weights()
        helper.raises(function()
          net:train(iris, { rate = 1e9, optimizer = optimizer })
        end, "diverged", "The learning rate, 1e+09, is probably too high")
        assert.same({ before, 2, 0.01 }, { net:weights(), #net.history, net.settings.rate })
      end
    end
  end)

  it("goes on from a saved net as if it had never stopped", function()
    local layers, path = { dense(8, "relu"), neural.dropout(0.2), dense(3, "softmax") }, helper.folder() .. "/net"
    local whole = neural.train(iris, { layers = layers, epochs = 6, batch = 20, validation = 0.2, seed = 4 })
    neural.train(iris, { layers = layers, epochs = 3, batch = 20, validation = 0.2, seed = 4 }):save(path)
    local resumed = moonlab.load(path):train(iris, { validation = 0.2 })
    assert.same({ whole:weights(), whole.history }, { resumed:weights(), resumed.history })
    assert.same(whole:predict(iris), resumed:predict(iris))
  end)

  it("gives back all its memory when an allocation fails", function()
    helper.fail_each_allocation(function()
      local net = neural.train(iris, { epochs = 1, validation = iris, patience = 1, threads = 1 })
      return net:copy():score(iris), net:gradients(iris:row(1)), net:predict(iris:row(1))
    end)
    helper.fail_each_allocation(function()
      local net = neural.train(xor, { epochs = 1, loss = tensor.squared_error, frozen = { 1 }, threads = 1 })
      return net:forward(xor), neural.softmax({ 1, 2 }), neural.filter({ { 1, 2 } }, { { 1 } })
    end)
  end)
end)

describe("a mistake", function()
  local images, prices = lines(4, 4), data.table({ columns = { "x", "y" }, rows = { { 1, 0.5 }, { 2, 1.5 } } })
  for expected, call in pairs({
    ['the last layer has 10 outputs, but there are 3 classes.\nEnd the layers with neural.dense(3, "softmax")'] = {
      iris,
      { layers = { dense(10, "softmax") } },
    },
    ["layer 3 (conv) has a 3×3 window, but the image that reaches it is only 1×1"] = {
      images,
      { shape = { 4, 4 }, layers = { neural.conv(2, 3), neural.pool(2), neural.conv(2, 3) } },
    },
    ["needs an image, and the input is a list of 4 numbers"] = { iris, { layers = { neural.conv(2, 3) } } },
    ["the shape 5×5×1 does not hold the 16 inputs"] = { images, { shape = { 5, 5 } } },
    ['the last layer gives 4 numbers, but the target "y" is one'] = { prices, { layers = { dense(4) } } },
    ["softmax over one unit always gives 1"] = { xor, { layers = { dense(1, "softmax") } } },
    ["cross-entropy needs probabilities"] = { xor, { layers = { dense(2) }, loss = "cross_entropy" } },
    ["an embedding reads categories"] = { iris, { layers = { neural.embedding(2), dense(3) } } },
    ["layers must be a list of layers"] = { iris, { layers = { 8, 3 } } },
    ["patience watches the validation loss"] = { iris, { patience = 3 } },
    ['momentum is for optimizer = "sgd"'] = { iris, { momentum = 0.9 } },
    ['Did you mean "epochs"?'] = { iris, { epoch = 3 } },
    ['Did you mean "rate"?'] = { iris, { learning_rate = 0.1 } },
    ["takes the net past 268435456 weights"] = { iris, { layers = { dense(1e6), dense(1e6), dense(3) } } },
  }) do
    it("is explained: " .. expected:match("[^\n]*"), function()
      helper.raises(function()
        neural.train(call[1], call[2])
      end, "train_spec.lua:", "neural.train: ", expected)
    end)
  end

  it("is explained: a dot for a colon", function()
    helper.raises(function()
      neural.train(xor, { epochs = 0 }).predict({ a = 1, b = 0 })
    end, "write x:predict(...), with a colon")
  end)

  it("is explained: a class that the net has no output for", function()
    helper.raises(function()
      neural.train(xor):train(data.table({ columns = xor.columns, rows = { { 0, 0, 2 } } }))
    end, "row 1 is of the class 2")
  end)
end)

describe("a net that was made and not trained", function()
  it("trains for the usual length", function()
    assert.equal(1000, #neural.train(xor, { epochs = 0 }):train(xor).history)
    local writer = neural.text("abcabc", { steps = 0, hidden = 2, embedding = 2, batch = 1, sample = 1 })
    assert.equal(2000, writer:train("abcabc").steps)
  end)
end)
