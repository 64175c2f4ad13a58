-- What a tree and a forest have in common.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---The private side of a model.
---@class moonlab.tree.Parts
---@field schema moonlab.Schema
---@field trees userdata
---@field order? integer[] The schema's class for each of the trees' own.
---@field classes? any[] The classes in the trees' order.
---@field method "id3"|"c45"|"cart"
---@field criterion "entropy"|"gini"|"variance"
---@field min_leaf? number
---@field ignored? table<string, true>
---@field share_gaps boolean
---@field threads? integer
---@field oob_score? number
---@field late? boolean The time ran out.
---@field data? moonlab.Dataset
---@field events? table[]
---@field written? boolean
---@field ranges? table<string, number[]> Of a written tree's numbers.

---@class moonlab.tree.Model
---@field target string The column that it predicts.
---@field task "classify"|"regress" What it predicts.
---@field classes? any[] What it can answer, when it classifies.
---@field attributes string[] The columns that it may test.
---@field ignored string[] Those that were left out as identifiers.
---@field criterion "entropy"|"gini"|"variance" The measure of impurity.
---@field importances table<string, number> Each attribute's share of the gain of all splits.
---@field status "complete"|"limit" "limit" when `seconds` cut the growth short.
---@field data? moonlab.Dataset The training rows, unless it was loaded or written by hand.
---@field parts moonlab.tree.Parts Private.
---@field index? integer Private: which of the trees it is.

---@param map table<string, number>
---@param heading string
---@param most? integer
---@return string
function M.ranking(map, heading, most)
  local rows = {}
  for _, name in ipairs(errors.names(map)) do
    rows[#rows + 1] = { name, tonumber(("%.11g"):format(map[name])) or map[name] }
  end
  require("moonlab.native.core").sort(rows, function(a, b)
    return a[2] > b[2]
  end)
  return text.table({ "attribute", heading }, table.move(rows, 1, math.min(#rows, most or #rows), 1, {}))
end

local Importances = kinds.define("tree.Importances", function(importances)
  return M.ranking(importances, "importance")
end)

---@param parts moonlab.tree.Parts
---@param index? integer Which tree; nil for all.
---@return table
function M.new(parts, index)
  local schema = parts.schema
  if parts.order and not parts.classes then
    local classes = assert(schema.classes)
    parts.classes = {}
    for i, class in ipairs(parts.order) do
      parts.classes[i] = classes[class]
    end
  end
  local gains, total = native.sum_gains(parts.trees, index, parts), 0
  for i, gain in ipairs(gains) do
    gains[i] = gain > 0 and math.min(gain, 1e300) or 0 -- a variance can overflow
    total = total + gains[i]
  end
  local attributes, importances = {}, {}
  for i, input in ipairs(schema.inputs) do
    attributes[i], importances[input.name] = input.name, total > 0 and gains[i] / total or 0
  end
  return {
    parts = parts,
    index = index,
    target = schema.target,
    task = schema.task,
    classes = parts.order and schema.classes,
    attributes = attributes,
    ignored = errors.names(parts.ignored or {}),
    criterion = parts.criterion,
    importances = setmetatable(importances, Importances),
    status = parts.late and "limit" or "complete",
    data = parts.data,
  }
end

---What the grower needs to judge splits as it did for this model.
---@param parts moonlab.tree.Parts
---@return table
function M.settings(parts)
  return { method = parts.method, criterion = parts.criterion, min_leaf = parts.min_leaf, ignored = parts.ignored }
end

---What ends the first line of a report.
---@param model moonlab.tree.Model
---@return string
function M.remarks(model)
  local left_out = "\nLeft out, as their values seldom repeat: %s (see the option `identifiers`)"
  return (model.status == "limit" and " (the time ran out)" or "")
    .. (#model.ignored > 0 and left_out:format(table.concat(model.ignored, ", ")) or "")
end

local SUBJECT = options.custom("a row such as { name = value }, or a dataset", function(subject)
  return type(subject) == "table" or models.is_dataset(subject)
end)

---@param model moonlab.tree.Model
---@param method "predict"|"probabilities"
---@param subject table|moonlab.Dataset
---@param events? table[]
---@return any
function M.ask(model, method, subject, events)
  options.argument(method, "the argument", subject, SUBJECT)
  local parts, wanted = model.parts, method == "probabilities"
  if wanted and not parts.classes then
    errors.raise('probabilities: this model predicts the number "%s", and has no classes.', model.target)
  end
  local settings = { probabilities = wanted, threads = parts.threads }
  return native.predict(parts.trees, model.index, subject, parts.classes or {}, settings, events)
end

---@param model moonlab.tree.Model
---@param dataset moonlab.Dataset
---@return number
function M.score(model, dataset)
  options.argument("score", "the argument", dataset, models.dataset)
  return models.score(model.parts.schema, dataset, M.ask(model, "predict", dataset))
end

---@param model moonlab.tree.Model
---@param path string
function M.save(model, path)
  local parts, trees = model.parts, {}
  for index = model.index or 1, model.index or native.count(parts.trees) do
    trees[#trees + 1] = native.write(parts.trees, index)
  end
  models.save(path, kinds.of(model) --[[@as string]], {
    schema = parts.schema:fields(),
    trees = trees,
    order = parts.order,
    method = parts.method,
    criterion = parts.criterion,
    min_leaf = parts.min_leaf,
    ignored = parts.ignored,
    share_gaps = parts.share_gaps,
    oob_score = not model.index and parts.oob_score or nil,
    late = parts.late,
    written = parts.written,
    ranges = parts.ranges,
  })
end

return M
