-- Training threshold units, by the delta rule or by Hebb's.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local perceptrons = require("moonlab.neural.classic.perceptron")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local units = require("moonlab.neural.classic.unit")

local M = {}

---@class moonlab.neural.HebbOptions
---@field rate? number The size of an update; 1.
---@field weights? number[] To start from; zeros.
---@field threshold? number To start from; 0.
---@field strict? boolean Fire only above the threshold, and not at it.
---@field positive? any Which of two classes it fires for. By default true, 1 or "yes", or else the second.
---@field scale? "none"|"standard"|"minmax" How numbers are scaled first; "none".
---@field trace? boolean Keep each step, for `table` and for a page that steps through them.

M.HEBB = {
  rate = options.custom("a finite number above 0", function(rate)
    return type(rate) == "number" and rate > 0 and rate < math.huge
  end, 1),
  weights = units.OPTIONS.weights,
  threshold = units.OPTIONS.threshold,
  strict = units.OPTIONS.strict,
  positive = options.any(),
  scale = options.choice({ "none", "standard", "minmax" }, "none"),
  trace = options.boolean(false),
}

---@class moonlab.neural.PerceptronOptions: moonlab.neural.HebbOptions
---@field epochs? integer The most passes over the rows; 1,000.
---@field shuffle? boolean Show the rows in a new order in each epoch.
---@field seed? integer For `shuffle`.
---@field seconds? number Stop after this long.

M.DELTA = options.merge(M.HEBB, {
  epochs = options.integer(0, native.most_epochs, 1000),
  shuffle = options.boolean(false),
  seed = options.seed,
  seconds = options.seconds,
})

local AFFIRMATIVE = { ["true"] = true, t = true, yes = true, y = true, ["1"] = true, ["+"] = true, positive = true }

---@param caller string
---@param classes any[]
---@param chosen any
---@return integer? index Nil unless there are two classes.
local function positive_class(caller, classes, chosen)
  if chosen ~= nil and (#classes ~= 2 or (chosen ~= classes[1] and chosen ~= classes[2])) then
    local message = "%s: positive must be one of two classes, and it is %s, with the classes %s."
    errors.raise(message, caller, show.brief(chosen), show.brief(classes))
  elseif #classes ~= 2 then
    return nil
  elseif chosen ~= nil then
    return chosen == classes[1] and 1 or 2
  end
  return type(classes[1]) ~= "number" and AFFIRMATIVE[tostring(classes[1]):lower()] and 1 or 2
end

---A subset remembers the classes of the whole, but only those that its rows have are to be told apart.
---@param schema moonlab.Schema
---@param d moonlab.Dataset
---@return any[] classes
---@return integer[] codes Their places among the schema's.
local function classes_in(schema, d)
  local targets, seen, classes, codes = schema:targets(d), {}, {}, {}
  for row = 1, #d do
    seen[targets[row]] = true
  end
  for code, class in ipairs(schema.classes) do
    if seen[class] then
      classes[#classes + 1], codes[#codes + 1] = class, code
    end
  end
  return classes, codes
end

---@param run table From the engine.
---@param subject string Such as "The perceptron".
---@return string
local function ending(run, subject)
  local epochs = #run.mistakes
  local after = ("after %s and %s"):format(text.count(epochs, "epoch"), text.count(run.updates, "update"))
  if run.converged then
    return ("%s converged %s."):format(subject, after)
  end
  local why = "it may need more epochs, or the classes may not be linearly separable"
  if run.late then
    why = "its time was up"
  elseif run.period > 0 and run.separable then
    why = "the classes can be separated, but its updates are too small to change its weights"
  elseif run.period > 0 then
    local since = epochs == run.period and "the start" or "the end of epoch " .. epochs - run.period
    why = ("its weights are back where they were at %s, so the classes are not linearly separable"):format(since)
  elseif run.separable == false then
    why = "the classes are not linearly separable, so no weights get every row right"
  elseif run.separable then
    why = 'the classes can be separated, but it needs more epochs, or scale = "standard"'
  end
  return ("%s stopped %s: %s."):format(subject, after, why)
end

---What the runs of all the units come to.
---@param runs table[]
---@param classes any[]
---@return table facts
local function summary(runs, classes)
  local facts, worst = { converged = true, separable = true, updates = 0, mistakes = {} }, nil
  for i, run in ipairs(runs) do
    facts.updates = facts.updates + run.updates
    for epoch, mistakes in ipairs(run.mistakes) do
      facts.mistakes[epoch] = (facts.mistakes[epoch] or 0) + mistakes
    end
    if not run.converged and facts.separable ~= false and (not worst or not run.separable) then
      facts.converged, facts.separable, worst = false, run.separable, i
    end
  end
  local subject = (worst and #runs > 1) and ("The unit for %s"):format(classes[worst]) or "The perceptron"
  facts.reason = ending(runs[worst] or facts, subject)
  return facts
end

---@param d moonlab.Dataset
---@param encoder moonlab.Encoder
---@return boolean
local function has_only_bits(d, encoder)
  for row = 1, #d do
    for _, value in ipairs(encoder:encode(d:row(row))) do
      if value ~= 0 and value ~= 1 then
        return false
      end
    end
  end
  return true
end

---@param caller string
---@param encoder moonlab.Encoder
---@param settings table
---@return moonlab.neural.Unit
local function first_unit(caller, encoder, settings)
  local weights = settings.weights or {}
  for i = 1, settings.weights and 0 or encoder.width do
    weights[i] = 0
  end
  if encoder.width == 0 then
    errors.raise("%s: the dataset has no column but its target.", caller)
  elseif #weights ~= encoder.width then
    local inputs = text.count(encoder.width, "input")
    errors.raise(
      "%s: give a weight for each of the %s %s, not %d.",
      caller,
      inputs,
      show.brief(encoder.names),
      #weights
    )
  end
  return units.new({
    weights = weights,
    threshold = settings.threshold,
    strict = settings.strict,
    inputs = encoder.names,
  })
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@param hebb boolean
---@return moonlab.neural.Perceptron
local function train(caller, d, settings, hebb)
  local schema, rows = models.schema(caller, d, "classify")
  local encoder, classes, codes = models.encoder(schema, rows, { scale = settings.scale }), classes_in(schema, rows)
  for _, class in ipairs(#classes > 2 and classes or {}) do
    if type(class) == "number" and class % 1 ~= 0 then
      errors.raise('%s: it tells classes apart, and the target "%s" holds amounts. Try learn.linear.', caller, d.target)
    end
  end
  local start, positive = first_unit(caller, encoder, settings), positive_class(caller, classes, settings.positive)
  local run, runs, trained = options.merge(settings, { hebb = hebb, weights = start.weights }), {}, {}
  local count, trace = positive and 1 or #classes, settings.trace and {} or nil
  run.trace, run.bipolar = trace, hebb and has_only_bits(rows, encoder)
  local deadline = settings.seconds and core.clock() + settings.seconds
  for i = 1, count do
    local first = trace and #trace + 1
    run.class, run.seconds =
      codes[positive or i], deadline and math.max((deadline - core.clock()) / (count - i + 1), 1e-6)
    runs[i] = native.perceptron(encoder, rows, run)
    for event = first or 1, (trace and not positive) and #trace or 0 do
      assert(trace)[event].class = classes[i]
    end
    local weights, threshold = runs[i].weights, runs[i].threshold
    -- The same unit for the rows' own 0 and 1: w (2 x - 1) >= t.
    for w = 1, run.bipolar and #weights or 0 do
      weights[w], threshold = 2 * weights[w], threshold + weights[w]
    end
    trained[i] = { weights = weights, threshold = threshold, strict = settings.strict }
  end
  local facts = summary(runs, classes)
  facts.units, facts.positive, facts.rule = trained, positive, hebb and "hebb" or "delta"
  facts.classes = classes
  local p = perceptrons.dress(encoder, facts)
  p.data, p.trace, p.start = rows, trace, start
  if hebb then
    local right = math.floor(p:score(rows) * #rows + 0.5)
    p.converged, p.separable = right == #rows, (positive and right == #rows) or nil
    p.reason = ("After one pass, Hebb's rule gets %d of %s right.%s"):format(
      right,
      text.count(#rows, "row"),
      run.bipolar and " It read 0 as -1, and its unit is then rewritten for inputs of 0 and 1." or ""
    )
  end
  return p
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.neural.Perceptron
function M.delta(d, settings)
  return train("neural.perceptron", d, settings, false)
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.neural.Perceptron
function M.hebb(d, settings)
  return train("neural.hebb", d, settings, true)
end

return M
