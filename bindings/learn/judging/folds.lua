-- Cross-validation of one learner or many, on the same folds and with the same seeds, on several cores.
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local statistics = require("moonlab.support.statistics")
local text = require("moonlab.support.text")
local trials = require("moonlab.learn.trials")

local M = {}

M.LATE = " (the time ran out)"

M.LEARNER = options.custom("a learner, such as tree.c45 or function(d) return model end", function(value)
  return type(value) == "function"
end, nil, "function")

M.TAKES = {
  { "learner", M.LEARNER, "Any learner; a function of a dataset that gives a model; or a function of a row." },
  { "dataset", encoding.dataset },
}

M.OPTIONS = {
  folds = options.integer(2):describe("10, or one for each row when they are fewer."),
  stratify = options.boolean():describe("Each fold has the classes' shares; true by default."),
  task = encoding.task:describe("Whether a target of numbers is classes or amounts, unless the learner says."),
  seed = options.seed:describe("Fixes the folds, and what the learner draws."),
  workers = options
    .integer(1, 256)
    :describe("Processes: one for each core, or 1 when a function of yours is run. No result depends on it."),
}

M.REPEATS = options.integer(1, 1000, 1):describe("How often the rows are dealt into folds afresh.")

-- R² of a few rows says nothing, and nor does F1.
local FEW_ROWS = 5
-- Splits are kept for the next learner while they hold this many cells in all.
local MOST_KEPT_CELLS = 1 << 22
-- Less work than this, in seconds, does not show the pace.
local SHORTEST_SHARE = 0.002
-- Another process reports after about so many seconds.
local LONGEST_SHARE = 0.5
-- What other processes are taken to cost, in seconds: on a busy machine, and for each byte that they inherit.
local COST_OF_FORKING, COST_OF_A_BYTE = 0.03, 5e-11

---@class moonlab.learn.CrossValidation: moonlab.Outcome
---@field mean number The mean of the folds' scores. It is `pooled` when folds are too small for the metric.
---@field scores number[] For each fold.
---@field deviation number Of those.
---@field low? number With `high`, the mean's 95% interval, which allows for the rows that the models share.
---@field high? number The upper end.
---@field pooled number The score of all the predictions together.
---@field measure string What is scored, such as "accuracy" or "R²".
---@field predictions any[] For each row of `data`, by the model that did not see it.
---@field data moonlab.Dataset The rows that have a target; if the time ran out, those of the folds that were done.
---@field _answers moonlab.learn.Answers Private.
---@field _metric moonlab.learn.Metric Private.
---@field _folds integer Private. Those of one dealing.
---@field _is_pooled boolean Private.
---@field _training? number Private. The mean score on the training rows.
local CrossValidation = kinds.define("learn.CrossValidation", function(result)
  return ("%s %s (%s) over %s of %s%s"):format(
    result.measure,
    text.number(result.mean),
    result._is_pooled and "pooled" or "deviation " .. text.number(result.deviation, 2),
    text.count(#result.scores, "fold"),
    text.count(#result.data, "row"),
    result.reason and M.LATE or ""
  )
end)

---The mean of the scores that have a value. Given the number of folds, the interval is Nadeau and Bengio's, which is
---wider than Student's since the folds' models learn from much the same rows.
---@param scores number[]
---@param folds? integer
---@return moonlab.sweep.Estimate
function M.estimate(scores, folds)
  local known = {}
  for _, score in ipairs(scores) do
    if score == score then
      table.insert(known, score)
    end
  end
  local estimate = statistics.estimate(known[1] and known or { 0 / 0 })
  if folds and estimate.low then
    local margin = (estimate.high - estimate.mean) * math.sqrt(1 + #known / (folds - 1))
    estimate.low, estimate.high = estimate.mean - margin, estimate.mean + margin
  end
  return estimate
end

---@param estimate { low?: number, high?: number }
---@return string?
function M.interval_text(estimate)
  return estimate.low and text.number(estimate.low, 3) .. " to " .. text.number(estimate.high, 3)
end

---Whether the first score is better than the second. One that has no value is the worst.
---@param metric moonlab.learn.Metric
---@param first number
---@param second number
---@return boolean
function M.is_better(metric, first, second)
  if first ~= first or second ~= second then
    return first == first
  end
  if metric.is_loss then
    return first < second
  end
  return first > second
end

---@class moonlab.learn.Split
---@field rows integer[] Those that are held out.
---@field seed integer For what the learner draws.
---@field training? moonlab.Dataset
---@field test? moonlab.Dataset

---@class moonlab.learn.Plan
---@field keep? boolean Keeps the answers for each row.
---@field reads? "scores" Keeps the beliefs too, of models that classify.
---@field training? boolean Scores on the training rows too.
---@field fold_by_fold? boolean Every learner gets a fold before any gets the next. Else it is learner by learner.
---@field learner_of? fun(entry: any): function Makes an entry a learner, when it is not one already.
---@field parts? function[] What the entries are made of, in that case.

---@param run moonlab.learn.Trials
---@param count integer
---@param settings table
---@return moonlab.learn.Split[]
local function deal(run, count, settings)
  local splits = {}
  for _ = 1, settings.repeats or 1 do
    for _, rows in ipairs(run.data:folds(count, { seed = run.draw(0), stratify = settings.stratify })) do
      table.insert(splits, { rows = rows, seed = run.draw(0) })
    end
  end
  return splits
end

---@param d moonlab.Dataset
---@param split moonlab.learn.Split
---@param keep boolean
---@return moonlab.Dataset training
---@return moonlab.Dataset test
local function parts_of(d, split, keep)
  if split.training then
    return split.training, split.test
  end
  local held, others = {}, {}
  for _, row in ipairs(split.rows) do
    held[row] = true
  end
  for row = 1, #d do
    if not held[row] then
      others[#others + 1] = row
    end
  end
  local training, test = d:subset(others), d:subset(split.rows)
  if keep then
    split.training, split.test = training, test
  end
  return training, test
end

---Whether some fold is too small for the metric, or has a single class.
---@param run moonlab.learn.Trials
---@param splits moonlab.learn.Split[]
---@return boolean
local function needs_pooling(run, splits)
  if run.metric.is_mean then
    return false
  end
  local targets = run.schema:targets(run.data)
  for _, split in ipairs(splits) do
    local is_mixed = run.schema.task ~= "classify"
    for i = 2, #split.rows do
      is_mixed = is_mixed or targets[split.rows[i]] ~= targets[split.rows[1]]
    end
    if #split.rows < FEW_ROWS or not is_mixed then
      return true
    end
  end
  return false
end

---A script's function may count or record as it goes, which another process would keep to itself.
---@param learners function[]
---@param settings table
---@return integer
local function usual_workers(learners, settings)
  return (type(settings.metric) == "function" or learner.any_is_script(learners)) and 1 or core.threads()
end

---The list of job(1) to job(count), which ends early when the time is up. The first jobs run here, and show whether
---the rest are worth other processes.
---@param run moonlab.learn.Trials
---@param jobs { count: integer, certain: integer, workers: integer, cost: number } The first `certain` are run
---however late it is. Other processes must save `cost` seconds.
---@param job fun(index: integer): any
---@return any[]
local function run_jobs(run, jobs, job)
  local bar <close> = progress.new(jobs.count, "models")
  local outcomes, started = {}, core.clock()
  local pace
  local function is_over(done)
    bar:show(done)
    return done == jobs.count or (done >= jobs.certain and run:is_late())
  end
  repeat
    outcomes[#outcomes + 1] = job(#outcomes + 1)
    if is_over(#outcomes) then
      return outcomes
    end
    pace = (core.clock() - started) / #outcomes
    local knows_pace, saving = pace * #outcomes > SHORTEST_SHARE, pace * (jobs.count - #outcomes) / 2
  until jobs.workers > 1 and knows_pace and saving > jobs.cost
  local done = #outcomes
  local rest = require("moonlab.process.pool").map(run.caller, jobs.count - done, jobs.workers, function(index)
    return job(done + index)
  end, {
    most = math.ceil(LONGEST_SHARE / pace),
    on_progress = function(more)
      return is_over(done + more)
    end,
  })
  return table.move(rest, 1, #rest, done + 1, outcomes)
end

---Puts the answers of one dealing's folds back in the order of the rows.
---@param splits moonlab.learn.Split[]
---@param outcomes table[]
---@param first integer
---@param last integer
---@return moonlab.learn.Answers answers
---@return integer[] rows Those that they are about.
local function pool_answers(splits, outcomes, first, last)
  local owners, places, most = {}, {}, 0
  for fold = first, last do
    for place, row in ipairs(splits[fold].rows) do
      owners[row], places[row], most = outcomes[fold].answers, place, row > most and row or most
    end
  end
  local actual, predicted, beliefs, rows = {}, {}, outcomes[first].answers.beliefs and {}, {}
  for row = 1, most do
    local owner, at = owners[row], #rows + 1
    if owner then
      rows[at], actual[at], predicted[at] = row, owner.actual[places[row]], owner.predicted[places[row]]
      if beliefs then
        beliefs[at] = owner.beliefs[places[row]]
      end
    end
  end
  return { actual = actual, predicted = predicted, beliefs = beliefs }, rows
end

---@param run moonlab.learn.Trials
---@param splits moonlab.learn.Split[]
---@param count integer Folds in one dealing.
---@param outcomes table[] Of one learner, for the first splits.
---@param is_pooled boolean
---@return moonlab.learn.CrossValidation
local function summarise(run, splits, count, outcomes, is_pooled)
  local metric, scores, training = run.metric --[[@as moonlab.learn.Metric]], {}, {}
  for place, outcome in ipairs(outcomes) do
    scores[place], training[place] = outcome.score, outcome.training
  end
  local estimate = M.estimate(scores, count)
  local result = { scores = scores, mean = estimate.mean, deviation = estimate.deviation or 0, data = run.data }
  result.measure, result._metric, result._is_pooled = metric.title, metric, is_pooled
  result._folds, result._training = count, training[1] and M.estimate(training).mean
  if outcomes[1].answers then
    local pooled = {}
    for first = 1, math.max(1, #outcomes - count + 1), count do
      local given, rows = pool_answers(splits, outcomes, first, math.min(first + count - 1, #outcomes))
      table.insert(pooled, metric.of(given))
      result._answers, result.predictions = given, given.predicted
      result.data = #rows < #run.data and run.data:subset(rows) or run.data
    end
    result.pooled = M.estimate(pooled).mean
  end
  if is_pooled then
    result.mean = result.pooled
  elseif estimate.low then
    result.low = math.max(estimate.low, metric.least or -math.huge)
    result.high = math.min(estimate.high, metric.most or math.huge)
  end
  return setmetatable(result, CrossValidation)
end

---Cross-validates each learner. When the time runs out, each result has the `reason`; fold by fold they all have fewer
---folds, and learner by learner the list is shorter. A model that may have been cut short counts only when there is no
---other.
---@param caller string
---@param entries any[] Learners, unless the plan makes them so.
---@param d moonlab.Dataset
---@param settings table
---@param plan moonlab.learn.Plan
---@return moonlab.learn.CrossValidation[]
function M.validate(caller, entries, d, settings, plan)
  local run <close> = trials.new(caller, entries[1], d, settings)
  local rows = #run.data
  local count = options.argument(caller, "folds", settings.folds or math.min(10, rows), options.integer(2, rows))
  local splits, runs, is_pooled = deal(run, count, settings), {}, nil
  local keeps_splits = #entries > 1 and #splits * rows * #run.data.columns <= MOST_KEPT_CELLS
  local jobs = { count = #entries * #splits, certain = plan.fold_by_fold and #entries or 1 }
  jobs.workers = settings.workers or usual_workers(plan.parts or entries, settings)
  local bytes = core.memory() + collectgarbage("count") * 1024
  jobs.cost = settings.workers and SHORTEST_SHARE or COST_OF_FORKING + bytes * COST_OF_A_BYTE

  local function place_of(index)
    if plan.fold_by_fold then
      return (index - 1) % #entries + 1, (index - 1) // #entries + 1
    end
    return (index - 1) // #splits + 1, (index - 1) % #splits + 1
  end

  local function try(index)
    if index > jobs.certain and run:is_late() then
      return false
    end
    local entry, fold = place_of(index)
    runs[entry] = runs[entry] or run:of(plan.learner_of and plan.learner_of(entries[entry]) or entries[entry])
    local own, training, test = runs[entry], parts_of(run.data, splits[fold], keeps_splits)
    local model = own:train(training, splits[fold].seed)
    local outcome = { is_late = run:is_late() }
    if index == 1 then
      run:settle(own.schema.task)
      is_pooled = needs_pooling(run, splits)
    elseif own.schema.task ~= run.schema.task then
      local advice = 'Their scores cannot be compared. Give task = "classify" or "regress", and learners that do that.'
      errors.raise("%s: one learner predicts classes, and another numbers.\n%s", caller, advice)
    elseif outcome.is_late and index > jobs.certain then
      return false
    end
    local score, given = own:score(model, test, own.schema.task == "classify" and plan.reads or nil)
    outcome.score, outcome.answers = score, (plan.keep or is_pooled) and given or nil
    outcome.training = plan.training and own:score(model, training) or nil
    return outcome
  end

  local by_entry, done, is_late = {}, 0, false
  for index, outcome in ipairs(run_jobs(run, jobs, try)) do
    if not outcome then
      break
    end
    local entry, fold = place_of(index)
    by_entry[entry] = by_entry[entry] or {}
    by_entry[entry][fold], done, is_late = outcome, index, is_late or outcome.is_late
  end
  local results, folds_done = {}, plan.fold_by_fold and done // #entries or #by_entry[1]
  for entry, outcomes in ipairs(by_entry) do
    if #outcomes >= folds_done then
      results[entry] = summarise(run, splits, count, table.move(outcomes, 1, folds_done, 1, {}), is_pooled == true)
      results[entry].reason = (is_late or done < jobs.count) and "seconds" or nil
    end
  end
  return results
end

---What a model says about a dataset, or a learner's models about the rows that they did not see.
---@param caller string
---@param model any
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Answers answers With beliefs, when they are classes.
---@return moonlab.Dataset rows
---@return string? reason
function M.answers_of(caller, model, d, settings)
  if type(model) == "function" then
    local chosen = options.merge(settings)
    chosen.positive = nil
    local result = M.validate(caller, { model }, d, chosen, { keep = true, reads = "scores" })[1]
    return result._answers, result.data, result.reason
  end
  local metrics = require("moonlab.learn.judging.metrics")
  local rows, schema = metrics.test_rows(caller, model, d, settings.task)
  return metrics.ask(caller, model, rows, schema, schema.task == "classify" and "scores" or nil), rows
end

return M
