local helper = require("support.helper")

describe("cross-validation", function()
  local iris = data.load("iris")

  it("scores each row once, by a model that never saw it or its target", function()
    local rows, asked = {}, {}
    for i = 1, 23 do
      rows[i] = { i, i % 3 == 0 and "a" or "b" }
    end
    local result = learn.cross_validate(function(training)
      local seen = moonlab.set(training:column("x1"))
      return function(row)
        assert.is_true(not seen:has(row.x1) and row.x2 == nil)
        asked[row.x1] = (asked[row.x1] or 0) + 1
        return "b"
      end
    end, data.table({ rows = rows }), { folds = 4 })
    assert.same({ 4, 23, 16 / 23 }, { #result.scores, #asked, result.pooled })
    assert.equal(1, math.max(table.unpack(asked)))
  end)

  it("learns each fold's scaling afresh", function()
    local spreads = moonlab.set()
    learn.cross_validate(function(training)
      local model = learn.knn(training, { k = 1 })
      spreads:add(model.encoder.features[1].spread)
      return model
    end, data.table({ rows = { { 2, "a" }, { 4, "a" }, { 6, "b" }, { 10, "b" } } }))
    assert.equal(3, #spreads)
  end)

  it("repeats with a seed, for a learner that draws too", function()
    local function scores()
      math.random()
      return learn.cross_validate(tree.forest({ trees = 1 }), iris, { seed = 5 }).scores
    end
    assert.same(scores(), scores())
    assert.near(0.95, learn.cross_validate(tree.c45, iris, { seed = 1 }).mean, 0.025)
  end)

  it("pools R² when the folds are tiny", function()
    local line = data.load("line"):head(12)
    local result = learn.cross_validate(learn.linear, line, { folds = 12 })
    assert.is_true(result.mean == result.pooled and result.mean > 0.5)
  end)

  it("explains a learner that gives no model", function()
    helper.raises(function()
      learn.cross_validate(function() end, iris)
    end, "validation_spec.lua:", "nil is no model")
  end)
end)

it("a learning curve rises, on examples drawn from a hand-written tree", function()
  local truth = tree.new({ "a", x = { "b", x = "yes", y = "no" }, y = { "c", x = "no", y = "yes" } })
  local curve = learn.curve(tree.id3, truth:examples(100, { seed = 1 }), { sizes = { 2, 10, 80 }, seed = 1 })
  assert.is_true(curve[1].high < curve[2].low and curve[3].mean == 1)
  assert.same({ 2, 10, 80 }, curve.sizes)
end)

describe("a confusion matrix", function()
  it("has precision, recall and F1", function()
    local d = data.table({ rows = { { "a", "a" }, { "a", "a" }, { "b", "a" }, { "b", "b" }, { "a", "c" } } })
    local confusion = learn.confusion({
      predict = function(_, row)
        return row.x1
      end,
    }, d)
    assert.same({ { 2, 1, 0 }, { 0, 1, 0 }, { 1, 0, 0 } }, confusion.counts)
    assert.same({ a = 2 / 3, b = 0.5, c = 0 }, confusion.precision)
    assert.same({ a = 2 / 3, b = 1, c = 0 }, confusion.recall)
    assert.same({ 0.6, 2 / 3 }, { confusion.accuracy, confusion.f1.b })
  end)

  it("of a learner is cross-validated", function()
    local confusion = learn.confusion(learn.knn({ k = 1 }), data.load("iris"), { seed = 1 })
    assert.is_true(confusion.accuracy > 0.9 and confusion.accuracy < 1)
  end)
end)

describe("evaluation of any learner", function()
  local iris = data.load("iris")
  local function multiples(count)
    local rows = {}
    for x = 1, count do
      rows[x] = { x, 3 * x }
    end
    return data.table({ columns = { "x", "y" }, rows = rows })
  end
  local function always(answer)
    return function()
      return function()
        return answer
      end
    end
  end

  it("takes a few rows of amounts for amounts", function()
    local function own(d)
      return tree.cart(d:shuffle())
    end
    for _, learner in ipairs({ tree.cart, learn.knn({ k = 5 }), learn.majority, own }) do
      assert.equal("R²", learn.curve(learner, multiples(40), { repeats = 2 }).measure)
    end
    assert.equal("R²", learn.cross_validate(tree.cart, multiples(31)).measure)
    helper.raises(function()
      tree.cart(multiples(5))
    end, "classes or amounts")
  end)

  it("takes the task that its message asks for", function()
    helper.raises(function()
      learn.cross_validate(always(3), multiples(10))
    end, 'task = "classify"')
    assert.equal(0.1, learn.cross_validate(always(3), multiples(10), { task = "classify" }).pooled)
    assert.equal("R²", learn.curve(tree.cart, multiples(10), { task = "regress" }).measure)
  end)

  it("scores against the model's target, wherever the test table has it", function()
    local other = iris:with_target("sepal_length")
    assert.equal(0.96, learn.confusion(learn.bayes(iris), other).accuracy)
    local function peeking()
      return function(row)
        return row.species or "setosa"
      end
    end
    assert.near(1 / 3, learn.curve(peeking, iris, { test = other, sizes = { 9 } }).means[1], 1e-12)
  end)

  it("asks a predict that is written with a dot or with a colon", function()
    local dot, colon = {}, { limit = 2.5 }
    function dot.predict(row)
      return row.petal_length < 2.5 and "setosa" or "virginica"
    end
    function colon:predict(row)
      return row.petal_length < self.limit and "setosa" or "virginica"
    end
    assert.same({ 2 / 3, 2 / 3 }, { learn.confusion(dot, iris).accuracy, learn.confusion(colon, iris).accuracy })
  end)

  it("refuses answers that can never be right", function()
    for _, case in ipairs({ { always(nil), "answered nil" }, { always(true), "true" }, { always("1"), '"1"' } }) do
      helper.raises(function()
        learn.cross_validate(case[1], data.load("xor"))
      end, case[2], "must return a number")
    end
    helper.raises(function()
      learn.confusion(learn.kmeans(iris), iris)
    end, "predicts no target")
  end)
end)
