-- A trained layer of threshold units, as a model.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local text = require("moonlab.support.text")
local units = require("moonlab.neural.classic.unit")

local M = {}

---@class moonlab.neural.Showing
---@field kind "update"|"keep" Whether the row changed the weights.
---@field class? any Whose unit it was shown to, when each class has one.
---@field epoch integer The pass over the rows.
---@field row integer Its number in `data`.
---@field inputs number[] The row as numbers.
---@field target integer 1 when the unit should fire, else 0.
---@field sum number The weighted sum, before the update.
---@field output integer 1 when the unit fired, else 0.
---@field weights number[] After the update.
---@field threshold number After the update.

local MOST_LISTED = 12

---@param p moonlab.neural.Perceptron
---@return string
local function report(p)
  local lines = { p.reason }
  for i = 1, math.min(#p.units, MOST_LISTED) do
    local class = p.unit and p.positive or p.classes[i]
    lines[i + 1] = ("  %s = %s %s"):format(p.target, class, units.rule(p.units[i]))
  end
  lines[#lines + 1] = #p.units > MOST_LISTED and "  ..." or nil
  return table.concat(lines, "\n")
end

---A unit trained to tell two classes apart. With more, each class has a unit, and the greatest margin wins.
---@class moonlab.neural.Perceptron
---@field converged boolean Whether it gets every training row right.
---@field separable? boolean Whether any weights would; nil when that is not known.
---@field reason string Why training ended, as a sentence.
---@field weights? number[] For two classes; one for each of `encoder.names`.
---@field threshold? number For two classes.
---@field unit? moonlab.neural.Unit For two classes.
---@field positive? any The class that `unit` fires for.
---@field units moonlab.neural.Unit[] That unit alone, or one for each class.
---@field rule "delta"|"hebb" How it learned.
---@field epochs integer The passes over the rows.
---@field updates integer How often the weights were changed.
---@field history { epoch: integer, mistakes: integer }[] The rows that it got wrong during each epoch.
---@field trace? moonlab.neural.Showing[] Each row that it was shown, when asked for.
---@field start? moonlab.neural.Unit What it began with, unless it was loaded.
---@field classes any[] What it can answer.
---@field target string The column that it predicts.
---@field task "classify" What it predicts.
---@field encoder moonlab.Encoder How it turns a row into numbers.
---@field data? moonlab.Dataset The training rows, unless it was loaded.
local Perceptron = kinds.define("neural.Perceptron", report)

local SUBJECT = options.either(options.table(), models.dataset)

---The class of a row, or a list of them for a dataset.
---@param subject table|moonlab.Dataset
---@return any
function Perceptron:predict(subject)
  local many = models.is_dataset(options.argument("predict", "the row", subject, SUBJECT))
  if many and #subject == 0 then
    return {}
  end
  local answers, best, classes = {}, {}, self.classes
  local inputs = not many and self.encoder:encode(subject --[[@as table]])
  local on = self.positive == classes[1] and 1 or 2
  for u, unit in ipairs(self.units) do
    local margins = many and native.answers(self.encoder, subject, unit) or { native.margin(unit, inputs) }
    for row, margin in ipairs(margins) do
      if self.unit then
        answers[row] = classes[units.fires(unit, margin) and on or 3 - on]
      elseif u == 1 or margin > best[row] then
        answers[row], best[row] = classes[u], margin
      end
    end
  end
  if many then
    return answers
  end
  return answers[1]
end

---1 for the class that it predicts and 0 for the others: a threshold unit has no doubts.
---@param row table
---@return table<any, number>
function Perceptron:probabilities(row)
  local answer, shares = self:predict(options.argument("probabilities", "the row", row, options.table())), {}
  for _, class in ipairs(self.classes) do
    shares[class] = class == answer and 1 or 0
  end
  return shares
end

---The share of the rows that it gets right.
---@param d moonlab.Dataset
---@return number
function Perceptron:score(d)
  return models.score(
    self.encoder.schema,
    d,
    self:predict(options.argument("score", "the argument", d, models.dataset))
  )
end

---The trace as text: each update, and the weights and threshold after it.
---@param given? { all?: boolean } `all` lists the rows that changed nothing too.
---@return string
function Perceptron:table(given)
  local all = options.check("table", given, { all = options.boolean(false) }).all
  local trace = self.trace or errors.raise("table: train with { trace = true } to keep the updates.")
  local names, delta, rows = self.encoder.names, self.rule == "delta", {}
  local header = points.join(
    self.unit and {} or { "unit" },
    { "epoch", "row" },
    names,
    delta and { "target", "sum", "output", "error" } or { "target" },
    points.names("w", #names),
    { "threshold" }
  )
  local start = assert(self.start)
  rows[1] = table.move(points.join(start.weights, { start.threshold }), 1, #names + 1, #header - #names, { "start" })
  for _, event in ipairs(trace) do
    rows[#rows + 1] = (all or event.kind == "update")
        and points.join(
          self.unit and {} or { tostring(event.class) },
          { event.epoch, event.row },
          event.inputs,
          delta and { event.target, event.sum, event.output, event.target - event.output } or { 2 * event.target - 1 },
          event.weights,
          { event.threshold }
        )
      or nil
  end
  return ("%s\n%s%s"):format(
    text.table(header, rows),
    rawget(trace, "cut") and "The trace is cut here.\n" or "",
    self.reason
  )
end

local SAVED = {
  converged = options.boolean(),
  separable = options.boolean(),
  reason = options.string(),
  rule = options.choice({ "delta", "hebb" }),
  updates = options.integer(0),
  mistakes = options.list(options.integer(0)),
  positive = options.integer(1, 2),
  units = options.list(options.table()),
  classes = options.list(options.any()),
  encoder = options.table(),
}

---Writes it to a file, for `moonlab.load`.
---@param path string
function Perceptron:save(path)
  local fields = { encoder = self.encoder:fields(), classes = self.classes, units = {}, mistakes = {} }
  fields.converged, fields.separable, fields.reason = self.converged, self.separable, self.reason
  fields.rule, fields.updates = self.rule, self.updates
  fields.positive = self.unit and (self.positive == self.classes[1] and 1 or 2)
  for i, unit in ipairs(self.units) do
    fields.units[i] = { weights = unit.weights, threshold = unit.threshold, strict = unit.strict }
  end
  for i, record in ipairs(self.history) do
    fields.mistakes[i] = record.mistakes
  end
  models.save(path, "neural.Perceptron", fields)
end

---@param encoder moonlab.Encoder
---@param facts table As they are saved.
---@return moonlab.neural.Perceptron
function M.dress(encoder, facts)
  local schema = encoder.schema
  local p = { encoder = encoder, target = schema.target, task = schema.task, classes = facts.classes }
  p.converged, p.separable, p.reason, p.rule = facts.converged, facts.separable, facts.reason, facts.rule
  p.updates, p.epochs, p.history, p.units = facts.updates, #facts.mistakes, {}, {}
  for epoch, mistakes in ipairs(facts.mistakes) do
    p.history[epoch] = { epoch = epoch, mistakes = mistakes }
  end
  for i, unit in ipairs(facts.units) do
    p.units[i] = units.new(options.merge(unit, { inputs = encoder.names }))
  end
  if facts.positive then
    p.unit, p.positive = p.units[1], p.classes[facts.positive]
    p.weights, p.threshold = p.unit.weights, p.unit.threshold
  end
  return setmetatable(p, Perceptron)
end

---@param fields table
---@return moonlab.neural.Perceptron
function M.restore(fields)
  local facts = options.fields(
    "moonlab.load",
    "perceptron",
    fields,
    SAVED,
    { "converged", "reason", "rule", "updates", "mistakes", "units", "classes" }
  )
  local encoder = models.restore_encoder(facts.encoder)
  local classes = encoder.schema.classes and #facts.classes or 0
  if classes == 0 or #facts.units ~= (classes == 2 and 1 or classes) or (classes == 2) ~= (facts.positive ~= nil) then
    models.damaged("the units do not fit the classes")
  end
  return M.dress(encoder, facts)
end

return M
