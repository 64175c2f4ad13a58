-- Which columns a model relies on: how much its score falls when one is shuffled.
local columns = require("moonlab.data.columns")
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local folds = require("moonlab.learn.judging.folds")
local kinds = require("moonlab.support.kinds")
local metrics = require("moonlab.learn.judging.metrics")
local native = require("moonlab.native.data")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local text = require("moonlab.support.text")

local COLUMNS_SHOWN = 30

-- Gains and losses that cancel leave less than this share of the score.
local ROUNDING = 1e-14

---@class moonlab.learn.ColumnImportance
---@field column string
---@field mean number How much worse the score is with this column shuffled.
---@field deviation number Over the shuffles.
---@field drops number[] For each shuffle.

---@class moonlab.learn.Importance: moonlab.Outcome
---@field [integer] moonlab.learn.ColumnImportance The most important first.
---@field by_name table<string, number> Each column's mean.
---@field score number With nothing shuffled.
---@field measure string What is scored.
local Importance = kinds.define("learn.Importance", function(importance)
  local rows = {}
  for i = 1, math.min(#importance, COLUMNS_SHOWN) do
    rows[i] = { importance[i].column, importance[i].mean, importance[i].deviation }
  end
  return ("%s %s with nothing shuffled%s\n%s%s"):format(
    importance.measure,
    text.number(importance.score),
    importance.reason and folds.LATE or "",
    text.table({ "shuffled", "worse by", "deviation" }, rows),
    #importance > #rows and "\n..." or ""
  )
end)

---@param caller string
---@param model any
---@param d moonlab.Dataset
---@param wanted? string[]
---@return string[]
local function columns_to_shuffle(caller, model, d, wanted)
  local all, names, passed_over = d.columns, {}, { [d.target] = true }
  if not wanted and type(model) == "table" then
    for _, name in ipairs(model.ignored or {}) do
      passed_over[name] = true
    end
  end
  for _, place in ipairs(columns.find_all(caller, all, wanted or all)) do
    if wanted and all[place] == d.target then
      errors.raise('%s: "%s" is the target, which no model reads.', caller, d.target)
    elseif not passed_over[all[place]] then
      passed_over[all[place]] = true
      table.insert(names, all[place])
    end
  end
  return names
end

declare.algorithm({
  name = "learn.importance",
  help = "Permutation importance: how much worse a trained model scores when one column is shuffled.\n"
    .. "Give it rows that the model has not seen. Columns that say the same thing hide one another.",
  example = [[
local training, test = data.load("iris"):split(0.6, { seed = 1 })
print(learn.importance(learn.bayes(training), test))]],
  takes = { { "model", "table|function", "A model, or a function of a row." }, folds.TAKES[2] },
  options = options.merge(metrics.OPTIONS, {
    columns = columns.NAMES:describe("Those to shuffle; by default, all the inputs."),
    repeats = options.integer(1, 1000000, 5):describe("Shuffles of each column."),
    task = encoding.task,
    seed = options.seed,
  }),
  gives = "moonlab.learn.Importance",
  run = function(model, d, settings)
    local caller, deadline = "learn.importance", core.clock() + (settings.seconds or math.huge)
    local rows, schema = metrics.test_rows(caller, model, d, settings.task or metrics.task_of(settings))
    local metric, draw = metrics.choose(caller, settings, schema, rows), core.generator(settings.seed or core.random(0))
    local function score_on(test)
      return metric.of(metrics.ask(caller, model, test, schema, metric.reads))
    end
    local names = columns_to_shuffle(caller, model, rows, settings.columns)
    local importance = { score = score_on(rows), measure = metric.title, by_name = {} }
    local bar <close> = progress.new(#names * settings.repeats, "shuffles")
    for place, name in ipairs(names) do
      local column, drops = rows:select(name), {}
      while #drops < settings.repeats and not importance.reason do
        local score = score_on(native.with_column(rows, column:shuffle({ seed = draw(0) })))
        table.insert(drops, metric.is_loss and score - importance.score or importance.score - score)
        bar:show((place - 1) * settings.repeats + #drops)
        local is_last = place == #names and #drops == settings.repeats
        if not is_last and core.clock() >= deadline then
          importance.reason = "seconds"
        end
      end
      if drops[1] then
        local estimate = folds.estimate(drops)
        if math.abs(estimate.mean) < ROUNDING * math.abs(importance.score) then
          estimate.mean = 0.0
        end
        importance[place] = { column = name, mean = estimate.mean, deviation = estimate.deviation or 0, drops = drops }
        importance.by_name[name] = estimate.mean
      end
    end
    core.sort(importance, function(a, b)
      return a.mean > b.mean
    end)
    return setmetatable(importance, Importance)
  end,
})
