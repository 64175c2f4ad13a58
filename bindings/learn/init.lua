---Regression, neighbours, naive Bayes and clusters, and the honest scoring of any learner.
---@class moonlab.learn
local M = {}

local classifiers = require("moonlab.learn.classifiers")
local errors = require("moonlab.support.errors")
local kmeans = require("moonlab.learn.kmeans")
local linear = require("moonlab.learn.linear")
local models = require("moonlab.model.encoding")
local options = require("moonlab.support.options")
local trials = require("moonlab.learn.trials")
local validation = require("moonlab.learn.validation")

---Least squares. When the rows do not fix the weights, it says so and still answers.
---```lua
---local model = learn.linear(data.load("cars"))
---print(model, model:predict{ new_price = 20000, km = 120000, wear = "heavy" })
---```
---@type fun(d: moonlab.Dataset, options?: moonlab.learn.LinearOptions): moonlab.learn.Linear
M.linear = models.learner("learn.linear", linear.OPTIONS, function(d, settings)
  return linear.train("learn.linear", d, settings)
end)

local POLYNOMIAL = options.merge(linear.OPTIONS, { degree = options.integer(0, 100, 2) })

---Least squares on every product of up to `degree` columns.
---@type fun(d: moonlab.Dataset, options?: moonlab.learn.PolynomialOptions): moonlab.learn.Linear
M.polynomial = models.learner("learn.polynomial", POLYNOMIAL, function(d, settings)
  return linear.train("learn.polynomial", d, settings)
end)

---The k nearest neighbours vote, or give their mean. A tied vote goes to the nearest.
---@type fun(d: moonlab.Dataset, options?: moonlab.learn.KnnOptions): moonlab.learn.Neighbours
M.knn = models.learner("learn.knn", classifiers.KNN_OPTIONS, classifiers.knn)

---Naive Bayes: smoothed counts for categories, a normal curve for numbers. Gaps are passed over.
---@type fun(d: moonlab.Dataset, options?: moonlab.learn.BayesOptions): moonlab.learn.Bayes
M.bayes = models.learner("learn.bayes", classifiers.BAYES_OPTIONS, classifiers.bayes)

---The baseline to beat: always the commonest class, or the mean.
---@type fun(d: moonlab.Dataset, options?: moonlab.learn.MajorityOptions): moonlab.learn.Majority
M.majority = models.learner("learn.majority", { task = models.task }, classifiers.majority)

---Groups the rows round k centres, from a k-means++ start.
---```lua
---print(learn.kmeans(data.load("iris"), { k = 3 }))
---```
---@type fun(d: moonlab.Dataset, options?: moonlab.learn.KmeansOptions): moonlab.learn.Clusters
M.kmeans = models.learner("learn.kmeans", kmeans.OPTIONS, kmeans.train)

---Scores a learner on rows that it has not seen, a fold at a time.
---```lua
---print(learn.cross_validate(learn.knn{ k = 3 }, data.load("iris"), { folds = 10 }))
---```
---@param learner function Any learner, or a function of a dataset that gives a model or a function of a row.
---@param d moonlab.Dataset
---@param settings? moonlab.learn.ValidationOptions
---@return moonlab.learn.CrossValidation
function M.cross_validate(learner, d, settings)
  local caller = "learn.cross_validate"
  return validation.cross_validate(caller, learner, d, options.check(caller, settings, validation.VALIDATION_OPTIONS))
end

---The score on unseen rows against the number of training rows, over random splits.
---@param learner function
---@param d moonlab.Dataset
---@param settings? moonlab.learn.CurveOptions
---@return moonlab.learn.Curve
function M.curve(learner, d, settings)
  return validation.curve(learner, d, options.check("learn.curve", settings, validation.CURVE_OPTIONS))
end

---The confusion matrix of a model on a dataset, with precision, recall and F1.
---Given a learner instead, it is that of the learner's cross-validation.
---@param model table|function
---@param d moonlab.Dataset
---@param settings? moonlab.learn.ValidationOptions For a learner.
---@return moonlab.learn.Confusion
function M.confusion(model, d, settings)
  local caller, confusion = "learn.confusion", require("moonlab.model.confusion")
  settings = options.check(caller, settings, validation.VALIDATION_OPTIONS)
  local result = type(model) == "function" and validation.cross_validate(caller, model, d, settings)
  if (result and result.measure ~= "accuracy") or (type(model) == "table" and model.task == "regress") then
    errors.raise("%s: this model predicts numbers, not classes. Use score.", caller)
  elseif result then
    return confusion(result.data, result.predictions)
  end
  options.argument(caller, "the second argument", d, models.dataset)
  d = trials.scorable(d, type(model) == "table" and model.target or nil)
  return confusion(d, trials.predictions(caller, model, d))
end

return M
