-- What the learners without a target share: their columns, their centres, their reports and their start by k-means.
local base = require("moonlab.learn.model")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

M.COLUMNS_SHOWN = 8
local CLUSTERS_SHOWN = 30

-- Whole numbers are taken for labels when there are so few, with so many rows to each.
local MOST_LABELS, ROWS_FOR_A_LABEL = 30, 5

-- In numbers: the rows times the features.
local SMALL_TABLE = 1e5

---A line for each cluster, with its centre when the features are few.
---@param names string[] Of the features.
---@param centres table<string, number>[]
---@param heading string
---@param amounts number[] Of each cluster, to stand under that heading.
---@return string
function M.listing(names, centres, heading, amounts)
  local header, rows = { "cluster", heading }, {}
  if #names <= M.COLUMNS_SHOWN then
    table.move(names, 1, #names, 3, header)
  end
  for i = 1, math.min(#centres, CLUSTERS_SHOWN) do
    rows[i] = { i, amounts[i] }
    for column = 3, #header do
      rows[i][column] = centres[i][header[column]]
    end
  end
  return text.table(header, rows)
end

---The end of a report's first line.
---@param clusters { reason?: string, left_out?: string }
---@return string
function M.remarks(clusters)
  return (clusters.reason == "seconds" and " (the time ran out)" or "")
    .. (clusters.left_out and ('; the labels in "%s" were left out'):format(clusters.left_out) or "")
end

---`predict` gives the number of the nearest centre, and `score` minus the mean squared distance to it.
---@class moonlab.learn.Centres: moonlab.learn.Model
---@field k integer How many.
---@field columns string[] Those that it goes by.
---@field left_out? string The target, when it was taken for labels.
---@field centres table<string, number>[] In the columns' own units; for a category, the share of each "column=value".
---@field sizes integer[] The rows of each.
---@field labels? integer[] Each training row's cluster, unless it was loaded.
---@field inertia number The sum of the squared distances of the rows from their centres.

---A point of the encoder's space in the columns' own units, by the features' names.
---@param encoder moonlab.Encoder
---@param numbers number[]
---@param before integer How many of the numbers precede the point's.
---@return table<string, number>
function M.unscaled(encoder, numbers, before)
  local point = {}
  for i, feature in ipairs(encoder.features) do
    point[encoder.names[i]] = numbers[before + i] * feature.spread + feature.center
  end
  return point
end

---@param encoder moonlab.Encoder
---@return string[]
function M.columns_of(encoder)
  local names = {}
  for i, input in ipairs(encoder.schema.inputs) do
    names[i] = input.name
  end
  return names
end

---What clusters share with other models that answer with their nearest centre.
M.CENTRES = {}

---@param encoder moonlab.Encoder
---@param packed string From the engine.
---@return table<string, number>[] centres In the columns' own units.
function M.centres_of(encoder, packed)
  local numbers, centres = base.unpack_numbers(packed), {}
  for cluster = 1, #numbers // encoder.width do
    centres[cluster] = M.unscaled(encoder, numbers, (cluster - 1) * encoder.width)
  end
  return centres
end

---@param model moonlab.learn.Centres
---@param parts table
function M.CENTRES.describe(model, parts)
  model.columns, model.centres = M.columns_of(model.encoder), M.centres_of(model.encoder, parts.centres)
  model.k, model.sizes, model.inertia, model.left_out = #model.centres, parts.sizes, parts.inertia, parts.left_out
  model.reason = parts.late and "seconds" or nil
end

---@param model moonlab.learn.Centres
---@return integer[]
function M.CENTRES.outcomes(model)
  local numbers = {}
  for cluster = 1, model.k do
    numbers[cluster] = cluster
  end
  return numbers
end

---The mean over the rows of what the engine measures: a squared distance, or the logarithm of a density.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@param parts table
---@return number
function M.mean_measure(encoder, d, parts)
  if #d == 0 then
    errors.raise("score: the dataset has no rows.")
  end
  local total = 0
  for _, measure in ipairs(native.distances(encoder, d, parts)) do
    total = total + measure
  end
  return total / #d
end

---@param model moonlab.learn.Centres
---@param d moonlab.Dataset
---@return number
function M.CENTRES.score(model, d)
  return -M.mean_measure(model.encoder, d, model._parts)
end

---Every table has a target, its last column unless one is named. That is no reason to leave out a measurement.
---@param d moonlab.Dataset
---@return boolean
function M.target_is_labels(d)
  local count = #d.columns
  if count == 1 then
    return false
  elseif d:type(d.target) == "category" then
    return true
  end
  local target, seen, distinct = d:column(d.target), {}, 0
  for row = 1, #d do
    local value = target[row] or 0
    if not seen[value] then
      distinct, seen[value] = distinct + 1, true
    end
    if value % 1 ~= 0 or distinct > math.min(MOST_LABELS, #d / ROWS_FOR_A_LABEL) then
      return false
    end
  end
  return count > 2
end

M.columns = options.list(options.string()):describe("Those to go by. By default all, less a target that holds labels.")

---How the rows become points.
---@param caller string
---@param d moonlab.Dataset
---@param settings { columns?: string[], scale: "none"|"standard"|"minmax", identifiers: boolean }
---@param spares_target? fun(d: moonlab.Dataset): boolean By default, when it holds labels.
---@return moonlab.Encoder
---@return moonlab.Dataset points The rows to learn from.
---@return string? left_out The target, when it holds labels.
function M.encoder(caller, d, settings, spares_target)
  local used, left_out = d, nil
  if settings.columns then
    used = d:select(settings.columns)
  elseif (spares_target or M.target_is_labels)(d) then
    left_out = d.target
  end
  local task = left_out and "ignore_target" or "all_columns"
  local schema, points = encoding.schema(caller, used, task, settings.identifiers or settings.columns ~= nil)
  encoding.refuse_only_identifiers(caller, schema)
  return encoding.encoder(schema, points, { scale = settings.scale }), points, left_out
end

---Rows as centres for the engine.
---@param encoder moonlab.Encoder
---@param rows table[]
---@return string
function M.packed_centres(encoder, rows)
  local packed = {}
  for i, row in ipairs(rows) do
    packed[i] = base.pack_numbers(encoder:encode(row))
  end
  return table.concat(packed)
end

---@param labels integer[]
---@param k integer
---@return integer[] sizes How many rows have each label.
function M.sizes(labels, k)
  local sizes = {}
  for cluster = 1, k do
    sizes[cluster] = 0
  end
  for _, cluster in ipairs(labels) do
    sizes[cluster] = sizes[cluster] + 1
  end
  return sizes
end

---Runs the engine from several starts, and gives the tightest clusters.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@param run table For the engine, with `restarts`, and for messages perhaps `caller`.
---@return table parts
---@return integer seed Of the start that gave them.
function M.tightest(encoder, d, run)
  local draw, deadline = core.generator(run.seed or core.random(0)), core.clock() + (run.seconds or math.huge)
  local best, best_seed = { inertia = math.huge }, 0
  local bar <close> = require("moonlab.support.progress").new(run.restarts, "starts")
  for restart = 1, run.restarts do
    bar:show(restart - 1)
    local seed = draw(0)
    local found =
      native.kmeans(encoder, d, options.merge(run, { seed = seed, seconds = learner.seconds_until(deadline) }))
    if found.inertia < best.inertia then
      best, best_seed = found, seed
    end
    if found.late or (restart < run.restarts and core.clock() >= deadline) then
      best.late = true
      break
    end
  end
  if best.inertia == math.huge then
    local caller = run.caller or "learn.kmeans"
    errors.raise('%s: the squared distances are too large for a number. Try scale = "standard".', caller)
  end
  return best, best_seed
end

---How many clusters the options `k` and `start` ask for.
---@param caller string
---@param d moonlab.Dataset
---@param settings table
---@return integer k
---@return table[]? start The rows to start from, when they are given.
function M.count(caller, d, settings)
  local start = type(settings.start) == "table" and settings.start or nil
  local k = settings.k or (start and #start or 2)
  if k > #d or k < 1 or (start and k ~= #start) then
    local beside = start and k <= #d and text.count(#start, "centre") or text.count(#d, "row")
    errors.raise("%s: k is %d, with %s.", caller, k, beside)
  end
  return k, start
end

---How many starts k-means can afford.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@return integer
function M.usual_restarts(encoder, d)
  return #d * encoder.width > SMALL_TABLE and 1 or 10
end

return M
