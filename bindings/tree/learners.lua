-- Each learner's options, as settings of the one grower.
local Forest = require("moonlab.tree.forest")
local Tree = require("moonlab.tree.tree")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local scoring = require("moonlab.model.scoring")

---@param default "share"|"heaviest"
---@return moonlab.OptionType
local function missing(default)
  local help = "Where a row with a missing value goes: down every branch in part, or down one."
  return options.choice({ "share", "heaviest" }, default):describe(help)
end

local COMMON = {
  depth = options.cap(0):describe("The most tests on a path; no limit by default."),
  min_leaf = model.min_leaf(1),
  min_gain = options.number(0, nil, 0):describe("A node whose chosen split gains less becomes a leaf."),
  seconds = options.seconds:describe("After this long, what is not yet split becomes a leaf."),
  threads = options.threads,
}
local TRACE = options.boolean(false):describe("Records the growth and the pruning in `trace`.")
local QUINLAN = options.merge(COMMON, { missing = missing("share"), trace = TRACE })
local BINARY = options.merge(COMMON, {
  task = encoding.task,
  criterion = model.CRITERION:describe('By default "gini" for classes and "variance" for numbers.'),
  alpha = options.number(0, nil, 0):describe("The price of a leaf in cost-complexity pruning; 0 prunes nothing."),
  missing = missing("heaviest"),
})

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
  return scoring.of(schema, #answered == #rows and rows or rows:subset(answered), predictions)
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
  settings.share_missing = settings.missing == "share"
  -- C4.5 keeps the order in which a file declares its classes.
  settings.first_seen = settings.method ~= "c45" or rows:type(schema.target) ~= "category"
  if settings.depth == math.huge then
    settings.depth = nil
  end
  local events = settings.trace and {} or nil
  local trees, order, late, out_of_bag = native.grow(schema, rows, settings, events)
  return options.merge(settings, {
    schema = schema,
    trees = trees,
    order = order,
    oob_score = score_out_of_bag(schema, rows, order, out_of_bag),
    late = late,
    data = rows,
    events = events,
  })
end

---@param method "id3"|"c45"|"cart"
---@param fixed table Settings that are no options of this method.
---@return fun(d: moonlab.Dataset, settings: table, weights?: number[]): moonlab.tree.Tree
local function one_tree(method, fixed)
  local caller = "tree." .. method
  return function(d, given, weights)
    local settings = options.merge(given, fixed, { method = method })
    settings.row_weights = weights
    if not settings.prune then
      settings.confidence = nil
    end
    if fixed.task then
      encoding.refuse_amounts(caller, d)
    end
    local schema, rows = encoding.schema(caller, d, settings.task, settings.identifiers)
    return Tree.of(grow(caller, schema, rows, settings), 1)
  end
end

-- A forest keeps a bit for each row of each tree, and makes room for them before it starts.
local MOST_DRAWS = 1 << 30

local BY_ENTROPY = { task = "classify", criterion = "entropy" }

learner.declare({
  name = "tree.id3",
  help = "The textbook's tree: information gain, a branch for each value, thresholds for numbers.",
  example = 'local t = tree.id3(data.load("restaurant"), { trace = true })\nprint(t, t:table())',
  options = options.merge(QUINLAN, {
    significance = model
      .above_zero(1)
      :describe("Prunes the last splits that fail a χ² test at this level, such as 0.05."),
    identifiers = options.boolean(true):describe("As in the textbook, it also tests columns that only name the rows."),
  }),
  weighs = "rows and classes",
  gives = "moonlab.tree.Tree",
  run = one_tree("id3", BY_ENTROPY),
})

learner.declare({
  name = "tree.c45",
  help = "Quinlan's C4.5: gain ratio, rows with missing values shared among the branches, pessimistic pruning.",
  example = 'print(tree.c45(data.load("iris")):rules())',
  options = options.merge(QUINLAN, {
    min_leaf = model.min_leaf(2),
    prune = options.boolean(true):describe("Whether it prunes by pessimistic error."),
    confidence = model.above_zero(0.5, 0.25):describe("Up to 0.5; the lower, the more is pruned."),
    raising = options.boolean(true):describe("Whether pruning may put a node's heaviest branch in its place."),
  }),
  weighs = "rows and classes",
  gives = "moonlab.tree.Tree",
  run = one_tree("c45", BY_ENTROPY),
})

learner.declare({
  name = "tree.cart",
  help = "A binary tree for classes or for numbers, with cost-complexity pruning.",
  example = 'print(tree.cart(data.load("iris"), { depth = 2, criterion = "entropy" }))',
  options = options.merge(BINARY, { trace = TRACE }),
  weighs = "rows and classes",
  gives = "moonlab.tree.Tree",
  run = one_tree("cart", {}),
})

learner.declare({
  name = "tree.forest",
  help = "A random forest: binary trees on rows and attributes drawn at random, whose answers are averaged.",
  example = 'local f = tree.forest(data.load("iris"), { trees = 100, seed = 1 })\nprint(f.oob_score, f.importances)',
  options = options.merge(BINARY, {
    trees = options.cap(1, 100, native.MOST_TREES):describe("How many; with math.huge, as many as `seconds` allows."),
    features = model.FEATURES:describe('Attributes drawn at a node; "sqrt" for classes, "third" for numbers.'),
    bootstrap = options.boolean(true):describe("Whether each tree learns from rows drawn with replacement."),
    seed = options.seed,
  }),
  weighs = "rows and classes",
  gives = "moonlab.tree.Forest",
  run = function(d, settings, weights)
    local schema, rows = encoding.schema("tree.forest", d, settings.task, settings.identifiers)
    local features = settings.features or (schema.task == "regress" and "third" or "sqrt")
    settings.method, settings.features = "cart", model.count_features("tree.forest", schema, features)
    settings.row_weights = weights
    if settings.trees == math.huge then
      settings.trees = math.min(native.MOST_TREES, MOST_DRAWS // #rows + 100)
    end
    return Forest.of(grow("tree.forest", schema, rows, settings))
  end,
})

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
      local nearest, hint = is_category and errors.nearest(wanted, dataset:levels(name) or {}), ""
      if nearest and nearest ~= wanted then
        hint = (' Did you mean "%s"?'):format(nearest)
      end
      errors.raise("tree.gains: no row is left where %s = %s.%s", name, tostring(wanted), hint)
    end
    dataset = dataset:subset(kept)
  end
  return dataset
end

declare.call({
  name = "tree.gains",
  help = "The information gain of each attribute, in bits; for a number, at its best threshold.",
  example = 'print(tree.gains(data.load("restaurant"), { where = { Patrons = "Full" } }))',
  takes = { { "dataset", encoding.dataset } },
  options = {
    where = options.table():describe("Only the rows with these values.", "table<string, any>"),
    criterion = model.CRITERION:describe('"entropy" by default; "variance" is for a target of numbers.'),
  },
  gives = "table<string, number>",
  run = function(dataset, settings)
    local where, regress = settings.where or {}, settings.criterion == "variance"
    if #errors.names(where) == 0 and next(where) ~= nil then
      errors.raise('tree.gains: where is written { attribute = value }, as in { Patrons = "Full" }.')
    end
    local task = regress and "regress" or "classify"
    local schema, rows = encoding.schema("tree.gains", rows_where(dataset, where), task, true)
    local stump = { method = regress and "cart" or "id3", criterion = settings.criterion or "entropy", depth = 0 }
    local gains = Tree.of(grow("tree.gains", schema, rows, stump), 1):gains()
    for name in next, where do
      gains[name] = nil
    end
    return gains
  end,
})

declare.call({
  name = "tree.new",
  help = "A tree written by hand. A test is `{ attribute, value = branch, ... }`, or for a number\n"
    .. "`{ attribute, threshold, branch_up_to, branch_above }`. A branch is another test or an answer.",
  example = [[
local t = tree.new({ "Rain", yes = "bus", no = { "km", 3, "walk", "bike" } }, { target = "Way" })
print(t:predict{ Rain = "no", km = 5 }, t:examples(10))]],
  takes = { { "root", "moonlab.tree.Branch" } },
  options = {
    target = options.string():describe('The name of what it predicts; that of `like`, or "class".'),
    task = options.choice({ "classify", "regress" }, "classify"):describe("What answers that are numbers mean."),
    like = encoding.dataset:describe("Gives the attributes, with their values and ranges."),
    attributes = options
      .table({})
      :describe("More of them, or of their values: a list, or `{ min =, max = }`.", "table<string, table>"),
  },
  gives = "moonlab.tree.Tree",
  run = function(root, settings)
    return require("moonlab.tree.written").new(root, settings)
  end,
})
