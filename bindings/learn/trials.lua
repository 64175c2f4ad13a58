-- Training any learner on some rows, and scoring it on others.
local answers = require("moonlab.model.answers")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local learner = require("moonlab.model.learner")
local metrics = require("moonlab.learn.judging.metrics")

local M = {}

---@class moonlab.learn.TrialSettings: moonlab.learn.MetricSettings
---@field seed? integer
---@field task? "classify"|"regress"
---@field seconds? number

---@class moonlab.learn.Trials
---@field caller string
---@field learner function
---@field data moonlab.Dataset The rows that have a target.
---@field draw function Seeds.
---@field loan table
---@field deadline number By `core.clock`.
---@field task? "classify"|"regress" Nil when only the learner can tell.
---@field schema? moonlab.Schema Of the target alone, once a model has been trained.
---@field settings moonlab.learn.TrialSettings
---@field metric? moonlab.learn.Metric Known when the schema is.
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
---@param settings moonlab.learn.TrialSettings
---@return moonlab.learn.Trials trials Keep it in a <close> variable.
function M.new(caller, train, d, settings)
  d = d:with_target(d.target):complete(d.target) -- named, so that no step takes it for a measurement
  if #d < 2 then
    errors.raise("%s: it takes 2 rows with a target or more, and the dataset has %d.", caller, #d)
  end
  return setmetatable({
    caller = caller,
    learner = train,
    data = d,
    draw = core.generator(settings.seed or core.random(0)),
    task = settings.task or encoding.plain_task(d) or metrics.task_of(settings),
    settings = settings,
    deadline = core.clock() + (settings.seconds or math.huge),
    loan = generator.borrow(),
  }, Trials)
end

---The same trials for another learner. Only the first are closed.
---@param train function
---@return moonlab.learn.Trials
function Trials:of(train)
  local other = { learner = train }
  for _, name in ipairs({ "caller", "data", "task", "settings", "deadline" }) do
    other[name] = self[name]
  end
  return setmetatable(other, Trials)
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
---@param seed? integer Left out, it is the next that is drawn.
---@return any model
function Trials:train(training, seed)
  seed = seed or self.draw(0)
  generator.seed(seed)
  local _ <close> = encoding.settle_task(training.target, self.task)
  local _ <close> = learner.finish_by(self.deadline)
  if self.schema then
    return self.is_model and self.learner or self.learner(training)
  end
  local model = self:first_call(training)
  local task = type(model) == "table" and model.task or self.task
  if self.is_model then
    generator.seed(seed) -- finding that out may have drawn numbers
  end
  self:settle(task)
  return model
end

---@param task? "classify"|"regress" What the learner's models predict.
function Trials:settle(task)
  self.schema = encoding.schema(self.caller, self.data:select(self.data.target), task)
  self.metric = metrics.choose(self.caller, self.settings, self.schema, self.data)
end

---@return boolean
function Trials:is_late()
  return core.clock() >= self.deadline
end

---@param model any
---@param d moonlab.Dataset
---@param reads? "scores" Asks for the beliefs, even if the metric has no need of them.
---@return number score
---@return moonlab.learn.Answers answers
function Trials:score(model, d, reads)
  local given = metrics.ask(self.caller, model, d, self.schema, self.metric.reads or reads)
  return self.metric.of(given), given
end

return M
