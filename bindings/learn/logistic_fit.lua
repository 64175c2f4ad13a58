-- The fit of a logistic regression, which the model of a table and the model of texts share.
local base = require("moonlab.learn.model")
local encoding = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local terms = require("moonlab.learn.terms")
local text = require("moonlab.support.text")

local M = {}

-- In numbers: the rows times the features.
local SMALL_TABLE = 1e6
local FINE_TOLERANCE, COARSE_TOLERANCE = 1e-7, 4e-5

-- With no penalty, a loss this low means that the weights could grow without end.
local SEPARATED = 1e-4

M.OPTIONS = {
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
}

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

---@param schema moonlab.Schema
---@param training moonlab.Dataset
---@param settings table Checked by `M.OPTIONS`.
---@param weights? number[]
---@param words? moonlab.learn.Words Of a column that is not in the schema.
---@return moonlab.Encoder encoder
---@return table parts
---@return { iteration: integer, objective: number }[] history
function M.fit(schema, training, settings, weights, words)
  local encoder, history = encoding.encoder(schema, training, { scale = "standard" }), {}
  local penalty = settings.penalty or (1 / require("moonlab.model.weights").total(training, weights))
  local word_count = words and #words.words or 0
  local is_small = #training * (encoder.width + word_count) <= SMALL_TABLE
  local parts = native.logistic(encoder, training, {
    vocabulary = words and words._vocabulary,
    column = words and words.column,
    penalties = penalties(encoder, training, settings.scale, penalty) .. ("d"):pack(penalty):rep(word_count),
    tolerance = settings.tolerance or (is_small and FINE_TOLERANCE or COARSE_TOLERANCE),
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
  return encoder, parts, history
end

---Gives a new or loaded model its weights, and says how the fit ended.
---@param model moonlab.learn.Logistic
---@param parts table
function M.describe(model, parts)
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

---A last line for the report of a fit that did not settle, or "".
---@param model moonlab.learn.Logistic
---@return string
function M.remark(model)
  local has_rivals = next(model.intercepts, (next(model.intercepts))) ~= nil
  if model.reason == "seconds" then
    return ("\nThe time ran out after %s."):format(text.count(model.iterations, "iteration"))
  elseif model.reason then
    return "\nIt was still improving when it stopped. Give it more iterations."
  elseif model.penalty == 0 and model.objective < SEPARATED and has_rivals then
    return "\nThe classes can be told apart perfectly, so only a penalty would settle the weights' size."
  end
  return ""
end

return M
