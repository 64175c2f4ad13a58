-- Clusters by k-means.
local base = require("moonlab.learn.model")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local models = require("moonlab.model.encoding")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.learn.KmeansOptions
---@field k? integer How many clusters; 2, or as many as `start` lists.
---@field columns? string[] Those to cluster by. By default all, less a target that holds labels.
---@field start? "k-means++"|"random"|table[] The first centres: spread out, any rows, or these rows.
---@field restarts? integer How many starts to try, keeping the tightest; 10 for up to 100,000 numbers, else 1.
---@field iterations? integer The most for each start; 300.
---@field scale? "none"|"standard"|"minmax" How numbers are scaled first; "none".
---@field seconds? number After this long, the iteration under way is the last.
---@field seed? integer Makes the same clusters in every run.
---@field threads? integer No result depends on it.

M.OPTIONS = {
  k = options.integer(1),
  columns = options.list(options.string()),
  start = options.either(options.choice({ "k-means++", "random" }), options.list(options.table()), "k-means++"),
  restarts = options.integer(1),
  iterations = options.integer(0, nil, 300),
  scale = options.choice({ "none", "standard", "minmax" }, "none"),
  seconds = options.seconds,
  seed = options.seed,
  threads = options.threads,
}

local COLUMNS_SHOWN, CLUSTERS_SHOWN, SMALL_TABLE = 8, 30, 1e5

---@param clusters moonlab.learn.Clusters
---@return string
local function report(clusters)
  local names = clusters.encoder.names
  local header, rows = table.move(names, 1, #names <= COLUMNS_SHOWN and #names or 0, 3, { "cluster", "rows" }), {}
  for i = 1, math.min(clusters.k, CLUSTERS_SHOWN) do
    rows[i] = { i, clusters.sizes[i] }
    for column = 3, #header do
      rows[i][column] = clusters.centres[i][header[column]]
    end
  end
  return ("%s, inertia %s, %s after %s%s\n%s"):format(
    text.count(clusters.k, "cluster"),
    text.number(clusters.inertia, 6),
    clusters.converged and "settled" or "still moving",
    text.count(clusters.iterations, "iteration"),
    clusters.left_out and ('; the labels in "%s" were left out'):format(clusters.left_out) or "",
    text.table(header, rows)
  )
end

---Clusters. `predict` gives the number of the nearest centre, and `score` minus the mean squared distance to it.
---@class moonlab.learn.Clusters: moonlab.learn.Model
---@field k integer How many.
---@field columns string[] Those that it goes by.
---@field left_out? string The target, when it was taken for labels.
---@field centres table<string, number>[] In the columns' own units; for a category, the share of each "column=value".
---@field sizes integer[] The rows of each.
---@field labels? integer[] Each training row's cluster, unless it was loaded.
---@field inertia number The sum of the squared distances of the rows from their centres.
---@field iterations integer Of the start that was kept.
---@field converged boolean Whether no row moved any more.
local Clusters = base.define("Clusters", report)
rawset(Clusters, "score", nil) -- only a new method gets a guard

---Minus the mean squared distance of the rows from their nearest centres: higher is better, as for other models.
---@param d moonlab.Dataset
---@return number
function Clusters:score(d)
  local found, total = self:predict(options.argument("score", "the argument", d, models.dataset)), 0
  local centres, width = base.unpack_numbers(rawget(self, "parts").centres), self.encoder.width
  for row = 1, #d do
    for i, value in ipairs(self.encoder:encode(d:row(row))) do
      total = total + (value - centres[(found[row] - 1) * width + i]) ^ 2
    end
  end
  return -total / #d
end

---@param encoder moonlab.Encoder
---@param parts table
---@param d moonlab.Dataset?
---@return moonlab.learn.Clusters
function M.dress(encoder, parts, d)
  local model, numbers = base.new(Clusters, encoder, parts, d), base.unpack_numbers(parts.centres)
  model.k, model.columns, model.centres = #numbers // encoder.width, {}, {}
  for _, name in ipairs({ "sizes", "inertia", "iterations", "converged", "left_out" }) do
    model[name] = parts[name]
  end
  for i, input in ipairs(encoder.schema.inputs) do
    model.columns[i] = input.name
  end
  for cluster = 1, model.k do
    model.centres[cluster] = {}
    for i, feature in ipairs(encoder.features) do
      model.centres[cluster][encoder.names[i]] = numbers[(cluster - 1) * encoder.width + i] * feature.spread
        + feature.center
    end
  end
  return model
end

---Every table has a target, its last column unless one is named. That is no reason to leave out a measurement.
---@param d moonlab.Dataset
---@return boolean
local function target_is_labels(d)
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

---@param encoder moonlab.Encoder
---@param rows table[]
---@return string
local function packed_centres(encoder, rows)
  local packed = {}
  for i, row in ipairs(rows) do
    packed[i] = base.pack_numbers(encoder:encode(row))
  end
  return table.concat(packed)
end

---@param encoder moonlab.Encoder
---@param parts table
---@param d moonlab.Dataset
---@param left_out string?
---@return moonlab.learn.Clusters
local function finish(encoder, parts, d, left_out)
  local labels = parts.labels
  parts.family, parts.labels, parts.sizes, parts.left_out = "centres", nil, {}, left_out
  for cluster = 1, #parts.centres // (8 * encoder.width) do
    parts.sizes[cluster] = 0
  end
  for _, cluster in ipairs(labels) do
    parts.sizes[cluster] = parts.sizes[cluster] + 1
  end
  local model = M.dress(encoder, parts, d)
  model.labels = labels
  return model
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Clusters
function M.train(d, settings)
  local left_out = not settings.columns and target_is_labels(d) and d.target or nil
  local used = settings.columns and d:select(settings.columns) or d
  local schema = models.schema("learn.kmeans", used, left_out and "ignore_target" or "all_columns")
  local encoder, given = models.encoder(schema, used, { scale = settings.scale }), type(settings.start) == "table"
  local k = settings.k or (given and #settings.start or 2)
  if k > #d or k < 1 or (given and k ~= #settings.start) then
    errors.raise(
      "learn.kmeans: k is %d, with %s.",
      k,
      given and text.count(#settings.start, "centre") or text.count(#d, "row")
    )
  end
  local run =
    { k = k, iterations = settings.iterations, threads = settings.threads, spread = settings.start == "k-means++" }
  run.centres = given and packed_centres(encoder, settings.start) or nil
  local draw, deadline, best =
    core.generator(settings.seed or core.random(0)), core.clock() + (settings.seconds or math.huge), nil
  for _ = 1, settings.restarts or ((given or #d * encoder.width > SMALL_TABLE) and 1 or 10) do
    run.seed, run.seconds = draw(0), settings.seconds and deadline - core.clock()
    if best and (run.seconds or 1) <= 0 then
      break
    end
    run.seconds = run.seconds and math.max(run.seconds, 1e-6)
    local found = native.kmeans(encoder, used, run)
    best = best and best.inertia <= found.inertia and best or found
  end
  if not (best and best.inertia < math.huge) then
    errors.raise('learn.kmeans: the squared distances are too large for a number. Try scale = "standard".')
  end
  return finish(encoder, best --[[@as table]], d, left_out)
end

return M
