-- A model's scores beside those of guessing, class by class, with a word on what accuracy hides.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local folds = require("moonlab.learn.judging.folds")
local kinds = require("moonlab.support.kinds")
local metrics = require("moonlab.learn.judging.metrics")
local text = require("moonlab.support.text")

local SHOWN = {
  classify = { "accuracy", "balanced", "f1", "auc", "mcc" },
  regress = { "r2", "rmse", "mae" },
}
-- What any constant answer scores, by the metrics' definitions.
local GUESSING = { auc = 0.5, r2 = 0.0 }
local MOST_CLASSES_SHOWN = 40

-- Accuracy hides a class whose recall is this much lower.
local HIDDEN_GAP = 0.15

---@class moonlab.learn.ClassReport
---@field class any
---@field rows integer That are of it.
---@field found integer Those of them that were taken for it.
---@field precision number Of the rows taken for it, the share that are of it.
---@field recall number The share of its rows that were found.
---@field f1 number The harmonic mean of the two.

---@param share number
---@return string
local function percent(share)
  return ("%.1f%%"):format(100 * share)
end

---@param report moonlab.learn.Report
---@return string
local function classes_text(report)
  local rows = {}
  for i = 1, math.min(#report.classes, MOST_CLASSES_SHOWN) do
    local class = report.classes[i]
    rows[i] = { tostring(class.class), class.rows, class.found, class.precision, class.recall, class.f1 }
  end
  local more = #report.classes > #rows and ("\n... and %s rarer"):format(text.number(#report.classes - #rows)) or ""
  return text.table({ "class", "rows", "found", "precision", "recall", "F1" }, rows) .. more
end

---@class moonlab.learn.Report: moonlab.Outcome
---@field rows integer How many were judged.
---@field scores table<string, number> By the metrics' names: accuracy, balanced, f1, auc and mcc; or r2, rmse and mae.
---@field baseline table<string, number> The same, for always giving these rows' commonest class, or their mean.
---@field guess any That answer.
---@field classes? moonlab.learn.ClassReport[] The commonest first.
---@field warnings string[] What the first score hides.
---@field _answers moonlab.learn.Answers Private.
---@field _data moonlab.Dataset Private.
local Report = kinds.define("learn.Report", function(report)
  local rows = {}
  for i, name in ipairs(SHOWN[report.classes and "classify" or "regress"]) do
    local title = name == "f1" and "macro F1" or metrics.NAMED[name].title
    rows[i] = { title, report.scores[name], report.baseline[name] }
  end
  local guess = report.classes and tostring(report.guess) or text.number(report.guess)
  local header = { text.count(report.rows, "row") .. (report.reason and folds.LATE or ""), "model", "always " .. guess }
  local parts = { text.table(header, rows), report.classes and classes_text(report) }
  if report.warnings[1] then
    table.insert(parts, table.concat(report.warnings, "\n"))
  end
  return table.concat(parts, "\n\n")
end)

---@param said moonlab.learn.Answers
---@return moonlab.learn.ClassReport[]
local function by_class(said)
  local classes = {}
  for i, tally in ipairs(metrics.tallies(said)) do
    classes[i] = { class = tally.class, rows = tally.rows, found = tally.hits }
    classes[i].precision, classes[i].recall = metrics.precision(tally), metrics.recall(tally)
    classes[i].f1 = metrics.f1(tally)
  end
  core.sort(classes, function(a, b)
    return a.rows > b.rows
  end)
  return classes
end

---@param report moonlab.learn.Report
---@return string[]
local function warnings_for(report)
  local accuracy, warnings = report.scores.accuracy, {}
  if not report.classes then
    return { report.scores.r2 <= 0 and "It does no better than always giving the mean." or nil }
  elseif accuracy <= report.baseline.accuracy then
    table.insert(warnings, ("Always answering %s is right at least as often."):format(report.guess))
  end
  local worst = report.classes[1]
  for _, class in ipairs(report.classes) do
    if class.rows > 0 and class.recall < worst.recall then
      worst = class
    end
  end
  if worst.recall < accuracy - HIDDEN_GAP then
    local wording = "An accuracy of %s hides that it misses %s of the %s of %s, which are %s of all."
    local missed, share = text.number(worst.rows - worst.found), percent(worst.rows / report.rows)
    table.insert(warnings, wording:format(percent(accuracy), missed, text.count(worst.rows, "row"), worst.class, share))
    if 2 * worst.rows <= report.classes[1].rows then
      table.insert(warnings, 'Judge by metric = "balanced" or "f1", and try class_weights = "balanced".')
    end
  end
  return warnings
end

---@param numbers number[]
---@return number
local function mean_of(numbers)
  local mean = 0.0
  for i = 1, #numbers do
    mean = mean + (numbers[i] - mean) / i
  end
  return mean
end

declare.algorithm({
  name = "learn.report",
  help = "A model's scores beside those of guessing, and for each class. It says what accuracy hides.\n"
    .. "Given a learner instead, it is about the learner's cross-validation, which the options are for.",
  example = 'print(learn.report(learn.bayes, data.load("iris")))',
  takes = { { "model", "table|function", "A model, a function of a row, or a learner." }, folds.TAKES[2] },
  options = folds.OPTIONS,
  gives = "moonlab.learn.Report",
  run = function(model, d, settings)
    local said, rows, reason = folds.answers_of("learn.report", model, d, settings)
    local report = { rows = #rows, scores = {}, baseline = {}, reason = reason, _answers = said, _data = rows }
    report.classes = said.beliefs and by_class(said)
    if report.classes then
      report.guess = report.classes[1].class
    else
      report.guess = mean_of(said.actual)
    end
    local guessed = { actual = said.actual, predicted = {} }
    for row = 1, #rows do
      guessed.predicted[row] = report.guess
    end
    for _, name in ipairs(SHOWN[report.classes and "classify" or "regress"]) do
      local metric = metrics.about("learn.report", metrics.NAMED[name], nil, said.actual)
      report.scores[name], report.baseline[name] = metric.of(said), GUESSING[name] or metric.of(guessed)
    end
    report.warnings = warnings_for(report)
    return setmetatable(report, Report)
  end,
})
