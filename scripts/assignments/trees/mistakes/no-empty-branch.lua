-- Diagnosis: a value that no example has needs its parent's majority
local M = require("solution")

local grow = M.grow
function M.grow(examples, attributes)
  local node, branches = grow(examples, attributes), {}
  if type(node) == "table" then
    for _, example in ipairs(examples) do
      branches[example[node.attribute]] = node.branches[example[node.attribute]]
    end
    node.branches = branches
  end
  return node
end

return M
