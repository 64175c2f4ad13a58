---Decision trees and random forests that show their work.
---@class moonlab.tree
local M = {}

local learners = require("moonlab.tree.learners")

---The textbook's tree: information gain, a branch for each value, thresholds for numbers.
---```lua
---local t = tree.id3(data.load("restaurant"), { trace = true })
---print(t, t:table())
---```
---@type fun(dataset: moonlab.Dataset, options?: moonlab.tree.Id3Options): moonlab.tree.Tree
M.id3 = learners.id3

---Quinlan's C4.5: gain ratio, rows with gaps shared among the branches, pessimistic pruning.
---```lua
---print(tree.c45(data.load("iris")):rules())
---```
---@type fun(dataset: moonlab.Dataset, options?: moonlab.tree.C45Options): moonlab.tree.Tree
M.c45 = learners.c45

---A binary tree for classes or for numbers, with cost-complexity pruning.
---```lua
---print(tree.cart(data.load("iris"), { depth = 2, criterion = "entropy" }))
---```
---@type fun(dataset: moonlab.Dataset, options?: moonlab.tree.CartOptions): moonlab.tree.Tree
M.cart = learners.cart

---A random forest: binary trees on rows and attributes drawn at random, whose answers are averaged.
---```lua
---local f = tree.forest(data.load("iris"), { trees = 100, seed = 1 })
---print(f.oob_score, f.importances)
---```
---@type fun(dataset: moonlab.Dataset, options?: moonlab.tree.ForestOptions): moonlab.tree.Forest
M.forest = learners.forest

---The information gain of each attribute, in bits; for a number, at its best threshold.
---```lua
---print(tree.gains(data.load("restaurant"), { where = { Patrons = "Full" } }))
---```
---@param dataset moonlab.Dataset
---@param options? moonlab.tree.GainsOptions
---@return table<string, number>
function M.gains(dataset, options)
  return learners.gains(dataset, options)
end

---A tree written by hand. A test is `{ attribute, value = branch, ... }`, or for a number
---`{ attribute, threshold, branch_up_to, branch_above }`. A branch is another test or an answer.
---```lua
---local t = tree.new({ "Rain", yes = "bus", no = { "km", 3, "walk", "bike" } }, { target = "Way" })
---print(t:predict{ Rain = "no", km = 5 }, t:examples(10))
---```
---@param root moonlab.tree.Branch
---@param options? moonlab.tree.NewOptions
---@return moonlab.tree.Tree
function M.new(root, options)
  return require("moonlab.tree.written").new(root, options)
end

return M
