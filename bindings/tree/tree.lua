-- A tree, as scripts see it.
local kinds = require("moonlab.support.kinds")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local nodes = require("moonlab.tree.nodes")

local M = {}

---@class moonlab.tree.Tree: moonlab.tree.Model
---@field root moonlab.tree.Node Where every row begins.
---@field size integer All its nodes.
---@field leaves integer Empty branches count too.
---@field depth integer The tests on the longest path; 0 for a lone leaf.
---@field method "id3"|"c45"|"cart" How it splits.
---@field written? boolean True when it was written by hand, and so counts no rows.
---@field trace? moonlab.tree.Event[] With `trace = true`: how it grew.
local Tree = kinds.define("tree.Tree", function(tree)
  return require("moonlab.tree.outline").report(tree)
end)

---The class or the number for a row; for a dataset, a list of them.
---@param subject table|moonlab.Dataset
---@return any
function Tree:predict(subject)
  return model.ask(self, "predict", subject)
end

---Each class's share of the training rows where this row ends; for a dataset, a list of such tables.
---@param subject table|moonlab.Dataset
---@return table<any, number>
function Tree:probabilities(subject)
  return model.ask(self, "probabilities", subject)
end

---Accuracy, or R² for numbers.
---@param dataset moonlab.Dataset
---@return number
function Tree:score(dataset)
  return model.score(self, dataset)
end

---Writes a file for `moonlab.load`.
---@param path string
function Tree:save(path)
  model.save(self, path)
end

---The tree as indented text, however large, or down to a depth.
---@param options? { depth?: integer }
---@return string
function Tree:text(options)
  return require("moonlab.tree.outline").text(self, options)
end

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

---A dataset of rows drawn at random, which this tree labels.
---@param count integer
---@param options? moonlab.tree.ExamplesOptions
---@return moonlab.Dataset
function Tree:examples(count, options)
  return require("moonlab.tree.examples").draw(self, count, options)
end

---@param parts moonlab.tree.Parts
---@param index integer
---@return moonlab.tree.Tree
function M.of(parts, index)
  local tree = setmetatable(model.new(parts, index), Tree)
  tree.size, tree.leaves, tree.depth = native.measure(parts.trees, index)
  tree.method, tree.written = parts.method, parts.written
  tree.root = nodes.root(tree)
  if parts.events then
    tree.trace = require("moonlab.tree.trace").dress(parts, parts.events)
    parts.events = nil
  end
  return tree
end

return M
