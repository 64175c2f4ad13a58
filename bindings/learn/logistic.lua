-- Logistic and softmax regression.
local base = require("moonlab.learn.model")
local encoding = require("moonlab.model.encoding")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local terms = require("moonlab.learn.terms")
local text = require("moonlab.support.text")

local TERMS_SHOWN, CLASSES_SHOWN, SMALL_TABLE = 30, 10, 1e6
-- With no penalty, a loss this low means that the weights could grow without end.
local SEPARATED = 1e-4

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
  local classes, lines = classes_met(model), {}
  if #classes == 2 then
    local formula = terms.formula(model.intercepts[classes[2]], model.terms, model.weights[classes[2]])
    lines[1] = ("log odds that %s is %s = %s"):format(model.target, classes[2], formula)
  else
    lines[1] = weights_text(model, classes)
  end
  if model.reason == "seconds" then
    table.insert(lines, ("The time ran out after %s."):format(text.count(model.iterations, "iteration")))
  elseif model.reason then
    table.insert(lines, "It was still improving when it stopped. Give it more iterations.")
  elseif model.penalty == 0 and model.objective < SEPARATED and #classes > 1 then
    table.insert(lines, "The classes can be told apart perfectly, so only a penalty would settle the weights' size.")
  end
  return table.concat(lines, "\n")
end

---@param model moonlab.learn.Logistic
---@param parts table
local function describe(model, parts)
  local encoder, weights, intercepts = model.encoder, base.unpack_numbers(parts.weights), {}
  model.terms, model.weights, model.intercepts = table.move(encoder.names, 1, encoder.width, 1, {}), {}, intercepts
  for place, constant in ipairs(base.unpack_numbers(parts.intercepts)) do
    local class = model.classes[place]
    if constant > -math.huge then
      local before = (place - 1) * encoder.width
      model.weights[class], intercepts[class] = terms.in_own_units(encoder, weights, before, constant)
    end
  end
  model.penalty, model.objective, model.iterations = parts.penalty, parts.objective, parts.iterations
  model.converged, model.reason, model.status = parts.converged, base.reason(parts), parts.stopped and "stopped" or nil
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
local Logistic, new_logistic =
  base.define({ name = "learn.Logistic", probabilities = base.probabilities, report = report, describe = describe })

---Each class's score for a row, or a list of such tables for a dataset.
---@param subject table|moonlab.Dataset
---@return table
function Logistic:decision(subject)
  return base.scores(self, subject)
end

---The engine always works on standardised columns. Another scaling only changes what each weight costs.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@param scale string
---@param penalty number
---@return string
local function penalties(encoder, d, scale, penalty)
  local wanted, each = scale == "standard" and encoder or encoding.encoder(encoder.schema, d, { scale = scale }), {}
  for i, feature in ipairs(encoder.features) do
    each[i] = penalty > 0 and math.min(penalty * (wanted.features[i].spread / feature.spread) ^ 2, 1e100) or 0
  end
  return base.pack_numbers(each)
end

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Logistic
local function train(d, settings, weights)
  encoding.refuse_amounts("learn.logistic", d)
  local schema, training = encoding.schema("learn.logistic", d, "classify", settings.identifiers)
  local encoder, history = encoding.encoder(schema, training, { scale = "standard" }), {}
  local penalty = settings.penalty or (1 / require("moonlab.model.weights").total(training, weights))
  local parts = native.logistic(encoder, training, {
    penalties = penalties(encoder, training, settings.scale, penalty),
    tolerance = settings.tolerance or (#training * encoder.width > SMALL_TABLE and 4e-5 or 1e-7),
    iterations = math.min(settings.iterations, math.maxinteger),
    row_weights = weights,
    seconds = settings.seconds,
    threads = settings.threads,
    report = function(objective)
      table.insert(history, { iteration = #history, objective = objective })
      return settings.callback and settings.callback(options.merge(history[#history])) == true
    end,
  })
  parts.family, parts.penalty, parts.threads = "logistic", penalty, settings.threads
  local model = new_logistic(encoder, parts, training)
  model.history = history
  return model
end

learner.declare({
  name = "learn.logistic",
  help = "Logistic regression for two classes, and softmax regression for more.",
  example = 'print(learn.logistic(data.load("iris"), { penalty = 0.01 }))',
  options = {
    penalty = options
      .number(0, 1e12)
      :describe("The price of half of each squared weight, beside the mean cross-entropy; 1 / the number of rows."),
    scale = encoding.scale("standard"):describe("The scaling of the columns whose weights the penalty is on."),
    tolerance = options
      .number(0, 1)
      :describe("It stops when no slope is steeper; 1e-7 for up to a million numbers, else 4e-5."),
    iterations = options.cap(0, 1000):describe("The most steps of L-BFGS."),
    callback = options.func():describe(
      "Called at the start and after each iteration. It stops the fit by returning true.",
      "fun(step: { iteration: integer, objective: number }): boolean?"
    ),
    threads = options.threads,
  },
  gives = "moonlab.learn.Logistic",
  weighs = "rows and classes",
  run = train,
})
