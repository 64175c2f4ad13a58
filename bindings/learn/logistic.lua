-- Logistic and softmax regression.
local base = require("moonlab.learn.model")
local encoding = require("moonlab.model.encoding")
local fits = require("moonlab.learn.logistic_fit")
local learner = require("moonlab.model.learner")
local terms = require("moonlab.learn.terms")
local text = require("moonlab.support.text")

local TERMS_SHOWN, CLASSES_SHOWN = 30, 10

---@param model moonlab.learn.Logistic
---@return any[] classes Those that had rows.
local function classes_met(model)
  local classes = {}
  for _, class in ipairs(model.classes) do
    if model.weights[class] then
      table.insert(classes, class)
    end
  end
  return classes
end

---@param model moonlab.learn.Logistic
---@param classes any[]
---@return string
local function weights_text(model, classes)
  local header = { "score of" }
  local rows = { { "intercept" } } ---@type any[][]
  for column = 2, math.min(#classes, CLASSES_SHOWN) + 1 do
    local class = classes[column - 1]
    header[column], rows[1][column] = tostring(class), model.intercepts[class]
    for i = 1, math.min(#model.terms, TERMS_SHOWN) do
      rows[i + 1] = rows[i + 1] or { model.terms[i] }
      rows[i + 1][column] = model.weights[class][model.terms[i]]
    end
  end
  local is_cut = #classes > CLASSES_SHOWN or #model.terms > TERMS_SHOWN
  local size = ("\n... of %s and %s"):format(text.count(#model.terms, "term"), text.count(#classes, "class", "classes"))
  return text.table(header, rows) .. (is_cut and size or "")
end

---@param model moonlab.learn.Logistic
---@return string
local function report(model)
  local classes = classes_met(model)
  if #classes ~= 2 then
    return weights_text(model, classes) .. fits.remark(model)
  end
  local formula = terms.formula(model.intercepts[classes[2]], model.terms, model.weights[classes[2]])
  return ("log odds that %s is %s = %s%s"):format(model.target, classes[2], formula, fits.remark(model))
end

---Each class has a weighted sum as its score, and the softmax of the scores gives the probabilities. Of two classes
---the first scores 0, so the second's score is its log odds.
---@class moonlab.learn.Logistic: moonlab.learn.Model
---@field weights table<any, table<string, number>> By class and then by term, in the columns' own units.
---@field intercepts table<any, number> By class.
---@field terms string[] Such as "km" and "wear=heavy", in order.
---@field penalty number The one that was used.
---@field objective number The mean cross-entropy, and the penalty's price.
---@field iterations integer Of L-BFGS.
---@field converged boolean Whether it reached the tolerance.
---@field history? { iteration: integer, objective: number }[] From iteration 0, unless it was loaded.
local Logistic, new_logistic = base.define({
  name = "learn.Logistic",
  probabilities = base.probabilities,
  report = report,
  describe = fits.describe,
})

---Each class's score for a row, or a list of such tables for a dataset.
---@param subject table|moonlab.Dataset
---@return table
function Logistic:decision(subject)
  return base.scores(self, subject)
end

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Logistic
local function train(d, settings, weights)
  encoding.refuse_amounts("learn.logistic", d)
  local schema, training = encoding.schema("learn.logistic", d, "classify", settings.identifiers)
  local encoder, parts, history = fits.fit(schema, training, settings, weights)
  local model = new_logistic(encoder, parts, training)
  model.history = history
  return model
end

learner.declare({
  name = "learn.logistic",
  help = "Logistic regression for two classes, and softmax regression for more.",
  example = 'print(learn.logistic(data.load("iris"), { penalty = 0.01 }))',
  options = fits.OPTIONS,
  gives = "moonlab.learn.Logistic",
  weighs = "rows and classes",
  run = train,
})
