-- Choosing a learner's options by cross-validation.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local folds = require("moonlab.learn.judging.folds")
local kinds = require("moonlab.support.kinds")
local learner = require("moonlab.model.learner")
local metrics = require("moonlab.learn.judging.metrics")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local trials = require("moonlab.learn.trials")

local MOST_TRIALS, TRIALS_SHOWN = 100000, 12

-- The rest of a time limit is kept for training the chosen model on all the rows.
local SHARE_FOR_SEARCH = 0.8

local VALUES = options.custom("a list of the values to try, such as { 1, 3, 5 }", function(values)
  return options.list(options.any()).accepts(values) and #values > 0
end, nil, "any[]")

---@class moonlab.learn.Trial
---@field options table<string, any> One value from each of the grid's lists.
---@field mean number Its score, as `cross_validate` gives it.
---@field scores number[] For each fold.
---@field deviation number Of those.
---@field low? number With `high`, the mean's 95% interval.
---@field high? number The upper end.
---@field training? number In a validation curve, the mean score on the training rows.
---@field value? any In a validation curve, that of its option.

---@param value any
---@return string|number
local function cell_of(value)
  if type(value) == "number" or type(value) == "string" then
    return value
  end
  return learner.name_of(value) or show.brief(value)
end

---Refuses a wrong name or value before any model is trained.
---@param caller string
---@param train function
---@param grid table<string, any[]>
---@return string[] names
local function check_grid(caller, train, grid)
  local facts, shape = learner.facts_of(train), debug.getinfo(train, "u")
  if not facts and shape.nparams < 2 and not shape.isvararg then
    errors.raise("%s: your learner must take the options too: function(d, options).", caller)
  end
  local names = {}
  for name, values in core.pairs(grid) do
    if type(name) ~= "string" then
      errors.raise("%s: the grid names each option, as in grid = { depth = { 2, 4, 8 } }.", caller)
    end
    table.insert(names, name)
    for _, value in ipairs(options.argument(caller, ("the grid's %s"):format(name), values, VALUES)) do
      if facts then
        train({ [name] = value })
      end
    end
  end
  if #names == 0 then
    errors.raise("%s: give the values to try, as in grid = { depth = { 2, 4, 8 } }.", caller)
  end
  return names
end

---The places of `count` different cells among `size`, in a random order: Fisher and Yates's shuffle, cut short.
---@param size integer
---@param count integer
---@param random fun(least: integer, most: integer): integer
---@return integer[]
local function sample_places(size, count, random)
  local places, moved = {}, {}
  for i = 1, count do
    local other = random(i, size)
    places[i], moved[other] = moved[other] or other, moved[i] or i
  end
  return places
end

---The grid's combinations, with the last name varying fastest; or some of them, drawn at random.
---@param caller string
---@param names string[]
---@param settings { grid: table<string, any[]>, tries?: number, seed: integer }
---@return table<string, any>[]
local function combinations(caller, names, settings)
  local size = 1.0
  for _, name in ipairs(names) do
    size = size * #settings.grid[name]
  end
  local count = math.min(size, settings.tries or size)
  if count > MOST_TRIALS or size > 2 ^ 53 then
    local wording = "%s: the grid has %s combinations, and at most %s are tried. Shorten it, or give tries = 100."
    errors.raise(wording, caller, text.number(size), text.number(MOST_TRIALS))
  end
  local drawn = count < size and sample_places(math.floor(size), math.floor(count), core.generator(settings.seed + 1))
  local all = {}
  for i = 1, math.floor(count) do
    local rest, chosen = (drawn and drawn[i] or i) - 1, {}
    for place = #names, 1, -1 do
      local values = settings.grid[names[place]]
      chosen[names[place]], rest = values[rest % #values + 1], rest // #values
    end
    all[i] = chosen
  end
  return all
end

---@param train function
---@param grid table<string, any[]>
---@return function[] functions The learner, and any that are among the values.
local function functions_in(train, grid)
  local found = { train }
  for _, values in next, grid do
    for _, value in ipairs(values) do
      if type(value) == "function" then
        table.insert(found, value)
      end
    end
  end
  return found
end

---Cross-validates each combination.
---@param caller string
---@param train function
---@param d moonlab.Dataset
---@param settings table With a seed.
---@param scores_training? boolean
---@return table result The trials as a list, with `names`, `measure` and `reason`.
---@return moonlab.learn.Trial best The first of those that score best.
local function search(caller, train, d, settings, scores_training)
  local names = check_grid(caller, train, settings.grid)
  local all = combinations(caller, names, settings)
  local results = folds.validate(caller, all, d, settings, {
    training = scores_training,
    parts = functions_in(train, settings.grid),
    learner_of = function(chosen)
      return learner.with_options(train, chosen)
    end,
  })
  local first, best = results[1], nil
  local found = { names = names, measure = first.measure, reason = first.reason, _metric = first._metric }
  for i, result in ipairs(results) do
    found[i] = { options = all[i], mean = result.mean, scores = result.scores, deviation = result.deviation }
    found[i].low, found[i].high, found[i].training = result.low, result.high, result._training
    if not best or folds.is_better(first._metric, result.mean, best.mean) then
      best = found[i]
    end
  end
  return found, assert(best)
end

---@param tuning moonlab.learn.Tuning
---@return string
local function tuning_text(tuning)
  local ranked, rows, best = table.move(tuning, 1, #tuning, 1, {}), {}, {}
  core.sort(ranked, function(a, b)
    return folds.is_better(tuning._metric, a.mean, b.mean)
  end)
  for i = 1, math.min(#ranked, TRIALS_SHOWN) do
    rows[i] = {}
    for place, name in ipairs(tuning.names) do
      rows[i][place] = cell_of(ranked[i].options[name])
    end
    table.move({ ranked[i].mean, folds.interval_text(ranked[i]) }, 1, 2, #tuning.names + 1, rows[i])
  end
  local header = table.move(tuning.names, 1, #tuning.names, 1, {})
  table.move({ tuning.measure, "95% interval" }, 1, 2, #header + 1, header)
  for place, name in ipairs(tuning.names) do
    best[place] = ("%s = %s"):format(name, learner.name_of(tuning.best[name]) or show.brief(tuning.best[name]))
  end
  return ("Best of %s%s: %s\n%s%s"):format(
    text.count(#tuning, "trial"),
    tuning.reason and folds.LATE or "",
    table.concat(best, ", "),
    text.table(header, rows),
    #ranked > #rows and "\n..." or ""
  )
end

---@class moonlab.learn.Tuning: moonlab.Outcome
---@field [integer] moonlab.learn.Trial In the order in which they were tried.
---@field best table<string, any> The options that scored best; of equals, the first.
---@field score number Their score. It flatters, since they were chosen by it.
---@field model any Trained with them on all the rows.
---@field learner function The learner with them built in.
---@field names string[] The grid's options.
---@field measure string What is scored.
---@field _metric moonlab.learn.Metric Private.
local Tuning = kinds.define("learn.Tuning", tuning_text)

local SEARCH = options.merge(folds.OPTIONS, metrics.OPTIONS, { repeats = folds.REPEATS })
local TAKES = { { "learner", folds.LEARNER, "Any learner. Yours is a function(d, options)." }, folds.TAKES[2] }

---@type moonlab.Descriptor
local TUNE = {
  name = "learn.tune",
  help = "Cross-validates each combination of some options, on all cores, and trains a model with the best.\n"
    .. "Without a dataset it gives a learner that tunes itself on its training rows, which can be judged fairly.",
  example = 'print(learn.tune(tree.cart, data.load("iris"), { grid = { depth = { 1, 2, 4 } } }))',
  takes = TAKES,
  overloads = { "fun(learner: function, options: $Options): fun(d: moonlab.Dataset): any" },
  options = options.merge(SEARCH, {
    grid = options.table():describe("For each option, the values to try.", "table<string, any[]>"),
    tries = options.cap(1):describe("Try only so many combinations, drawn at random."),
  }),
  gives = "moonlab.learn.Tuning",
  run = function(train, d, settings)
    local caller, seconds = "learn.tune", learner.seconds_left(settings.seconds)
    local deadline = core.clock() + seconds
    settings.seed, settings.seconds = settings.seed or core.random(0), seconds * SHARE_FOR_SEARCH
    settings.grid = settings.grid or {}
    local tuning, best = search(caller, train, d, settings)
    tuning.best, tuning.score = options.merge(best.options), best.mean
    tuning.learner = learner.with_options(train, best.options)
    settings.seconds = learner.seconds_until(deadline)
    local run <close> = trials.new(caller, tuning.learner, d, settings)
    tuning.model = run:train(run.data)
    if run:is_late() then
      tuning.reason = "seconds"
    end
    return setmetatable(tuning, Tuning)
  end,
}
local tune = declare.algorithm(TUNE)

---A learner that tunes another on whatever rows it is given.
---@param train function
---@param given table The options of `tune`.
---@return function learner
local function self_tuning(train, given)
  local settings = options.check("learn.tune", given, TUNE.options)
  options.argument("learn.tune", "the learner", train, folds.LEARNER)
  check_grid("learn.tune", train, settings.grid or {})
  local inner = learner.facts_of(train)
  local facts = { name = "tuned " .. (learner.name_of(train) or "learner"), options = inner and inner.options or {} }
  facts.built_in, facts.carried = inner and inner.built_in or {}, inner and inner.carried
  facts.title = facts.name
  facts.runs_script = type(settings.metric) == "function" or learner.any_is_script(functions_in(train, settings.grid))
  return learner.adopt(function(d, fixed)
    if type(d) == "table" and fixed == nil then
      return self_tuning(learner.with_options(train, d), settings)
    end
    return tune(fixed and learner.with_options(train, fixed) or train, d, settings).model
  end, facts)
end

function TUNE.call(train, d, given)
  if type(d) == "table" and d.grid and given == nil then
    return self_tuning(train, d)
  end
  return tune(train, d, given)
end

---@class moonlab.learn.ValidationCurve: moonlab.Outcome
---@field [integer] moonlab.learn.Trial One for each value, with `value` and `training`.
---@field option string The option that varies.
---@field best any Its value that scored best on unseen rows.
---@field measure string What is scored.
local ValidationCurve = kinds.define("learn.ValidationCurve", function(curve)
  local rows = {}
  for i, point in ipairs(curve) do
    rows[i] = { cell_of(point.value), point.mean, folds.interval_text(point), point.training }
  end
  local header = { curve.option, curve.measure .. " on unseen rows", "95% interval", "on its own rows" }
  return text.table(header, rows) .. (curve.reason and "\n..." .. folds.LATE or "")
end)

declare.algorithm({
  name = "learn.validation_curve",
  help = "The scores on unseen rows and on the training rows, as one option varies. It shows where overfitting begins.",
  example = 'print(learn.validation_curve(tree.cart, data.load("iris"), { option = "depth", values = { 1, 2, 4 } }))',
  takes = TAKES,
  options = options.merge(SEARCH, {
    option = options.string():describe("The name of the learner's option."),
    values = VALUES:describe("Those to try."),
  }),
  gives = "moonlab.learn.ValidationCurve",
  run = function(train, d, settings)
    local caller, name = "learn.validation_curve", settings.option
    if not (name and settings.values) then
      errors.raise('%s: say what varies, as in { option = "depth", values = { 1, 2, 4, 8 } }.', caller)
    end
    settings.grid = { [name] = settings.values }
    local curve, best = search(caller, train, d, settings, true)
    for _, point in ipairs(curve) do
      point.value = point.options[name]
    end
    curve.names, curve.option, curve.best = nil, name, best.value
    return setmetatable(curve, ValidationCurve)
  end,
})
