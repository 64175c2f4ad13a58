-- AdaBoost: each tree learns from rows that weigh more where the trees before it were wrong.
local encoding = require("moonlab.model.encoding")
local ensemble = require("moonlab.tree.ensemble")
local learner = require("moonlab.model.learner")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local splits = require("moonlab.tree.splits")
local store = require("moonlab.model.store")
local text = require("moonlab.support.text")

local M = {}

local LISTS = { error = "errors", vote = "votes", accuracy = "accuracies" }
local MOST_ROWS_SHOWN, MOST_ROUNDS_SHOWN = 30, 10

---@class moonlab.tree.Vote
---@field round integer From 1.
---@field error number The weight of the rows that its tree got wrong, as a share of all.
---@field vote number What its tree's answer counts for.
---@field accuracy number Of the trees so far, on the training rows.

---@class moonlab.tree.WeightedRound: moonlab.tree.Vote
---@field kind? "round" In a trace.
---@field weights number[] Those of the training rows when its tree was grown. They add up to 1.
---@field wrong integer[] The rows that its tree got wrong.

---@param boosted moonlab.tree.AdaBoost
---@return string
local function report(boosted)
  local last = boosted.history[boosted.rounds]
  local lines = { ("Accuracy on the training rows: %.4f"):format(last.accuracy) }
  if last.error == 0 then
    lines[2] = "It stopped at a tree that made no mistake."
  elseif boosted.parts.ended then
    lines[2] = "It stopped at a tree that was no better than chance. Deeper trees may be: try a larger depth."
  end
  return ensemble.report(boosted, "AdaBoost", table.unpack(lines))
end

---Each tree votes for one class, and counts for more the fewer mistakes it made.
---@class moonlab.tree.AdaBoost: moonlab.tree.Ensemble
---@field rounds integer One for each tree.
---@field history moonlab.tree.Vote[] The figures of each round.
---@field trace? moonlab.tree.WeightedRound[] With `trace = true`: those, and the rows' weights.
local AdaBoost = ensemble.define({
  name = "tree.AdaBoost",
  report = report,
  saved = {
    learned = options.integer(1),
    errors = ensemble.FIGURES,
    votes = ensemble.FIGURES,
    accuracies = ensemble.FIGURES,
  },
  optional = { ended = options.boolean() },
  of = function(parts)
    local count = native.count(parts.trees)
    ensemble.check_learned(parts)
    store.expect(#parts.votes == count and #parts.errors == count and #parts.accuracies == count, "a round has no tree")
    return M.of(parts)
  end,
})

---The model as it was after its first rounds.
---@param rounds integer
---@return moonlab.tree.AdaBoost
function AdaBoost:head(rounds)
  return M.of(ensemble.first_rounds(self, rounds, LISTS))
end

---A stump in words, or else the size of the tree and its first test.
---@param tree moonlab.tree.Tree
---@return string
function M.describe(tree)
  local root = tree.root
  if not root.attribute then
    return "always " .. splits.word(root.prediction)
  elseif tree.depth > 1 then
    return ("%s, from %s"):format(text.count(tree.leaves, "leaf", "leaves"), splits.word(root.attribute))
  end
  local first, second = root.children[1], root.children[2]
  local test = first.condition
  if root.threshold then
    test = ("%s <= %s"):format(splits.word(root.attribute), text.number(root.threshold, 6))
  end
  return ("if %s then %s else %s"):format(test, splits.word(first.prediction), splits.word(second.prediction))
end

---@param boosted moonlab.tree.AdaBoost
---@param trace moonlab.tree.WeightedRound[]
---@return string
local function weights_table(boosted, trace)
  local header, rows, targets = { "row", boosted.target }, {}, boosted.data:column(boosted.target)
  for row = 1, math.min(#boosted.data, MOST_ROWS_SHOWN) do
    rows[row] = { row, splits.word(targets[row]) }
  end
  for round = 1, math.min(#trace, MOST_ROUNDS_SHOWN) do
    header[round + 2] = "round " .. round
    for row, cells in ipairs(rows) do
      cells[round + 2] = ("%.4f"):format(trace[round].weights[row])
    end
    for _, row in ipairs(trace[round].wrong) do
      if rows[row] then
        rows[row][round + 2] = rows[row][round + 2] .. "*"
      end
    end
  end
  local is_cut = #rows < #boosted.data or #trace > MOST_ROUNDS_SHOWN
  return "The weights that each tree learned from; * marks a row that it got wrong.\n"
    .. text.table(header, rows)
    .. (is_cut and "\n... the rest are in .trace" or "")
end

---Each round's tree, error and vote. With `trace = true`, also the rows' weights.
---@return string
function AdaBoost:table()
  local rows = {}
  for round, figures in ipairs(self.history) do
    rows[round] = { round, M.describe(self.trees[round]), figures.error, figures.vote, figures.accuracy }
  end
  local rounds = text.table({ "round", "tree", "error", "vote", "accuracy" }, rows)
  return self.trace and rounds .. "\n\n" .. weights_table(self, self.trace) or rounds
end

---@param parts moonlab.tree.Parts
---@return moonlab.tree.AdaBoost
function M.of(parts)
  local boosted = ensemble.new(parts)
  boosted.rounds, boosted.history, boosted.trace = #parts.votes, ensemble.history(parts, LISTS), parts.trace
  return setmetatable(boosted, AdaBoost)
end

---A stump can name only two classes, and with many it learns little.
---@param rows moonlab.Dataset
---@return integer
local function default_depth(rows)
  return math.max(1, math.ceil(math.log(#rows:count(rows.target), 2)))
end

learner.declare({
  name = "tree.adaboost",
  help = "AdaBoost: small trees that vote, each grown with more weight on the rows that the others got wrong.",
  example = 'local m = tree.adaboost(data.load("restaurant"), { trees = 5, trace = true })\nprint(m, m:table())',
  weighs = "rows and classes",
  options = {
    trees = options.cap(1, 50, native.MOST_TREES):describe("The most rounds; with math.huge, as `seconds` allows."),
    depth = options.cap(1):describe("The most tests on a path: 1 for two classes, and for more, enough to name each."),
    rate = model.above_zero(2, 1):describe("Multiplies each vote. Below 1, it learns more slowly."),
    min_leaf = model.min_leaf(1),
    criterion = options.choice({ "gini", "entropy" }, "gini"):describe("What the trees choose their tests by."),
    trace = options.boolean(false):describe("Records each round's weights in `trace`."),
    callback = ensemble.callback("moonlab.tree.WeightedRound"),
    seconds = options.seconds:describe("After this long, it keeps the rounds that are finished."),
    threads = options.threads,
  },
  gives = "moonlab.tree.AdaBoost",
  run = function(d, settings, weights)
    encoding.refuse_amounts("tree.adaboost", d)
    local schema, rows = encoding.schema("tree.adaboost", d, "classify", settings.identifiers)
    local parts = {
      schema = schema,
      data = rows,
      method = "cart",
      criterion = settings.criterion,
      share_missing = false,
      min_leaf = settings.min_leaf,
      threads = settings.threads,
    }
    settings.method, settings.row_weights = "cart", weights
    settings.trees = math.min(settings.trees, native.MOST_TREES)
    settings.depth = settings.depth or default_depth(rows)
    if settings.depth == math.huge then
      settings.depth = nil
    end
    settings.shows_rows = settings.trace or settings.callback ~= nil
    local listener = ensemble.listener(parts, LISTS, settings)
    parts.trees, parts.order, parts.learned, parts.late = native.adaboost(schema, rows, settings, listener)
    local ended_by_itself = #parts.votes < settings.trees and not (parts.late or parts.stopped)
    parts.ended = ended_by_itself or parts.votes[1] == 0
    return M.of(parts)
  end,
})

return M
