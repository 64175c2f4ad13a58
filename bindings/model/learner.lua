-- A learner is one descriptor. Its `run` gets a dataset and the checked options, and gives a model.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.model.Learner: moonlab.Descriptor
---@field takes? moonlab.Parameter[]
---@field unsupervised? boolean It predicts no target, and takes the option `columns`.
---@field weighs? "rows"|"rows and classes" It takes `row_weights`, and perhaps `class_weights`. Its `run` then gets a
---third argument: a weight above 0 for each row of its dataset, or nil when they all count alike.

---The descriptors of the learners that have been loaded.
---@type moonlab.model.Learner[]
M.all = {}

local TRAINING_ROWS = {
  "dataset",
  encoding.dataset:describe(nil, "moonlab.Dataset|table"),
  "A dataset, or a list of rows. Options in its place give a learner that has them built in.",
}

---What is known of one of moonlab's learners without calling it.
---@class moonlab.model.LearnerFacts
---@field name string Such as "tree.cart".
---@field options table<string, moonlab.OptionType> Those that it takes.
---@field built_in table Those that it has been given.
---@field title? string What reports call it, when that is not its name and those options.
---@field runs_script? boolean A function of the script's is a part of it.
---@field carried? moonlab.model.Carried Of a chain, whose steps have these built in.

---The options that are about the rows, and so concern every step of a chain.
---@class moonlab.model.Carried
---@field row_weights? string
---@field validation? moonlab.Dataset

---@type table<function, moonlab.model.LearnerFacts>
local ours = setmetatable({}, { __mode = "k" })
local deadline = math.huge

---Whether it is one of moonlab's learners, with or without options built in.
---@param value any
---@return boolean
function M.is_learner(value)
  return ours[value] ~= nil
end

---@param value any
---@return moonlab.model.LearnerFacts? facts Nil for a script's own function.
function M.facts_of(value)
  return ours[value]
end

---Whether any of these functions is a script's own, or has one as a part.
---@param functions function[]
---@return boolean
function M.any_is_script(functions)
  for _, each in ipairs(functions) do
    if not ours[each] or ours[each].runs_script then
      return true
    end
  end
  return false
end

---Such as "learn.knn{k = 3}".
---@param value any
---@return string? name Nil for anything but one of moonlab's learners.
function M.name_of(value)
  local facts = ours[value]
  if not facts then
    return nil
  end
  local built_in = next(facts.built_in) and require("moonlab.support.show").brief(facts.built_in) or ""
  return facts.title or facts.name .. built_in
end

---Any learner with options built in. A script's own is a function(d, options).
---@param train function
---@param chosen table<string, any>
---@return function learner
function M.with_options(train, chosen)
  if ours[train] then
    return train(chosen)
  end
  return function(d, given)
    return train(d, options.merge(chosen, given))
  end
end

---Counts a function as one of moonlab's learners. `declare` does so for those that it makes.
---@param learner function
---@param facts moonlab.model.LearnerFacts
---@return function learner
function M.adopt(learner, facts)
  for _, value in next, facts.built_in do
    facts.runs_script = facts.runs_script or type(value) == "function"
  end
  ours[learner] = facts
  return learner
end

---Until the handle is closed, no learner trains past this time, however deep in a script's function it is called.
---@param time number By `core.clock`.
---@return table handle
function M.finish_by(time)
  local before = deadline
  deadline = math.min(time, deadline)
  return setmetatable({}, {
    __close = function()
      deadline = before
    end,
  })
end

---The `seconds` for an engine that is to stop at this time. An engine reads 0 as no limit.
---@param time number By `core.clock`.
---@return number?
function M.seconds_until(time)
  return time < math.huge and math.max(time - core.clock(), 1e-9) or nil
end

---The time that a training may take, by its own limit and by that of `finish_by`.
---@param seconds? number
---@return number
function M.seconds_left(seconds)
  return math.min(seconds or math.huge, M.seconds_until(deadline) or math.huge)
end

---@param descriptor moonlab.model.Learner
---@param train function
---@param built_in table
---@return function learner
local function configured(descriptor, train, built_in)
  local function learner(subject, given, ...)
    local d = subject
    if type(subject) == "table" then
      d, given = require("moonlab.model.lists").to_dataset(descriptor.name, subject, given, ...)
    end
    if type(d) == "table" and given == nil then
      options.check(descriptor.name, d, descriptor.options)
      return configured(descriptor, train, options.merge(built_in, d))
    elseif given ~= nil and type(given) ~= "table" then
      return train(d, given)
    end
    local chosen = options.merge(built_in, given)
    -- In a plain list of points, the last number is a coordinate like the others.
    if descriptor.unsupervised and d ~= subject and not subject.target and d:type(d.target) == "number" then
      chosen.columns = chosen.columns or d.columns
    end
    if deadline < math.huge and options.seconds.accepts(chosen.seconds or math.huge) then
      chosen.seconds = M.seconds_left(chosen.seconds)
    end
    return train(d, chosen)
  end
  return M.adopt(learner, { name = descriptor.name, options = descriptor.options, built_in = built_in })
end

---@param descriptor moonlab.model.Learner
local function add_weights(descriptor)
  local weights, run = require("moonlab.model.weights"), descriptor.run
  descriptor.options = options.merge(weights.OPTIONS[descriptor.weighs], descriptor.options)
  function descriptor.run(d, settings)
    local rows, row_weights = weights.take(descriptor, d, settings)
    return run(rows, settings, row_weights)
  end
end

---Declares a learner. It gains the options `seconds` and `identifiers`, which `run` must obey.
---Called with options alone, it gives a learner that has them built in.
---@param descriptor moonlab.model.Learner
---@return function learner
function M.declare(descriptor)
  descriptor.takes = { TRAINING_ROWS }
  descriptor.overloads = {
    ("fun(inputs: any[], targets: any[], options?: $Options): %s"):format(descriptor.gives:match("%S+")),
    ("fun(options: $Options): fun(d: moonlab.Dataset, options?: $Options): %s"):format(descriptor.gives:match("%S+")),
  }
  descriptor.options = options.merge({ identifiers = require("moonlab.data.schema").IDENTIFIERS }, descriptor.options)
  if descriptor.weighs then
    add_weights(descriptor)
  end
  descriptor.call = configured(descriptor, declare.algorithm(descriptor), {})
  table.insert(M.all, descriptor)
  return descriptor.call
end

return M
