local helper = require("support.helper")
local system = require("moonlab.native.system")

local iris = data.load("iris")

-- One row in twenty is ill, and x says a little about which.
local function rare(rows)
  return data.generate(function(random, number)
    local is_ill = number % 20 == 0
    return { random() + (is_ill and 0.4 or 0), random(), is_ill and "ill" or "well" }
  end, { rows = rows or 200, columns = { "x", "noise", "state" }, seed = 1 })
end

describe("metrics", function()
  it("of two lists have their textbook values", function()
    local actual, predicted = { "a", "a", "a", "b", "c" }, { "a", "a", "b", "b", "a" }
    assert.equal(0.6, learn.metric("accuracy", actual, predicted))
    assert.near(5 / 9, learn.metric("balanced", actual, predicted), 1e-15)
    assert.near(4 / 9, learn.metric("f1", actual, predicted), 1e-15)
    assert.equal(0.5, learn.metric("precision", actual, predicted, { positive = "b" }))
    assert.equal(0.75, learn.metric("auc", { 0, 0, 1, 1 }, { 0.1, 0.4, 0.35, 0.8 }))
    assert.near(-math.log(0.8 * 0.6) / 2, learn.metric("log_loss", { true, false }, { 0.8, 0.4 }), 1e-15)
    assert.equal(2.5, learn.metric("mse", { 1, 2 }, { 2, 4 }))
    assert.equal(0, learn.metric("recall", { false, true }, { true, true }, { positive = false }))
  end)

  it("give AUC as the share of pairs in the right order", function()
    moonlab.seed(1)
    for _ = 1, 30 do
      local actual, scores, right, count = { 0, 1 }, { 1, 2 }, 0, 0
      for row = 3, math.random(3, 30) do
        actual[row], scores[row] = math.random(0, 1), math.random(5)
      end
      for i in ipairs(actual) do
        for j in ipairs(actual) do
          if actual[i] > actual[j] then
            right, count = right + (scores[i] > scores[j] and 1 or scores[i] == scores[j] and 0.5 or 0), count + 1
          end
        end
      end
      assert.near(right / count, learn.metric("auc", actual, scores), 1e-12)
    end
  end)

  it("explain what does not fit", function()
    for _, case in ipairs({
      { function() learn.metric("f2", {}, {}) end, 'Did you mean "f1"' },
      { function() learn.metric("f1", { "a", "b" }, { "a" }) end, "number 2 of the answers" },
      { function() learn.metric("auc", { "a", "b" }, { 0.1, 0.2 }) end, "say which class" },
      { function() learn.metric("log_loss", { 0, 1 }, { -2, 3 }) end, "a probability" },
      { function() learn.cross_validate(learn.knn, iris, { metric = "rmse" }) end, "is for numbers" },
      { function() learn.cross_validate(learn.linear, data.load("line"), { metric = "auc" }) end, "is for classes" },
      { function() learn.cross_validate(learn.knn, iris, { positive = "setosa" }) end, "would do nothing" },
      { function() learn.roc(learn.bayes(iris), iris, { positive = "Setosa" }) end, '"setosa", "versicolor"' },
      { function() learn.roc(learn.bayes(iris), iris:head(9)) end, "nothing to tell it from" },
      { function() learn.score(learn.bayes, iris) end, "this is a learner" },
      { function() learn.score(learn.bayes(iris), iris:drop("species")) end, "no such column" },
    }) do
      helper.raises(case[1], case[2])
    end
  end)

  it("are pooled over folds that are too small for them", function()
    local result = learn.cross_validate(learn.bayes, rare(60), { metric = "auc", seed = 1 })
    assert.is_true(result.mean == learn.roc(learn.bayes, rare(60), { seed = 1 }).auc and result.low == nil)
    assert.matches("(pooled)", tostring(result), 1, true)
  end)

  it("may be a function, and may read a script's probabilities", function()
    local result = learn.cross_validate(learn.majority, iris, { metric = function(actual) return #actual end })
    assert.equal(15, result.mean)
    local model = {}
    function model.predict(row) return row.state or "well" end
    function model.probabilities(row) return { ill = row.state and 9 or row.x } end
    assert.equal(learn.roc(rare():column("x"), rare(), { positive = "ill" }).auc, learn.roc(model, rare()).auc)
  end)
end)

describe("curves", function()
  it("look for the rarer class, and have a point for each threshold", function()
    local d = data.table({ rows = { { 1, "no" }, { 2, "no" }, { 3, "yes" }, { 3, "no" }, { 5, "yes" } } })
    local roc = learn.roc(d:column(1), d, { positive = "yes" })
    assert.same({ math.huge, 5, 3, 2, 1 }, roc.thresholds)
    assert.same({ { 0, 0.5, 1, 1, 1 }, { 0, 0, 1 / 3, 2 / 3, 1 } }, { roc.recall, roc.false_rate })
    assert.same({ 1, 1, 2 / 3, 0.5, 0.4 }, roc.precision)
    assert.equal("yes", learn.precision_recall(learn.bayes(d), d).positive)
  end)

  it("of many classes give the mean of each against the others", function()
    local model = learn.svm(iris)
    local roc = learn.roc(model, iris)
    assert.equal(3, #roc.curves)
    assert.near(learn.score(model, iris, { metric = "auc" }), roc.auc, 1e-12)
  end)
end)

describe("a report", function()
  it("says what accuracy hides", function()
    local report = learn.report(learn.majority, rare())
    assert.same({ 0.95, 0.5, "well" }, { report.scores.accuracy, report.scores.balanced, report.guess })
    assert.matches("Always answering well is right at least as often", tostring(report))
    assert.matches("An accuracy of 95.0% hides that it misses 10 of the 10 rows", tostring(report), 1, true)
    assert.same({}, learn.report(learn.bayes(iris), iris).warnings)
  end)

  it("of numbers sets the errors beside those of the mean", function()
    local report = learn.report(learn.linear, data.load("line"))
    assert.near(1 - (report.scores.rmse / report.baseline.rmse) ^ 2, report.scores.r2, 1e-12)
  end)
end)

describe("a comparison", function()
  local LEARNERS = { guess = learn.majority, near = learn.knn, forest = tree.forest({ trees = 5 }) }

  it("gives each learner the folds and the seeds of its own cross-validation", function()
    local comparison = learn.compare(LEARNERS, iris, { seed = 3, workers = 2 })
    for name, learner in pairs(LEARNERS) do
      local alone = learn.cross_validate(learner, iris, { seed = 3, workers = 1 })
      assert.same(alone.scores, comparison.by_name[name].scores)
    end
    assert.same({ "guess", true, false }, { comparison[3].name, comparison[3].worse, comparison[2].worse })
  end)

  it("has Nadeau and Bengio's intervals, and puts the least loss first", function()
    local line = data.load("line")
    local comparison = learn.compare({ learn.majority, learn.linear }, line, { metric = "mae", repeats = 2 })
    local best = comparison[1]
    assert.same({ "learn.linear", 20 }, { comparison.best, #best.scores })
    assert.near(2.093024 * best.deviation * math.sqrt(1 / 20 + 1 / 9), best.high - best.mean, 1e-7)
    assert.near(comparison[2].mean - best.mean, comparison[2].behind.mean, 1e-12)
  end)

  it("refuses to set classes against numbers", function()
    helper.raises(function() learn.compare({ learn.bayes, learn.linear }, data.load("xor")) end, "cannot be compared")
  end)
end)

describe("tuning", function()
  local GRID = { depth = { 1, 3, 5 }, trees = { 1, 20 } }

  it("gives the same trials, model and later draws for any workers", function()
    local function outcome(workers)
      moonlab.seed(1)
      local tuning = learn.tune(tree.forest, iris, { grid = GRID, workers = workers })
      return { table.move(tuning, 1, #tuning, 1, {}), tuning.best, tuning.model:probabilities(iris), math.random(0) }
    end
    assert.same(outcome(1), outcome(3))
  end)

  it("takes the first of the best, and trains it on all the rows", function()
    local tuning = learn.tune(tree.cart, iris, { grid = { depth = { 1, 30, 40 } }, seed = 2 })
    assert.same({ { depth = 30 }, 150 }, { tuning.best, #tuning.model.data })
    assert.equal(learn.cross_validate(tuning.learner, iris, { seed = 2 }).mean, tuning.score)
  end)

  it("draws different combinations when it may try only some", function()
    local seen = moonlab.set()
    for _, trial in ipairs(learn.tune(tree.forest, iris, { grid = GRID, tries = 5, folds = 2 })) do
      seen:add(trial.options)
    end
    assert.equal(5, #seen)
  end)

  it("runs a script's learner in this process, unless it is given workers", function()
    local processes = moonlab.set()
    local function own(d, given)
      processes:add(system.pid())
      assert(given.trees ~= 21, "too many trees")
      return tree.forest(d, given)
    end
    learn.tune(own, iris, { grid = GRID, folds = 3 })
    assert.equal(1, #processes)
    helper.raises(function() learn.tune(own, iris, { grid = { trees = { 20, 21 } }, workers = 2 }) end, "too many")
  end)

  it("as a learner never sees the rows that it is judged on", function()
    local most = 0
    local tuned = learn.tune(function(d, given)
      most = math.max(most, #d)
      return learn.knn(d, given)
    end, { grid = { k = { 1, 5 } }, folds = 2 })
    assert.is_true(learn.cross_validate(tuned, iris, { folds = 3 }).mean > 0.9)
    assert.equal(100, most)
  end)

  it("refuses a wrong grid before it trains", function()
    local wide = {}
    for i = 1, 400 do
      wide[i] = i
    end
    for _, case in ipairs({
      { tree.cart, { dept = { 1 } }, 'Did you mean "depth"' },
      { tree.cart, { depth = 3 }, "a list of the values" },
      { tree.cart, { depth = { 1, "two" } }, '"two"' },
      { tree.cart, {}, "give the values" },
      { tree.forest, { depth = wide, trees = wide }, "160,000 combinations" },
      { function(d) return tree.cart(d) end, { depth = { 1 } }, "function(d, options)" },
    }) do
      helper.raises(function() learn.tune(case[1], iris, { grid = case[2] }) end, case[3])
    end
  end)

  it("has a validation curve that shows overfitting", function()
    local curve = learn.validation_curve(tree.cart, rare(), { option = "depth", values = { 1, 30 }, seed = 1 })
    assert.is_true(curve[2].training == 1 and curve[2].mean < curve[1].mean and curve.best == 1)
  end)
end)

it("importance is 0 for a column that the model does not read", function()
  local function rule(row) return row.petal_length < 2.5 and "setosa" or "virginica" end
  local importance = learn.importance(rule, iris, { seed = 1, repeats = 40 })
  assert.same({ "petal_length", 4, 0 }, { importance[1].column, #importance, importance.by_name.sepal_width })
  assert.near(1 / 3, importance[1].mean, 0.02)
end)

describe("silhouettes", function()
  it("are those of a sum by hand, and 0 for a row that is alone", function()
    local result = learn.silhouettes({ "a", "a", "b" }, data.table({ rows = { { 0.5 }, { 1.5 }, { 4.5 } } }))
    assert.same({ 3 / 4, 2 / 3, 0 }, result.values)
  end)

  it("are measured in the space of the clusters, whole or as a sample", function()
    local clusters = learn.kmeans(iris, { k = 3, scale = "standard", seed = 1 })
    local chain = learn.chain({ learn.scale, learn.kmeans({ k = 3, seed = 1 }) })(iris)
    assert.near(learn.silhouette(chain, iris), learn.silhouette(clusters, iris), 1e-12)
    local whole, sample = learn.silhouettes(clusters, iris), learn.silhouettes(clusters, iris, { sample = 7 })
    assert.same({ 7, whole.values[sample.rows[3]] }, { #sample.rows, sample.values[3] })
    helper.raises(function() learn.silhouette(learn.kmeans(iris, { k = 1 }), iris) end, "lie in 1 cluster")
  end)

  it("are the same for pixels as for their numbers", function()
    local digits = data.load("digits"):head(70)
    local numbers = digits:derive(digits.columns[1], function(row) return row[digits.columns[1]] end)
    local labels = digits:column(digits.target)
    assert.near(learn.silhouette(labels, numbers), learn.silhouette(labels, digits), 1e-9)
  end)
end)

it("every result of judging has its pictures", function()
  local d, line = rare(), data.load("line")
  for result, views in pairs({
    [learn.roc(learn.bayes, d)] = { "roc", "precision_recall", "thresholds" },
    [learn.precision_recall(learn.bayes, iris)] = { "precision_recall" },
    [learn.report(learn.bayes, d)] = { "classes", "matrix" },
    [learn.report(learn.linear, line)] = { "predictions" },
    [learn.compare({ learn.bayes, learn.knn }, d)] = { "intervals", "folds" },
    [learn.tune(learn.knn, d, { grid = { k = { 3, 1 }, weighted = { true, false } } })] = { "scores" },
    [learn.validation_curve(learn.knn, d, { option = "k", values = { 1, 3 } })] = { "curve" },
    [learn.importance(learn.bayes(d), d)] = { "bars" },
    [learn.chain({ learn.scale, learn.kmeans })(iris)] = { "last" },
    [learn.silhouettes(learn.kmeans(iris), iris)] = { "silhouettes" },
  }) do
    for _, view in ipairs(views) do
      assert.is_true(#tostring(plot.of(result, { view = view })) > 50, view)
    end
  end
end)

it("judging survives each failing allocation", function()
  local d = rare(40)
  local model, clusters = learn.bayes(d), learn.kmeans(d, { seed = 1 })
  helper.fail_each_allocation(function()
    return learn.roc(model, d).auc, learn.silhouette(clusters, d, { threads = 1 })
  end)
end)
