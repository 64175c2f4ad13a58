-- A tree, as scripts see it.
local declare = require("moonlab.support.declare")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local nodes = require("moonlab.tree.nodes")
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.tree.Tree: moonlab.tree.Model
---@field root moonlab.tree.Node Where every row begins.
---@field size integer All its nodes.
---@field leaves integer Empty branches count too.
---@field depth integer The tests on the longest path; 0 for a lone leaf.
---@field method "id3"|"c45"|"cart" How it splits.
---@field written? boolean True when it was written by hand, and so counts no rows.
---@field trace? moonlab.tree.Event[] With `trace = true`: how it grew.
local Tree = model.define({
  name = "tree.Tree",
  report = function(tree)
    return require("moonlab.tree.outline").report(tree)
  end,
  most_trees = 1,
  of = function(parts)
    return M.of(parts, 1)
  end,
})

Tree.text = declare.call({
  name = "tree.Tree:text",
  help = "The tree as indented text, however large.",
  example = 'print(tree.id3(data.load("restaurant")):text({ depth = 1 }))',
  takes = {},
  options = { depth = options.integer(0):describe("Leave out what lies deeper.") },
  gives = "string",
  run = function(tree, settings)
    return require("moonlab.tree.outline").text(tree, settings.depth)
  end,
})

---One rule for each leaf.
---@return moonlab.tree.Rule[]
function Tree:rules()
  return require("moonlab.tree.rules").of(self)
end

---The tests that lead a row to its prediction.
---@param row table
---@return moonlab.tree.Explanation
function Tree:explain(row)
  return require("moonlab.tree.explain").row(self, row)
end

---The node that the branches with these labels lead to, as in `t:node("Full", "Yes")`.
---A number picks a branch by its place.
---@param ... string|integer
---@return moonlab.tree.Node
function Tree:node(...)
  return nodes.follow(self.root, ...)
end

---The gain of each attribute that is not used up, among the rows that come to a node.
---@param node? moonlab.tree.Node The root by default.
---@param dataset? moonlab.Dataset The training rows by default.
---@return table<string, number>
function Tree:gains(node, dataset)
  return require("moonlab.tree.gains").at(self, node, dataset)
end

---The splits that a node could take, with their gains, thresholds and ratios.
---@param node? moonlab.tree.Node The root by default.
---@param dataset? moonlab.Dataset The training rows by default.
---@return moonlab.tree.Candidate[]
function Tree:candidates(node, dataset)
  return require("moonlab.tree.gains").candidates(self, node, dataset, "candidates")
end

---The trace as a worked solution: each node with the gains that were compared, then the pruning.
---@return string
function Tree:table()
  return require("moonlab.tree.trace").table(self)
end

---The values of `alpha` at which cost-complexity pruning cuts this tree further.
---@return moonlab.tree.PruningStep[]
function Tree:pruning_path()
  return require("moonlab.tree.pruning_path").of(self)
end

Tree.examples = declare.call({
  name = "tree.Tree:examples",
  help = "A dataset of rows drawn at random, which this tree labels.",
  example = 'print(tree.id3(data.load("restaurant")):examples(5, { noise = 0.1 }))',
  takes = { { "count", options.integer(1, 10000000) } },
  options = {
    noise = options
      .number(0, nil, 0)
      :describe("The chance that a row's answer is swapped for another class; for numbers, a deviation to add."),
    seed = options.seed,
  },
  gives = "moonlab.Dataset",
  run = function(tree, count, settings)
    return require("moonlab.tree.examples").draw(tree, count, settings)
  end,
})

---@param parts moonlab.tree.Parts
---@param index integer
---@return moonlab.tree.Tree
function M.of(parts, index)
  local tree = setmetatable(model.new(parts, index), Tree)
  tree.size, tree.leaves, tree.depth = native.measure(parts.trees, index)
  tree.method, tree.written = parts.method, parts.written
  tree.root = nodes.root(tree)
  if parts.events then
    tree.trace = require("moonlab.tree.trace").events(parts, parts.events)
    parts.events = nil
  end
  return tree
end

return M
