-- A tree as if-then rules.
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.tree.nodes")
local splits = require("moonlab.tree.splits")

local M = {}

---@class moonlab.tree.Rule
---@field conditions string[] All must hold. None is implied by another.
---@field prediction any What then follows.
---@field weight number The training rows that it covers.
---@field errors? number Those that it gets wrong.
---@field node moonlab.tree.Node Its leaf.
---@field text string As it prints.
local Rule = kinds.define("tree.Rule", function(rule)
  return rule.text
end)

local Rules = kinds.define("tree.Rules", function(rules)
  local lines = {}
  for i, rule in ipairs(rules) do
    lines[i] = rule.text
  end
  return table.concat(lines, "\n")
end)

---@param leaf moonlab.tree.Node
---@param conditions string[]
---@return moonlab.tree.Rule
local function rule_of(leaf, conditions)
  local parts = leaf.tree.parts
  return setmetatable({
    conditions = conditions,
    prediction = leaf.prediction,
    weight = leaf.weight,
    errors = leaf.errors,
    node = leaf,
    text = ("%s %s = %s%s"):format(
      #conditions > 0 and "if " .. table.concat(conditions, " and ") .. " then" or "always",
      splits.word(leaf.tree.target),
      splits.answer(parts, leaf.prediction),
      splits.tally(parts, leaf)
    ),
  }, Rule)
end

---@param tree moonlab.tree.Tree
---@return moonlab.tree.Rule[]
function M.of(tree)
  local rules, paths = {}, { [0] = { conditions = {}, keys = {} } }
  for node in nodes.walk(tree.root) do
    if node.parent then
      local edge = node --[[@as moonlab.tree.Edge]]
      paths[node.depth] = splits.extend(paths[node.depth - 1], node.parent.attribute, edge, tree.parts.routes_missing)
    end
    if not node.attribute then
      rules[#rules + 1] = rule_of(node, paths[node.depth].conditions)
    end
  end
  return setmetatable(rules, Rules)
end

return M
