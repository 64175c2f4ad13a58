-- A tree's nodes as tables. A node's children are made when they are first asked for.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.tree")
local splits = require("moonlab.tree.splits")

local M = {}

---@class moonlab.tree.Node
---@field attribute? string What it tests; nil at a leaf.
---@field threshold? number For a number: the first child takes the values up to it.
---@field children moonlab.tree.Node[] Empty at a leaf.
---@field branches table<any, moonlab.tree.Node> The child for each value of a category, or for "<=" and ">".
---@field parent? moonlab.tree.Node Nil at the root.
---@field label? string The branch that leads here: "Full", "<= 2.45".
---@field condition? string The same in full: "Patrons = Full".
---@field operator? "="|"in"|"<="|">" Of that condition.
---@field values? any[] The categories that lead here.
---@field takes_missing? boolean In a boosted tree: missing values lead here too.
---@field prediction any The majority or the mean of its rows; without rows, its parent's.
---@field weight number The training rows that came here.
---@field counts? table<any, number> Those of each class.
---@field errors? number Those that are not of the majority.
---@field deviation? number The standard deviation of their numbers.
---@field impurity number Of those rows, by the tree's criterion.
---@field gain? number How much lower that is in the children.
---@field depth integer 0 at the root.
---@field id integer From 1, breadth first.
---@field tree moonlab.tree.Tree That it belongs to.
---@field split? moonlab.tree.RawSplit Private.
local Node = kinds.define("tree.Node", function(node)
  return require("moonlab.tree.outline").node(node)
end)

---@param tree moonlab.tree.Tree
---@param id integer
---@param parent? moonlab.tree.Node
---@param node table The edge into it.
---@return moonlab.tree.Node
local function make(tree, id, parent, node)
  local parts = tree.parts
  local raw = native.node(parts.trees, tree.index, id, parts)
  node.tree, node.id, node.parent, node.depth = tree, id, parent, parent and parent.depth + 1 or 0
  node.impurity, node.gain, node.threshold = raw.impurity, raw.gain, raw.threshold
  splits.summarise(parts, raw, parent, node)
  if raw.column then
    node.attribute, node.split = tree.attributes[raw.column + 1], raw
  end
  return setmetatable(node, Node)
end

---@param node moonlab.tree.Node
---@param key any
---@return any
local function unfold(node, key)
  if key ~= "children" and key ~= "branches" then
    return nil
  end
  local children, branches = {}, {}
  for i, edge in ipairs(node.split and splits.edges(node.tree.parts, node.split) or {}) do
    children[i] = make(node.tree, node.split.first_child + i, node, edge)
    for _, value in ipairs(edge.values or { edge.operator }) do
      branches[value] = children[i]
    end
  end
  node.children, node.branches = children, branches
  return node[key]
end
rawset(Node, "__index", unfold)

---@param tree moonlab.tree.Tree
---@return moonlab.tree.Node
function M.root(tree)
  return make(tree, 1, nil, {})
end

---Iterates over a node and those below it, each before its children.
---@param top moonlab.tree.Node
---@param deepest? number Below this depth nothing is visited.
---@return fun(): moonlab.tree.Node?
function M.walk(top, deepest)
  local waiting = { top }
  return function()
    local node = table.remove(waiting)
    if node and node.attribute and node.depth < (deepest or math.huge) then
      for i = #node.children, 1, -1 do
        waiting[#waiting + 1] = node.children[i]
      end
    end
    return node
  end
end

---@param node moonlab.tree.Node
---@param ... any
---@return moonlab.tree.Node
function M.follow(node, ...)
  for i = 1, select("#", ...) do
    local step, labels = select(i, ...), {}
    if not node.attribute then
      errors.raise("node: %s is a leaf, and has no branch %s.", node.condition or "the root", tostring(step))
    end
    local child = node.branches[step] or node.branches[tostring(step)] or node.children[step]
    for place, other in ipairs(node.children) do
      labels[place] = other.label
      if not child and other.label == step then
        child = other
      end
    end
    if not child then
      errors.raise('node: %s has no branch "%s". %s', node.attribute, tostring(step), errors.suggest(step, labels))
    end
    node = child
  end
  return node
end

return M
