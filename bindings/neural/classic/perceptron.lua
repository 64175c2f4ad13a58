-- A trained layer of threshold units, as a model.
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.classic")
local options = require("moonlab.support.options")
local points = require("moonlab.neural.classic.points")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")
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
  if #p.units > MOST_LISTED then
    table.insert(lines, "  ...")
  end
  return table.concat(lines, "\n")
end

---@param p moonlab.neural.Perceptron
---@param subject table|moonlab.Dataset
---@return any
local function predict(p, subject)
  local many = type(subject) ~= "table"
  if many and #subject == 0 then
    return {}
  end
  local answers, best, classes = {}, {}, p.classes --[[@as any[] ]]
  local on = p.positive == classes[1] and 1 or 2
  for u, unit in ipairs(p.units) do
    local margins = native.answers(p.encoder, subject, unit)
    for row, margin in ipairs(many and margins or { margins }) do
      if p.unit then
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

---A unit trained to tell two classes apart. With more, each class has a unit, and the greatest margin wins.
---@class moonlab.neural.Perceptron: moonlab.Model
---@field converged boolean Whether it gets every training row right.
---@field separable? boolean Whether any weights would; nil when that is not known.
---@field reason string Why training ended, as a sentence.
---@field limit? "epochs"|"seconds" With the status "limit": the option that the sentence is about.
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
---@field encoder moonlab.Encoder How it turns a row into numbers.
---@field _facts table Private: the fields of its file.
local Perceptron = protocol.define({
  name = "neural.Perceptron",
  report = report,
  predict = predict,
  saved = {
    encoder = options.table(),
    classes = options.list(options.any()),
    units = options.list(options.table()),
    rule = options.choice({ "delta", "hebb" }),
    converged = options.boolean(),
    reason = options.string(),
    updates = options.integer(0),
    mistakes = options.list(options.integer(0)),
  },
  optional = {
    separable = options.boolean(),
    positive = options.integer(1, 2),
    limit = options.choice({ "epochs", "seconds" }),
  },
  fields = function(p)
    local fields = options.merge(p._facts, { encoder = p.encoder:fields(), units = {} })
    for i, unit in ipairs(p.units) do
      fields.units[i] = { weights = unit.weights, threshold = unit.threshold, strict = unit.strict }
    end
    return fields
  end,
  restore = function(facts)
    local encoder = encoding.restore_encoder(facts.encoder)
    local classes = encoder.schema.classes and #facts.classes or 0
    local fits = #facts.units == (classes == 2 and 1 or classes) and (classes == 2) == (facts.positive ~= nil)
    store.expect(classes > 0 and fits, "the units do not fit the classes")
    return M.new(encoder, facts)
  end,
})

---@param p moonlab.neural.Perceptron
---@param given { all: boolean }
---@return string
local function updates_table(p, given)
  local trace = p.trace or errors.raise("table: train with { trace = true } to keep the updates.")
  local names, delta, rows = p.encoder.names, p.rule == "delta", {}
  local header = points.join(
    p.unit and {} or { "unit" },
    { "epoch", "row" },
    names,
    delta and { "target", "sum", "output", "error" } or { "target" },
    points.names("w", #names),
    { "threshold" }
  )
  local start = assert(p.start)
  local first_values = points.join(start.weights, { start.threshold })
  rows[1] = { "start" }
  table.move(first_values, 1, #first_values, #header - #first_values + 1, rows[1]) -- under the last headings
  for _, event in ipairs(trace) do
    if given.all or event.kind == "update" then
      rows[#rows + 1] = points.join(
        p.unit and {} or { tostring(event.class) },
        { event.epoch, event.row },
        event.inputs,
        delta and { event.target, event.sum, event.output, event.target - event.output } or { 2 * event.target - 1 },
        event.weights,
        { event.threshold }
      )
    end
  end
  return ("%s\n%s%s"):format(
    text.table(header, rows),
    rawget(trace, "cut") and "The trace is cut here.\n" or "",
    p.reason
  )
end

Perceptron.table = declare.call({
  name = "neural.Perceptron:table",
  help = "The trace as text: each update, and the weights and threshold after it.",
  example = 'print(neural.perceptron(data.load("and"), { trace = true }):table())',
  takes = {},
  options = { all = options.boolean(false):describe("Also list the rows that changed nothing.") },
  gives = "string",
  run = updates_table,
})

---@param encoder moonlab.Encoder
---@param facts table As they are saved.
---@return moonlab.neural.Perceptron
function M.new(encoder, facts)
  local p = protocol.facts(encoder.schema)
  p.encoder, p.classes, p._facts = encoder, facts.classes, facts
  p.converged, p.separable, p.rule = facts.converged, facts.separable, facts.rule
  p.status, p.reason, p.limit = facts.limit and "limit" or "done", facts.reason, facts.limit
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

return M
