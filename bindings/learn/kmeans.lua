-- Clusters by k-means.
local base = require("moonlab.learn.model")
local clusters = require("moonlab.learn.clusters")
local core = require("moonlab.native.core")
local encoding = require("moonlab.model.encoding")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local MOST_TRACED_LABELS = 2e6

---@param model moonlab.learn.Clusters
---@return string
local function report(model)
  return ("%s, inertia %s, %s after %s%s\n%s"):format(
    text.count(model.k, "cluster"),
    text.number(model.inertia, 6),
    model.converged and "settled" or "still moving",
    text.count(model.iterations, "iteration"),
    clusters.remarks(model),
    clusters.listing(model.encoder.names, model.centres, "rows", model.sizes)
  )
end

---Each row joins the nearest of these centres. The next event's centres are the means of the clusters that this gives.
---@class moonlab.learn.Assignment
---@field kind "assign"
---@field iteration integer 0 for the first centres.
---@field centres table<string, number>[]
---@field labels? integer[] Each row's cluster; left out after two million in all.
---@field sizes integer[] The rows in each cluster.
---@field moved integer The rows that changed their cluster; at first, all.
---@field inertia number The sum of the squared distances of the rows from their centres.

---Clusters, from k-means.
---@class moonlab.learn.Clusters: moonlab.learn.Centres
---@field iterations integer Of the start that was kept.
---@field converged boolean Whether no row moved any more.
---@field trace? moonlab.learn.Assignment[] Of the start that was kept.
local Clusters, new_clusters = base.define(options.merge(clusters.CENTRES, {
  name = "learn.Clusters",
  report = report,
  describe = function(model, parts)
    clusters.CENTRES.describe(model, parts)
    model.iterations, model.converged = parts.iterations, parts.converged
    model.reason = base.reason(parts)
  end,
}))

---The trace as a worked solution, with a row for each centre in each iteration; with no trace, the clusters.
---@return string
function Clusters:table()
  if not self.trace then
    return report(self)
  end
  local names = #self.encoder.names <= clusters.COLUMNS_SHOWN and self.encoder.names or {}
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
    event.centres, event.sizes = clusters.centres_of(encoder, found.centres), clusters.sizes(found.labels, run.k)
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

---@param d moonlab.Dataset
---@param settings table
---@param weights? number[]
---@return moonlab.learn.Clusters
local function train(d, settings, weights)
  local encoder, points, left_out = clusters.encoder("learn.kmeans", d, settings)
  local k, start = clusters.count("learn.kmeans", d, settings)
  local deadline = core.clock() + (settings.seconds or math.huge)
  local run = {
    k = k,
    row_weights = weights,
    centres = start and clusters.packed_centres(encoder, start) or nil,
    spread = settings.start == "k-means++",
    restarts = settings.restarts or (start and 1 or clusters.usual_restarts(encoder, d)),
    iterations = math.min(settings.iterations, math.maxinteger),
    seconds = settings.seconds,
    seed = settings.seed,
    threads = settings.threads,
  }
  local parts, seed = clusters.tightest(encoder, points, run)
  run.seed, run.seconds = seed, nil
  local trace = settings.trace and retrace(encoder, points, run, parts, deadline) or nil
  local labels = parts.labels
  parts.family, parts.labels, parts.sizes, parts.left_out = "centres", nil, clusters.sizes(labels, k), left_out
  local model = new_clusters(encoder, parts, d)
  model.labels, model.trace = labels, trace
  return model
end

learner.declare({
  name = "learn.kmeans",
  help = "Groups the rows round k centres, from a k-means++ start.",
  example = 'print(learn.kmeans(data.load("iris"), { k = 3 }))',
  options = {
    k = options.integer(1):describe("How many clusters; 2, or as many as `start` lists."),
    columns = clusters.columns,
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
