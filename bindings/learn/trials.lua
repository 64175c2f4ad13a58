-- Training any learner on some rows, and scoring it on others.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

M.learner = options.custom("a learner, such as tree.c45 or function(d) return model end", function(value)
  return type(value) == "function"
end)

---A script's model as a function of a row. Its `predict` may be written with a colon or with a dot.
---@param model table|function
---@return fun(row: table): any
local function as_function(model)
  if type(model) == "function" then
    return model
  end
  local facts = debug.getinfo(model.predict, "u")
  if facts.nparams == 1 and not facts.isvararg and debug.getlocal(model.predict, 1) ~= "self" then
    return model.predict
  end
  return function(row)
    return model:predict(row)
  end
end

---A model's answers for a dataset. A script's own model is asked row by row, and never sees the target.
---@param caller string
---@param model any One of moonlab's, a table with `predict(row)`, or a function of a row.
---@param d moonlab.Dataset Every row has a target.
---@return any[]
function M.predictions(caller, model, d)
  if type(model) ~= "function" and not (type(model) == "table" and type(model.predict) == "function") then
    local advice = "It must be a table with a method predict(row), or a function of a row."
    errors.raise("%s: %s is no model. %s", caller, show.brief(model), advice)
  elseif kinds.of(model) and model.save then
    if not model.task then
      errors.raise("%s: this model predicts no target, so it cannot be scored against one.", caller)
    end
    return model:predict(d)
  end
  local predictions, target, predict = {}, d.target, as_function(model)
  for number = 1, #d do
    local row = d:row(number)
    local actual = row[target]
    row[target] = nil
    predictions[number] = predict(row)
    if type(predictions[number]) ~= type(actual) then
      local wording = '%s: the model answered %s for a row whose "%s" is %s. It must return a %s.'
      errors.raise(wording, caller, show.brief(predictions[number]), target, show.brief(actual), type(actual))
    end
  end
  return predictions
end

---The rows that a model can be scored on. Its target becomes theirs, where they have that column.
---@param d moonlab.Dataset
---@param target string?
---@return moonlab.Dataset
function M.scorable(d, target)
  for _, name in ipairs(d.columns) do
    d = name == target and d:with_target(name) or d
  end
  return d:complete(d.target)
end

---@class moonlab.learn.Trials
---@field caller string
---@field learner function
---@field data moonlab.Dataset The rows that have a target.
---@field draw function Seeds.
---@field loan table
---@field task? "classify"|"regress" Nil when only the learner can tell.
---@field schema? moonlab.Schema
local Trials = {}
Trials.__index = Trials

---Learners draw from the program's generator, so it is seeded for each trial, and moved on at the end.
function Trials:__close()
  local _ <close> = self.loan
end

---@param caller string
---@param learner any
---@param d any
---@param settings { seed?: integer, task?: "classify"|"regress" }
---@return moonlab.learn.Trials trials Keep it in a <close> variable.
function M.new(caller, learner, d, settings)
  options.argument(caller, "the first argument", learner, M.learner)
  d = options.argument(caller, "the second argument", d, models.dataset):complete(d.target)
  if #d < 2 then
    errors.raise("%s: it takes 2 rows with a target or more, and the dataset has %d.", caller, #d)
  end
  local draw = core.generator(settings.seed or core.random(0))
  local trials =
    { caller = caller, learner = learner, data = d, draw = draw, task = settings.task or models.plain_task(d) }
  trials.loan = generator.borrow()
  return setmetatable(trials, Trials)
end

---@param training moonlab.Dataset
---@return any model
function Trials:train(training)
  core.randomseed(self.draw(0))
  local _ <close> = models.settle_task(training.target, self.task)
  local model = self.learner(training)
  if not self.schema then
    local task = type(model) == "table" and model.task or self.task
    self.schema = models.schema(self.caller, self.data:select(self.data.target), task)
  end
  return model
end

---@param predictions any[]
---@param d moonlab.Dataset
---@return number
function Trials:score(predictions, d)
  return models.score(self.schema, d, predictions)
end

---@return "accuracy"|"R²"
function Trials:measure()
  return self.schema.task == "classify" and "accuracy" or "R²"
end

return M
