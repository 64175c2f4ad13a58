-- Several learners on the same folds, and whether their differences are more than luck.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local folds = require("moonlab.learn.judging.folds")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local metrics = require("moonlab.learn.judging.metrics")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

---@class moonlab.learn.Entrant
---@field name string
---@field learner function As it was given.
---@field mean number Its score, as `cross_validate` gives it.
---@field scores number[] For each fold.
---@field deviation number Of those.
---@field low? number With `high`, the mean's 95% interval.
---@field high? number The upper end.
---@field behind? moonlab.sweep.Estimate By how much the best beats it, fold by fold, with a 95% interval.
---@field worse boolean That interval is above 0, so the gap is unlikely to be the luck of the folds.

---@class moonlab.learn.Comparison: moonlab.Outcome
---@field [integer] moonlab.learn.Entrant The best first.
---@field best string Its name.
---@field by_name table<string, moonlab.learn.Entrant> The same entrants.
---@field measure string What is scored.
---@field rows integer How many were scored.
local Comparison = kinds.define("learn.Comparison", function(comparison)
  local rows = {}
  for i, entrant in ipairs(comparison) do
    rows[i] = { entrant.name, entrant.mean, folds.interval_text(entrant) }
    if entrant.behind then
      rows[i][4] = ("%.3g ± %.2g"):format(entrant.behind.mean, entrant.behind.high - entrant.behind.mean)
      rows[i][5] = entrant.worse and "worse" or "may be luck"
    end
  end
  return ("%s\nOver the same %s of %s%s."):format(
    text.table({ "learner", comparison.measure, "95% interval", "behind the best", "" }, rows),
    text.count(#comparison[1].scores, "fold"),
    text.count(comparison.rows, "row"),
    comparison.reason and folds.LATE or ""
  )
end)

---@param given table<string|integer, function>
---@return string[] names
---@return function[] learners
local function named_learners(given)
  local names, learners, taken = {}, {}, {}
  for key, train in core.pairs(given) do
    options.argument("learn.compare", "each learner", train, folds.LEARNER)
    local name = type(key) == "string" and key or learner.name_of(train) or "learner " .. #names + 1
    if type(key) ~= "string" and (taken[name] or given[name]) then
      name = ("%s (%d)"):format(name, #names + 1)
    end
    table.insert(names, name)
    table.insert(learners, train)
    taken[name] = true
  end
  if #learners == 0 then
    errors.raise("learn.compare: give some learners, such as { tree = tree.cart, neighbours = learn.knn }.")
  end
  return names, learners
end

---Both met the same folds, so a hard fold is no part of their difference.
---@param best number[]
---@param other number[]
---@param metric moonlab.learn.Metric
---@param count integer Folds in one dealing.
---@return moonlab.sweep.Estimate
local function paired_difference(best, other, metric, count)
  local differences = {}
  for fold, score in ipairs(best) do
    differences[fold] = metric.is_loss and other[fold] - score or score - other[fold]
  end
  return folds.estimate(differences, count)
end

declare.algorithm({
  name = "learn.compare",
  help = "Cross-validates several learners on the same folds, and says which differences may be luck.",
  example = 'print(learn.compare({ learn.majority, learn.bayes, learn.knn{ k = 3 } }, data.load("iris")))',
  takes = {
    { "learners", options.table():describe(nil, "table<string|integer, function>"), "A list, or each under its name." },
    folds.TAKES[2],
  },
  options = options.merge(folds.OPTIONS, metrics.OPTIONS, { repeats = folds.REPEATS }),
  gives = "moonlab.learn.Comparison",
  run = function(given, d, settings)
    local names, learners = named_learners(given)
    local results = folds.validate("learn.compare", learners, d, settings, { fold_by_fold = true })
    local first, comparison, by_name = results[1], {}, {}
    for i, result in ipairs(results) do
      local entrant = { name = names[i], learner = learners[i], mean = result.mean, scores = result.scores }
      entrant.deviation, entrant.low, entrant.high, entrant.worse = result.deviation, result.low, result.high, false
      comparison[i], by_name[names[i]] = entrant, entrant
    end
    core.sort(comparison, function(a, b)
      return folds.is_better(first._metric, a.mean, b.mean)
    end)
    for place = 2, #comparison do
      local entrant = comparison[place]
      local behind = paired_difference(comparison[1].scores, entrant.scores, first._metric, first._folds)
      if entrant.low and behind.low then
        entrant.behind, entrant.worse = behind, behind.low > 0
      end
    end
    comparison.best, comparison.by_name, comparison.measure = comparison[1].name, by_name, first.measure
    comparison.rows, comparison.reason = #first.data, first.reason
    return setmetatable(comparison, Comparison)
  end,
})
