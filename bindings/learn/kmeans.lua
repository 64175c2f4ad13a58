-- Clusters by k-means.
local base = require("moonlab.learn.model")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local COLUMNS_SHOWN, CLUSTERS_SHOWN, SMALL_TABLE = 8, 30, 1e5
local MOST_TRACED_LABELS = 2e6

---A line for each cluster, with its centre when the features are few.
---@param names string[] Of the features.
---@param centres table<string, number>[]
---@param heading string
---@param amounts number[] Of each cluster, to stand under that heading.
---@return string
function M.listing(names, centres, heading, amounts)
  local header, rows = { "cluster", heading }, {}
  if #names <= COLUMNS_SHOWN then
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

---@param clusters moonlab.learn.Clusters
---@return string
local function report(clusters)
  return ("%s, inertia %s, %s after %s%s\n%s"):format(
    text.count(clusters.k, "cluster"),
    text.number(clusters.inertia, 6),
    clusters.converged and "settled" or "still moving",
    text.count(clusters.iterations, "iteration"),
    M.remarks(clusters),
    M.listing(clusters.encoder.names, clusters.centres, "rows", clusters.sizes)
  )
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
local function centres_of(encoder, packed)
  local numbers, centres = base.unpack_numbers(packed), {}
  for cluster = 1, #numbers // encoder.width do
    centres[cluster] = M.unscaled(encoder, numbers, (cluster - 1) * encoder.width)
  end
  return centres
end

---@param model moonlab.learn.Centres
---@param parts table
function M.CENTRES.describe(model, parts)
  model.columns, model.centres = M.columns_of(model.encoder), centres_of(model.encoder, parts.centres)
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

---Each row joins the nearest of these centres. The next event's centres are the means of the clusters that this gives.
---@class moonlab.learn.Assignment
---@field kind "assign"
---@field iteration integer 0 for the first centres.
---@field centres table<string, number>[]
---@field labels? integer[] Each row's cluster; left out after two million in all.
---@field sizes integer[]
---@field moved integer The rows that changed their cluster; at first, all.
---@field inertia number

---Clusters, from k-means.
---@class moonlab.learn.Clusters: moonlab.learn.Centres
---@field iterations integer Of the start that was kept.
---@field converged boolean Whether no row moved any more.
---@field trace? moonlab.learn.Assignment[] Of the start that was kept.
local Clusters, new_clusters = base.define(options.merge(M.CENTRES, {
  name = "learn.Clusters",
  report = report,
  describe = function(model, parts)
    M.CENTRES.describe(model, parts)
    model.iterations, model.converged = parts.iterations, parts.converged
    model.reason = model.reason or not parts.converged and "iterations" or nil
  end,
}))

---The trace as a worked solution, with a row for each centre in each iteration; with no trace, the clusters.
---@return string
function Clusters:table()
  if not self.trace then
    return report(self)
  end
  local names = #self.encoder.names <= COLUMNS_SHOWN and self.encoder.names or {}
  local rows = {}
  for _, event in ipairs(self.trace) do
    for cluster, centre in ipairs(event.centres) do
      local row = cluster == 1 and { event.iteration, event.moved, event.inertia } or {}
      row[4], row[5] = cluster, event.sizes[cluster]
      for i, name in ipairs(names) do
        row[5 + i] = centre[name]
      end
      table.insert(rows, row)
    end
  end
  return text.table({ "iteration", "moved", "inertia", "cluster", "rows", table.unpack(names) }, rows)
end

---Every table has a target, its last column unless one is named. That is no reason to leave out a measurement.
---@param d moonlab.Dataset
---@return boolean
function M.target_is_labels(d)
  local count = #d.columns
  if count == 1 or d:type(d.target) == "category" then
    return count > 1
  end
  local target, seen, distinct = d:column(d.target), {}, 0
  for row = 1, #d do
    local value = target[row] or 0
    distinct, seen[value] = distinct + (seen[value] and 0 or 1), true
    if value % 1 ~= 0 or distinct > math.min(30, #d / 5) then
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
  local left_out = not settings.columns and (spares_target or M.target_is_labels)(d) and d.target or nil
  local used = settings.columns and d:select(settings.columns) or d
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
    if found.late or restart < run.restarts and core.clock() >= deadline then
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

---Runs the kept start again, an iteration at a time, so that a run with no trace pays nothing for this.
---@param encoder moonlab.Encoder
---@param d moonlab.Dataset
---@param run table For the engine, with that start's seed.
---@param last table What it ended with.
---@param deadline number
---@return moonlab.learn.Assignment[]
local function retrace(encoder, d, run, last, deadline)
  local trace, before = {}, { labels = {} }
  for iteration = 0, last.iterations do
    local found = last
    if iteration < last.iterations then
      local one_more = { centres = before.centres, iterations = math.min(iteration, 1) }
      found = native.kmeans(encoder, d, options.merge(run, one_more))
    end
    local event = { kind = "assign", iteration = iteration, inertia = found.inertia, moved = 0 }
    event.centres, event.sizes = centres_of(encoder, found.centres), M.sizes(found.labels, run.k)
    event.labels = (iteration + 1) * #d <= MOST_TRACED_LABELS and found.labels or nil
    for row, cluster in ipairs(found.labels) do
      event.moved = event.moved + (cluster == before.labels[row] and 0 or 1)
    end
    trace[iteration + 1], before = event, found
    if iteration < last.iterations and core.clock() >= deadline then
      last.late = true
      break
    end
  end
  return trace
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

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Clusters
local function train(d, settings, weights)
  local encoder, points, left_out = M.encoder("learn.kmeans", d, settings)
  local k, start = M.count("learn.kmeans", d, settings)
  local deadline = core.clock() + (settings.seconds or math.huge)
  local run = {
    k = k,
    row_weights = weights,
    centres = start and M.packed_centres(encoder, start) or nil,
    spread = settings.start == "k-means++",
    restarts = settings.restarts or (start and 1 or M.usual_restarts(encoder, d)),
    iterations = math.min(settings.iterations, math.maxinteger),
    seconds = settings.seconds,
    seed = settings.seed,
    threads = settings.threads,
  }
  local parts, seed = M.tightest(encoder, points, run)
  run.seed, run.seconds = seed, nil
  local trace = settings.trace and retrace(encoder, points, run, parts, deadline) or nil
  local labels = parts.labels
  parts.family, parts.labels, parts.sizes, parts.left_out = "centres", nil, M.sizes(labels, k), left_out
  local clusters = new_clusters(encoder, parts, d)
  clusters.labels, clusters.trace = labels, trace
  return clusters
end

learner.declare({
  name = "learn.kmeans",
  help = "Groups the rows round k centres, from a k-means++ start.",
  example = 'print(learn.kmeans(data.load("iris"), { k = 3 }))',
  options = {
    k = options.integer(1):describe("How many clusters; 2, or as many as `start` lists."),
    columns = M.columns,
    start = options
      .either(options.choice({ "k-means++", "random" }), options.list(options.table()), "k-means++")
      :describe("The first centres: spread out, any rows, or these rows."),
    restarts = options.cap(1):describe("Starts to try, keeping the tightest; 10 for up to 100,000 numbers, else 1."),
    iterations = options.cap(0, 300):describe("The most for each start."),
    scale = encoding.scale("none"),
    trace = options.boolean(false):describe("Keep each iteration in `trace`."),
    seed = options.seed,
    threads = options.threads,
  },
  gives = "moonlab.learn.Clusters",
  unsupervised = true,
  weighs = "rows",
  run = train,
})

return M
