-- Training any learner on some rows, and scoring it on others.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.support.models")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

M.learner = options.kind("a learner, such as tree.c45 or function(d) return model end", function(value)
  return type(value) == "function"
end)

---A model's answers for a dataset. A script's own model is asked row by row, and never sees the target.
---@param caller string
---@param model any One of moonlab's, a table with `predict(row)`, or a function of a row.
---@param d moonlab.Dataset
---@return any[]
function M.predictions(caller, model, d)
  if type(model) ~= "function" and not (type(model) == "table" and type(model.predict) == "function") then
    local advice = "It must be a table with a method predict(row), or a function of a row."
    errors.raise("%s: %s is no model. %s", caller, show.brief(model), advice)
  elseif kinds.of(model) and model.save then
    return model:predict(d)
  end
  local predictions, target = {}, d.target
  for number = 1, #d do
    local row = d:row(number)
    row[target] = nil
    if type(model) == "function" then
      predictions[number] = model(row)
    else
      predictions[number] = model:predict(row)
    end
  end
  return predictions
end

---@class moonlab.learn.Trials
---@field caller string
---@field learner function
---@field data moonlab.Dataset The rows that have a target.
---@field draw function Seeds.
---@field loan table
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
---@param seed integer?
---@return moonlab.learn.Trials trials Keep it in a <close> variable.
function M.new(caller, learner, d, seed)
  options.argument(caller, "the first argument", learner, M.learner)
  d = options.argument(caller, "the second argument", d, models.dataset):complete(d.target)
  if #d < 2 then
    errors.raise("%s: it takes 2 rows with a target or more, and the dataset has %d.", caller, #d)
  end
  local draw = core.generator(seed or core.random(0))
  return setmetatable({ caller = caller, learner = learner, data = d, draw = draw, loan = generator.borrow() }, Trials)
end

---@param training moonlab.Dataset
---@return any model
function Trials:train(training)
  core.randomseed(self.draw(0))
  local model = self.learner(training)
  if kinds.of(model) == "learn.Clusters" then
    errors.raise("%s: clusters predict no target, so they cannot be scored against one.", self.caller)
  end
  self.schema = self.schema
    or models.schema(self.caller, self.data:select(self.data.target), type(model) == "table" and model.task or nil)
  return model
end

---@param predictions any[]
---@param d moonlab.Dataset
---@return number
function Trials:score(predictions, d)
  for row = 1, self.schema.task == "regress" and #d or 0 do
    if type(predictions[row]) ~= "number" then
      errors.raise("%s: the target is a number, and the model predicted %s.", self.caller, show.brief(predictions[row]))
    end
  end
  return models.score(self.schema, d, predictions)
end

---@return "accuracy"|"R²"
function Trials:measure()
  return self.schema.task == "classify" and "accuracy" or "R²"
end

return M
