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

local MOST_COUNTED, LONGEST_LINE = 3, 24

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

---The training rows of each class at a node or, when it has many classes or none, of all together.
---@param facts table
---@param tree table
---@return string
local function describe_rows(facts, tree)
  local places, present = places_of(tree), {}
  for class, count in next, facts.counts or {} do
    if count > 0 then
      table.insert(present, places[class])
    end
  end
  if #present == 0 or #present > MOST_COUNTED then
    local others = (facts.errors or 0) > 0 and (", %s others"):format(text.number(facts.errors)) or ""
    return text.count(facts.weight, "row") .. others
  end
  table.sort(present)
  local counts = {}
  for i, place in ipairs(present) do
    local class = tree.classes[place]
    local form = tonumber(class) and "%s in class %s" or "%s %s"
    counts[i] = form:format(text.number(facts.counts[class]), figures.label(class, 14))
  end
  return table.concat(counts, ", ")
end

---A node with its test or its answer, and its training rows. A trace's event will do for the facts.
---@param facts table
---@param tree table
---@param as_leaf boolean
---@return moonlab.plot.Node
function M.node_for(facts, tree, as_leaf)
  local title = as_leaf and figures.label(facts.prediction, 28) or figures.label(facts.attribute, 28) .. "?"
  local node = { lines = { title } }
  if as_leaf then
    local place = places_of(tree)[facts.prediction]
    node.fill = place and palette.tint(palette.series(place), 0.3) or palette.tint(palette.BLUE)
  end
  if not tree.written then
    local line = describe_rows(facts, tree)
    if #line > LONGEST_LINE then
      line = line:gsub(", ", "\n")
    end
    for part in line:gmatch("[^\n]+") do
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

---@param tree table
---@param settings table
---@return table picture
function M.draw_tree(tree, settings)
  local shown, parents, cut = nodes.top_of(tree.root, settings.nodes)
  local picture = { form = "graph", nodes = {}, edges = {}, title = tree.target }
  for place, node in ipairs(shown) do
    picture.nodes[place] = M.node_for(node, tree, not node.attribute)
    picture.nodes[place].dashed = cut[node]
    if parents[node] then
      table.insert(picture.edges, { from = parents[node], to = place, label = M.branch_label(node.label) })
    end
  end
  M.add_keys(picture, tree)
  if next(cut) then
    picture.note = nodes.cut_note(#shown, tree.size) .. " Dashed nodes have more below."
  end
  return picture
end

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

---@param boosted moonlab.tree.Boost
---@return table picture
local function all_losses(boosted)
  return boosting.losses(boosted)
end

local IMPORTANCES = { "importances", importances, needs = "a tree that was learned from rows, and not written by hand" }
local REGIONS = require("moonlab.model.views").REGIONS

M.Tree = { { "tree", M.draw_tree }, IMPORTANCES }
M.Forest = { REGIONS, IMPORTANCES }
M.AdaBoost = { REGIONS, { "rounds", boosting.errors }, IMPORTANCES }
M.Boost = { REGIONS, { "rounds", all_losses }, IMPORTANCES }
M.Importances = { IMPORTANCES }
M.Gains = { { "gains", gain_bars } }
M.PruningPath = { { "path", pruning } }

return M
