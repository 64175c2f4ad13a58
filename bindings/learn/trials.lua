-- Training any learner on some rows, and scoring it on others.
local answers = require("moonlab.model.answers")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local learner = require("moonlab.model.learner")
local scoring = require("moonlab.model.scoring")

local M = {}

---@class moonlab.learn.Trials
---@field caller string
---@field learner function
---@field data moonlab.Dataset The rows that have a target.
---@field draw function Seeds.
---@field loan table
---@field deadline number By `core.clock`.
---@field task? "classify"|"regress" Nil when only the learner can tell.
---@field schema? moonlab.Schema
---@field is_model? boolean The function answers for a row, and so has nothing to learn.
local Trials = {}
Trials.__index = Trials

---Learners draw from the program's generator, so it is seeded for each trial, and moved on at the end.
function Trials:__close()
  local _ <close> = self.loan
end

---@param caller string
---@param train function
---@param d moonlab.Dataset
---@param settings { seed?: integer, task?: "classify"|"regress", seconds?: number }
---@return moonlab.learn.Trials trials Keep it in a <close> variable.
function M.new(caller, train, d, settings)
  d = d:complete(d.target)
  if #d < 2 then
    errors.raise("%s: it takes 2 rows with a target or more, and the dataset has %d.", caller, #d)
  end
  return setmetatable({
    caller = caller,
    learner = train,
    data = d,
    draw = core.generator(settings.seed or core.random(0)),
    task = settings.task or encoding.plain_task(d),
    deadline = core.clock() + (settings.seconds or math.huge),
    loan = generator.borrow(),
  }, Trials)
end

---A script's function may be a learner, or a model that answers for a row. Unless it calls its argument `row`, it is
---tried as a learner first.
---@param training moonlab.Dataset
---@return any model
function Trials:first_call(training)
  local given = self.learner
  if learner.is_learner(given) then
    return given(training)
  end
  if debug.getlocal(given, 1) ~= "row" then
    local ok, model, error_type = errors.catch(given, training)
    if ok and answers.can_predict(model) then
      return model
    end
    local is_answer = ok and type(model) == type(training:row(1)[training.target])
    local answers_a_row = is_answer
      or (ok or error_type == "error") and errors.catch(answers.of, "", given, training:head(1))
    if not answers_a_row and not ok then
      errors.throw(error_type, model)
    elseif not answers_a_row then
      return model
    end
  end
  self.is_model = true
  return given
end

---@param training moonlab.Dataset
---@return any model
function Trials:train(training)
  core.randomseed(self.draw(0))
  local _ <close> = encoding.settle_task(training.target, self.task)
  local _ <close> = learner.finish_by(self.deadline)
  if self.schema then
    return self.is_model and self.learner or self.learner(training)
  end
  local model = self:first_call(training)
  local task = type(model) == "table" and model.task or self.task
  self.schema = encoding.schema(self.caller, self.data:select(self.data.target), task)
  return model
end

---@return boolean
function Trials:is_late()
  return core.clock() >= self.deadline
end

---@param predictions any[]
---@param d moonlab.Dataset
---@return number
function Trials:score(predictions, d)
  return scoring.of(self.schema, d, predictions)
end

---@return "accuracy"|"R²"
function Trials:measure()
  return self.schema.task == "classify" and "accuracy" or "R²"
end

return M
