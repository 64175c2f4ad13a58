-- A tree as indented text.
local model = require("moonlab.tree.model")
local nodes = require("moonlab.tree.nodes")
local splits = require("moonlab.tree.splits")
local text = require("moonlab.support.text")

local M = {}

-- Past DEEPEST_INDENT a line states its depth, or the text would grow with the square of the depth.
local MOST_PRINTED, DEEPEST_INDENT = 1000, 40

---@param level integer
---@return string
function M.indent(level)
  return ("|   "):rep(math.min(level, DEEPEST_INDENT)) .. (level > DEEPEST_INDENT and ("[%d] "):format(level) or "")
end

---@param top moonlab.tree.Node
---@param deepest? integer
---@param most_lines number
---@return string
local function outline(top, deepest, most_lines)
  local parts, lines = top.tree.parts, {}
  local hidden = top.parent and 0 or 1 -- the root has no line of its own
  for node in nodes.walk(top, deepest) do
    if #lines == most_lines then
      lines[#lines + 1] = "... t:text() gives all of it, and t:text{ depth = 3 } the top."
      break
    end
    local line = node.condition and M.indent(node.depth - top.depth - hidden) .. node.condition
    if not node.attribute or node.depth == deepest then
      local answer = splits.answer(parts, node.prediction) .. splits.tally(parts, node)
      line = (line and line .. ": " or "") .. answer .. (node.attribute and " ..." or "")
    end
    lines[#lines + 1] = line
  end
  return table.concat(lines, "\n")
end

---@param node moonlab.tree.Node
---@return string
function M.node(node)
  return outline(node, nil, MOST_PRINTED)
end

---@param tree moonlab.tree.Tree
---@param depth? integer
---@return string
function M.text(tree, depth)
  return outline(tree.root, depth, math.huge)
end

---@param tree moonlab.tree.Tree
---@return string
function M.report(tree)
  return ("Tree for %s: %s, %s, depth %d%s\n%s"):format(
    splits.word(tree.target),
    text.count(tree.leaves, "leaf", "leaves"),
    text.count(tree.size, "node"),
    tree.depth,
    model.remarks(tree),
    M.node(tree.root)
  )
end

return M
