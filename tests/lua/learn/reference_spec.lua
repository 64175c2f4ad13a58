-- The learners against scikit-learn on the public tables. tests/reference/learners.py recorded its figures.
local data = require("moonlab.data")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local learn = require("moonlab.learn")

local function load(entry, skip)
  local given = { target = entry.target }
  if entry.file:find("%.data$") then
    given.header = false
  end
  local d = data.read(helper.reference("tables/" .. entry.file, skip), given)
  d = d:select({ entry.target, table.unpack(entry.inputs) }):complete(d.target)
  local training, test = d:split(function(_, number) return number % 4 ~= 0 end)
  return training, test, training:derive("weight", function(_, number) return 1 + number % 3 end)
end

local function check_list(expected, found, tolerance)
  for i, value in ipairs(expected) do
    assert.near(value, found[i], tolerance)
  end
end

local function check_classes(expected, found, tolerance)
  for row = 1, #select(2, next(expected)) do
    for class, value in pairs(found[row]) do
      assert.near(expected[tostring(class)][row], value, tolerance)
    end
  end
end

local function at_least(theirs, ours, slack)
  assert.is_true(ours >= theirs - slack, ("%.6f against scikit-learn's %.6f"):format(ours, theirs))
end

local CHECKS = { classifiers = {}, regressors = {}, structure = {} }

CHECKS.classifiers["logistic probabilities agree to 0.0001"] = function(figures, training, test, weighted)
  local model = learn.logistic(training)
  assert.equal("done", model.status)
  check_classes(figures.logistic, model:probabilities(test), 1e-4)
  at_least(figures.logistic_accuracy, model:score(test), 1e-9)
  model = learn.logistic(weighted, { row_weights = "weight", class_weights = "balanced" })
  check_classes(figures.weighted_logistic, model:probabilities(test), 1e-4)
end

CHECKS.classifiers["SVMs give its scores to 0.001"] = function(figures, training, test, weighted)
  for _, kernel in ipairs({ "rbf", "linear", "polynomial" }) do
    check_classes(figures[kernel], learn.svm(training, { kernel = kernel, tolerance = 1e-6 }):decision(test), 1e-3)
  end
  local model = learn.svm(weighted, { row_weights = "weight", tolerance = 1e-6 })
  check_classes(figures.weighted, model:decision(test), 1e-3)
end

CHECKS.classifiers["the usual SVM is as accurate, with a log loss within 0.03"] = function(figures, training, test)
  local model, loss, classes = learn.svm(training), 0, test:column(test.target)
  at_least(figures.svm_accuracy, model:score(test), 1e-9)
  for row, chances in ipairs(model:probabilities(test)) do
    loss = loss - math.log(chances[classes[row]]) / #test
  end
  at_least(-figures.svm_log_loss, -loss, 0.03)
end

CHECKS.regressors["ridge and the lasso predict as it does to 6 digits"] = function(figures, training, test, weighted)
  local tolerance, lasso = 1e-6 * math.abs(figures.ridge[1]), learn.lasso({ penalty = figures.penalty })
  local ridge = learn.ridge({ penalty = 10 })
  check_list(figures.ridge, ridge(training):predict(test), tolerance)
  check_list(figures.weighted_ridge, ridge(weighted, { row_weights = "weight" }):predict(test), tolerance)
  check_list(figures.lasso, lasso(training):predict(test), tolerance)
  check_list(figures.weighted_lasso, lasso(weighted, { row_weights = "weight" }):predict(test), tolerance)
  check_list(figures.elastic_net, lasso(training, { ridge = 30 }):predict(test), tolerance)
end

CHECKS.regressors["their usual R² is as high, to 0.001"] = function(figures, training, test)
  at_least(figures.ridge_r2, learn.ridge(training):score(test), 1e-9)
  at_least(figures.lasso_r2, learn.lasso(training):score(test), 1e-3)
end

CHECKS.structure["PCA agrees to 8 digits"] = function(figures, training, test)
  for _, scale in ipairs({ "none", "standard" }) do
    local model, expected = learn.pca(training, { components = 3, scale = scale }), figures[scale]
    check_list(expected.explained, model.explained, 1e-8)
    check_list(expected.variances, model.variances, 1e-8 * expected.variances[1])
    check_list(expected.coordinates, model:predict(test)[1], 1e-8 * expected.variances[1] ^ 0.5)
  end
end

CHECKS.structure["ten rounds of EM agree to 0.00001"] = function(figures, training)
  local start = { training:row(1), training:row(51), training:row(101) }
  local given = { start = start, iterations = 10, tolerance = 0, scale = "standard" }
  for _, covariance in ipairs({ "full", "tied", "diagonal", "spherical" }) do
    local model, expected = learn.mixture(given)(training, { covariance = covariance }), figures[covariance]
    local first, volume = model.encoder.features[1], 0
    for _, feature in ipairs(model.encoder.features) do
      volume = volume + math.log(feature.spread)
    end
    check_list(expected.shares, model.shares, 1e-5)
    for cluster, mean in ipairs(model.means) do
      assert.near(expected.first_means[cluster], (mean[1] - first.center) / first.spread, 1e-5)
    end
    assert.near(expected.bic, model.bic - 2 * #training * volume, 1e-5 * #training)
  end
end

CHECKS.structure["the usual mixture is as likely as the median of nine of its own"] = function(figures, training)
  at_least(figures.mixture_score, learn.mixture(training, { k = 3, seed = 1 }):score(training), 1e-6)
end

CHECKS.structure["each linkage gives its clusters, and its heights to 8 digits"] = function(figures, training)
  for _, linkage in ipairs({ "ward", "single", "complete", "average" }) do
    local model = learn.hierarchy(training, { k = 3, linkage = linkage, scale = "standard" })
    for i, height in ipairs(figures[linkage].heights) do
      assert.near(height, model.merges[#model.merges - 3 + i].height, 1e-8 * height)
    end
    table.sort(model.sizes)
    assert.same(figures[linkage].sizes, model.sizes)
  end
end

for _, entry in ipairs(json.decode(files.read("tests/reference/learners.json")).tables) do
  describe("beside scikit-learn on " .. entry.file, function()
    for name, check in pairs(CHECKS[entry.group]) do
      it(name, function()
        check(entry, load(entry, pending))
      end)
    end
  end)
end
