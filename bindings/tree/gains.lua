-- The splits that a node could take.
local encoding = require("moonlab.model.encoding")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local model = require("moonlab.tree.model")
local native = require("moonlab.native.tree")
local options = require("moonlab.support.options")
local splits = require("moonlab.tree.splits")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.tree.Candidate
---@field attribute string What it would test.
---@field gain number The fall in impurity. c45 takes off the cost of naming a threshold.
---@field ratio? number c45: the gain over the entropy of the branches' sizes.
---@field threshold? number For a number.
---@field test? string The first of two branches, such as "<= 2.45".

---@param candidates moonlab.tree.Candidate[]
---@param chosen? string
---@return string
function M.table(candidates, chosen)
  local has_ratio, rows = candidates[1] and candidates[1].ratio, {}
  for i, candidate in ipairs(candidates) do
    local name = splits.word(candidate.attribute) .. (candidate.test and " " .. candidate.test or "")
    rows[i] = { name, candidate.gain, candidate.ratio }
    if candidate.attribute == chosen then
      table.insert(rows[i], "<- chosen")
    end
  end
  return text.table(has_ratio and { "attribute", "gain", "ratio", "" } or { "attribute", "gain", "" }, rows)
end

local Candidates = kinds.define("tree.Candidates", M.table)

local Gains = kinds.define("tree.Gains", function(gains)
  return model.ranking(gains, "gain")
end)

---@param parts moonlab.tree.Parts
---@param event moonlab.tree.RawSplit
---@return moonlab.tree.Candidate
function M.candidate(parts, event)
  local edge = (event.threshold or event.groups) and splits.edges(parts, event)[1]
  return {
    attribute = parts.schema.inputs[event.column + 1].name,
    gain = event.gain,
    ratio = event.ratio,
    threshold = event.threshold,
    test = edge and (edge.values and edge.operator .. " " or "") .. edge.label,
  }
end

---@param tree moonlab.tree.Tree
---@param node? moonlab.tree.Node
---@param dataset? moonlab.Dataset
---@param caller string
---@return moonlab.tree.Candidate[]
function M.candidates(tree, node, dataset, caller)
  local parts, events, candidates = tree.parts, {}, {}
  local own_node = options.custom("one of this tree's, such as t.root.children[1]", function(value)
    return kinds.of(value) == "tree.Node" and value.tree == tree
  end, tree.root)
  local id = options.argument(caller, "the node", node, own_node).id
  if dataset == nil and not tree.data then
    errors.raise("%s: this tree does not hold its training rows. Give them: t:%s(node, dataset).", caller, caller)
  end
  dataset = options.argument(caller, "the second argument", dataset or tree.data, encoding.dataset)
  local settings = { method = parts.method, criterion = parts.criterion, min_leaf = parts.min_leaf }
  if dataset == tree.data then
    settings.row_weights = parts.row_weights
  end
  native.survey(parts.schema, dataset, settings, events, parts.trees, tree.index, id)
  for _, event in ipairs(events) do
    if event.kind == "candidate" then
      candidates[#candidates + 1] = M.candidate(parts, event)
    end
  end
  return setmetatable(candidates, Candidates)
end

---@param candidates moonlab.tree.Candidate[]
---@param gains? table<string, number> To add to.
---@return table<string, number>
function M.by_name(candidates, gains)
  gains = gains or {}
  for _, candidate in ipairs(candidates) do
    gains[candidate.attribute] = candidate.gain
  end
  return setmetatable(gains, Gains)
end

---@param tree moonlab.tree.Tree
---@param node? moonlab.tree.Node
---@param dataset? moonlab.Dataset
---@return table<string, number>
function M.at(tree, node, dataset)
  local candidates, gains = M.candidates(tree, node, dataset, "gains"), {}
  for _, name in ipairs(tree.attributes) do
    gains[name] = 0
  end
  while node and node.parent do
    if node.operator == "=" then
      gains[node.parent.attribute] = nil
    end
    node = node.parent
  end
  return M.by_name(candidates, gains)
end

return M
