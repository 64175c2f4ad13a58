-- It breaks ties in another order, and classifies with a loop.
local M = require("solution")

local grow = M.grow
function M.grow(examples, attributes)
  local reversed = {}
  for i, attribute in ipairs(attributes) do
    reversed[#attributes + 1 - i] = attribute
  end
  return grow(examples, reversed)
end

function M.classify(node, example)
  while type(node) == "table" do
    node = node.branches[example[node.attribute]]
  end
  return node
end

return M
