-- Training threshold units, by the delta rule or by Hebb's.
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local perceptrons = require("moonlab.neural.classic.perceptron")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local units = require("moonlab.neural.classic.unit")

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
  local first_is_affirmative = type(classes[1]) ~= "number" and AFFIRMATIVE[tostring(classes[1]):lower()]
  return first_is_affirmative and 1 or 2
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
      table.insert(classes, class)
      table.insert(codes, code)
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
    why = "its time was up, so give it more seconds"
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
  local facts = { converged = true, separable = true, updates = 0, mistakes = {} }
  local worst, late -- the unit that the reason is about, and the last that ran out of time
  for i, run in ipairs(runs) do
    facts.updates = facts.updates + run.updates
    for epoch, mistakes in ipairs(run.mistakes) do
      facts.mistakes[epoch] = (facts.mistakes[epoch] or 0) + mistakes
    end
    if run.late then
      late = i
    end
    if not run.converged and facts.separable ~= false and (not worst or not run.separable) then
      facts.converged, facts.separable, worst = false, run.separable, i
    end
  end
  if late then
    worst, facts.limit = late, "seconds"
  elseif worst and facts.separable ~= false and runs[worst].period == 0 then
    facts.limit = "epochs"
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
  if not settings.weights then
    for i = 1, encoder.width do
      weights[i] = 0
    end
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

---Makes a unit for inputs of -1 and 1 into the same unit for 0 and 1: w (2 x - 1) >= t.
---@param unit { weights: number[], threshold: number }
local function rewrite_for_bits(unit)
  for i, weight in ipairs(unit.weights) do
    unit.weights[i], unit.threshold = 2 * weight, unit.threshold + weight
  end
end

---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@param hebb boolean
---@return moonlab.neural.Perceptron
local function train(caller, d, settings, hebb)
  local schema, rows = encoding.schema(caller, d, "classify", settings.identifiers)
  encoding.refuse_only_identifiers(caller, schema)
  local encoder, classes, codes = encoding.encoder(schema, rows, { scale = settings.scale }), classes_in(schema, rows)
  for _, class in ipairs(classes) do
    if #classes > 2 and type(class) == "number" and class % 1 ~= 0 then
      errors.raise('%s: it tells classes apart, and the target "%s" holds amounts. Try learn.linear.', caller, d.target)
    end
  end
  local start, positive = first_unit(caller, encoder, settings), positive_class(caller, classes, settings.positive)
  local run, runs, trained = options.merge(settings, { hebb = hebb, weights = start.weights }), {}, {}
  local count, trace = positive and 1 or #classes, settings.trace and {} or nil
  run.trace, run.bipolar = trace, hebb and has_only_bits(rows, encoder)
  run.epochs = math.min(settings.epochs or 1, native.most_epochs)
  local deadline = core.clock() + (not hebb and settings.seconds or math.huge)
  for i = 1, count do
    local events_before, seconds_left = trace and #trace, learner.seconds_until(deadline)
    run.class, run.seconds = codes[positive or i], seconds_left and seconds_left / (count - i + 1)
    runs[i] = native.perceptron(encoder, rows, run)
    if trace and not positive then
      for event = events_before + 1, #trace do
        trace[event].class = classes[i]
      end
    end
    trained[i] = { weights = runs[i].weights, threshold = runs[i].threshold, strict = settings.strict }
    if run.bipolar then
      rewrite_for_bits(trained[i])
    end
  end
  local facts = summary(runs, classes)
  facts.units, facts.positive, facts.rule, facts.classes = trained, positive, hebb and "hebb" or "delta", classes
  if hebb then
    local right = math.floor(perceptrons.new(encoder, facts):score(rows) * #rows + 0.5)
    facts.converged, facts.separable, facts.limit = right == #rows, nil, nil
    if positive and facts.converged then
      facts.separable = true
    end
    facts.reason = ("After one pass, Hebb's rule gets %d of %s right.%s"):format(
      right,
      text.count(#rows, "row"),
      run.bipolar and " It read 0 as -1, and its unit is then rewritten for inputs of 0 and 1." or ""
    )
  end
  local p = perceptrons.new(encoder, facts)
  p.data, p.trace, p.start = rows, trace, start
  return p
end

local OPTIONS = {
  rate = options
    .custom("a finite number above 0", function(rate)
      return type(rate) == "number" and rate > 0 and rate < math.huge
    end, 1)
    :describe("The size of an update.", "number"),
  weights = units.OPTIONS.weights:describe("To start from; zeros."),
  threshold = units.OPTIONS.threshold:describe("To start from."),
  strict = units.OPTIONS.strict,
  positive = options.any():describe('Which of two classes it fires for: true, 1 or "yes", or else the second.'),
  scale = encoding.scale("none"),
  trace = options.boolean(false):describe("Keep each step, for `table` and for a page that steps through them."),
}

learner.declare({
  name = "neural.perceptron",
  help = "Trains a threshold unit by the delta rule, until it gets every row right or it is clear that it never will.",
  example = 'local p = neural.perceptron(data.load("and"), { trace = true })\nprint(p:table())',
  options = options.merge(OPTIONS, {
    epochs = options.cap(0, 1000, native.most_epochs):describe("The most passes over the rows."),
    shuffle = options.boolean(false):describe("Show the rows in a new order in each epoch."),
    seed = options.seed:describe("For `shuffle`."),
  }),
  gives = "moonlab.neural.Perceptron",
  run = function(d, settings)
    return train("neural.perceptron", d, settings, false)
  end,
})

learner.declare({
  name = "neural.hebb",
  help = "Trains a threshold unit by Hebb's rule: one pass, in which each weight grows by its input times the target.",
  example = 'print(neural.hebb(data.load("and")))',
  options = OPTIONS,
  gives = "moonlab.neural.Perceptron",
  one_pass = true,
  run = function(d, settings)
    return train("neural.hebb", d, settings, true)
  end,
})
