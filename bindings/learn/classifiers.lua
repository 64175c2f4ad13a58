-- Nearest neighbours, naive Bayes and the majority.
local base = require("moonlab.learn.model")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.learn.KnnOptions
---@field k? integer How many neighbours vote; 5. When the rows are fewer, all of them do.
---@field weighted? boolean Each vote counts 1 / distance.
---@field scale? "minmax"|"standard"|"none" How numbers are scaled, as learned from the training rows; "minmax".
---@field task? "classify"|"regress" What to do with a target of numbers.
---@field threads? integer No result depends on it.

M.KNN_OPTIONS = {
  k = options.integer(1),
  weighted = options.boolean(false),
  scale = options.choice({ "none", "standard", "minmax" }, "minmax"),
  task = models.task,
  threads = options.threads,
}

local USUAL_K, SORTED_ROW_SIZE = 5, 24

---It answers as the nearest training rows do.
---@class moonlab.learn.Neighbours: moonlab.learn.Model
---@field k integer How many of them.
local Neighbours = base.define("Neighbours", function(model)
  local rows = text.count(#model.parts.sorted // SORTED_ROW_SIZE, "row")
  return ("%s, by the nearest %d of %s"):format(model.target, model.k, rows)
end)

---A row's neighbours, nearest first, each with its number among the training rows.
---@param row table
---@return { row: integer, distance: number }[]
function Neighbours:nearest(row)
  return native.nearest(
    self.encoder,
    options.argument("nearest", "the row", row, options.table()),
    rawget(self, "parts")
  )
end

---@param encoder moonlab.Encoder
---@param parts table
---@param d moonlab.Dataset?
---@return moonlab.learn.Neighbours
function M.dress_neighbours(encoder, parts, d)
  local model = base.new(Neighbours, encoder, parts, d)
  model.k = parts.k
  return model
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Neighbours
function M.knn(d, settings)
  local schema, training = models.schema("learn.knn", d, settings.task)
  local encoder = models.encoder(schema, training, { scale = settings.scale })
  local parts = native.neighbours(encoder, training, {})
  parts.family, parts.k = "neighbours", math.min(settings.k or USUAL_K, #training)
  parts.weighted, parts.threads = settings.weighted, settings.threads
  return M.dress_neighbours(encoder, parts, training)
end

---@class moonlab.learn.BayesOptions
---@field smoothing? number Added to the count of each value in each class; 1.

M.BAYES_OPTIONS = { smoothing = options.number(0, 1e12, 1) }

local MOST_LINES = 40

---Its priors and likelihoods, with a column for each class.
---@param model moonlab.learn.Bayes
---@return string
local function bayes_report(model)
  local likelihoods, header, rows = rawget(model, "parts").likelihoods, { model.target }, {}
  local block, offset = #likelihoods // #model.classes, 0
  local function add(label, describe, room)
    local row = { label }
    for place, class in ipairs(model.classes) do
      header[place + 1] = tostring(class)
      row[place + 1] = describe((("d"):rep(room)):unpack(likelihoods, (place - 1) * block + offset + 1))
    end
    rows[#rows + 1], offset = #rows < MOST_LINES and row or nil, offset + 8 * room
  end
  add("prior", math.exp, 1)
  for _, input in ipairs(model.encoder.schema.inputs) do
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
M.Bayes = base.define("Bayes", bayes_report)

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Bayes
function M.bayes(d, settings)
  local schema, training = models.schema("learn.bayes", d, "classify")
  local encoder = models.encoder(schema, training)
  local parts = native.bayes(encoder, training, settings)
  parts.family = "bayes"
  return base.new(M.Bayes, encoder, parts, training)
end

---@class moonlab.learn.MajorityOptions
---@field task? "classify"|"regress" What to do with a target of numbers.

---The baseline: the commonest class, or the mean, whatever the row.
---@class moonlab.learn.Majority: moonlab.learn.Model
---@field prediction any That answer.
local Majority = base.define("Majority", function(model)
  local answer = model.task == "regress" and text.number(model.prediction) or tostring(model.prediction)
  return ("%s: always %s"):format(model.target, answer)
end)

---@param encoder moonlab.Encoder
---@param parts table
---@param d moonlab.Dataset?
---@return moonlab.learn.Majority
function M.dress_majority(encoder, parts, d)
  local model = base.new(Majority, encoder, parts, d)
  model.prediction = model:predict({})
  return model
end

---It is naive Bayes or a linear fit that is given no input.
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Majority
function M.majority(d, settings)
  local schema, training = models.schema("learn.majority", d:select(d.target), settings.task)
  local encoder, constant = models.encoder(schema, training), ("\0"):rep(8)
  local parts = (schema.classes and native.bayes or native.linear)(encoder, training, { terms = constant })
  parts.family, parts.terms = schema.classes and "bayes" or "linear", constant
  return M.dress_majority(encoder, parts, d)
end

return M
