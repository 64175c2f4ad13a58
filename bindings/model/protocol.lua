-- What every model can do. A kind of model supplies its answers and its fields; the checks are made here.
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")

local M = {}

---Each function gets the model, and then a checked argument.
---@class moonlab.model.Kind: moonlab.model.StoredKind
---@field predict fun(model: any, subject: any): any For a row; or for a dataset, a list.
---@field predictor? fun(model: any): userdata A quicker `predict` for compiled rules: see native/predictor.h.
---@field probabilities? fun(model: any, subject: any): table Likewise. Left out, the prediction is certain.
---@field outcomes? fun(model: any): any[]? What has a probability, when that is not `model.classes`.
---@field score? fun(model: any, d: any): number Left out, it is accuracy or R².
---@field transform? fun(model: any, subject: any): any Of a row or a dataset. It makes the model a step.
---@field places_note? boolean Its report has the schema's note on identifiers, which otherwise comes last.
---@field reads? moonlab.OptionType What it takes in place of rows and datasets, such as a text.

local is_dataset = encoding.is_dataset

local SUBJECT = options.custom("a row such as { name = value }, or a dataset", function(subject)
  return type(subject) == "table" or is_dataset(subject)
end)
M.SUBJECT = SUBJECT

---What every learner gives.
---@class moonlab.Model: moonlab.Stored, moonlab.Outcome
---@field target? string The column that it predicts.
---@field task? "classify"|"regress" What it predicts.
---@field classes? any[] What it can answer, when it classifies.
---@field schema? moonlab.Schema The columns that it learned from.
---@field ignored? string[] The columns that it left out, because their values only name the rows.
---@field data? moonlab.Dataset The training rows, unless it was loaded.
---@field _ranks_by_decision? boolean Private. Its `decision` values, not its probabilities, put rows in order.
---@field package __kind moonlab.model.Kind
local Model = {}

---The answer for a row, or a list of them for a dataset. A model of a text or a sequence takes a beginning, and gives
---what it expects next.
---@param subject table|moonlab.Dataset|string
---@return any
function Model:predict(subject)
  local kind = self.__kind
  if kind.reads or type(subject) ~= "table" then
    options.argument("predict", "the argument", subject, kind.reads or SUBJECT)
  end
  return kind.predict(self, subject)
end

---@param outcomes any[]
---@param answer any
---@return table<any, number>
local function certainty(outcomes, answer)
  local probabilities = {}
  for _, outcome in ipairs(outcomes) do
    probabilities[outcome] = outcome == answer and 1 or 0
  end
  return probabilities
end

---How likely each answer is for a row, or a list of such tables for a dataset. A perceptron or a clustering has no
---doubts: it gives 1 to its answer and 0 to the others.
---@param subject table|moonlab.Dataset|string
---@return table probabilities From each answer to its probability.
function Model:probabilities(subject)
  local kind = self.__kind
  local outcomes = kind.outcomes and kind.outcomes(self) or self.classes
  if not outcomes then
    return errors.raise("probabilities: this model gives numbers, and has no classes. Use predict.")
  elseif kind.reads or type(subject) ~= "table" then
    options.argument("probabilities", "the argument", subject, kind.reads or SUBJECT)
  end
  if kind.probabilities then
    return kind.probabilities(self, subject)
  end
  local answers = kind.predict(self, subject)
  if not is_dataset(subject) then
    return certainty(outcomes, answers)
  end
  for row = 1, #subject do
    answers[row] = certainty(outcomes, answers[row])
  end
  return answers
end

---Accuracy for classes, or R² for numbers, over the rows that have a target. For clusters it is minus the mean squared
---distance from their centres, and for a text or a sequence it judges each next item. Higher is always better.
---@param d moonlab.Dataset|string|any[]
---@return number
function Model:score(d)
  local kind = self.__kind
  options.argument("score", "the argument", d, kind.reads or encoding.dataset)
  if kind.score then
    return kind.score(self, d)
  end
  ---@cast d moonlab.Dataset
  local predictions = kind.predict(self, d)
  return require("moonlab.model.scoring").of(self.schema, d, predictions)
end

---@param model moonlab.Model
---@param subject table|moonlab.Dataset
---@return table|moonlab.Dataset
local function transform(model, subject)
  return model.__kind.transform(model, options.argument("transform", "the argument", subject, SUBJECT))
end

---Defines a kind of model. Its report gains a line on the columns that were left out.
---@param kind moonlab.model.Kind
---@return table class
function M.define(kind)
  local report, restore, class = kind.report, kind.restore, nil
  function kind.report(model)
    local note = not kind.places_note and model.schema and model.schema:note()
    return report(model) .. (note and "\n" .. note or "")
  end
  function kind.restore(fields)
    local model = setmetatable(restore(fields), class)
    model.status = model.status or (model.reason and "limit" or "done")
    model.seconds = 0
    return model
  end
  class = store.define(kind)
  class.__kind, class.transform = kind, kind.transform and transform
  for name, method in next, Model do
    class[name] = method
  end
  return class
end

---The fields that every model of a dataset has.
---@param schema moonlab.Schema
---@param d? moonlab.Dataset
---@return table
function M.facts(schema, d)
  return {
    schema = schema,
    target = schema.target,
    task = schema.task,
    classes = schema.classes,
    ignored = schema.identifiers,
    data = d,
  }
end

---Whether it is one of moonlab's own models.
---@param thing any
---@return boolean
function M.is_model(thing)
  local kind = store.kinds[kinds.of(thing)]
  return kind ~= nil and rawget(kind, "predict") ~= nil
end

---@param model moonlab.Model
---@return userdata? predictor Nil unless its kind has one.
function M.predictor_of(model)
  local make = model.__kind.predictor
  return make and make(model)
end

---Whether it is a step: a model whose `transform(d)` gives the same rows, in the same order, with other inputs. The
---result keeps the target, and the column of weights that the step was given, where `d` has them.
---@param thing any
---@return boolean
function M.is_step(thing)
  return type(thing) == "table" and type(thing.transform) == "function"
end

---For a step: adds columns of `d` to those that the step made. The target stays the target.
---@param made moonlab.Dataset
---@param d moonlab.Dataset
---@param target? string
---@param weights? string
---@return moonlab.Dataset
function M.carry_over(made, d, target, weights)
  local native = require("moonlab.native.data")
  local names = made.columns
  for _, name in ipairs({ weights or false, target or false }) do
    if name and native.find(d, name) then
      if native.find(made, name) then
        errors.raise('transform: it makes a column "%s", and the dataset has one to keep. Rename that.', name)
      end
      made = native.with_column(made, d:select(name))
      table.insert(names, name)
    end
  end
  made = made:select(names)
  return target and native.find(d, target) and made:with_target(target) or made
end

return M
