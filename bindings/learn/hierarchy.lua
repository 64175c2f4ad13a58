-- Hierarchical clusters: the nearest two are joined until one is left.
local base = require("moonlab.learn.model")
local clusters = require("moonlab.learn.clusters")
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local learner = require("moonlab.model.learner")
local native = require("moonlab.native.learn")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local HURRIED_ROWS, ROWS_NAMED = 200, 6

---It joins two clusters. A cluster's number is a row's, or the number of rows plus that of the merge that made it.
---@class moonlab.learn.Merge
---@field left integer The lower number of the two.
---@field right integer The higher number.
---@field height number The distance between them, by the linkage.
---@field size integer The rows of both.

---@param joins string From the engine: a row of each of the two clusters, and the height.
---@return moonlab.learn.Merge[]
local function merges_of(joins)
  local numbers, merges, parents = base.unpack_numbers(joins), {}, {}
  local rows = #numbers // 3 + 1
  local function cluster_of(node)
    while parents[node] do
      parents[node] = parents[parents[node]] or parents[node]
      node = parents[node]
    end
    return node
  end
  local function size_of(cluster)
    return cluster > rows and merges[cluster - rows].size or 1
  end
  for i = 1, rows - 1 do
    local a, b = cluster_of(numbers[3 * i - 2] | 0), cluster_of(numbers[3 * i - 1] | 0)
    require("moonlab.model.store").expect(a ~= b and a >= 1 and b >= 1, "its merges make no tree")
    local size = size_of(a) + size_of(b)
    merges[i] = { left = math.min(a, b), right = math.max(a, b), height = numbers[3 * i], size = size }
    parents[a], parents[b] = rows + i, rows + i
  end
  return merges
end

---Each row's cluster when the last k - 1 merges are undone. Clusters are numbered as their first rows come.
---@param merges moonlab.learn.Merge[]
---@param k integer
---@return integer[]
local function labels_at(merges, k)
  local rows, tops, numbers, labels, count = #merges + 1, {}, {}, {}, 0
  for i = rows - k, 1, -1 do
    local top = tops[rows + i] or rows + i
    tops[merges[i].left], tops[merges[i].right] = top, top
  end
  for row = 1, rows do
    local top = tops[row] or row
    if not numbers[top] then
      count = count + 1
      numbers[top] = count
    end
    labels[row] = numbers[top]
  end
  return labels
end

---@param points string
---@param width integer
---@param labels integer[]
---@param sizes integer[]
---@return number[] means Of the clusters, end to end.
local function means_of(points, width, labels, sizes)
  local means = base.unpack_numbers(("\0"):rep(8 * width * #sizes))
  for row, label in ipairs(labels) do
    local before, size = (label - 1) * width, sizes[label]
    for i, value in ipairs(base.unpack_numbers(points:sub(8 * width * (row - 1) + 1, 8 * width * row))) do
      means[before + i] = means[before + i] + value / size
    end
  end
  return means
end

---@param model moonlab.learn.Hierarchy
---@param parts table
local function describe(model, parts)
  local encoder = model.encoder
  model.merges, model.k, model.linkage = merges_of(parts.joins), parts.k, parts.linkage
  local rows = #model.merges + 1
  local is_sound = #parts.centres == 8 * encoder.width * rows and options.integer(1, rows).accepts(parts.k)
  require("moonlab.model.store").expect(is_sound, "its merges do not fit its rows")
  model.labels, model.columns, model.centres = labels_at(model.merges, model.k), clusters.columns_of(encoder), {}
  model.sizes, model.left_out = clusters.sizes(model.labels, model.k), parts.left_out
  model.reason = parts.late and "seconds" or nil
  local means = means_of(parts.centres, encoder.width, model.labels, model.sizes)
  for cluster = 1, model.k do
    model.centres[cluster] = clusters.unscaled(encoder, means, (cluster - 1) * encoder.width)
  end
  model._means = base.pack_numbers(means)
end

---@param model moonlab.learn.Hierarchy
---@return string
local function report(model)
  local rows = #model.labels
  local next_merge = model.merges[rows - model.k + 1]
  return ("%s of %s by %s linkage%s%s\n%s"):format(
    text.count(model.k, "cluster"),
    text.count(rows, "row"),
    model.linkage == "ward" and "Ward's" or model.linkage,
    next_merge and (", the nearest two %s apart"):format(text.number(next_merge.height)) or "",
    clusters.remarks(model),
    clusters.listing(model.encoder.names, model.centres, "rows", model.sizes)
  )
end

---A tree of clusters, cut into k. `predict` gives the cluster of the nearest training row, and `score` minus the mean
---squared distance to the nearest centre. Its picture is the dendrogram.
---@class moonlab.learn.Hierarchy: moonlab.learn.Model
---@field merges moonlab.learn.Merge[] The lowest first.
---@field linkage "ward"|"single"|"complete"|"average"
---@field k integer How many clusters the cut leaves.
---@field labels integer[] The cluster of each row of `data`.
---@field sizes integer[] The rows of each.
---@field centres table<string, number>[] Their means, in the columns' own units.
---@field columns string[] Those that it goes by.
---@field left_out? string The target, when it was taken for labels.
---@field _means string Private. The centres as the engine reads them.
local Hierarchy, new_hierarchy = base.define({
  name = "learn.Hierarchy",
  report = report,
  describe = describe,
  outcomes = clusters.CENTRES.outcomes,
  predict = function(model, subject)
    local nearest = native.predict(model.encoder, subject, model._parts)
    if type(nearest) == "number" then
      return model.labels[nearest]
    end
    for row = 1, #nearest do
      nearest[row] = model.labels[nearest[row]]
    end
    return nearest
  end,
  score = function(model, d)
    return -clusters.mean_measure(model.encoder, d, { family = "centres", centres = model._means })
  end,
})

local CUT = {
  k = options.integer(1):describe("How many clusters to cut the tree into; 2."),
  height = options.number(0):describe("In place of k: only the merges up to this height are made."),
}

---@param caller string
---@param rows integer
---@param cut { k?: integer, height?: number }
local function check_cut(caller, rows, cut)
  if cut.k and cut.height then
    errors.raise("%s: k and height both say where to cut the tree. Give one of them.", caller)
  elseif cut.k and cut.k > rows then
    errors.raise("%s: k is %d, with %s.", caller, cut.k, text.count(rows, "row"))
  end
end

---@param joins string
---@param cut { k?: integer, height?: number }
---@return integer
local function clusters_left(joins, cut)
  local numbers = base.unpack_numbers(joins)
  local k = #numbers // 3 + 1
  if not cut.height then
    return math.min(cut.k or 2, k)
  end
  for i = 3, #numbers, 3 do
    if numbers[i] <= cut.height then
      k = k - 1
    end
  end
  return k
end

---The same tree, cut elsewhere: `cut(3)`, or `cut{ height = 2.5 }`.
---@param where integer|{ k?: integer, height?: number } How many clusters, or the height of the cut.
---@return moonlab.learn.Hierarchy
function Hierarchy:cut(where)
  local cut = options.check("cut", type(where) == "table" and where or { k = where }, CUT)
  check_cut("cut", #self.labels, cut)
  local parts = options.merge(self._parts, { k = clusters_left(self._parts.joins, cut) })
  local model = new_hierarchy(self.encoder, parts, self.data)
  model.status, model.seconds = self.status, self.seconds
  return model
end

---The rows of a cluster that stands in `merges`, in the order of the dendrogram.
---@param cluster integer
---@param most? integer It stops at so many.
---@return integer[]
function Hierarchy:members(cluster, most)
  local rows, members = #self.labels, {}
  local waiting = { options.argument("members", "the cluster", cluster, options.integer(1, 2 * rows - 1)) }
  most = options.argument("members", "the most rows", most, options.integer(1, nil, rows))
  while waiting[1] and #members < most do
    local node = table.remove(waiting)
    if node <= rows then
      table.insert(members, node)
    else
      table.insert(waiting, self.merges[node - rows].right)
      table.insert(waiting, self.merges[node - rows].left)
    end
  end
  return members
end

---The worked solution: which rows each merge joins, and at what height.
---@return string
function Hierarchy:table()
  local rows, names = {}, {}
  for row = 1, #self.labels do
    names[row] = tostring(row)
  end
  for i, merge in ipairs(self.merges) do
    rows[i] = { i, names[merge.left], names[merge.right], merge.height, merge.size }
    names[#names + 1] = merge.size <= ROWS_NAMED and names[merge.left] .. " " .. names[merge.right] or "merge " .. i
  end
  return text.table({ "merge", "joins", "with", "height", "rows" }, rows)
end

---@param d moonlab.Dataset
---@param count integer
---@return moonlab.Dataset
local function evenly_spaced(d, count)
  local rows = {}
  for i = 1, math.min(count, #d) do
    rows[i] = (i - 1) * #d // math.min(count, #d) + 1
  end
  return d:subset(rows)
end

---@param d moonlab.Dataset
---@param settings table
---@return moonlab.learn.Hierarchy
local function train(d, settings)
  local encoder, points, left_out = clusters.encoder("learn.hierarchy", d, settings)
  check_cut("learn.hierarchy", #d, settings)
  if #d > native.most_hierarchy_rows then
    local wording = "learn.hierarchy: it keeps the distance of every pair, so it takes at most %s, and there are %s. "
    local advice = "Take a sample, such as d:shuffle():head(5000), or try learn.kmeans."
    errors.raise(wording .. advice, text.count(native.most_hierarchy_rows, "row"), text.number(#d))
  end
  local parts = native.hierarchy(encoder, points, settings)
  if not parts then
    d, points = evenly_spaced(d, HURRIED_ROWS), evenly_spaced(points, HURRIED_ROWS)
    parts = native.hierarchy(encoder, points, { linkage = settings.linkage })
    parts.late = true
  end
  parts.family, parts.linkage, parts.left_out = "centres", settings.linkage, left_out
  parts.k = clusters_left(parts.joins, settings)
  return new_hierarchy(encoder, parts, d)
end

learner.declare({
  name = "learn.hierarchy",
  help = "Hierarchical clusters: joins the nearest two again and again, and cuts the tree that this makes.",
  example = 'print(learn.hierarchy(data.load("iris"), { k = 3, linkage = "average" }))',
  options = options.merge(CUT, {
    linkage = options
      .choice({ "ward", "single", "complete", "average" }, "ward")
      :describe("Two clusters' distance: the spread that joining adds, or their nearest, farthest or mean pair."),
    columns = clusters.columns,
    scale = encoding.scale("none"),
  }),
  gives = "moonlab.learn.Hierarchy",
  unsupervised = true,
  run = train,
})
