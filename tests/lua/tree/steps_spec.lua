local views = require("moonlab.plot.choose")

-- The picture just before the finished tree, as a line for each branch that is shown, depth first.
local function last_branches(t)
  local count, step_at = views.steps(t, { nodes = 1000 })
  local picture, lines = step_at(count - 1).picture, {}
  for _, edge in ipairs(picture.edges) do
    if not edge.hidden then
      table.insert(lines, picture.nodes[edge.from].lines[1] .. edge.label .. picture.nodes[edge.to].lines[1])
    end
  end
  return lines
end

local function branches_below(node, lines)
  for _, child in ipairs(node.children) do
    local below = child.attribute and child.attribute .. "?" or child.prediction
    table.insert(lines, node.attribute .. "?" .. child.label:gsub("<=", "≤") .. below)
    branches_below(child, lines)
  end
  return lines
end

describe("the steps of a tree", function()
  for _, alpha in ipairs({ 0, 0.007, 0.02 }) do
    it("end in the tree itself when an attribute is tested twice on a path, at an alpha of " .. alpha, function()
      local t = tree.cart(data.load("iris"), { trace = true, alpha = alpha })
      assert.same(branches_below(t.root, {}), last_branches(t))
    end)
  end
end)
