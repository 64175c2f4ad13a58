-- The measures of how good answers are, by name.
local answers = require("moonlab.model.answers")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.judging")
local options = require("moonlab.support.options")
local scoring = require("moonlab.model.scoring")

local M = {}

local CLASSES_SHOWN = 12

---What a model said about some rows.
---@class moonlab.learn.Answers
---@field actual any[] The rows' targets.
---@field predicted any[]
---@field beliefs? table<any, number>[] For each row, a probability or a score for each class.

---@class moonlab.learn.MetricSettings
---@field metric? string|function
---@field positive? any

---@class moonlab.learn.Metric
---@field title string What reports call it.
---@field of fun(given: moonlab.learn.Answers, positive?: any): number NaN where it has no value.
---@field task? "classify"|"regress"
---@field reads? "scores"|"probabilities" The beliefs that it needs.
---@field is_loss? boolean Lower is better.
---@field is_mean? boolean It is a mean over the rows, so a few rows give a fair part of it.
---@field by_class? boolean It is a mean over the classes, or else that of the class `positive`.
---@field least? number
---@field most? number

---How the rows of one class fared, against all the others.
---@class moonlab.learn.Tally
---@field class any
---@field rows integer That are of it.
---@field taken integer That were taken for it.
---@field hits integer Both.

---@param value any
---@return string
local function brief(value)
  return require("moonlab.support.show").brief(value)
end

---@param given moonlab.learn.Answers
---@return moonlab.learn.Tally[] tallies Of each class that is a target or an answer, in the order met.
function M.tallies(given)
  return native.tallies(given.actual, given.predicted)
end

---@param tally moonlab.learn.Tally
---@return number
function M.precision(tally)
  return tally.hits / math.max(tally.taken, 1)
end

---@param tally moonlab.learn.Tally
---@return number
function M.recall(tally)
  return tally.hits / math.max(tally.rows, 1)
end

---@param tally moonlab.learn.Tally
---@return number
function M.f1(tally)
  return 2 * tally.hits / math.max(tally.rows + tally.taken, 1)
end

---The mean of a figure over the classes for which it is not nil, or the figure of one class.
---@param figure fun(tally: moonlab.learn.Tally, given: moonlab.learn.Answers): number?
---@param otherwise number When no class has one.
---@return fun(given: moonlab.learn.Answers, positive?: any): number
local function over_classes(figure, otherwise)
  return function(given, positive)
    local sum, count = 0, 0
    for _, tally in ipairs(M.tallies(given)) do
      local value = (positive == nil or tally.class == positive) and figure(tally, given)
      if value then
        sum, count = sum + value, count + 1
      end
    end
    return count > 0 and sum / count or otherwise
  end
end

---@param given moonlab.learn.Answers
---@param class any
---@return moonlab.learn.Ranking
function M.ranking(given, class)
  return native.rank(given.actual, given.beliefs, class)
end

---@param area "auc"|"average_precision"
---@return fun(given: moonlab.learn.Answers, positive?: any): number
local function area_under(area)
  return over_classes(function(tally, given)
    return tally.rows > 0 and tally.rows < #given.actual and M.ranking(given, tally.class)[area] or nil
  end, 0 / 0)
end

---What Cohen's kappa and Matthews' coefficient are made of, as shares of the rows.
---@param given moonlab.learn.Answers
---@return number right
---@return number by_chance Right, had the same answers been dealt at random.
---@return number spreads The product of the Gini impurities of the targets and of the answers.
local function agreement(given)
  local rows, hits, products, actual_squares, taken_squares = #given.actual + 0.0, 0, 0, 0, 0
  for _, tally in ipairs(M.tallies(given)) do
    hits, products = hits + tally.hits, products + tally.rows * tally.taken
    actual_squares, taken_squares = actual_squares + tally.rows ^ 2, taken_squares + tally.taken ^ 2
  end
  return hits / rows, products / rows ^ 2, (1 - actual_squares / rows ^ 2) * (1 - taken_squares / rows ^ 2)
end

---@param given moonlab.learn.Answers
---@return number
local function matthews(given)
  local right, by_chance, spreads = agreement(given)
  return spreads > 0 and (right - by_chance) / math.sqrt(spreads) or 0.0
end

---@param given moonlab.learn.Answers
---@return number
local function kappa(given)
  local right, by_chance = agreement(given)
  return (right - by_chance) / (1 - by_chance)
end

---@param given moonlab.learn.Answers
---@return number
local function accuracy(given)
  local actual, predicted, right = given.actual, given.predicted, 0
  for row = 1, #actual do
    if actual[row] == predicted[row] then
      right = right + 1
    end
  end
  return right / #actual
end

-- A certain mistake would cost without limit, so no probability counts as less than this.
local LEAST_PROBABILITY = 2.0 ^ -52

---@param given moonlab.learn.Answers
---@return number
local function log_loss(given)
  local actual, beliefs, sum = given.actual, assert(given.beliefs), 0.0
  for row = 1, #actual do
    sum = sum - math.log(math.max(beliefs[row][actual[row]] or 0, LEAST_PROBABILITY))
  end
  return sum / #actual
end

---@param given moonlab.learn.Answers
---@param power 1|2
---@return number
local function mean_error(given, power)
  local actual, predicted, sum = given.actual, given.predicted, 0.0
  for row = 1, #actual do
    sum = sum + math.abs(actual[row] + 0.0 - predicted[row]) ^ power
  end
  return sum / #actual
end

local SHARE = { task = "classify", least = 0, most = 1 }
local CLASS_SHARE = options.merge(SHARE, { by_class = true })
local AREA = options.merge(CLASS_SHARE, { reads = "scores" })
local CORRELATION = { task = "classify", least = -1, most = 1 }
local ERROR = { task = "regress", is_loss = true, least = 0 }

---@type table<string, moonlab.learn.Metric>
M.NAMED = {
  accuracy = options.merge(SHARE, { title = "accuracy", of = accuracy, is_mean = true }),
  balanced = options.merge(SHARE, {
    title = "balanced accuracy",
    of = over_classes(function(tally)
      return tally.rows > 0 and M.recall(tally) or nil
    end, 0.0),
  }),
  precision = options.merge(CLASS_SHARE, { title = "precision", of = over_classes(M.precision, 0.0) }),
  recall = options.merge(CLASS_SHARE, { title = "recall", of = over_classes(M.recall, 0.0) }),
  f1 = options.merge(CLASS_SHARE, { title = "F1", of = over_classes(M.f1, 0.0) }),
  auc = options.merge(AREA, { title = "AUC", of = area_under("auc") }),
  average_precision = options.merge(AREA, { title = "average precision", of = area_under("average_precision") }),
  mcc = options.merge(CORRELATION, { title = "MCC", of = matthews }),
  kappa = options.merge(CORRELATION, { title = "kappa", of = kappa }),
  log_loss = options.merge(
    ERROR,
    { title = "log loss", of = log_loss, task = "classify", reads = "probabilities", is_mean = true }
  ),
  r2 = {
    title = "R²",
    task = "regress",
    most = 1,
    of = function(given)
      return scoring.r_squared(given.actual, given.predicted, #given.actual)
    end,
  },
  mse = options.merge(ERROR, {
    title = "MSE",
    is_mean = true,
    of = function(given)
      return mean_error(given, 2)
    end,
  }),
  rmse = options.merge(ERROR, {
    title = "RMSE",
    of = function(given)
      return math.sqrt(mean_error(given, 2))
    end,
  }),
  mae = options.merge(ERROR, {
    title = "MAE",
    is_mean = true,
    of = function(given)
      return mean_error(given, 1)
    end,
  }),
}

M.NAME = options.choice(errors.names(M.NAMED))
M.POSITIVE = options.custom("a class", function(class)
  return type(class) == "string" or type(class) == "number" or type(class) == "boolean"
end, nil, "string|number|boolean")

M.OPTIONS = {
  metric = options
    .either(M.NAME, options.func():describe(nil, "fun(actual: any[], predicted: any[]): number"))
    :describe("Accuracy for classes and R² for numbers, by default. Of a function, higher is better."),
  positive = M.POSITIVE:describe("The one class that precision, recall, F1 or an area is about."),
}

---@param settings moonlab.learn.MetricSettings
---@return "classify"|"regress"|nil task What the metric is for.
function M.task_of(settings)
  local named = M.NAMED[settings.metric]
  return named and named.task
end

---The class that is looked for: the given one or, of two, `true`, the larger number, or the rarer word.
---@param caller string
---@param given any
---@param actual any[]
---@return any class Nil when none is given, and there are not just two.
function M.positive_class(caller, given, actual)
  local tallies, shown = M.tallies({ actual = actual, predicted = actual }), {}
  for i, tally in ipairs(tallies) do
    if tally.class == given then
      return tally.class
    end
    if i <= CLASSES_SHOWN then
      shown[i] = brief(tally.class)
    end
  end
  if given ~= nil then
    local classes = table.concat(shown, ", ") .. (#tallies > #shown and ", ..." or "")
    errors.raise("%s: positive is %s, and no row has that class. They have %s.", caller, brief(given), classes)
  elseif #tallies ~= 2 then
    return nil
  end
  local first, second = tallies[1], tallies[2]
  if type(first.class) == "boolean" then
    return true
  elseif type(first.class) == "string" and first.rows ~= second.rows then
    return first.rows < second.rows and first.class or second.class
  end
  return first.class > second.class and first.class or second.class
end

---@param caller string
---@param measure function
---@return moonlab.learn.Metric
local function own_metric(caller, measure)
  local function of(given)
    local rows = #given.actual
    local score = measure(table.move(given.actual, 1, rows, 1, {}), table.move(given.predicted, 1, rows, 1, {}))
    if type(score) ~= "number" then
      errors.raise("%s: the metric gave %s. It must return a number.", caller, brief(score))
    end
    return score
  end
  return { title = "score", of = of }
end

---A metric with its class built in.
---@param caller string
---@param metric moonlab.learn.Metric
---@param given any The option `positive`.
---@param actual any[] The targets of all the rows.
---@return moonlab.learn.Metric
function M.about(caller, metric, given, actual)
  if given ~= nil and not metric.by_class then
    local advice = 'Leave it out, or choose a metric such as "f1", "recall" or "auc".'
    errors.raise("%s: %s is about all the classes, so `positive` would do nothing.\n%s", caller, metric.title, advice)
  elseif not metric.by_class then
    return metric
  elseif given == nil and not metric.reads then
    return options.merge(metric, { title = "macro " .. metric.title })
  end
  local positive = M.positive_class(caller, given, actual)
  local is_named = given ~= nil or (positive ~= nil and metric ~= M.NAMED.auc) -- Two classes have the same AUC.
  return options.merge(metric, {
    title = is_named and ("%s of %s"):format(metric.title, positive) or metric.title,
    of = function(said)
      return metric.of(said, positive)
    end,
  })
end

local WRONG_TASK = {
  classify = '%s: "%s" is for numbers, and "%s" is taken for classes.\n'
    .. 'Choose a metric such as "accuracy" or "f1"; or, for amounts, give task = "regress".',
  regress = '%s: "%s" is for classes, and "%s" is predicted as a number.\nChoose "r2", "rmse" or "mae".',
}

---The metric that the options ask for.
---@param caller string
---@param settings moonlab.learn.MetricSettings
---@param schema moonlab.Schema Of the target.
---@param d moonlab.Dataset Every row has a target.
---@return moonlab.learn.Metric
function M.choose(caller, settings, schema, d)
  local wanted = settings.metric or (schema.task == "classify" and "accuracy" or "r2")
  local metric = type(wanted) == "function" and own_metric(caller, wanted) or M.NAMED[wanted]
  if metric.task and metric.task ~= schema.task then
    errors.raise(WRONG_TASK[schema.task], caller, wanted, schema.target)
  end
  local needs_classes = metric.reads == "scores" or settings.positive ~= nil
  return M.about(caller, metric, settings.positive, needs_classes and schema:targets(d) or {})
end

---What a model says about a dataset.
---@param caller string
---@param model any
---@param d moonlab.Dataset Every row has a target.
---@param schema moonlab.Schema Of the target.
---@param reads? "scores"|"probabilities"
---@return moonlab.learn.Answers
function M.ask(caller, model, d, schema, reads)
  local predicted = answers.of(caller, model, d)
  local beliefs = reads and answers.beliefs(caller, model, d, predicted, reads == "scores")
  return { actual = schema:targets(d), predicted = predicted, beliefs = beliefs }
end

---The rows on which a trained model can be judged, and how their target is read.
---@param caller string
---@param model any
---@param d moonlab.Dataset
---@param task? "classify"|"regress" For a target that leaves it open.
---@return moonlab.Dataset rows
---@return moonlab.Schema schema
function M.test_rows(caller, model, d, task)
  local encoding = require("moonlab.model.encoding")
  if require("moonlab.model.learner").is_learner(model) then
    local advice = "Train it first, on other rows: model = learner(training)."
    errors.raise("%s: it takes a model, and this is a learner.\n%s", caller, advice)
  end
  local facts = type(model) == "table" and model or {}
  d = answers.scorable(d, facts.target)
  if facts.target and facts.target ~= d.target then
    errors.raise('%s: the model predicts "%s", and the dataset has no such column.', caller, facts.target)
  elseif #d == 0 then
    errors.raise('%s: no row has a value for the target "%s".', caller, d.target)
  end
  local schema = encoding.schema(caller, d:select(d.target), facts.task or encoding.plain_task(d) or task)
  return d, schema
end

return M
