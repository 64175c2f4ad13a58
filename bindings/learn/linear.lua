-- Linear and polynomial regression, and their penalised forms.
local base = require("moonlab.learn.model")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local terms = require("moonlab.learn.terms")
local text = require("moonlab.support.text")

local EPOCHS, MOST_EPOCHS = 10000, (1 << 31) - 1
local WEIGHT = options.number(-1e300, 1e300)

---@param model moonlab.learn.Linear
---@return string
local function report(model)
  local shown = model.kept or model.terms
  local lines = { model.target .. " = " .. terms.formula(model.intercept, shown, model.weights), model.warning }
  if #shown < #model.terms then
    table.insert(lines, ("The lasso set %d of the %d weights to 0."):format(#model.terms - #shown, #model.terms))
  end
  if model.reason == "seconds" then
    table.insert(lines, ("The time ran out. It learned from %s."):format(text.count(model._parts.rows, "row")))
  elseif model.reason then
    local method = model.kept and "Coordinate" or "Gradient"
    table.insert(lines, method .. " descent was still improving when it stopped. Give it more epochs.")
  end
  return table.concat(lines, "\n")
end

---@param model moonlab.learn.Linear
---@param parts table
local function describe(model, parts)
  local names, weights = terms.unscaled(model.encoder, parts.terms, base.unpack_numbers(parts.weights))
  model.intercept, model.coefficients, model.weights = weights[1], weights, {}
  model.terms, model.rank, model.converged = table.move(names, 2, #names, 1, {}), parts.rank, parts.converged
  if parts.late then
    model.reason = "seconds"
  elseif parts.converged == false then
    model.reason = "epochs"
  end
  model.penalty, model.kept = parts.penalty, parts.lasso and {} or nil
  for i = 2, #names do
    model.weights[names[i]] = weights[i]
    if model.kept and weights[i] ~= 0 then
      table.insert(model.kept, names[i])
    end
  end
  if parts.rank and parts.rank < #weights then
    local cause = "Some columns are constant or follow from others, so the rows do not"
    if parts.rows < #weights then
      cause = text.count(parts.rows, "row") .. (parts.rows == 1 and " does not" or " do not")
    end
    local wording = "%s fix %d weights, only %d. Many fits are as good; this one has small weights."
    model.warning = wording:format(cause, #weights, parts.rank)
  end
  for epoch, loss in ipairs(base.unpack_numbers(parts.history or "")) do
    model.history = model.history or {}
    model.history[epoch] = { epoch = epoch, loss = loss }
  end
end

---A weighted sum. It prints as its formula.
---@class moonlab.learn.Linear: moonlab.learn.Model
---@field intercept number The constant.
---@field weights table<string, number> By term, such as "km", "wear=heavy" or "x^2", in the columns' own units.
---@field terms string[] Their names, in order.
---@field coefficients number[] The intercept, and then the weights in that order.
---@field penalty? number Of ridge or of the lasso.
---@field kept? string[] The terms that the lasso left a weight.
---@field rank? integer How many of those the rows fix.
---@field warning? string Says so when that is not all of them.
---@field converged? boolean False when descent ran out of epochs.
---@field history? { epoch: integer, loss: number }[] Descent's mean squared error.
local Linear, new_linear = base.define({ name = "learn.Linear", report = report, describe = describe })

---Each row's actual value, prediction and error. It prints as a table.
---@class moonlab.learn.Errors
---@field [integer] { actual: number, predicted: number, error: number } The error is predicted - actual.
---@field mean_squared number Their mean square.
local Errors = kinds.define("learn.Errors", function(found)
  local rows = {}
  for i = 1, math.min(#found, 50) do
    rows[i] = { i, found[i].actual, found[i].predicted, found[i].error }
  end
  local more = #found > #rows and ("\n... and %s more"):format(text.number(#found - #rows)) or ""
  local listing = text.table({ "row", "actual", "predicted", "error" }, rows)
  return ("%s%s\nmean squared error %s"):format(listing, more, text.number(found.mean_squared))
end)

---How far off it is on each row that has a target.
---@param d? moonlab.Dataset By default, the training rows.
---@return moonlab.learn.Errors
function Linear:errors(d)
  d = options.argument("errors", "the argument", d or self.data, encoding.dataset) --[[@as moonlab.Dataset]]
  local found, predicted, actual, sum = {}, self:predict(d), self.schema:targets(d), 0
  for row = 1, #d do
    if actual[row] then
      found[#found + 1] = { actual = actual[row], predicted = predicted[row], error = predicted[row] - actual[row] }
      sum = sum + found[#found].error ^ 2
    end
  end
  found.mean_squared = sum / #found
  return setmetatable(found, Errors)
end

---@param caller string
---@param encoder moonlab.Encoder Unscaled, with every level.
---@param packed string
---@param settings table
---@return string
local function hand_set(caller, encoder, packed, settings)
  local count, weights, places = #packed // 8, { settings.intercept or 0 }, {}
  local names = terms.unscaled(encoder, packed, base.unpack_numbers(("\0"):rep(#packed)))
  for i = 2, count do
    places[names[i]], weights[i] = i, 0
  end
  for name, weight in core.pairs(settings.weights) do
    if not places[name] then
      errors.raise('%s: there is no term "%s" to weigh. %s', caller, name, errors.suggest(name, errors.names(places)))
    end
    weights[places[name]] = options.argument(caller, "the weight of " .. name, weight, WEIGHT)
  end
  return base.pack_numbers(weights)
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@param row_weights? number[]
---@return moonlab.learn.Linear
local function train(caller, d, settings, row_weights)
  local schema, training = encoding.schema(caller, d, "regress", settings.identifiers or settings.weights ~= nil)
  local scaling = settings.weights and {} or { scale = "standard", drop_first = true }
  local encoder = encoding.encoder(schema, training, scaling)
  local packed = terms.up_to(caller, encoder, settings.degree or 1)
  if settings.weights and (settings.method or settings.epochs or settings.rate or settings.ridge) then
    errors.raise(
      "%s: weights that are set by hand are not learned, so they take no method, epochs, rate or ridge.",
      caller
    )
  elseif settings.weights then
    local weights = hand_set(caller, encoder, packed, settings)
    return new_linear(encoder, { family = "linear", terms = packed, weights = weights }, training)
  elseif settings.intercept then
    errors.raise("%s: intercept goes with weights that are set by hand.", caller)
  elseif settings.method == "exact" and (settings.epochs or settings.rate) then
    errors.raise('%s: epochs and rate are for method = "descent".', caller)
  end
  local descends = settings.method == "descent" or settings.epochs or settings.rate
  local wanted = {
    terms = packed,
    row_weights = row_weights,
    ridge = settings.ridge,
    rate = settings.rate,
    epochs = descends and math.min(settings.epochs or EPOCHS, MOST_EPOCHS) or 0,
    seconds = settings.seconds,
  }
  local parts = native.linear(encoder, training, wanted)
  if parts.diverged then
    errors.raise(
      "%s: the error grows instead of falling, so the rate %s is too high. Lower it, or leave it out.",
      caller,
      text.number(settings.rate)
    )
  end
  parts.family, parts.terms, parts.diverged = "linear", packed, nil
  return new_linear(encoder, parts, training)
end

local OPTIONS = {
  method = options
    .choice({ "exact", "descent" })
    :describe("The closed form, by default, or full-batch gradient descent on standardised columns."),
  epochs = options.cap(1, nil, MOST_EPOCHS):describe("The most steps of descent; 10,000."),
  rate = options.number(1e-300, 1e300):describe("Of descent; by default one that cannot diverge."),
  ridge = options
    .number(0, 1e300)
    :describe("The price of each squared weight of a standardised column, beside the sum of squared errors; 0."),
  weights = options.table():describe('Set by hand, by column or by "column=value".', "table<string, number>"),
  intercept = WEIGHT:describe("With `weights`; 0."),
}

learner.declare({
  name = "learn.linear",
  help = "Least squares. When the rows do not fix the weights, it says so and still answers.",
  example = [[
local model = learn.linear(data.load("cars"))
print(model, model:predict{ new_price = 20000, km = 120000, wear = "heavy" })]],
  options = OPTIONS,
  gives = "moonlab.learn.Linear",
  weighs = "rows",
  run = function(d, settings, weights)
    return train("learn.linear", d, settings, weights)
  end,
})

learner.declare({
  name = "learn.polynomial",
  help = "Least squares on every product of up to `degree` columns.",
  example = 'print(learn.polynomial(data.load("wave"), { degree = 3 }))',
  options = options.merge(OPTIONS, { degree = options.integer(0, 100, 2):describe("The most factors in a term.") }),
  gives = "moonlab.learn.Linear",
  weighs = "rows",
  run = function(d, settings, weights)
    return train("learn.polynomial", d, settings, weights)
  end,
})

-- The lasso's usual penalty, against the target's deviation. From 1 on, it would leave no weight at all.
local LASSO_SHARE = 0.003

---A penalty settles the weights, so every level of a category has one.
---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@param wanted table For the engine.
---@return moonlab.learn.Linear
local function train_penalised(caller, d, settings, wanted)
  local schema, training = encoding.schema(caller, d, "regress", settings.identifiers)
  local encoder = encoding.encoder(schema, training, { scale = settings.scale })
  wanted.terms, wanted.seconds = terms.up_to(caller, encoder, settings.degree or 1), settings.seconds
  local parts = native.linear(encoder, training, wanted)
  parts.family, parts.terms, parts.diverged = "linear", wanted.terms, nil
  parts.penalty, parts.lasso = wanted.lasso or wanted.ridge, wanted.lasso and true
  parts.rank = parts.penalty == 0 and parts.rank or nil
  return new_linear(encoder, parts, training)
end

learner.declare({
  name = "learn.ridge",
  help = "Least squares with a price on squared weights, which shrinks them all.",
  example = 'print(learn.ridge(data.load("wave"), { degree = 9, penalty = 0.1 }))',
  options = {
    degree = options.integer(0, 100, 1):describe("The most columns that are multiplied in a term."),
    scale = encoding.scale("standard"),
    penalty = options
      .number(0, 1e300, 1)
      :describe("The price of each squared weight, beside the sum of squared errors."),
  },
  gives = "moonlab.learn.Linear",
  weighs = "rows",
  run = function(d, settings, weights)
    return train_penalised("learn.ridge", d, settings, { ridge = settings.penalty, row_weights = weights })
  end,
})

learner.declare({
  name = "learn.lasso",
  help = "Least squares with a price on the weights' sizes, which sets the least useful to 0.",
  example = 'print(learn.lasso(data.load("iris"):with_target("petal_width"), { penalty = 0.05 }))',
  options = {
    scale = encoding.scale("standard"),
    penalty = options
      .number(0, 1e300)
      :describe("The price of a weight's size, beside half the mean squared error; 0.003 of the target's deviation."),
    ridge = options.number(0, 1e300, 0):describe("The penalty of `learn.ridge` as well, which makes an elastic net."),
    epochs = options.cap(1, 10 * EPOCHS, MOST_EPOCHS):describe("The most sweeps of coordinate descent."),
  },
  gives = "moonlab.learn.Linear",
  weighs = "rows",
  run = function(d, settings, weights)
    local tables = require("moonlab.native.data")
    local deviation = tables.summary(d, tables.find(d, d.target)).deviation or 0
    local penalty = settings.penalty or LASSO_SHARE * deviation
    return train_penalised("learn.lasso", d, settings, {
      lasso = penalty,
      ridge = settings.ridge,
      epochs = penalty > 0 and math.min(settings.epochs, MOST_EPOCHS) or 0,
      row_weights = weights,
    })
  end,
})
