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
