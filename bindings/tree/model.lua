-- What a tree and the models of many trees have in common.
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local RANGE = options.list(options.number())
local RANGES = options.custom("ranges", function(ranges)
  if type(ranges) ~= "table" then
    return false
  end
  for _, range in next, ranges do
    if not (RANGE.accepts(range) and #range == 2) then
      return false
    end
  end
  return true
end)

M.CRITERION = options.choice({ "gini", "entropy", "variance" })
M.FEATURES = options.either(options.integer(1), options.choice({ "sqrt", "third", "all" }))

---@param most number
---@param default? number
---@return moonlab.OptionType
function M.above_zero(most, default)
  return options.custom("a number above 0 and up to " .. most, function(value)
    return type(value) == "number" and value > 0 and value <= most
  end, default, "number")
end

---@param default integer
---@return moonlab.OptionType
function M.min_leaf(default)
  return options.number(1, nil, default):describe("The rows that two branches of a split must each get.")
end

---@param caller string
---@param schema moonlab.Schema
---@param features integer|"sqrt"|"third"|"all"
---@return integer
function M.count_features(caller, schema, features)
  local count = #schema.inputs
  local named = { sqrt = math.floor(math.sqrt(count)), third = count // 3, all = count }
  local wanted = named[features] or features --[[@as integer]]
  if wanted > count + #schema.identifiers then
    errors.raise("%s: features is %d, and the dataset has only %d attributes.", caller, wanted, count)
  end
  return math.max(wanted, 1)
end

-- A model's parts are the fields of its file, as docs/model-files.md describes them. `schema` and `trees` are native
-- objects here, and the part `share_missing` is stored under the key `share_gaps`.
local SAVED = {
  schema = options.table(),
  trees = options.list(options.string()),
  method = options.choice({ "id3", "c45", "cart" }),
  criterion = M.CRITERION,
  share_gaps = options.boolean(),
}
local OPTIONAL = {
  order = options.list(options.integer(1)), -- the schema's class for each of the trees' own
  sparse = options.boolean(),
  min_leaf = options.number(1),
  ignored = options.table(), -- identifiers that the schema of an earlier release's file still holds
  oob_score = options.number(),
  late = options.boolean(), -- the time ran out
  written = options.boolean(),
  routes_missing = options.boolean(), -- a node may name the branch for a missing value
  ranges = RANGES, -- of a written tree's numbers
}

---The private side of a model: the saved fields, and these.
---@class moonlab.tree.Parts
---@field [string] any
---@field schema moonlab.Schema
---@field tree_schema? moonlab.Schema That of the trees, where they predict something other than the model does.
---@field classes? any[] In the trees' order.
---@field threads? integer
---@field data? moonlab.Dataset
---@field events? table[]

---@class moonlab.tree.Model: moonlab.Model
---@field attributes string[] The columns that it may test.
---@field criterion "entropy"|"gini"|"variance" The measure of impurity.
---@field importances table<string, number> Each attribute's share of the gain of all splits.
---@field status "complete"|"limit" "limit" when `seconds` cut the growth short.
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
  local model, importances = protocol.facts(schema, parts.data), {}
  model.parts, model.index, model.criterion, model.attributes = parts, index, parts.criterion, {}
  model.ignored = parts.ignored and errors.names(parts.ignored) or model.ignored
  for _, name in ipairs(model.ignored) do
    importances[name] = 0
  end
  for i, input in ipairs(schema.inputs) do
    model.attributes[i], importances[input.name] = input.name, total > 0 and gains[i] / total or 0
  end
  model.importances = setmetatable(importances, Importances)
  model.status = "complete"
  if parts.late then
    model.status, model.reason = "limit", "seconds"
  end
  return model
end

---What ends the first line of a report. An earlier release's file lists identifiers beside its schema.
---@param model moonlab.tree.Model
---@return string
function M.remarks(model)
  local left_out = { identifiers = model.ignored } ---@type any
  local note = model.parts.schema.note(left_out)
  return (model.reason and " (the time ran out)" or "") .. (note and "\n" .. note or "")
end

local NO_CLASSES = {}

---@param model moonlab.tree.Model
---@param subject table|moonlab.Dataset
---@param events? table[] To record the walk in.
---@return any
function M.predict(model, subject, events)
  local parts = model.parts
  return native.predict(parts.trees, model.index, subject, parts.classes or NO_CLASSES, parts, events)
end

---@param model moonlab.tree.Model
---@return userdata
local function predictor(model)
  local parts = model.parts
  return native.predictor(parts.trees, model.index, parts.classes or NO_CLASSES, parts)
end

---@param model moonlab.tree.Model
---@param subject table|moonlab.Dataset
---@return table
local function probabilities(model, subject)
  local parts = model.parts
  return native.probabilities(parts.trees, model.index, subject, parts.classes, parts)
end

-- With more classes than this, a file lists only those that a node has. That takes format 2.
local MOST_CLASSES_LISTED = 64

---@param model moonlab.tree.Model
---@return table fields
---@return integer format
local function fields_of(model)
  local parts = model.parts
  local fields = options.merge(parts, { schema = parts.schema:fields(), share_gaps = parts.share_missing, trees = {} })
  fields.sparse = #(parts.classes or NO_CLASSES) > MOST_CLASSES_LISTED or nil
  if model.index then -- It is one tree, which may be a member of a forest.
    fields.trees[1] = native.write(parts.trees, model.index, fields.sparse)
    fields.oob_score = nil
  else
    for index = 1, native.count(parts.trees) do
      fields.trees[index] = native.write(parts.trees, index, fields.sparse)
    end
  end
  return fields, (fields.sparse or fields.routes_missing) and 2 or 1
end

---@param order? integer[]
---@param count integer
---@return boolean
local function is_permutation(order, count)
  local seen = {}
  for _, class in ipairs(order or {}) do
    if class > count or seen[class] then
      return false
    end
    seen[class] = true
  end
  return #(order or {}) == count and (order ~= nil) == (count > 0)
end

---@class (private) moonlab.tree.Kind
---@field name string
---@field report fun(model: any): string
---@field of fun(parts: moonlab.tree.Parts): table Makes a model that was loaded.
---@field most_trees? integer
---@field tree_schema? fun(schema: moonlab.Schema): moonlab.Schema
---@field saved? table<string, moonlab.OptionType> Fields of its own.
---@field optional? table<string, moonlab.OptionType>

---@param fields table Checked.
---@param kind moonlab.tree.Kind
---@return moonlab.tree.Parts
local function parts_of(fields, kind)
  local schema = encoding.restore_schema(fields.schema)
  local classes = schema.task == "classify" and #schema.classes or 0
  store.expect(schema.target and is_permutation(fields.order, classes), "its classes do not fit its target")
  local tree_schema = kind.tree_schema and kind.tree_schema(schema)
  local criterion_fits = ((tree_schema or schema).task == "regress") == (fields.criterion == "variance")
  store.expect(criterion_fits, "its classes do not fit its target")
  store.expect(#fields.trees > 0 and #fields.trees <= kind.most_trees, ("it holds %d trees"):format(#fields.trees))
  local trees, damage = native.read(tree_schema or schema, fields.trees, fields.share_gaps, fields.sparse)
  store.expect(trees, damage)
  local live = { schema = schema, tree_schema = tree_schema, trees = trees, share_missing = fields.share_gaps }
  return options.merge(fields, live)
end

---Defines a kind of model that is made of trees.
---@param kind moonlab.tree.Kind
---@return table class
function M.define(kind)
  return protocol.define({
    name = kind.name,
    report = kind.report,
    places_note = true,
    predict = M.predict,
    predictor = predictor,
    probabilities = probabilities,
    saved = options.merge(SAVED, kind.saved),
    optional = options.merge(OPTIONAL, kind.optional),
    fields = fields_of,
    restore = function(fields)
      return kind.of(parts_of(fields, kind))
    end,
  })
end

return M
