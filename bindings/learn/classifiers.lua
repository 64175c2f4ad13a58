-- Nearest neighbours, naive Bayes and the majority.
local base = require("moonlab.learn.model")
local encoding = require("moonlab.model.encoding")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local SORTED_ROW_SIZE = 24

---It answers as the nearest training rows do.
---@class moonlab.learn.Neighbours: moonlab.learn.Model
---@field k integer How many of them.
local Neighbours, new_neighbours = base.define({
  name = "learn.Neighbours",
  probabilities = base.probabilities,
  describe = function(model, parts)
    model.k = parts.k
  end,
  report = function(model)
    local rows = text.count(#model._parts.sorted // SORTED_ROW_SIZE, "row")
    return ("%s, by the nearest %d of %s"):format(model.target, model.k, rows)
  end,
})

---A row's neighbours, nearest first, each with its number among the training rows.
---@param row table
---@return { row: integer, distance: number }[]
function Neighbours:nearest(row)
  return native.nearest(self.encoder, options.argument("nearest", "the row", row, options.table()), self._parts)
end

learner.declare({
  name = "learn.knn",
  help = "The k nearest neighbours vote, or give their mean. A tied vote goes to the nearest.",
  example = 'print(learn.knn(data.load("iris"), { k = 3 }):predict({ 5.1, 3.5, 1.4, 0.2 }))',
  options = {
    k = options.integer(1, nil, 5):describe("How many neighbours vote. When the rows are fewer, all of them do."),
    weighted = options.boolean(false):describe("Each vote counts 1 / distance."),
    scale = encoding.scale("minmax"),
    task = encoding.task,
    threads = options.threads,
  },
  gives = "moonlab.learn.Neighbours",
  one_pass = true,
  weighs = "rows and classes",
  run = function(d, settings, weights)
    local schema, training = encoding.schema("learn.knn", d, settings.task, settings.identifiers)
    encoding.refuse_only_identifiers("learn.knn", schema)
    local encoder = encoding.encoder(schema, training, { scale = settings.scale })
    local parts = native.neighbours(encoder, training, { row_weights = weights })
    parts.family, parts.k = "neighbours", math.min(settings.k, #training)
    parts.weighted, parts.threads = settings.weighted, settings.threads
    return new_neighbours(encoder, parts, training)
  end,
})

local MOST_LINES = 40

---Its priors and likelihoods, with a column for each class.
---@param model moonlab.learn.Bayes
---@return string
local function bayes_report(model)
  local likelihoods, header, rows = model._parts.likelihoods, { model.target }, {}
  local block, offset = #likelihoods // #model.classes, 0
  local function add(label, describe, room)
    if #rows == MOST_LINES then
      return
    end
    local row = { label }
    for place, class in ipairs(model.classes) do
      header[place + 1] = tostring(class)
      row[place + 1] = describe((("d"):rep(room)):unpack(likelihoods, (place - 1) * block + offset + 1))
    end
    table.insert(rows, row)
    offset = offset + 8 * room
  end
  add("prior", math.exp, 1)
  for _, input in ipairs(model.schema.inputs) do
    for _, level in ipairs(input.levels or {}) do
      add(input.name .. " = " .. tostring(level), math.exp, 1)
    end
    if not input.levels then
      add(input.name, function(mean, deviation)
        return deviation > 0 and text.number(mean) .. " ± " .. text.number(deviation) or "constant"
      end, 3)
    end
  end
  return text.table(header, rows) .. (#rows == MOST_LINES and "\n..." or "")
end

---Naive Bayes. It prints its table of priors and likelihoods.
---@class moonlab.learn.Bayes: moonlab.learn.Model
local _, new_bayes = base.define({ name = "learn.Bayes", probabilities = base.probabilities, report = bayes_report })

learner.declare({
  name = "learn.bayes",
  help = "Naive Bayes: smoothed counts for categories, a normal curve for numbers. Missing values are passed over.",
  example = 'print(learn.bayes(data.load("restaurant")))',
  options = { smoothing = options.number(0, 1e12, 1):describe("Added to the count of each value in each class.") },
  gives = "moonlab.learn.Bayes",
  one_pass = true,
  weighs = "rows and classes",
  run = function(d, settings, weights)
    encoding.refuse_amounts("learn.bayes", d)
    local schema, training = encoding.schema("learn.bayes", d, "classify", settings.identifiers)
    local encoder = encoding.encoder(schema, training)
    local parts = native.bayes(encoder, training, { smoothing = settings.smoothing, row_weights = weights })
    parts.family = "bayes"
    return new_bayes(encoder, parts, training)
  end,
})

---The baseline: the commonest class, or the mean, whatever the row.
---@class moonlab.learn.Majority: moonlab.learn.Model
---@field prediction any That answer.
local _, new_majority = base.define({
  name = "learn.Majority",
  probabilities = base.probabilities,
  describe = function(model)
    model.prediction = model:predict({})
  end,
  report = function(model)
    local answer = model.task == "regress" and text.number(model.prediction) or tostring(model.prediction)
    return ("%s: always %s"):format(model.target, answer)
  end,
})

learner.declare({
  name = "learn.majority",
  help = "The baseline to beat: always the commonest class, or the mean.",
  example = 'print(learn.majority(data.load("restaurant")))',
  options = { task = encoding.task },
  gives = "moonlab.learn.Majority",
  one_pass = true,
  weighs = "rows and classes",
  -- It is naive Bayes or a linear fit that is given no input.
  run = function(d, settings, weights)
    local schema, training = encoding.schema("learn.majority", d:select(d.target), settings.task)
    local encoder, constant = encoding.encoder(schema, training), ("\0"):rep(8)
    local family = schema.classes and "bayes" or "linear"
    local parts = native[family](encoder, training, { terms = constant, row_weights = weights })
    parts.family, parts.terms = family, constant
    return new_majority(encoder, parts, d)
  end,
})
