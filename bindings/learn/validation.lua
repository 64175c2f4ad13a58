-- Cross-validation and learning curves.
local answers = require("moonlab.model.answers")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local folds = require("moonlab.learn.judging.folds")
local kinds = require("moonlab.support.kinds")
local metrics = require("moonlab.learn.judging.metrics")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local text = require("moonlab.support.text")
local trials = require("moonlab.learn.trials")

---@param caller string
---@param train function
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.CrossValidation
local function cross_validate(caller, train, d, settings)
  return folds.validate(caller, { train }, d, settings, { keep = true })[1]
end

declare.algorithm({
  name = "learn.cross_validate",
  help = "Scores a learner on rows that it has not seen, a fold at a time.",
  example = 'print(learn.cross_validate(learn.knn{ k = 3 }, data.load("iris"), { folds = 10 }))',
  takes = folds.TAKES,
  options = options.merge(folds.OPTIONS, metrics.OPTIONS),
  gives = "moonlab.learn.CrossValidation",
  run = function(train, d, settings)
    return cross_validate("learn.cross_validate", train, d, settings)
  end,
})

declare.algorithm({
  name = "learn.confusion",
  help = "The confusion matrix of a model on a dataset, with precision, recall and F1.\n"
    .. "Given a learner instead, it is that of the learner's cross-validation, which the options are for.",
  example = 'print(learn.confusion(learn.bayes, data.load("iris")))',
  takes = { { "model", "table|function", "A model, a function of a row, or a learner." }, folds.TAKES[2] },
  options = folds.OPTIONS,
  gives = "moonlab.learn.Confusion",
  run = function(model, d, settings)
    local caller, confusion = "learn.confusion", require("moonlab.model.confusion")
    local result = type(model) == "function" and cross_validate(caller, model, d, settings)
    if (result and result.measure ~= "accuracy") or (type(model) == "table" and model.task == "regress") then
      errors.raise("%s: this model predicts numbers, not classes. Use score.", caller)
    elseif result then
      local matrix = confusion.of(result.data, result.predictions)
      matrix.reason = result.reason
      return matrix
    end
    d = answers.scorable(d, type(model) == "table" and model.target or nil)
    local deadline = settings.seconds and require("moonlab.native.core").clock() + settings.seconds
    local predictions = answers.of(caller, model, d, deadline)
    if #predictions == #d then
      return confusion.of(d, predictions)
    end
    local matrix = confusion.of(d:head(#predictions), predictions)
    matrix.reason = "seconds"
    return matrix
  end,
})

---@class moonlab.learn.Point
---@field size integer Training rows.
---@field mean number The score on unseen rows, over the splits.
---@field low? number With `high`, its 95% interval.
---@field high? number The upper end.
---@field training number The mean score on the training rows.

---@class moonlab.learn.Curve: moonlab.Outcome
---@field [integer] moonlab.learn.Point One for each size.
---@field sizes integer[] The points' sizes.
---@field means number[] The points' means.
---@field measure string What is scored, such as "accuracy" or "R²".
local Curve = kinds.define("learn.Curve", function(curve)
  local rows = {}
  for i, point in ipairs(curve) do
    rows[i] = { point.size, point.mean, folds.interval_text(point), point.training }
  end
  local header = { "rows", curve.measure .. " on unseen rows", "95% interval", "on its own rows" }
  return text.table(header, rows) .. (curve.reason and "\n..." .. folds.LATE or "")
end)

---@param most integer
---@return integer[]
local function usual_sizes(most)
  local sizes = {}
  for step = 1, 10 do
    local size = math.max(1, math.floor(most * (step / 10) ^ 1.5 + 0.5))
    if size ~= sizes[#sizes] then
      table.insert(sizes, size)
    end
  end
  return sizes
end

---Trains and scores at one size. Every size has the same splits, which makes the curve smoother.
---@param run moonlab.learn.Trials
---@param size integer
---@param seeds integer[] Of the splits so far.
---@param round integer
---@param test? moonlab.Dataset
---@return number unseen
---@return number seen
local function try_split(run, size, seeds, round, test)
  seeds[round] = seeds[round] or run.draw(0)
  local shuffled, rest = run.data:shuffle({ seed = seeds[round] }), {}
  local training = shuffled:head(size)
  local model = run:train(training)
  if not test then
    for row = size + 1, #shuffled do
      rest[row - size] = row
    end
    test = shuffled:subset(rest)
  end
  return run:score(model, test), (run:score(model, training))
end

---@param train function
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Curve
local function learning_curve(train, d, settings)
  local run <close> = trials.new("learn.curve", train, d, settings)
  local rows, curve, seeds = #run.data, { sizes = {}, means = {} }, {}
  local test = settings.test and answers.scorable(settings.test, run.data.target)
  local sizes, most = settings.sizes or usual_sizes(test and rows or rows * 4 // 5), test and rows or rows - 1
  if #sizes == 0 or math.max(table.unpack(sizes)) > most then
    local wording = "%s: sizes must list numbers from 1 to %d, since some of the %d rows are needed for testing."
    errors.raise(wording, run.caller, most, rows)
  end
  local bar <close> = progress.new(#sizes * settings.repeats, "models")
  for place, size in ipairs(sizes) do
    local unseen, seen = {}, {}
    for round = 1, settings.repeats do
      local on_unseen, on_seen = try_split(run, size, seeds, round, test)
      curve.reason = run:is_late() and "seconds" or nil
      if (place == 1 and round == 1) or not curve.reason then
        unseen[round], seen[round] = on_unseen, on_seen
      end
      if curve.reason then
        break
      end
      bar:show((place - 1) * settings.repeats + round)
    end
    if #unseen > 0 then
      local estimate = folds.estimate(unseen)
      curve[place] = { size = size, mean = estimate.mean, low = estimate.low, high = estimate.high }
      curve[place].training = folds.estimate(seen).mean
      curve.sizes[place], curve.means[place] = size, estimate.mean
    end
    if curve.reason then
      break
    end
  end
  curve.measure = run.metric.title
  return setmetatable(curve, Curve)
end

declare.algorithm({
  name = "learn.curve",
  help = "The score on unseen rows against the number of training rows, over random splits.",
  example = 'print(learn.curve(learn.bayes, data.load("iris"), { sizes = { 10, 30, 100 }, repeats = 5 }))',
  takes = folds.TAKES,
  options = {
    sizes = options
      .list(options.integer(1))
      :describe("The numbers of training rows; by default up to 10, as far as four fifths of the rows."),
    repeats = options.integer(1, nil, 20):describe("Random splits for each size."),
    test = encoding.dataset:describe("Score on these rows, instead of on those not drawn."),
    task = folds.OPTIONS.task,
    metric = metrics.OPTIONS.metric,
    positive = metrics.OPTIONS.positive,
    seed = options.seed:describe("Fixes the splits, and what the learner draws."),
  },
  gives = "moonlab.learn.Curve",
  run = learning_curve,
})
