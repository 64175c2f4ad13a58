-- Linear and polynomial regression.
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

local MOST_TERMS_SHOWN, EPOCHS, MOST_EPOCHS = 30, 10000, (1 << 31) - 1
local WEIGHT = options.number(-1e300, 1e300)

---@param model moonlab.learn.Linear
---@return string
local function report(model)
  local parts = { ("%s = %s"):format(model.target, text.number(model.intercept, 6)) }
  for i = 1, math.min(#model.terms, MOST_TERMS_SHOWN) do
    local weight = model.weights[model.terms[i]]
    parts[i + 1] = ("%s %s × %s"):format(weight < 0 and "-" or "+", text.number(math.abs(weight), 6), model.terms[i])
  end
  if #model.terms > MOST_TERMS_SHOWN then
    table.insert(parts, ("and %d more terms"):format(#model.terms - MOST_TERMS_SHOWN))
  end
  local lines = { table.concat(parts, #parts > 5 and "\n    " or " "), model.warning }
  if model.reason == "seconds" then
    table.insert(lines, ("The time ran out. It learned from %s."):format(text.count(model._parts.rows, "row")))
  elseif model.reason then
    table.insert(lines, "Gradient descent was still improving when it stopped. Give it more epochs.")
  end
  return table.concat(lines, "\n")
end

---@param model moonlab.learn.Linear
---@param parts table
local function describe(model, parts)
  local names, weights = terms.unscaled(model.encoder, parts.terms, base.unpack_numbers(parts.weights))
  model.intercept, model.coefficients, model.weights = weights[1], weights, {}
  model.terms, model.rank, model.converged = table.move(names, 2, #names, 1, {}), parts.rank, parts.converged
  model.reason = parts.late and "seconds" or parts.converged == false and "epochs" or nil
  for i = 2, #names do
    model.weights[names[i]] = weights[i]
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
  local encoder =
    encoding.encoder(schema, training, not settings.weights and { scale = "standard", drop_first = true } or nil)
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
