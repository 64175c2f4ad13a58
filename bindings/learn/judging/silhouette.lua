-- How well clusters stand apart: Rousseeuw's silhouettes.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.judging")
local options = require("moonlab.support.options")
local protocol = require("moonlab.model.protocol")
local text = require("moonlab.support.text")

local CLUSTERS_SHOWN = 30

---@class moonlab.learn.ClusterSilhouette
---@field cluster any Its label.
---@field rows integer How many were measured.
---@field mean number Of their silhouettes.
---@field misplaced integer Those below 0, which lie nearer to another cluster.

---@class moonlab.learn.Silhouettes: moonlab.Outcome
---@field mean number Over the rows, from -1 to 1.
---@field rows integer[] The numbers of the rows that were measured: all of them, unless they were a sample.
---@field values number[] The silhouette of each of those.
---@field labels any[] And its cluster.
---@field clusters moonlab.learn.ClusterSilhouette[] In the order of their labels.
local Silhouettes = kinds.define("learn.Silhouettes", function(result)
  local rows = {}
  for i = 1, math.min(#result.clusters, CLUSTERS_SHOWN) do
    local each = result.clusters[i]
    rows[i] = { tostring(each.cluster), each.rows, each.mean, each.misplaced }
  end
  return ("mean silhouette %s over %s%s\n%s%s"):format(
    text.number(result.mean),
    text.count(#result.rows, "row"),
    result.reason and " (the time ran out)" or "",
    text.table({ "cluster", "rows", "silhouette", "nearer another" }, rows),
    #result.clusters > #rows and "\n..." or ""
  )
end)

---Each row's cluster, and the space in which the clusters were found.
---@param caller string
---@param clusters any
---@param d moonlab.Dataset
---@return any[] labels
---@return moonlab.Encoder encoder
---@return moonlab.Dataset points
local function placed(caller, clusters, d)
  if kinds.of(clusters) == "learn.Chain" then
    return placed(caller, clusters.model, clusters:prepare(d))
  elseif protocol.is_model(clusters) and clusters.encoder and clusters.task ~= "regress" then
    return clusters:predict(d), clusters.encoder, d
  elseif type(clusters) ~= "table" or kinds.of(clusters) then
    local shown = kinds.of(clusters) or require("moonlab.support.show").brief(clusters)
    errors.raise("%s: it takes clusters, or a list with the cluster of each row, got %s.", caller, shown)
  elseif #clusters ~= #d then
    errors.raise("%s: there are %s for %s.", caller, text.count(#clusters, "label"), text.count(#d, "row"))
  end
  local encoder, points = require("moonlab.learn.clusters").encoder(caller, d, { scale = "none", identifiers = false })
  return clusters, encoder, points
end

---@param caller string
---@param labels any[]
---@param count integer
---@return integer[] numbers Of the labels, from 1, in their sorted order.
---@return moonlab.learn.ClusterSilhouette[] clusters
local function numbered(caller, labels, count)
  local places, clusters, numbers = {}, {}, {}
  for row = 1, count do
    local label = labels[row]
    if label ~= label or not (type(label) == "number" or type(label) == "string" or type(label) == "boolean") then
      errors.raise("%s: row %d has no cluster.", caller, row)
    end
    places[label] = true
  end
  for label in core.pairs(places) do
    table.insert(clusters, { cluster = label, rows = 0, mean = 0.0, misplaced = 0 })
    places[label] = #clusters
  end
  if #clusters < 2 then
    local found = text.count(#clusters, "cluster")
    errors.raise("%s: a row is measured against another cluster, and these rows lie in %s.", caller, found)
  end
  for row = 1, count do
    numbers[row] = places[labels[row]]
  end
  return numbers, clusters
end

---@param caller string
---@param given any
---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Silhouettes
local function measure(caller, given, d, settings)
  local labels, encoder, points = placed(caller, given, d)
  local numbers, all = numbered(caller, labels, #d)
  local rows, values, is_late = native.silhouettes(encoder, points, numbers, settings)
  local result, sum = { rows = rows, values = values, labels = {}, clusters = {} }, 0
  for i, row in ipairs(rows) do
    local cluster, value = all[numbers[row]], values[i]
    cluster.rows, cluster.mean, sum = cluster.rows + 1, cluster.mean + value, sum + value
    cluster.misplaced, result.labels[i] = cluster.misplaced + (value < 0 and 1 or 0), cluster.cluster
  end
  if sum ~= sum then
    errors.raise("%s: the squared distances are too large for a number. Scale the columns.", caller)
  end
  for _, cluster in ipairs(all) do
    if cluster.rows > 0 then
      cluster.mean = cluster.mean / cluster.rows
      table.insert(result.clusters, cluster)
    end
  end
  result.mean, result.reason = sum / #rows, is_late and "seconds" or nil
  return setmetatable(result, Silhouettes)
end

local TAKES = {
  { "clusters", "table", "A model of clusters, or a list with the cluster of each row." },
  { "dataset", encoding.dataset },
}
local OPTIONS = {
  sample = options.integer(1):describe("Measure only so many rows, drawn at random, each against all the rows."),
  seed = options.seed:describe("Picks those rows; always the same by default."),
  threads = options.threads,
}

declare.call({
  name = "learn.silhouette",
  help = "The mean silhouette: near 1 for tight clusters that lie far apart, and near 0 for those that touch.",
  example = 'local iris = data.load("iris")\nprint(learn.silhouette(learn.kmeans(iris, { k = 3 }), iris))',
  takes = TAKES,
  options = OPTIONS,
  gives = "number",
  run = function(clusters, d, settings)
    return measure("learn.silhouette", clusters, d, settings).mean
  end,
})

declare.algorithm({
  name = "learn.silhouettes",
  help = "The silhouette of each row and each cluster.\n"
    .. "A row's is (b - a) / max(a, b), where a is its mean distance from the rest of its cluster, and b that from\n"
    .. "the nearest other cluster. It is 0 for a row that is alone.",
  example = 'local iris = data.load("iris")\nprint(learn.silhouettes(learn.kmeans(iris, { k = 3 }), iris))',
  takes = TAKES,
  options = OPTIONS,
  gives = "moonlab.learn.Silhouettes",
  run = function(clusters, d, settings)
    return measure("learn.silhouettes", clusters, d, settings)
  end,
})
