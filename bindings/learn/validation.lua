-- Cross-validation and learning curves.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local statistics = require("moonlab.support.statistics")
local text = require("moonlab.support.text")
local trials = require("moonlab.learn.trials")

local M = {}

---@class moonlab.learn.ValidationOptions
---@field folds? integer 10, or one for each row when they are fewer.
---@field stratify? boolean Each fold has the classes' shares; true by default.
---@field task? "classify"|"regress" What to do with a target of numbers, unless the learner says.
---@field seed? integer Fixes the folds, and what the learner draws.

M.VALIDATION_OPTIONS =
  { folds = options.integer(2), stratify = options.boolean(), task = models.task, seed = options.seed }

---@class moonlab.learn.CrossValidation
---@field mean number The mean of the folds' scores. For numbers, when a fold has under 5 rows, it is `pooled`.
---@field scores number[] Accuracy or R², for each fold.
---@field deviation number Of those.
---@field pooled number The score of all the predictions together.
---@field measure "accuracy"|"R²" Which it is.
---@field predictions any[] For each row of `data`, by the model that did not see it.
---@field data moonlab.Dataset The rows that have a target.
local CrossValidation = kinds.define("learn.CrossValidation", function(result)
  local spread = result.mean == result.pooled and result.measure ~= "accuracy" and "pooled"
    or "deviation " .. text.number(result.deviation, 2)
  return ("%s %s (%s) over %d folds of %s"):format(
    result.measure,
    text.number(result.mean),
    spread,
    #result.scores,
    text.count(#result.data, "row")
  )
end)

local FEW_ROWS = 5

---@param caller string
---@param learner any
---@param d any
---@param settings table
---@return moonlab.learn.CrossValidation
function M.cross_validate(caller, learner, d, settings)
  local run <close> = trials.new(caller, learner, d, settings)
  local rows, result = #run.data, { scores = {}, predictions = {}, data = run.data }
  local count = options.argument(caller, "folds", settings.folds or math.min(10, rows), options.integer(2, rows))
  local bar <close> = progress.new(count, "folds")
  for place, fold in ipairs(run.data:folds(count, { seed = run.draw(0), stratify = settings.stratify })) do
    local held, others = {}, {}
    for _, row in ipairs(fold) do
      held[row] = true
    end
    for row = 1, rows do
      others[#others + 1] = not held[row] and row or nil
    end
    local test = run.data:subset(fold)
    local predictions = trials.predictions(caller, run:train(run.data:subset(others)), test)
    for i, row in ipairs(fold) do
      result.predictions[row] = predictions[i]
    end
    result.scores[place] = run:score(predictions, test)
    bar:show(place)
  end
  local estimate = statistics.estimate(result.scores)
  result.measure, result.deviation = run:measure(), estimate.deviation
  result.pooled = run:score(result.predictions, run.data)
  -- R² of a few rows says nothing.
  result.mean = result.measure ~= "accuracy" and rows // count < FEW_ROWS and result.pooled or estimate.mean
  return setmetatable(result, CrossValidation)
end

---@class moonlab.learn.CurveOptions
---@field sizes? integer[] The numbers of training rows; by default up to 10, as far as four fifths of the rows.
---@field repeats? integer Random splits for each size; 20.
---@field test? moonlab.Dataset Score on these rows, instead of on those not drawn.
---@field task? "classify"|"regress" What to do with a target of numbers, unless the learner says.
---@field seed? integer Fixes the splits, and what the learner draws.

M.CURVE_OPTIONS = {
  sizes = options.list(options.integer(1)),
  repeats = options.integer(1, nil, 20),
  test = models.dataset,
  task = models.task,
  seed = options.seed,
}

---@class moonlab.learn.Point
---@field size integer Training rows.
---@field mean number The score on unseen rows, over the splits.
---@field low? number With `high`, its 95% interval.
---@field high? number The upper end.
---@field training number The mean score on the training rows.

---@class moonlab.learn.Curve
---@field [integer] moonlab.learn.Point One for each size.
---@field sizes integer[] The points' sizes.
---@field means number[] The points' means.
---@field measure "accuracy"|"R²" What is scored.
local Curve = kinds.define("learn.Curve", function(curve)
  local rows = {}
  for i, point in ipairs(curve) do
    local interval = point.low and text.number(point.low, 3) .. " to " .. text.number(point.high, 3)
    rows[i] = { point.size, point.mean, interval, point.training }
  end
  return text.table({ "rows", curve.measure .. " on unseen rows", "95% interval", "on its own rows" }, rows)
end)

---@param most integer
---@return integer[]
local function usual_sizes(most)
  local sizes = {}
  for step = 1, 10 do
    local size = math.max(1, math.floor(most * (step / 10) ^ 1.5 + 0.5))
    sizes[#sizes + 1] = size ~= sizes[#sizes] and size or nil
  end
  return sizes
end

---@param learner any
---@param d any
---@param settings table
---@return moonlab.learn.Curve
function M.curve(learner, d, settings)
  local caller = "learn.curve"
  local run <close> = trials.new(caller, learner, d, settings)
  local rows, curve = #run.data, { sizes = {}, means = {} }
  local sizes, most =
    settings.sizes or usual_sizes(settings.test and rows or rows * 4 // 5), rows - (settings.test and 0 or 1)
  if #sizes == 0 or math.max(table.unpack(sizes)) > most then
    errors.raise(
      "%s: sizes must list numbers from 1 to %d, since some of the %d rows are needed for testing.",
      caller,
      most,
      rows
    )
  end
  local seeds, order = {}, {}
  local given_test = settings.test and trials.scorable(settings.test, run.data.target)
  for row = 1, rows do
    order[row] = row
  end
  local bar <close> = progress.new(#sizes * settings.repeats, "models")
  for place, size in ipairs(sizes) do
    local unseen, seen = {}, {}
    for round = 1, settings.repeats do
      seeds[round] = seeds[round] or run.draw(0) -- each size has the same splits, which makes the curve smoother
      local shuffled = run.data:shuffle({ seed = seeds[round] })
      local training = shuffled:head(size)
      local model = run:train(training)
      local test = given_test or shuffled:subset(table.move(order, size + 1, rows, 1, {}))
      unseen[round] = run:score(trials.predictions(caller, model, test), test)
      seen[round] = run:score(trials.predictions(caller, model, training), training)
      bar:show((place - 1) * settings.repeats + round)
    end
    local estimate = statistics.estimate(unseen)
    curve[place] = { size = size, mean = estimate.mean, low = estimate.low, high = estimate.high }
    curve[place].training, curve.sizes[place], curve.means[place] = statistics.estimate(seen).mean, size, estimate.mean
  end
  curve.measure = run:measure()
  return setmetatable(curve, Curve)
end

return M
