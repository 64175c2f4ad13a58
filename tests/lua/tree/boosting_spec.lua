local core = require("moonlab.native.core")
local file = require("moonlab.model.file")
local files = require("moonlab.support.files")
local helper = require("support.helper")

local FIXTURES = debug.getinfo(1, "S").source:match("^@(.*)/[^/]*$") .. "/fixtures/"

-- Numbers, a category and missing values, with a noisy target of so many classes, or of amounts.
local function mixed(seed, rows, classes)
  return data.generate(function(random)
    local a, b, level = random(), random(20), random(6)
    local amount = 3 * a + (level % 2) * 2 + (b > 12 and 1 or 0) + random()
    local target = classes and "c" .. math.floor(amount * classes / 7) or amount
    return { random() > 0.1 and a or nil, b, random() > 0.1 and "l" .. level or nil, random(), target }
  end, { rows = rows, columns = { "a", "b", "level", "noise", "y" }, seed = seed, types = { level = "category" } })
end

local function loss_of(model, d)
  local sum, answers = 0, model.classes and model:probabilities(d) or model:predict(d)
  for row, truth in ipairs(d:column(d.target)) do
    sum = sum + (model.classes and -math.log(answers[row][truth]) or (answers[row] - truth) ^ 2)
  end
  return sum / #d
end

local function bytes_of(model)
  local path = helper.folder() .. "/saved.model"
  model:save(path)
  return files.read(path), path
end

-- The rows with a weight column, and the same rows repeated so often.
local function weighted_and_repeated(d, seed)
  local random, rows = core.generator(seed), {}
  local weighted = d:derive("w", function(_, number)
    local copies = random(4)
    for _ = 1, copies do
      table.insert(rows, number)
    end
    return copies
  end)
  return weighted, d:subset(rows)
end

describe("tree.adaboost", function()
  local LINE = data.parse("x,y\n0,a\n1,a\n2,a\n3,b\n4,b\n5,b\n6,a\n7,a\n8,a\n9,b")

  it("gives the weights and votes that a hand gives", function()
    local m = tree.adaboost(LINE, { trees = 3, trace = true })
    for round, error in ipairs({ 3 / 10, 3 / 14, 2 / 11 }) do
      assert.near(error, m.history[round].error, 1e-12)
      assert.near(math.log((1 - error) / error), m.history[round].vote, 1e-12)
    end
    assert.same({ 7, 8, 9 }, m.trace[1].wrong)
    assert.near(1 / 14, m.trace[2].weights[1], 1e-12)
    assert.near(1 / 6, m.trace[2].weights[7], 1e-12)
    assert.same({ 0.7, 1 }, { m:head(1):score(LINE), m:score(LINE) })
    assert.matches("1  if x <= 2.5 then a else b +0.3 +0.8473", m:table())
    assert.matches("7  a  0.1000%* +0.1667", m:table())
  end)

  it("is the vote of its trees, on any kind of column", function()
    local d = mixed(1, 150, 4)
    local m = tree.adaboost(d, { trees = 12, depth = 2 })
    for _, row in d:rows() do
      local votes, most = {}, 0
      for round, member in ipairs(m.trees) do
        local class = member:predict(row)
        votes[class] = (votes[class] or 0) + m.history[round].vote
        most = math.max(most, votes[class])
      end
      assert.near(most, votes[m:predict(row)], 1e-9)
    end
    assert.near(m.history[12].accuracy, m:score(d), 1e-12)
  end)

  it("stops at a tree that is perfect or useless, and says so", function()
    assert.matches("1 tree.*no mistake", tostring(tree.adaboost(data.load("xor"), { depth = 2 })))
    local useless = tree.adaboost(data.load("xor"))
    assert.matches("no better than chance", tostring(useless))
    assert.equal(0.5, useless:probabilities({ 0, 0 })[0])
  end)

  it("stays exact when weights become tiny", function()
    local d = data.load("moons", { rows = 300, noise = 0.1, seed = 1 })
    local m = tree.adaboost(d, { trees = 400, depth = 2 })
    assert.same({ 400, 1 }, { m.rounds, m:score(d) })
  end)

  it("refuses amounts", function()
    helper.raises(function() tree.adaboost(mixed(1, 50)) end, "holds amounts")
  end)
end)

describe("tree.boost", function()
  it("takes the Newton step that a hand takes", function()
    local d = data.parse("x,y\n1,1.5\n2,2.5\n3,9.5\n4,10.5")
    local m = tree.boost(d, { trees = 1, depth = 1, rate = 0.5, penalty = 2 })
    assert.same({ 6 }, m.starts)
    assert.same({ 5, 5, 7, 7 }, m:predict(d))
    assert.equal(2.5, m.trees[1].root.threshold)
    d = data.parse("x,y\n1,no\n2,no\n3,no\n4,yes")
    local classes = tree.boost(d, { trees = 1, depth = 1, rate = 1, penalty = 0 })
    assert.near(1 / (1 + math.exp(math.log(3) - 4)), classes:probabilities({ 4 }).yes, 1e-6)
  end)

  it("grows CART's tree when nothing is shrunk", function()
    for seed = 1, 5 do
      local d = mixed(seed, 200):complete():drop("level")
      local boosted = tree.boost(d, { trees = 1, depth = 4, rate = 1, penalty = 0, min_leaf = 5 }):predict(d)
      for row, expected in ipairs(tree.cart(d, { depth = 4, min_leaf = 5 }):predict(d)) do
        assert.near(expected, boosted[row], 1e-9)
      end
    end
  end)

  it("reports the losses of the model that it gives", function()
    for _, classes in ipairs({ false, 2, 5 }) do
      for _, given in ipairs({ {}, { sample = 0.5, features = 2, seed = 1 }, { bins = 8, depth = math.huge } }) do
        local d, test = mixed(2, 700, classes), mixed(3, 100, classes)
        given.trees, given.validation, given.patience = 8, test, math.huge
        local m = tree.boost(d, given)
        assert.near(loss_of(m, d), m.history[m.rounds].loss, 1e-5)
        assert.near(loss_of(m, test), m.history[m.rounds].validation_loss, 1e-5)
        assert.near(loss_of(m:head(3), d), m.history[3].loss, 1e-5)
      end
    end
  end)

  it("learns where missing values belong", function()
    local d = data.parse("x,kind,y\n" .. ("1,p,a\n2,q,a\n3,q,a\n?,?,b\n"):rep(5))
    for _, name in ipairs({ "x", "kind" }) do
      local m = tree.boost(d:select(name, "y"))
      assert.equal(1, m:score(d))
      assert.matches(name .. " is missing", tostring(m.trees[1]))
    end
  end)

  it("takes a category of more levels than it has bins", function()
    local d = data.generate(function(random)
      local level = random(random() < 0.8 and 40 or 600)
      return { "l" .. level, level % 2 + random() }
    end, { rows = 4000, seed = 1 })
    local m = tree.boost(d, { trees = 30 })
    assert.near(loss_of(m, d), m.history[30].loss, 1e-9)
    assert.is_true(m:score(d) > 0.6)
  end)

  it("stops early, and keeps the best round", function()
    local m = tree.boost(mixed(4, 300, 2), { trees = math.huge, rate = 0.5, patience = 5, seed = 1 })
    assert.same({ "complete", m.rounds + 5, m.rounds }, { m.status, #m.history, #m.trees })
    for _, round in ipairs(m.history) do
      assert.is_true(round.validation_loss >= m.history[m.rounds].validation_loss)
    end
    assert.matches("<%- kept", m:table())
  end)

  it("gives no chance to a class that no row has, and copes with one class", function()
    local iris = data.load("iris")
    assert.equal(0, tree.boost(iris:head(100)):probabilities(iris:row(150)).virginica or 0)
    assert.equal("setosa", tree.boost(iris:head(50)):predict(iris:row(150)))
    assert.equal(10, #tree.boost(iris:head(100), { trees = 10, validation = iris, patience = 99 }).trees)
  end)

  it("refuses more trees than a model holds", function()
    helper.raises(function() tree.boost(data.load("iris"), { trees = 50000 }) end, "at most 33333 rounds")
  end)

  it("does not depend on the scale of the target", function()
    local d = mixed(5, 200)
    local expected = tree.boost(d, { trees = 5 }):predict(d:row(1))
    for _, scale in ipairs({ 1e-90, 1e90 }) do
      local scaled = d:derive("y", function(row) return row.y * scale end)
      assert.near(expected, tree.boost(scaled, { trees = 5, task = "regress" }):predict(d:row(1)) / scale, 1e-9)
    end
    local huge = d:derive("y", function(row) return row.y * 1e200 end)
    helper.raises(function() tree.boost(huge, { task = "regress" }) end, "Scale them down")
  end)
end)

for name, learner in pairs({ adaboost = tree.adaboost, boost = tree.boost }) do
  describe("tree." .. name, function()
    it("saves the same bytes for any number of threads", function()
      local d = mixed(6, 13000, 3)
      local one = bytes_of(learner(d, { trees = 3, depth = 4, threads = 1 }))
      assert.is_true(one == bytes_of(learner(d, { trees = 3, depth = 4, threads = 3 })))
    end)

    it("learns the commonest class when no column is left", function()
      local d = data.generate(function(_, number) return { "name" .. number, number % 3 > 0 } end, { rows = 30 })
      assert.is_true(learner(d):predict({ x1 = "new" }))
    end)

    it("finds the columns that matter", function()
      local importances = learner(mixed(7, 1000, 2), { trees = 20 }).importances
      assert.is_true(math.min(importances.a, importances.level) > 0.2 and importances.noise < 0.05)
    end)

    it("stops when its callback says so, or its time is up", function()
      local d = mixed(8, 100, 2)
      local m = learner(d, { callback = function(round) return round.round == 4 end })
      assert.same({ 4, "complete" }, { m.rounds, m.status })
      helper.raises(function() learner(d, { callback = function() error("mine") end }) end, "mine")
      m = learner(mixed(8, 2000, 2), { trees = math.huge, seconds = 1e-6 })
      assert.same({ "limit", "seconds", m.rounds }, { m.status, m.reason, #m.history })
    end)

    it("draws itself, and each round", function()
      local folder = helper.folder()
      for _, d in ipairs({ mixed(9, 60, 2), data.load("moons", { rows = 40, seed = 1 }) }) do
        local m = learner(d, { trees = 3, trace = true })
        for _, view in ipairs({ "rounds", "importances" }) do
          plot.save(m, folder .. "/picture.svg", { view = view })
        end
        plot.save(m, folder .. "/steps.html")
        assert.matches(name == "boost" and "After 3 rounds" or "Round 3", files.read(folder .. "/steps.html"))
      end
    end)

    it("opens its file, and refuses one whose parts do not fit", function()
      local saved = moonlab.load(FIXTURES .. name .. ".model")
      assert.is_true(saved:score(data.load("iris")) > 0.94)
      assert.equal(saved.trees[1]:text(), moonlab.load(select(2, bytes_of(saved.trees[1]))):text())
      for field, value in pairs({ learned = 4, [name == "boost" and "starts" or "votes"] = { 1 } }) do
        local kind, fields = file.decode(files.read(FIXTURES .. name .. ".model"))
        fields[field] = value
        local path = helper.file("damaged.model", file.encode(kind, fields))
        helper.raises(function() moonlab.load(path) end, "is damaged")
      end
    end)

    it("gives back its memory when that runs out", function()
      local d = mixed(10, 40, 3)
      local given = { trees = 2, depth = 2, class_weights = "balanced", validation = name == "boost" and d or nil }
      helper.fail_each_allocation(function() learner(d, given):probabilities(d) end)
    end)
  end)
end

describe("weights", function()
  it("that are whole count as copies of the rows", function()
    for seed, classes in ipairs({ 2, 3, 4, false }) do
      local weighted, repeated = weighted_and_repeated(mixed(seed, 80, classes), seed)
      for _, learner in ipairs(classes and { tree.id3, tree.c45, tree.cart } or { tree.cart }) do
        local given = learner == tree.id3 and { missing = "heaviest" } or {}
        assert.equal(learner(repeated, given):text(), learner(given)(weighted, { row_weights = "w" }):text())
      end
      local boost = tree.boost({ trees = 5, min_leaf = 1 })
      assert.near(boost(repeated).history[5].loss, boost(weighted, { row_weights = "w" }).history[5].loss, 1e-6)
      if classes then
        local adaboost = tree.adaboost({ trees = 5 })
        assert.near(adaboost(repeated).history[5].vote, adaboost(weighted, { row_weights = "w" }).history[5].vote, 1e-9)
      end
    end
  end)

  it("may be of any scale, and leave min_leaf to count rows", function()
    local d = mixed(11, 120, 3):complete()
    local expected = tree.cart(d, { min_leaf = 7 })
    for _, weight in ipairs({ 1e-20, 0.3, 1000, 1e25 }) do
      local t = tree.cart(d:derive("w", function() return weight end), { min_leaf = 7, row_weights = "w" })
      assert.same(expected:predict(d), t:predict(d))
    end
  end)

  it("for classes make a rare class count", function()
    local d = data.parse("x,y\n" .. ("1,usual\n"):rep(60) .. ("2,usual\n"):rep(30) .. ("2,rare\n"):rep(10))
    for _, learner in ipairs({ tree.id3, tree.c45, tree.cart, tree.forest, tree.adaboost, tree.boost }) do
      assert.equal("usual", learner(d):predict({ 2 }))
      assert.equal("rare", learner(d, { class_weights = "balanced" }):predict({ 2 }))
    end
    local t = tree.id3(d, { class_weights = { rare = 9 } })
    assert.near(t.root.gain, t:gains().x, 1e-9)
    local held = tree.boost(d, { class_weights = "balanced", validation = 0.3, seed = 1 })
    assert.equal("rare", held:predict({ 2 }))
  end)
end)
