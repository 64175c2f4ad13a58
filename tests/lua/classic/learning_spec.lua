local helper = require("support.helper")
local model_file = require("moonlab.model.file")
local native = require("moonlab.native.classic")

local T, O = "#####\n..#..\n..#..\n..#..\n..#..", "#####\n#...#\n#...#\n#...#\n#####"
local iris = data.load("iris")

local function reloaded(thing)
  local path = helper.folder() .. "/thing.model"
  thing:save(path)
  return moonlab.load(path)
end

describe("a perceptron", function()
  it("makes the updates that one makes by hand", function()
    local p =
      neural.perceptron(data.load("and"), { rate = 0.1, weights = { 0.3, -0.1 }, threshold = 0.2, trace = true })
    assert.equal(
      table.concat({
        "epoch  row  x1  x2  target  sum  output  error   w1    w2  threshold",
        "start                                           0.3  -0.1        0.2",
        "    1    3   1   0       0  0.3       1     -1  0.2  -0.1        0.3",
        "    1    4   1   1       1  0.1       0      1  0.3     0        0.2",
        "    2    3   1   0       0  0.3       1     -1  0.2     0        0.3",
        "    2    4   1   1       1  0.2       0      1  0.3   0.1        0.2",
        "    3    3   1   0       0  0.3       1     -1  0.2   0.1        0.3",
        "The perceptron converged after 4 epochs and 5 updates.",
      }, "\n"),
      p:table()
    )
    assert.same({ 16, 2, 0 }, { #p.trace, p.history[1].mistakes, p.history[4].mistakes })
    assert.same({ [0] = 0, [1] = 1 }, p:probabilities({ x1 = 1, x2 = 1 }))
  end)

  it("from zero weights, takes the same steps at any rate", function()
    for _, name in ipairs({ "and", "or", "nand", "nor" }) do
      for _, strict in ipairs({ false, true }) do
        local d = data.load(name)
        local p, slow = neural.perceptron(d, { strict = strict }), neural.perceptron(d, { strict = strict, rate = 0.1 })
        assert.same({ true, true, 1, p.history }, { p.converged, p.separable, slow:score(d), slow.history })
        assert.same(d:column("y")[4], p.unit(1, 1))
      end
    end
  end)

  it("stops and says so on data that it cannot separate", function()
    local p = neural.perceptron(data.load("xor"))
    assert.same({ false, false, 3 }, { p.converged, p.separable, p.epochs })
    assert.matches("back where they were at the end of epoch 2, so the classes are not linearly separable", p.reason)
    p = neural.perceptron(data.load("moons"), { shuffle = true, epochs = 1e6 })
    assert.same({ false, 100 }, { p.separable, p.epochs })
    assert.matches("The unit for versicolor stopped", neural.perceptron(iris).reason)
  end)

  it("does not blame the data for too few epochs or too small a rate", function()
    local p = neural.perceptron(data.load("and"), { epochs = 1 })
    assert.same({ false, true }, { p.converged, p.separable })
    assert.matches("needs more epochs", p.reason)
    p = neural.perceptron(data.load("and"), { rate = 1e-30, weights = { 1, 1 }, threshold = 0.5, epochs = 5 })
    assert.is_true(p.separable)
  end)

  it("needs one unit when a subset leaves two classes", function()
    local two = iris:filter(function(row)
      return row.species ~= "versicolor"
    end)
    local p = reloaded(neural.perceptron(two))
    assert.same({ true, 4, "virginica", 1 }, { p.converged, #p.weights, p.positive, p:score(two) })
  end)

  it("is a learner like the others", function()
    local d = data.table({ columns = { "sky", "go" }, rows = { { "sun", true }, { "rain", false }, { "fog", false } } })
    local p = neural.perceptron(d)
    assert.same({ true, false, 1 }, { p.positive, p:predict({ sky = "rain" }), p:score(d) })
    assert.equal(1, neural.perceptron(d, { positive = false }):score(d))
    assert.is_true(
      learn.cross_validate(neural.perceptron({ shuffle = true }), data.load("blobs"), { seed = 1 }).mean > 0.95
    )
    for _, model in ipairs({ p, neural.perceptron(iris, { scale = "standard" }) }) do
      local again = reloaded(model)
      assert.same({ tostring(model), model:predict(model.data) }, { tostring(again), again:predict(model.data) })
    end
  end)

  it("explains mistakes", function()
    for message, given in pairs({
      ["a weight for each of the 2 inputs"] = { weights = { 1 } },
      ["positive must be one of two classes"] = { positive = 2 },
      ["too large for a number"] = { rate = 1e308 },
    }) do
      helper.raises(function()
        neural.perceptron(data.load("and"), given)
      end, message)
    end
  end)

  it("refuses amounts for classes", function()
    helper.raises(function()
      neural.perceptron(data.load("line"))
    end, 'the target "y" holds amounts')
  end)

  it("learns AND in one pass by Hebb's rule, but not XOR", function()
    local p = neural.hebb(data.load("and"), { trace = true })
    assert.same({ { 2, 2 }, 2 }, { p.trace[4].weights, p.trace[4].threshold })
    assert.same({ true, { 0, 0, 0, 1 } }, { p.converged, p.unit:truth() })
    assert.matches("gets 2 of 4 rows right", neural.hebb(data.load("xor")).reason)
  end)
end)

describe("a Hopfield memory", function()
  it("restores a damaged pattern, in the form that it was given", function()
    local memory = neural.hopfield({ T, O })
    for seed = 1, 20 do
      local recall = memory:recall(memory:damage(O, 4, { seed = seed }), { order = "random", seed = seed })
      assert.same({ O, 2, 4 }, { recall.pattern, recall.match, recall.flips })
    end
    assert.equal(1, memory:recall((T:gsub(".", { ["#"] = ".", ["."] = "#" }))).inverse)
    assert.equal(1, reloaded(memory):recall("\u{FEFF} " .. T:gsub("\n", " \r\n") .. "\r\n").match)
    assert.same({ 1, 0, 1, 0, 1 }, neural.hopfield({ { 1, 0, 1, 0, 1 } }):recall({ 1, 1, 1, 0, 1 }).pattern)
    assert.same({ { true, false, true } }, neural.hopfield({ "#.#" }):recall({ { false, false, true } }).pattern)
  end)

  it("agrees with its weight matrix, and lowers the energy at each flip", function()
    math.randomseed(2)
    local function random_pattern()
      local pattern = {}
      for i = 1, 17 do
        pattern[i] = 2 * math.random(2) - 3
      end
      return pattern
    end
    for _ = 1, 20 do
      local memory = neural.hopfield({ random_pattern(), random_pattern(), random_pattern(), random_pattern() })
      local state, weights = random_pattern(), memory:weights()
      local energy, recall = memory:energy(state), memory:recall(state, { trace = true })
      for _, flip in ipairs(recall.trace) do
        assert.equal(neural.unit({ weights = weights[flip.unit] }):sum(state), flip.sum)
        state[flip.unit], energy = flip.value, energy - 2 * math.abs(flip.sum)
        assert.equal(energy, flip.energy)
      end
      for i, row in ipairs(weights) do
        assert.is_true(neural.unit({ weights = row }):sum(state) * state[i] >= 0)
      end
      assert.same(state, recall.pattern)
    end
  end)

  it("explains mistakes, and says when it is too full", function()
    for message, patterns in pairs({
      ["pattern 1 has 25 units, and pattern 2 has 2"] = { T, "#." },
      ['pattern 1 has "é"'] = { "#é" },
      ["2 units in its first line, and 1 in line 2"] = { "#.\n#" },
      ["pattern 1 must be a list"] = { 1, -1 },
    }) do
      helper.raises(function()
        neural.hopfield(patterns)
      end, message)
    end
    assert.matches("cannot hold 1 of them", tostring(neural.hopfield({ "####", "####", "###." })))
  end)
end)

describe("competing units", function()
  it("move only the winner", function()
    local d = data.table({ columns = { "x", "y" }, rows = { { 2, 0 }, { 8, 6 }, { 0, 4 } } })
    local by_hand = { start = { { 0, 0 }, { 10, 10 } }, epochs = 1, shuffle = false, decay = false, trace = true }
    local units = neural.compete(d, by_hand)
    assert.same({ { x = 0.5, y = 2 }, { x = 9, y = 8 } }, units.centres)
    assert.same({ { 1, 2, 1 }, { 2, 1 }, 6.25 + 5 + 4.25 }, { units.labels, units.sizes, units.inertia })
    assert.matches("1    2  8  6       2     4.472   0.5    9   8", units:table(), 1, true)
  end)

  it("find the clusters that k-means finds", function()
    local blobs = data.load("blobs")
    for seed = 1, 10 do
      assert.near(
        1,
        neural.compete(blobs, { units = 3, seed = seed }).inertia / learn.kmeans(blobs, { k = 3 }).inertia,
        0.05
      )
    end
  end)

  it("on a chain, put numbers in order", function()
    local rows = {}
    for i = 1, 100 do
      rows[i] = { i / 7 }
    end
    for seed = 1, 10 do
      local centres =
        neural.som(data.table({ columns = { "x" }, rows = rows }), { width = 10, height = 1, seed = seed }).centres
      for i = 3, 10 do
        assert.is_true((centres[i].x - centres[i - 1].x) * (centres[2].x - centres[1].x) > 0)
      end
    end
  end)

  it("on a map, keep the species apart, repeat, and load again", function()
    local map = neural.som(iris, { width = 6, height = 4, seed = 1 })
    local species, right = map:majorities(), 0
    for row, unit in ipairs(map.labels) do
      right = right + (species[unit] == iris:row(row).species and 1 or 0)
    end
    assert.is_true(right >= 140)
    local x, y = map:place(iris:row(1))
    assert.equal(map.labels[1], (y - 1) * 6 + x)
    assert.same(map.centres, neural.som(iris, { width = 6, height = 4, seed = 1 }).centres)
    assert.same({ tostring(map), map.labels }, { tostring(reloaded(map)), reloaded(map):predict(iris) })
  end)
end)

describe("the classic nets", function()
  it("open their files of format 1", function()
    local function stored(name)
      return moonlab.load(("%s/tests/fixtures/classic/%s-1.model"):format(helper.root, name))
    end
    assert.same({ 0, 0, 0, 1 }, stored("unit"):truth())
    assert.same({ 0, 1, 1, 0 }, stored("layered"):truth())
    assert.same({ 2, 1 }, stored("perceptron").weights)
    assert.equal(1, stored("hopfield"):recall("##.\n#.#").match)
    assert.same({ 4, 2 }, { stored("map").k, stored("map").width })
    helper.raises(function()
      stored("map").place({ 0, 0 })
    end, "colon")
  end)

  it("refuse damaged files", function()
    local path, encoder = helper.folder() .. "/bad.model", neural.perceptron(data.load("and")).encoder:fields()
    local parts = { family = "centres", centres = "short", sizes = { 1 }, errors = {}, inertia = 0, width = 1 }
    for _, kind in ipairs({ "Unit", "Layered", "Perceptron", "Hopfield", "Map" }) do
      local fields = { encoder = encoder, parts = parts, layers = { 1 }, patterns = { {} } }
      require("moonlab.support.files").write(path, model_file.encode("neural." .. kind, fields))
      helper.raises(function()
        moonlab.load(path)
      end, "is damaged")
    end
  end)

  it("refuse junk in their native functions", function()
    local p = neural.perceptron(iris)
    for _, name in ipairs({ "margin", "answers", "perceptron", "separate", "compete", "recall" }) do
      assert.is_false(pcall(native[name], "ab", "abc", {}))
      assert.is_false(pcall(native[name], p.encoder, iris, { weights = { 1 }, class = 0, centres = "x" }))
    end
  end)

  it("survive running out of memory", function()
    local xor = data.load("xor")
    helper.fail_each_allocation(function()
      return neural.perceptron(xor):score(xor), neural.som(xor, { epochs = 1 }).k, neural.hopfield({ T }):recall(O)
    end)
    helper.fail_each_allocation(function()
      neural.separate({ { 1 } }, { { 0 } })
      return neural.compete(xor, { epochs = 1 }), neural.hopfield({ T }):weights()
    end)
  end)

  it("run in stock Lua", function()
    local code = [[local neural, xor = require("moonlab.neural"), require("moonlab.data").load("xor")
      print(neural.perceptron(xor).separable, neural.from_truth(xor)(0, 1), neural.som(xor).k)]]
    assert.equal("false\t1\t64\n", helper.stock_lua(code))
  end)
end)
