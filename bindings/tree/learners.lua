-- Each learner's options, as settings of the one grower.
local Forest = require("moonlab.tree.forest")
local Tree = require("moonlab.tree.tree")
local errors = require("moonlab.support.errors")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.tree.Options
---@field depth? integer The most tests on a path; no limit by default.
---@field min_leaf? number The rows that two branches of a split must each get; 1, and 2 for c45.
---@field min_gain? number A node whose chosen split gains less becomes a leaf; 0.
---@field missing? "share"|"heaviest" Where a row with a gap goes: down every branch in part (id3, c45), or down one.
---@field seconds? number After this long, what is not yet split becomes a leaf.
---@field threads? integer No result depends on it.

---@class moonlab.tree.Id3Options: moonlab.tree.Options
---@field significance? number Prunes the last splits that fail a χ² test at this level, such as 0.05.
---@field trace? boolean Records the growth in `trace`.

---@class moonlab.tree.C45Options: moonlab.tree.Options
---@field prune? boolean True by default.
---@field confidence? number Up to 0.5; the lower, the more is pruned. 0.25 by default.
---@field raising? boolean Whether pruning may put a node's heaviest branch in its place; true.
---@field trace? boolean Records the growth and the pruning in `trace`.

---@class moonlab.tree.CartOptions: moonlab.tree.Options
---@field task? "classify"|"regress" What to do with a target of numbers.
---@field criterion? "gini"|"entropy"|"variance" By default "gini" for classes and "variance" for numbers.
---@field alpha? number The price of a leaf in cost-complexity pruning; 0 prunes nothing.
---@field identifiers? boolean Also tests categories that all but name their rows; false.
---@field trace? boolean Records the growth and the pruning in `trace`.

---@class moonlab.tree.ForestOptions: moonlab.tree.Options
---@field task? "classify"|"regress" What to do with a target of numbers.
---@field criterion? "gini"|"entropy"|"variance" By default "gini" for classes and "variance" for numbers.
---@field alpha? number The price of a leaf in cost-complexity pruning; 0 prunes nothing.
---@field identifiers? boolean Also tests categories that all but name their rows; false.
---@field trees? integer 100 by default.
---@field features? integer|"sqrt"|"third"|"all" Attributes drawn at a node; "sqrt" for classes, "third" for numbers.
---@field bootstrap? boolean Whether each tree learns from rows drawn with replacement; true.
---@field seed? integer Makes the same forest in every run.

---@class moonlab.tree.GainsOptions
---@field where? table<string, any> Only the rows with these values.
---@field criterion? "entropy"|"gini"|"variance" "entropy" by default; "variance" is for a target of numbers.

local MISSING = { "share", "heaviest" }
local CRITERION = options.choice({ "gini", "entropy", "variance" })

local COMMON = {
  depth = options.integer(0),
  min_leaf = options.number(1, nil, 1),
  min_gain = options.number(0),
  missing = options.choice(MISSING, "share"),
  seconds = options.seconds,
  threads = options.threads,
}
local TRACED = { trace = options.boolean(false) }
local BINARY = {
  task = models.task,
  criterion = CRITERION,
  alpha = options.number(0),
  identifiers = options.boolean(false),
  missing = options.choice(MISSING, "heaviest"),
}

---@param most number
---@param default? number
---@return moonlab.OptionType
local function above_zero(most, default)
  return options.custom("a number above 0 and up to " .. most, function(value)
    return type(value) == "number" and value > 0 and value <= most
  end, default)
end

local ID3 = options.merge(COMMON, TRACED, { significance = above_zero(1) })
local C45 = options.merge(COMMON, TRACED, {
  min_leaf = options.number(1, nil, 2),
  prune = options.boolean(true),
  confidence = above_zero(0.5, 0.25),
  raising = options.boolean(true),
})
local CART = options.merge(COMMON, TRACED, BINARY)
local FOREST = options.merge(COMMON, BINARY, {
  trees = options.integer(1, native.MOST_TREES, 100),
  features = options.either(options.integer(1), options.choice({ "sqrt", "third", "all" })),
  bootstrap = options.boolean(true),
  seed = options.seed,
})
local GAINS = { where = options.table({}), criterion = CRITERION }

local FEW_VALUES = 12

---Two groups of names or ticket numbers fit any target, and say nothing about a new row.
---@param schema moonlab.Schema
---@param rows moonlab.Dataset
---@return table<string, true>? names The categories whose many values stand in under two rows each, on average.
local function find_identifiers(schema, rows)
  local found = {}
  for _, input in ipairs(schema.inputs) do
    if input.levels and #input.levels > FEW_VALUES then
      local seen, distinct, known = {}, 0, 0
      for row, value in next, rows:column(input.name) do
        if row ~= "n" then
          distinct, known = distinct + (seen[value] and 0 or 1), known + 1
          seen[value] = true
        end
      end
      found[input.name] = distinct > FEW_VALUES and known < 2 * distinct or nil
    end
  end
  return next(found) and found
end

---@param schema moonlab.Schema
---@param rows moonlab.Dataset
---@param order? integer[]
---@param answers table<integer, number> For some rows: a number, or a class counted from 0.
---@return number?
local function score_out_of_bag(schema, rows, order, answers)
  if next(answers) == nil then
    return nil
  end
  local answered, predictions, classes = {}, {}, schema.classes or {}
  for row = 1, #rows do
    if answers[row] then
      answered[#answered + 1], predictions[#answered + 1] = row, answers[row]
      if order then
        predictions[#answered] = classes[order[answers[row] + 1]]
      end
    end
  end
  return models.score(schema, #answered == #rows and rows or rows:subset(answered), predictions)
end

---@param caller string
---@param schema moonlab.Schema
---@param rows moonlab.Dataset
---@param settings table
---@return moonlab.tree.Parts
local function grow(caller, schema, rows, settings)
  local regress = schema.task == "regress"
  settings.criterion = settings.criterion or (regress and "variance" or "gini")
  if regress ~= (settings.criterion == "variance") then
    local wording = '%s: the criterion "%s" is for %s, and "%s" is read as %s. Leave it out, or change `task`.'
    local wanted, found = regress and "classes" or "numbers", regress and "numbers" or "classes"
    errors.raise(wording, caller, settings.criterion, wanted, schema.target, found)
  end
  settings.share_gaps = settings.missing == "share"
  -- C4.5 keeps the order in which a file declares its classes.
  settings.first_seen = settings.method ~= "c45" or rows:type(schema.target) ~= "category"
  settings.ignored = settings.identifiers == false and find_identifiers(schema, rows) or nil
  local events = settings.trace and {} or nil
  local trees, order, late, out_of_bag = native.grow(schema, rows, settings, events)
  return {
    schema = schema,
    trees = trees,
    order = order,
    method = settings.method,
    criterion = settings.criterion,
    min_leaf = settings.min_leaf,
    ignored = settings.ignored,
    share_gaps = settings.share_gaps,
    threads = settings.threads,
    oob_score = score_out_of_bag(schema, rows, order, out_of_bag),
    late = late,
    data = rows,
    events = events,
  }
end

---@param method "id3"|"c45"|"cart"
---@param description table<string, moonlab.OptionType>
---@return fun(dataset: moonlab.Dataset, options?: table): moonlab.tree.Tree
local function tree_learner(method, description)
  local caller = "tree." .. method
  return models.learner(caller, description, function(dataset, settings)
    settings.method, settings.confidence = method, settings.prune and settings.confidence or nil
    if method ~= "cart" then
      settings.task, settings.criterion = "classify", "entropy"
    end
    local schema, rows = models.schema(caller, dataset, settings.task)
    return Tree.of(grow(caller, schema, rows, settings), 1)
  end)
end

M.id3 = tree_learner("id3", ID3)
M.c45 = tree_learner("c45", C45)
M.cart = tree_learner("cart", CART)

M.forest = models.learner("tree.forest", FOREST, function(dataset, settings)
  local schema, rows = models.schema("tree.forest", dataset, settings.task)
  local count = #schema.inputs
  local named = { sqrt = math.floor(math.sqrt(count)), third = count // 3, all = count }
  local features = named[settings.features or (schema.task == "regress" and "third" or "sqrt")] or settings.features
  if features > count then
    errors.raise("tree.forest: features is %d, and the dataset has only %d attributes.", features, count)
  end
  settings.method, settings.features = "cart", math.max(features, 1)
  return Forest.of(grow("tree.forest", schema, rows, settings))
end)

---@param dataset moonlab.Dataset
---@param where table<string, any>
---@return moonlab.Dataset
local function rows_where(dataset, where)
  for _, name in ipairs(errors.names(where)) do
    local column, kept = dataset:column(name), {}
    local is_category = dataset:type(name) == "category"
    local wanted = is_category and tostring(where[name]) or where[name]
    for row = 1, #dataset do
      if column[row] ~= nil and (is_category and tostring(column[row]) or column[row]) == wanted then
        kept[#kept + 1] = row
      end
    end
    if #kept == 0 then
      local hint = is_category and errors.nearest(wanted, dataset:levels(name) or {})
      hint = hint and hint ~= wanted and (' Did you mean "%s"?'):format(hint) or ""
      errors.raise("tree.gains: no row is left where %s = %s.%s", name, tostring(wanted), hint)
    end
    dataset = dataset:subset(kept)
  end
  return dataset
end

---@param dataset moonlab.Dataset
---@param given? moonlab.tree.GainsOptions
---@return table<string, number>
function M.gains(dataset, given)
  options.argument("tree.gains", "the first argument", dataset, models.dataset)
  local settings = options.check("tree.gains", given, GAINS)
  if #errors.names(settings.where) == 0 and next(settings.where) ~= nil then
    errors.raise('tree.gains: where is written { attribute = value }, as in { Patrons = "Full" }.')
  end
  local regress = settings.criterion == "variance"
  local task = regress and "regress" or "classify"
  local schema, rows = models.schema("tree.gains", rows_where(dataset, settings.where), task)
  local stump = { method = regress and "cart" or "id3", criterion = settings.criterion or "entropy", depth = 0 }
  local gains = Tree.of(grow("tree.gains", schema, rows, stump), 1):gains()
  for name in next, settings.where do
    gains[name] = nil
  end
  return gains
end

return M
