-- A forest, as scripts see it.
local Tree = require("moonlab.tree.tree")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

local MOST_SHOWN = 10

---@param forest moonlab.tree.Forest
---@return string
local function report(forest)
  local lines = {
    ("Forest of %s for %s: %s, depth up to %d%s"):format(
      text.count(native.count(forest.parts.trees), "tree"),
      forest.target,
      text.count(forest.leaves, "leaf", "leaves"),
      forest.depth,
      model.remarks(forest)
    ),
  }
  if forest.oob_score then
    lines[2] = ("Out-of-bag %s: %.4f"):format(forest.classes and "accuracy" or "R²", forest.oob_score)
  end
  lines[#lines + 1] = model.ranking(forest.importances, "importance", MOST_SHOWN)
  if #forest.attributes > MOST_SHOWN then
    lines[#lines + 1] = ("... %s more in .importances"):format(text.number(#forest.attributes - MOST_SHOWN))
  end
  return table.concat(lines, "\n")
end

---It averages its trees' probabilities, or their numbers.
---@class moonlab.tree.Forest: moonlab.tree.Model
---@field trees moonlab.tree.Tree[] Its members.
---@field oob_score? number Accuracy or R² on the training rows, each predicted by the trees that never saw it.
---@field size integer The nodes of all its trees.
---@field leaves integer Of all its trees.
---@field depth integer Of the deepest.
local Forest = model.define({
  name = "tree.Forest",
  report = report,
  most_trees = native.MOST_TREES,
  of = function(parts)
    return M.of(parts)
  end,
})

---The members are made when they are first asked for.
---@param forest moonlab.tree.Forest
---@param key any
---@return any
local function find(forest, key)
  if key ~= "trees" then
    return Forest[key]
  end
  -- A member's counts are those of its own draw of the rows, so it does not keep the dataset.
  local parts, trees = options.merge(forest.parts), {}
  parts.data = nil
  for index = 1, native.count(parts.trees) do
    trees[index] = Tree.of(parts, index)
    trees[index].seconds = forest.seconds / native.count(parts.trees)
  end
  forest.trees = trees
  return trees
end
rawset(Forest, "__index", find)

---@param parts moonlab.tree.Parts
---@return moonlab.tree.Forest
function M.of(parts)
  local forest = model.new(parts)
  forest.oob_score, forest.size, forest.leaves, forest.depth = parts.oob_score, 0, 0, 0
  for index = 1, native.count(parts.trees) do
    local size, leaves, depth = native.measure(parts.trees, index)
    forest.size, forest.leaves = forest.size + size, forest.leaves + leaves
    forest.depth = math.max(forest.depth, depth)
  end
  return setmetatable(forest, Forest)
end

return M
