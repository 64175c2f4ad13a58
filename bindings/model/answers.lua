-- Asking any model about a dataset: one of moonlab's, or a script's own.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local protocol = require("moonlab.model.protocol")
local show = require("moonlab.support.show")

local M = {}

---A script's model as a function of a row. Its method may be written with a colon or with a dot.
---@param model table|function
---@param name "predict"|"probabilities"
---@return fun(row: table): any
function M.as_function(model, name)
  if type(model) == "function" then
    return model
  end
  local method = model[name]
  local facts = debug.getinfo(method, "u")
  if facts.nparams == 1 and not facts.isvararg and debug.getlocal(method, 1) ~= "self" then
    return method
  end
  return function(row)
    return method(model, row)
  end
end

---@param value any
---@return boolean
function M.can_predict(value)
  return type(value) == "function" or type(value) == "table" and type(value.predict) == "function"
end

---A model's answers for a dataset. A script's own model is asked row by row, and never sees the target.
---@param caller string
---@param model any One of moonlab's, a table with `predict(row)`, or a function of a row.
---@param d moonlab.Dataset Every row has a target.
---@param deadline? number By `core.clock`. A script's model is asked no more after it, and the list is then short.
---@return any[]
function M.of(caller, model, d, deadline)
  if not M.can_predict(model) then
    local advice = "It must be a table with a method predict(row), or a function of a row."
    errors.raise("%s: %s is no model. %s", caller, show.brief(model), advice)
  elseif protocol.is_model(model) then
    if not model.task then
      errors.raise("%s: this model predicts no target, so it cannot be scored against one.", caller)
    elseif model.target == d.target then
      model.schema:targets(d) -- raises at labels that are spelt otherwise
    end
    return model:predict(d)
  end
  local target, predict = d.target, M.as_function(model, "predict")
  local bar <close> = require("moonlab.support.progress").new(#d, "rows")
  local answers = require("moonlab.data.rows").map(caller, d, function(row, number)
    if deadline and number > 1 and core.clock() >= deadline then
      return nil
    end
    bar:show(number - 1)
    local actual = row[target]
    row[target] = nil
    local answer = predict(row)
    if type(answer) ~= type(actual) then
      local wording = '%s: the model answered %s for a row whose "%s" is %s. It must return a %s.'
      errors.raise(wording, caller, show.brief(answer), target, show.brief(actual), type(actual))
    end
    return answer
  end)
  local classes = d:levels(target)
  if classes then
    require("moonlab.data.mismatches").check_labels(answers, classes)
  end
  return answers
end

---How strongly a model believes in each class, for each row. A class that is not listed has 0.
---@param caller string
---@param model any One that classifies, which `M.of` has been asked about.
---@param d moonlab.Dataset
---@param predictions any[] What that gave. A model that has no probabilities is certain of them.
---@param any_scale? boolean Only their order matters, so an SVM's `decision` values serve, which cost less.
---@return table<any, number>[]
function M.beliefs(caller, model, d, predictions, any_scale)
  if protocol.is_model(model) then
    if any_scale and model._ranks_by_decision then
      return model:decision(d)
    end
    return model:probabilities(d)
  elseif type(model) == "function" or type(model.probabilities) ~= "function" then
    local certain = {}
    for row, prediction in next, predictions do
      certain[row] = { [prediction] = 1 }
    end
    return certain
  end
  local target, probabilities = d.target, M.as_function(model, "probabilities")
  return require("moonlab.data.rows").map(caller, d, function(row)
    row[target] = nil
    local given = probabilities(row)
    if type(given) ~= "table" then
      local wording = "%s: the model's probabilities gave %s. It must return a table such as { yes = 0.9, no = 0.1 }."
      errors.raise(wording, caller, show.brief(given))
    end
    return require("moonlab.support.options").merge(given)
  end)
end

---The rows that a model can be scored on. Its target becomes theirs, where they have that column.
---@param d moonlab.Dataset
---@param target string?
---@return moonlab.Dataset
function M.scorable(d, target)
  if target and require("moonlab.native.data").find(d, target) then
    d = d:with_target(target)
  end
  return d:complete(d.target)
end

return M
