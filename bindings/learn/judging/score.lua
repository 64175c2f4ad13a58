-- One metric, of a trained model or of two lists.
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local metrics = require("moonlab.learn.judging.metrics")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

declare.call({
  name = "learn.score",
  help = "A trained model's score by any metric, over the rows that have a target.",
  example = [[
local training, test = data.load("iris"):split(0.7, { seed = 1 })
print(learn.score(learn.bayes(training), test, { metric = "f1" }))]],
  takes = { { "model", "table|function", "A model, or a function of a row." }, { "dataset", encoding.dataset } },
  options = options.merge(metrics.OPTIONS, { task = encoding.task }),
  gives = "number",
  run = function(model, d, settings)
    local caller = "learn.score"
    local rows, schema = metrics.test_rows(caller, model, d, settings.task or metrics.task_of(settings))
    local metric = metrics.choose(caller, settings, schema, rows)
    return metric.of(metrics.ask(caller, model, rows, schema, metric.reads))
  end,
})

---@param caller string
---@param name string
---@param list any[]
---@param count integer
---@param wanted type
local function check_list(caller, name, list, count, wanted)
  if #list > count then
    errors.raise("%s: there are %d targets, and %d %s.", caller, count, #list, name)
  end
  for row = 1, count do
    local value = list[row]
    if type(value) ~= wanted or value ~= value then
      errors.raise("%s: number %d of the %s must be a %s, got %s.", caller, row, name, wanted, show.brief(value))
    end
  end
end

---Answers from a score for each row, or from a table of the classes' probabilities for each.
---@param caller string
---@param actual any[]
---@param scores (number|table<any, number>)[]
---@param given any The option `positive`: the class that a lone score is for.
---@return moonlab.learn.Answers
function M.from_scores(caller, actual, scores, given)
  local said = { actual = actual, predicted = actual, beliefs = scores }
  if type(scores[1]) == "table" then
    check_list(caller, "scores", scores, #actual, "table")
    return said
  end
  check_list(caller, "scores", scores, #actual, "number")
  local positive = metrics.positive_class(caller, given, actual)
  if positive == nil or given == nil and type(positive) == "string" then
    errors.raise("%s: say which class the scores are for, as in positive = %s.", caller, show.brief(actual[1]))
  end
  said.beliefs = {}
  for row, class in next, table.move(actual, 1, #actual, 1, {}) do
    said.beliefs[row] = { [class] = 1 - scores[row] }
    said.beliefs[row][positive] = scores[row] --[[@as number]]
  end
  return said
end

---@param said moonlab.learn.Answers
local function check_probabilities(said)
  local probability = options.number(0, 1)
  for row, beliefs in ipairs(said.beliefs) do
    options.argument("learn.metric", "a probability", beliefs[said.actual[row]] or 0, probability)
  end
end

declare.call({
  name = "learn.metric",
  help = "A metric of two lists: the true targets, and the answers.\n"
    .. 'For "auc", "average_precision" and "log_loss", an answer is the probability of the class `positive`, or a\n'
    .. "table with that of each class.",
  example = 'print(learn.metric("accuracy", { "a", "b", "b", "a" }, { "a", "b", "a", "a" })) --> 0.75',
  takes = {
    { "name", metrics.NAME },
    { "actual", options.table(), "The true targets." },
    { "predicted", options.table(), "The answers, in the same order." },
  },
  options = { positive = metrics.OPTIONS.positive },
  gives = "number",
  run = function(name, actual, predicted, settings)
    local caller, metric, positive = "learn.metric", metrics.NAMED[name], settings.positive
    options.argument(caller, "the first target", actual[1], metrics.POSITIVE)
    local wanted = metric.task == "regress" and "number" or type(actual[1])
    check_list(caller, "targets", actual, math.type(actual.n) == "integer" and actual.n or #actual, wanted)
    if not metric.reads then
      check_list(caller, "answers", predicted, #actual, wanted)
      return metrics.about(caller, metric, positive, actual).of({ actual = actual, predicted = predicted })
    end
    local said = M.from_scores(caller, actual, predicted, positive)
    if metric.reads == "probabilities" then
      check_probabilities(said)
      return metric.of(said)
    end
    return metrics.about(caller, metric, positive, actual).of(said)
  end,
})

return M
