-- Pictures of decision trees and forests.
local boosting = require("moonlab.tree.views.boosting")
local charts = require("moonlab.plot.charts")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local figures = require("moonlab.plot.figure")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local MOST_COUNTED = 3

local known_places = setmetatable({}, { __mode = "k" })

---@param tree table
---@return table<any, integer> places Of its classes.
local function places_of(tree)
  if not known_places[tree] then
    known_places[tree] = {}
    for place, class in ipairs(tree.classes or {}) do
      known_places[tree][class] = place
    end
  end
  return known_places[tree]
end

---A node with its test or its answer, and its training rows. A trace's event will do for the facts.
---@param facts table
---@param tree table
---@param as_leaf boolean
---@return moonlab.plot.Node
function M.node_for(facts, tree, as_leaf)
  local node =
    { lines = { as_leaf and figures.label(facts.prediction, 28) or figures.label(facts.attribute, 28) .. "?" } }
  local places, present, counts = places_of(tree), {}, {}
  for class, count in next, facts.counts or {} do
    if count > 0 then
      table.insert(present, places[class])
    end
  end
  table.sort(present)
  for i, place in ipairs(present) do
    local class = tree.classes[place]
    local form = tonumber(class) and "%s in class %s" or "%s %s"
    counts[i] = i <= MOST_COUNTED and form:format(text.number(facts.counts[class]), figures.label(class, 14))
  end
  if as_leaf then
    local place = places[facts.prediction]
    node.fill = place and palette.tint(palette.series(place), 0.3) or palette.tint(palette.BLUE)
  end
  if not tree.written then
    local rows = text.count(facts.weight, "row")
      .. (facts.errors and facts.errors > 0 and ", " .. text.number(facts.errors) .. " others" or "")
    local line = #counts > 0 and #counts <= MOST_COUNTED and table.concat(counts, ", ") or rows
    for part in (#line > 24 and line:gsub(", ", "\n") or line):gmatch("[^\n]+") do
      nodes.annotate(node, part)
    end
  end
  return node
end

---@param label string
---@return string
function M.branch_label(label)
  local operator, threshold = label:match("^([<>]=?) (%S+)$")
  local fraction = tonumber(threshold) and threshold:find("%.%d%d%d%d%d") and text.number(threshold + 0, 5)
  return figures.label((fraction and operator .. " " .. fraction or label):gsub("^<=", "≤"), 26)
end

---The colours of a tree's classes. Each leaf names its class, so they stand in no legend unless the user asks.
---@param picture table
---@param tree table
function M.add_keys(picture, tree)
  picture.keys, picture.legend = {}, "none"
  for place, class in ipairs(tree.classes or { "leaf" }) do
    local colour = tree.classes and palette.tint(palette.series(place), 0.3) or palette.tint(palette.BLUE)
    picture.keys[place] = { name = tostring(class), colour = colour }
  end
end

M.Tree = {
  {
    "tree",
    function(tree, settings)
      local shown, parents, cut = nodes.top_of(tree.root, settings.nodes)
      local picture = { form = "graph", nodes = {}, edges = {}, title = tree.target }
      for place, node in ipairs(shown) do
        picture.nodes[place] = M.node_for(node, tree, not node.attribute)
        picture.nodes[place].dashed = cut[node]
        picture.edges[place - 1] = parents[node]
          and { from = parents[node], to = place, label = M.branch_label(node.label) }
      end
      M.add_keys(picture, tree)
      picture.note = next(cut) and nodes.cut_note(#shown, tree.size) .. " Dashed nodes have more below." or nil
      return picture
    end,
  },
}

local MOST_RANKED = 20

---@param amounts table<string, number>
---@param y_label string
---@return table picture
local function ranking(amounts, y_label)
  local names, shown = errors.names(amounts), {}
  core.sort(names, function(a, b)
    return amounts[a] > amounts[b]
  end)
  for i = 1, math.min(#names, MOST_RANKED) do
    shown[i] = amounts[names[i]] > 1e-12 and amounts[names[i]] or 0
  end
  local picture = charts.bar({ y = shown, labels = names })
  picture.y_label, picture.note = y_label, charts.first_of(#shown, #names, "attribute")
  return picture
end

---@param thing table A tree, a forest, or their importances.
---@return table? picture
local function importances(thing)
  local amounts = kinds.of(thing) == "tree.Importances" and thing or thing.importances
  return amounts and ranking(amounts, "share of the gain")
end

---@param gains table
---@return table picture
local function gain_bars(gains)
  return ranking(gains, "gain")
end

---@param steps table
---@return table picture
local function pruning(steps)
  local layers = { require("moonlab.plot.series").of_records(steps, "leaves", "impurity") }
  return { form = "chart", layers = layers, x_label = "leaves", y_label = "impurity" }
end

M.Tree[2] = { "importances", importances, needs = "a tree that was learned from rows, and not written by hand" }
M.Forest = { require("moonlab.model.views").Model[1], M.Tree[2] }
M.AdaBoost = { M.Forest[1], { "rounds", boosting.errors }, M.Tree[2] }
M.Boost = {
  M.Forest[1],
  {
    "rounds",
    function(boosted)
      return boosting.losses(boosted)
    end,
  },
  M.Tree[2],
}
M.Importances = { M.Tree[2] }
M.Gains = { { "gains", gain_bars } }
M.PruningPath = { { "path", pruning } }

return M
