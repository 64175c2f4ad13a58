-- Linear and polynomial regression.
local base = require("moonlab.learn.model")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local terms = require("moonlab.learn.terms")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.learn.LinearOptions
---@field method? "exact"|"descent" The closed form, by default, or full-batch gradient descent on standardised columns.
---@field epochs? integer The most steps of descent; 10,000.
---@field rate? number Of descent; by default one that cannot diverge.
---@field ridge? number The price of each squared weight of a standardised column, beside the sum of squared errors; 0.
---@field weights? table<string, number> Set by hand, not learned: by column, or by "column=value".
---@field intercept? number With `weights`; 0.

---@class moonlab.learn.PolynomialOptions: moonlab.learn.LinearOptions
---@field degree? integer 2 by default.

M.OPTIONS = {
  method = options.choice({ "exact", "descent" }),
  epochs = options.integer(1, 1e7),
  rate = options.number(1e-300, 1e300),
  ridge = options.number(0, 1e300),
  weights = options.table(),
  intercept = options.number(-1e300, 1e300),
}

local MOST_TERMS_SHOWN, EPOCHS = 30, 10000

---@param model moonlab.learn.Linear
---@return string
local function report(model)
  local parts = { ("%s = %s"):format(model.target, text.number(model.intercept, 6)) }
  for i = 1, math.min(#model.terms, MOST_TERMS_SHOWN) do
    local weight = model.weights[model.terms[i]]
    parts[i + 1] = ("%s %s × %s"):format(weight < 0 and "-" or "+", text.number(math.abs(weight), 6), model.terms[i])
  end
  parts[#parts + 1] = #model.terms > MOST_TERMS_SHOWN and ("and %d more terms"):format(#model.terms - MOST_TERMS_SHOWN)
    or nil
  local lines = { table.concat(parts, #parts > 5 and "\n    " or " ") }
  lines[#lines + 1] = model.warning
  if model.converged == false then
    lines[#lines + 1] = "Gradient descent was still improving when it stopped. Give it more epochs."
  end
  return table.concat(lines, "\n")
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
local Linear = base.define("Linear", report)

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
  d = options.argument("errors", "the argument", d or self.data, models.dataset) --[[@as moonlab.Dataset]]
  local found, predicted, actual, sum = {}, self:predict(d), self.encoder.schema:targets(d), 0
  for row = 1, #d do
    if actual[row] then
      found[#found + 1] = { actual = actual[row], predicted = predicted[row], error = predicted[row] - actual[row] }
      sum = sum + found[#found].error ^ 2
    end
  end
  found.mean_squared = sum / #found
  return setmetatable(found, Errors)
end

---@param encoder moonlab.Encoder
---@param parts table
---@param d moonlab.Dataset?
---@return moonlab.learn.Linear
function M.dress(encoder, parts, d)
  local model = base.new(Linear, encoder, parts, d)
  local names, weights = terms.unscaled(encoder, parts.terms, base.unpack_numbers(parts.weights))
  model.intercept, model.coefficients, model.weights = weights[1], weights, {}
  model.terms, model.rank, model.converged = table.move(names, 2, #names, 1, {}), parts.rank, parts.converged
  for i = 2, #names do
    model.weights[names[i]] = weights[i]
  end
  if parts.rank and parts.rank < #weights then
    local cause = parts.rows < #weights
        and text.count(parts.rows, "row") .. (parts.rows == 1 and " does not" or " do not")
      or "Some columns are constant or follow from others, so the rows do not"
    model.warning = ("%s fix %d weights, only %d. Many fits are as good; this one has small weights."):format(
      cause,
      #weights,
      parts.rank
    )
  end
  for epoch, loss in ipairs(base.unpack_numbers(parts.history or "")) do
    model.history = model.history or {}
    model.history[epoch] = { epoch = epoch, loss = loss }
  end
  return model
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
    weights[places[name]] = options.argument(caller, "the weight of " .. name, weight, M.OPTIONS.intercept)
  end
  return base.pack_numbers(weights)
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Linear
function M.train(caller, d, settings)
  local schema, training = models.schema(caller, d, "regress")
  local encoder =
    models.encoder(schema, training, not settings.weights and { scale = "standard", drop_first = true } or nil)
  local packed = terms.up_to(caller, encoder, settings.degree or 1)
  if settings.weights and (settings.method or settings.epochs or settings.rate or settings.ridge) then
    errors.raise(
      "%s: weights that are set by hand are not learned, so they take no method, epochs, rate or ridge.",
      caller
    )
  elseif settings.weights then
    return M.dress(
      encoder,
      { family = "linear", terms = packed, weights = hand_set(caller, encoder, packed, settings) },
      training
    )
  elseif settings.intercept then
    errors.raise("%s: intercept goes with weights that are set by hand.", caller)
  elseif settings.method == "exact" and (settings.epochs or settings.rate) then
    errors.raise('%s: epochs and rate are for method = "descent".', caller)
  end
  local descends = settings.method == "descent" or settings.epochs or settings.rate
  local wanted = {
    terms = packed,
    ridge = settings.ridge,
    rate = settings.rate,
    epochs = descends and (settings.epochs or EPOCHS) or 0,
  }
  local parts = native.linear(encoder, training, wanted)
  if parts.diverged then
    errors.raise(
      "%s: the error grows instead of falling, so the rate %s is too high. Lower it, or leave it out.",
      caller,
      text.number(settings.rate)
    )
  end
  parts.family, parts.terms, parts.rows, parts.diverged = "linear", packed, #training, nil
  return M.dress(encoder, parts, training)
end

return M
