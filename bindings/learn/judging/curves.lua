-- What a classifier finds, and what it costs, as its threshold is lowered: ROC and precision-recall curves.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local folds = require("moonlab.learn.judging.folds")
local kinds = require("moonlab.support.kinds")
local metrics = require("moonlab.learn.judging.metrics")
local native = require("moonlab.native.judging")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

---The rows in the order of their scores for one class.
---@class moonlab.learn.Ranking
---@field auc number The chance that a row of the class scores above another row. A tie counts half.
---@field average_precision number The mean of the precision at which each row of the class is found.
---@field positives integer The rows of the class.
---@field negatives integer The others.

---Point i takes for the class every row whose score is `thresholds[i]` or more. The first takes none.
---@class moonlab.learn.ClassCurve: moonlab.learn.Ranking
---@field positive any The class.
---@field thresholds number[] From `math.huge` down.
---@field recall number[] The share of the class's rows that are found: the true positive rate.
---@field false_rate number[] The share of the other rows that are taken for it.
---@field precision number[] Of the rows taken for it, the share that are of it; 1 at the first point.

local POINTS_SHOWN = 10

---@param curve moonlab.learn.ClassCurve
---@return string
local function points_text(curve)
  local rows, last = {}, #curve.thresholds
  for point = 2, last do
    local is_next_step = curve.recall[point] * POINTS_SHOWN // 1 > curve.recall[point - 1] * POINTS_SHOWN // 1
    if last <= POINTS_SHOWN + 1 or is_next_step then
      local threshold = curve.thresholds[point]
      table.insert(rows, { threshold, curve.recall[point], curve.false_rate[point], curve.precision[point] })
    end
  end
  return text.table({ "threshold", "recall", "false rate", "precision" }, rows)
end

---@param result moonlab.learn.Roc
---@return string
local function report(result)
  local head = ("AUC %s, average precision %s, "):format(text.number(result.auc), text.number(result.average_precision))
  local late = result.reason and folds.LATE or ""
  if #result.curves == 1 then
    local curve = result.curves[1]
    local rows = text.count(curve.positives + curve.negatives, "row")
    local about = ("for %s (%s of %s)"):format(curve.positive, text.number(curve.positives), rows)
    return head .. about .. late .. "\n" .. points_text(curve)
  end
  local rows = {}
  for i, curve in ipairs(result.curves) do
    rows[i] = { tostring(curve.positive), curve.positives, curve.auc, curve.average_precision }
  end
  local table_text = text.table({ "class", "rows", "AUC", "average precision" }, rows)
  return head .. "as means of each class against the others" .. late .. "\n" .. table_text
end

---With one class to look for, it has that curve's fields too.
---@class moonlab.learn.Roc: moonlab.Outcome
---@field auc number The area under the ROC curve; of several curves, the mean.
---@field average_precision number The area under the precision-recall curve, by steps; likewise.
---@field curves moonlab.learn.ClassCurve[] One, or one for each class against all the others.
---@field positive? any The class that is looked for.
---@field positives? integer Its rows.
---@field negatives? integer The others.
---@field thresholds? number[] From `math.huge` down. A point takes for the class each row that scores so much or more.
---@field recall? number[] At each point: the share of the class's rows that are found, or true positive rate.
---@field false_rate? number[] The share of the other rows that are taken for it.
---@field precision? number[] Of the rows taken for it, the share that are of it.
local Roc = kinds.define("learn.Roc", report)

---The same figures, with the other picture.
---@class moonlab.learn.PrecisionRecall: moonlab.learn.Roc
local PrecisionRecall = kinds.define("learn.PrecisionRecall", report)

---@param caller string
---@param model any
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Answers
---@return string? reason
local function answers_for(caller, model, d, settings)
  if type(model) == "table" and model[1] ~= nil and not model.predict then
    if #d:complete(d.target) < #d then
      errors.raise("%s: some rows have no target. Take d:complete(d.target), and give a score for each.", caller)
    end
    local actual = d:column(d.target)
    return require("moonlab.learn.judging.score").from_scores(caller, actual, model, settings.positive)
  end
  local task = settings.task or require("moonlab.model.encoding").plain_task(d) or "classify"
  local said, _, reason = folds.answers_of(caller, model, d, options.merge(settings, { task = task }))
  if not said.beliefs then
    local advice = "To rank the rows by those, give the list model:predict(d) in its place."
    errors.raise("%s: this model predicts numbers, not classes.\n%s", caller, advice)
  end
  return said, reason
end

---@param caller string
---@param model any
---@param d moonlab.Dataset
---@param settings table
---@return table
local function curves_of(caller, model, d, settings)
  local said, reason = answers_for(caller, model, d, settings)
  local positive, curves = metrics.positive_class(caller, settings.positive, said.actual), {}
  for _, tally in ipairs(metrics.tallies({ actual = said.actual, predicted = said.actual })) do
    if tally.rows == #said.actual then
      errors.raise("%s: every row is of the class %s, so there is nothing to tell it from.", caller, tally.class)
    elseif positive == nil or tally.class == positive then
      table.insert(curves, native.rank(said.actual, said.beliefs, tally.class, true))
      curves[#curves].positive = tally.class
    end
  end
  local auc, average_precision = 0, 0
  for _, curve in ipairs(curves) do
    auc, average_precision = auc + curve.auc, average_precision + curve.average_precision
  end
  return options.merge(
    #curves == 1 and curves[1] or nil,
    { curves = curves, auc = auc / #curves, average_precision = average_precision / #curves, reason = reason }
  )
end

local TAKES = {
  { "model", "table|function", "A model; a learner, which is cross-validated; or a list with a score for each row." },
  folds.TAKES[2],
}
local OPTIONS = options.merge(folds.OPTIONS, {
  positive = metrics.POSITIVE:describe("The class to look for. Of two: true, the larger number, or the rarer word."),
})

declare.algorithm({
  name = "learn.roc",
  help = "The ROC curve: the share of a class that is found against the false alarms, at every threshold.\n"
    .. "Of more than two classes, each has a curve against the others, unless one is `positive`.",
  example = 'print(learn.roc(learn.bayes, data.load("iris"), { positive = "virginica" }))',
  takes = TAKES,
  options = OPTIONS,
  gives = "moonlab.learn.Roc",
  run = function(model, d, settings)
    return setmetatable(curves_of("learn.roc", model, d, settings), Roc)
  end,
})

declare.algorithm({
  name = "learn.precision_recall",
  help = "The precision-recall curve, which says more than the ROC curve does when the class is rare.",
  example = 'print(learn.precision_recall(learn.bayes, data.load("iris")))',
  takes = TAKES,
  options = OPTIONS,
  gives = "moonlab.learn.PrecisionRecall",
  run = function(model, d, settings)
    return setmetatable(curves_of("learn.precision_recall", model, d, settings), PrecisionRecall)
  end,
})
