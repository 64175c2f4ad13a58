-- Rows and classes that count more than others. A row's weight is a column, so it follows the row into any fold.
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

local LEAST, MOST = 1e-30, 1e30
local WEIGHT = options.custom("0, or a number from 1e-30 to 1e30", function(weight)
  return weight == 0 or type(weight) == "number" and weight >= LEAST and weight <= MOST
end)

local ROW_WEIGHTS = options.string():describe("A column that says how much each row counts. It is then no input.")
local CLASS_WEIGHTS = options.either(options.choice({ "balanced" }), options.table()):describe(
  'How much the rows of each class count, as { yes = 5 }; or "balanced", so that all classes count alike.',
  '"balanced"|table<any, number>'
)

---The options of a learner, by its descriptor's `weighs`.
M.OPTIONS = {
  rows = { row_weights = ROW_WEIGHTS },
  ["rows and classes"] = { row_weights = ROW_WEIGHTS, class_weights = CLASS_WEIGHTS },
}

---@param value any
---@return string
local function brief(value)
  return require("moonlab.support.show").brief(value)
end

---@param caller string
---@param d moonlab.Dataset
---@param name string
---@return number[]
local function column_weights(caller, d, name)
  local weights = d:column(require("moonlab.data.columns").find(caller, d.columns, name))
  for row = 1, #d do
    if not WEIGHT.accepts(weights[row]) then
      local found = weights[row] == nil and "no value" or brief(weights[row])
      errors.raise('%s: a row has %s for its weight "%s", which must be %s.', caller, found, name, WEIGHT.wants)
    end
  end
  return weights
end

---Gives every class the same total, and keeps the total of all.
---@param labels any[]
---@param weights number[]
---@return table<any, number>
local function balanced_factors(labels, weights)
  local totals, total, classes = {}, 0, 0
  for row, weight in ipairs(weights) do
    if weight > 0 then
      classes = classes + (totals[labels[row]] and 0 or 1)
      totals[labels[row]], total = (totals[labels[row]] or 0.0) + weight, total + (weight + 0.0)
    end
  end
  for class, own in next, totals do
    totals[class] = total / (classes * own)
  end
  return totals
end

---A column of numbers has no list of its classes, and a fold may lack one, so any number is taken there.
---@param caller string
---@param d moonlab.Dataset
---@param given table<any, number>
---@return table<any, number>
local function given_factors(caller, d, given)
  local levels, by_text, factors = d:levels(d.target), {}, {}
  for _, level in ipairs(levels or {}) do
    by_text[tostring(level)] = level
  end
  for name, factor in core.pairs(given) do
    local class = by_text[tostring(name)]
    if not levels then
      class = tonumber(name)
    end
    if class == nil then
      local advice = levels and errors.suggest(tostring(name), errors.names(by_text)) or "Its classes are numbers."
      errors.raise('%s: class_weights has %s, which is no class of "%s". %s', caller, brief(name), d.target, advice)
    end
    factors[class] = options.argument(caller, "the weight of the class " .. brief(name), factor, WEIGHT)
  end
  return factors
end

---@param descriptor moonlab.model.Learner
---@param d moonlab.Dataset
---@param settings table
---@param weights number[] Multiplied in place.
local function weigh_classes(descriptor, d, settings, weights)
  if descriptor.options.task and (settings.task or encoding.plain_task(d)) == "regress" then
    errors.raise('%s: class_weights is for classes, and the target "%s" holds amounts.', descriptor.name, d.target)
  end
  local labels, given = d:column(d.target), settings.class_weights
  local factors = given == "balanced" and balanced_factors(labels, weights) or given_factors(descriptor.name, d, given)
  for row = 1, #d do
    weights[row] = weights[row] * (factors[labels[row]] or 1.0)
  end
end

---@param d moonlab.Dataset
---@param weights number[]
---@return moonlab.Dataset
---@return number[] weights
local function rows_that_count(d, weights)
  local rows, kept = {}, {}
  for row = 1, #d do
    if weights[row] > 0 then
      table.insert(rows, row)
      table.insert(kept, weights[row])
    end
  end
  return #rows < #d and d:subset(rows) or d, kept
end

---Turns the options `row_weights` and `class_weights` into one weight for each row.
---@param descriptor moonlab.model.Learner
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.Dataset d Without the column of weights, and without the rows that have no target or weigh nothing.
---@return number[]? weights Nil when neither option is given.
function M.take(descriptor, d, settings)
  local caller, name = descriptor.name, settings.row_weights
  if not name and not settings.class_weights then
    return d, nil
  end
  local rows = descriptor.unsupervised and d or d:complete(d.target)
  if #rows == 0 then
    return d, nil
  elseif name == d.target and not (descriptor.unsupervised and #d.columns > 1) then
    errors.raise('%s: "%s" is both the target and the weights. Name the target with d:with_target.', caller, name)
  end
  local weights = name and column_weights(caller, rows, name) or {}
  for row = 1, #rows do
    weights[row] = weights[row] or 1
  end
  if settings.class_weights then
    weigh_classes(descriptor, rows, settings, weights)
  end
  rows, weights = rows_that_count(name and rows:drop(name) or rows, weights)
  if #rows == 0 then
    errors.raise("%s: every row has a weight of 0.", caller)
  end
  return rows, weights
end

---How many rows the weights stand for.
---@param d moonlab.Dataset
---@param weights? number[]
---@return number
function M.total(d, weights)
  if not weights then
    return #d
  end
  local total = 0.0
  for _, weight in ipairs(weights) do
    total = total + weight
  end
  return total
end

return M
