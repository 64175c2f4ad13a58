-- The sequence of subtrees that cost-complexity pruning goes through.
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.tree.nodes")
local text = require("moonlab.support.text")

local M = {}

local TIE = 1e-12

---@class moonlab.tree.PruningStep
---@field alpha number From this price of a leaf on,
---@field leaves integer this many are left,
---@field impurity number with this mean impurity.

local Path = kinds.define("tree.PruningPath", function(steps)
  local rows = {}
  for i, step in ipairs(steps) do
    rows[i] = { step.alpha, step.leaves, step.impurity }
  end
  return text.table({ "alpha", "leaves", "impurity" }, rows)
end)

---A cut raises the impurity by `rise` and saves `saved` leaves. Cuts form a skew heap, dearest on top.
---@class moonlab.tree.Cut
---@field rise number
---@field saved integer
---@field left? moonlab.tree.Cut
---@field right? moonlab.tree.Cut

---@param a? moonlab.tree.Cut
---@param b? moonlab.tree.Cut
---@return moonlab.tree.Cut?
local function meld(a, b)
  local head = {}
  local tail = head
  while a and b do
    if a.rise / a.saved < b.rise / b.saved then
      a, b = b, a
    end
    tail.left, tail = a, a
    a, tail.right = tail.right, tail.left
  end
  tail.left = a or b
  return head.left
end

---A node's cut swallows those below it that would come later than itself.
---@param tree moonlab.tree.Tree
---@return moonlab.tree.Cut?
local function all_cuts(tree)
  local inner, below = {}, {}
  for node in nodes.walk(tree.root) do
    if node.attribute then
      table.insert(inner, node)
    end
  end
  for i = #inner, 1, -1 do
    local node, heap = inner[i], nil
    for _, child in ipairs(node.children) do
      heap = meld(heap, below[child])
    end
    local cut = { rise = node.gain * node.weight / tree.root.weight, saved = #node.children - 1 }
    while heap and heap.rise * cut.saved >= cut.rise * heap.saved do
      cut.rise, cut.saved = cut.rise + heap.rise, cut.saved + heap.saved
      heap = meld(heap.left, heap.right)
    end
    below[node] = meld(heap, cut.saved > 0 and cut or nil)
  end
  return below[tree.root]
end

---@param tree moonlab.tree.Tree
---@return moonlab.tree.PruningStep[]
function M.of(tree)
  local heap, cuts, impurity = all_cuts(tree), {}, 0
  while heap do
    cuts[#cuts + 1], heap = heap, meld(heap.left, heap.right)
  end
  for node in nodes.walk(tree.root) do
    if not node.attribute then
      impurity = impurity + node.impurity * node.weight / tree.root.weight
    end
  end
  local steps = { { alpha = 0, leaves = tree.leaves, impurity = impurity } }
  for i = #cuts, 1, -1 do
    local last, alpha = steps[#steps], cuts[i].rise / cuts[i].saved
    local step = { alpha = alpha, leaves = last.leaves - cuts[i].saved, impurity = last.impurity + cuts[i].rise }
    if #steps > 1 and alpha <= last.alpha * (1 + TIE) then
      steps[#steps] = step -- Cuts at the same price are one step.
    else
      table.insert(steps, step)
    end
  end
  return setmetatable(steps, Path)
end

return M
