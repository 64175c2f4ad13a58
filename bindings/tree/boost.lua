-- Gradient boosting: each tree corrects a part of what the trees before it got wrong.
local columns = require("moonlab.data.columns")
local data = require("moonlab.native.data")
local encoding = require("moonlab.model.encoding")
local ensemble = require("moonlab.tree.ensemble")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local LISTS = { loss = "losses", validation_loss = "validation_losses" }
local HELD_OUT, PATIENCE = 0.1, 10

---@class moonlab.tree.Round
---@field kind? "round" In a trace.
---@field round integer From 1.
---@field loss number On the training rows: the mean log loss for classes, or the mean squared error.
---@field validation_loss? number The same on the validation rows.

---@param boosted moonlab.tree.Boost
---@return string
function M.loss_name(boosted)
  return boosted.classes and "log loss" or "mean squared error"
end

---@param boosted moonlab.tree.Boost
---@return string
local function report(boosted)
  local last = boosted.history[boosted.rounds]
  local lines = {
    ("After %s, the %s is %s on the training rows%s."):format(
      text.count(boosted.rounds, "round"),
      M.loss_name(boosted),
      text.number(last.loss),
      last.validation_loss and (" and %s on the validation rows"):format(text.number(last.validation_loss)) or ""
    ),
  }
  if #boosted.history > boosted.rounds then
    local dropped = text.count(#boosted.history - boosted.rounds, "more round")
    lines[2] = ("Left out: %s, in which the validation loss fell no further."):format(dropped)
  end
  return ensemble.report(boosted, "Gradient boosting", table.unpack(lines))
end

---The schema of the trees, which predict numbers whatever the target holds.
---@param schema moonlab.Schema
---@return moonlab.Schema
local function tree_schema(schema)
  if schema.task == "regress" then
    return schema
  end
  local fields = options.merge(schema:fields(), { target = { name = schema.target, type = "number" } })
  return encoding.restore_schema(fields)
end

---It adds its trees' numbers to `starts`. For classes the sums are log-odds.
---@class moonlab.tree.Boost: moonlab.tree.Ensemble
---@field rounds integer Those that it kept. With more than two classes, a round has a tree for each.
---@field starts number[] The sums before any tree: one, or one for each class.
---@field history moonlab.tree.Round[] The losses after each round, also those that early stopping left out.
---@field trace? moonlab.tree.Round[] With `trace = true`: the same, as events.
local Boost = ensemble.define({
  name = "tree.Boost",
  report = report,
  tree_schema = tree_schema,
  saved = { learned = options.integer(0), starts = ensemble.FIGURES, losses = ensemble.FIGURES },
  optional = { validation_losses = ensemble.FIGURES },
  of = function(parts)
    local outputs, count = parts.learned > 2 and parts.learned or 1, native.count(parts.trees)
    ensemble.check_learned(parts)
    store.expect(#parts.starts == outputs and count % outputs == 0, "its trees do not fit its classes")
    local are_paired = #(parts.validation_losses or parts.losses) == #parts.losses
    store.expect(#parts.losses >= count // outputs and are_paired, "a round has no loss")
    return M.of(parts)
  end,
})

---The model as it was after its first rounds.
---@param rounds integer
---@return moonlab.tree.Boost
function Boost:head(rounds)
  return M.of(ensemble.first_rounds(self, rounds, LISTS))
end

---The losses after each round.
---@return string
function Boost:table()
  local rows, is_validated = {}, self.history[1].validation_loss ~= nil
  for round, figures in ipairs(self.history) do
    rows[round] = { round, figures.loss, figures.validation_loss }
  end
  if #rows > self.rounds then
    rows[self.rounds][4] = "<- kept"
  end
  local loss = M.loss_name(self)
  return text.table(is_validated and { "round", loss, "validation", "" } or { "round", loss }, rows)
end

---@param parts moonlab.tree.Parts
---@return moonlab.tree.Boost
function M.of(parts)
  local boosted = ensemble.new(parts)
  boosted.rounds, boosted.starts = native.count(parts.trees) // #parts.starts, options.merge(parts.starts)
  boosted.history, boosted.trace = ensemble.history(parts, LISTS), parts.trace
  return setmetatable(boosted, Boost)
end

---Some rows, and what they weigh.
---@class (private) moonlab.tree.Weighted
---@field rows moonlab.Dataset
---@field row_weights? number[]

---@param all moonlab.tree.Weighted
---@param share number
---@param seed? integer
---@return moonlab.tree.Weighted training
---@return moonlab.tree.Weighted validation
local function hold_out(all, share, seed)
  local rows, weights = all.rows, all.row_weights
  if #rows < 2 then
    errors.raise("tree.boost: it takes 2 rows or more to hold some out for validation.")
  end
  if not weights then
    local training, validation = rows:split(1 - share, { seed = seed })
    return { rows = training }, { rows = validation }
  end
  local name = columns.unused("weight", columns.index("tree.boost", rows.columns))
  local weighted = rows:derive(name, function(_, number)
    return weights[number]
  end)
  local training, validation = weighted:split(1 - share, { seed = seed })
  return { rows = training, row_weights = training:column(name) },
    { rows = validation, row_weights = validation:column(name) }
end

---Validation rows are weighed as the training rows are, as far as they can be.
---@param descriptor moonlab.model.Learner
---@param schema moonlab.Schema
---@param settings table
---@return moonlab.tree.Weighted
local function given_validation(descriptor, schema, settings)
  local rows = require("moonlab.model.answers").scorable(settings.validation, schema.target)
  local weighing = { task = schema.task, class_weights = settings.class_weights }
  if settings.row_weights and data.find(rows, settings.row_weights) then
    weighing.row_weights = settings.row_weights
  end
  local kept, weights = require("moonlab.model.weights").take(descriptor, rows, weighing)
  return { rows = kept, row_weights = weights }
end

---Leaves of one row follow the noise, but a small table has no room for large ones.
---@param rows integer
---@return integer
local function default_min_leaf(rows)
  return math.max(1, math.min(rows // 40, 20))
end

local SHARE = options.custom("a share between 0 and 1", function(share)
  return type(share) == "number" and share > 0 and share < 1
end, nil, "number")

---@type moonlab.model.Learner
local descriptor
descriptor = {
  name = "tree.boost",
  help = "Gradient boosting, for classes or numbers: a sum of trees, each of which corrects those before it.",
  example = 'local m = tree.boost(data.load("iris"), { trees = 100, depth = 6, rate = 0.1 })\nprint(m)',
  weighs = "rows and classes",
  options = {
    trees = options.cap(1, 100, native.MOST_TREES):describe("The most rounds; with math.huge, until it is stopped."),
    depth = options.cap(1, 6):describe("The most tests on a path."),
    rate = model.above_zero(1, 0.1):describe("The share of each tree's correction that is taken."),
    min_leaf = options.integer(1):describe("The rows that each branch must get: a fortieth of all, from 1 up to 20."),
    penalty = options.number(0, 1e30, 1):describe("Shrinks the leaves' values, those of small leaves most."),
    sample = model.above_zero(1, 1):describe("The share of the rows that each round draws."),
    features = model.FEATURES:describe("Attributes drawn at a node; all by default."),
    bins = options.integer(2, 255, 255):describe("A number's values are put into at most this many ranges."),
    validation = options
      .either(encoding.dataset, SHARE)
      :describe("To judge each round by; or a share to hold out.", "moonlab.Dataset|number"),
    patience = options.cap(1):describe(
      "Stop after this many rounds with no better validation loss, and keep the best; 10 with `validation`."
    ),
    task = encoding.task,
    trace = options.boolean(false):describe("Records the rounds in `trace`, so that a page can step through them."),
    callback = ensemble.callback("moonlab.tree.Round"),
    seconds = options.seconds:describe("After this long, it keeps the rounds that are finished."),
    seed = options.seed,
    threads = options.threads,
  },
  gives = "moonlab.tree.Boost",
  run = function(d, settings, weights)
    local schema, rows = encoding.schema("tree.boost", d, settings.task, settings.identifiers)
    local training, validation = { rows = rows, row_weights = weights }, {}
    if encoding.is_dataset(settings.validation) then
      validation = given_validation(descriptor, schema, settings)
    elseif settings.validation or settings.patience then
      training, validation = hold_out(training, settings.validation or HELD_OUT, settings.seed)
    end
    local parts = {
      schema = schema,
      tree_schema = tree_schema(schema),
      data = rows,
      method = "cart",
      criterion = "variance",
      share_missing = false,
      routes_missing = true,
      threads = settings.threads,
    }
    settings.row_weights, settings.trees = training.row_weights, math.min(settings.trees, native.MOST_TREES)
    settings.min_leaf = settings.min_leaf or default_min_leaf(#training.rows)
    settings.features = settings.features and model.count_features("tree.boost", schema, settings.features)
    settings.patience = validation.rows and (settings.patience or PATIENCE)
    local listener = ensemble.listener(parts, LISTS, settings)
    parts.trees, parts.order, parts.learned, parts.late, parts.starts =
      native.boost(schema, training.rows, settings, listener, parts.tree_schema, validation.rows, validation)
    return M.of(parts)
  end,
}
learner.declare(descriptor)

return M
