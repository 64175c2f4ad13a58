-- Why a tree gives a row its prediction. The steps are those of the very walk that predicts.
local kinds = require("moonlab.support.kinds")
local model = require("moonlab.tree.model")
local options = require("moonlab.support.options")
local outline = require("moonlab.tree.outline")
local splits = require("moonlab.tree.splits")

local M = {}

---@class moonlab.tree.Step
---@field attribute string What was tested.
---@field value any The row's; nil when it is missing.
---@field node moonlab.tree.Node That made the test.
---@field child? moonlab.tree.Node Where the row went; nil when no branch takes its value.
---@field condition? string Of that child.
---@field share number Of the row: below 1 after a missing value.

---@class moonlab.tree.Explanation
---@field prediction any What `predict` gives.
---@field probabilities? table<any, number> What `probabilities` gives.
---@field steps moonlab.tree.Step[] Depth first.
---@field ends { node: moonlab.tree.Node, share: number }[] Where it ended; several places after a missing value.
---@field leaf moonlab.tree.Node The end with the largest share.

---@param share number
---@return string
local function percent(share)
  return ("%.3g%%"):format(100 * share)
end

---@param step moonlab.tree.Step
---@return string
local function describe(step)
  local name = splits.word(step.attribute)
  if not step.child then
    local value = step.value == nil and "is missing" or "= " .. splits.word(step.value)
    return ("%s %s, which no branch takes"):format(name, value)
  elseif step.value ~= nil then
    local exact = step.child.operator == "="
    return exact and step.child.condition or ("%s, as it is %s"):format(step.condition, splits.word(step.value))
  elseif step.child.takes_missing then
    return ("%s is missing, which takes the branch %s"):format(name, step.child.label)
  elseif step.node.tree.parts.share_missing then
    return ("%s is missing: %s goes to %s"):format(name, percent(step.share), step.condition)
  end
  return ("%s is missing: most rows had %s"):format(name, step.condition)
end

---@param explanation moonlab.tree.Explanation
---@return string
local function report(explanation)
  local tree, lines, is_end = explanation.leaf.tree, {}, {}
  for _, place in ipairs(explanation.ends) do
    is_end[place.node] = true
  end
  for i, step in ipairs(explanation.steps) do
    local reached = step.child or step.node
    lines[i] = outline.indent(step.node.depth) .. describe(step)
    if is_end[reached] and not (step.child and reached.attribute) then
      lines[i] = lines[i] .. ": " .. splits.answer(tree.parts, reached.prediction) .. splits.tally(tree.parts, reached)
    end
  end
  local chances = explanation.probabilities
  lines[#lines + 1] = ("So %s = %s%s"):format(
    splits.word(tree.target),
    splits.answer(tree.parts, explanation.prediction),
    chances and (" (%s)"):format(percent(chances[explanation.prediction])) or ""
  )
  return table.concat(lines, "\n")
end

local Explanation = kinds.define("tree.Explanation", report)

local ROW = options.custom("one row, such as { name = value }", function(row)
  return type(row) == "table"
end)

---@param tree moonlab.tree.Tree
---@param row table
---@return moonlab.tree.Explanation
function M.row(tree, row)
  local events, steps, ends, reached = {}, {}, {}, { [0] = tree.root }
  local prediction = model.predict(tree, options.argument("explain", "the argument", row, ROW), events)
  local values, largest = tree.parts.schema:values(row), nil
  if #row > #tree.attributes then -- A list of values may also hold those of the identifiers.
    row = require("moonlab.data.schema").without_identifiers(tree.parts.schema, row)
  end
  for _, event in ipairs(events) do
    local node = reached[event.node]
    if event.kind == "end" then
      ends[#ends + 1] = { node = node, share = event.share }
      if not largest or event.share > largest.share then
        largest = ends[#ends]
      end
    else
      local child = event.child and node.children[event.child - node.split.first_child + 1]
      local column = node.split.column + 1
      local step = { attribute = node.attribute, node = node, child = child, share = event.share }
      if values[column] ~= nil and values[column] == values[column] then
        step.value = row[node.attribute]
        if step.value == nil then
          step.value = row[column]
        end
      end
      if child then
        reached[event.child], step.condition = child, child.condition
      end
      steps[#steps + 1] = step
    end
  end
  return setmetatable({
    prediction = prediction,
    probabilities = tree.classes and tree:probabilities(row),
    steps = steps,
    ends = ends,
    leaf = largest and largest.node or tree.root,
  }, Explanation)
end

return M
