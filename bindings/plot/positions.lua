-- The option `positions`: where each node of a graph stands.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

local POINT = options.list(options.number(-1e150, 1e150))

M.OPTION = options.custom("a table of name = { x, y }", function(positions)
  if type(positions) ~= "table" then
    return false
  end
  for _, at in next, positions do
    if not POINT.accepts(at) or #at ~= 2 then
      return false
    end
  end
  return true
end, nil, "table<any, number[]>")

---The picture with each node at its position.
---@param caller string
---@param picture table
---@param positions table<any, number[]>
---@return table picture
function M.apply(caller, picture, positions)
  if picture.form ~= "graph" then
    errors.raise("%s: positions are for the nodes of a graph or a tree, and this picture has none.", caller)
  end
  local nodes, seen = {}, {}
  for i, node in ipairs(picture.nodes) do
    local name = node.name or node.lines[1] or ""
    if not positions[name] then
      errors.raise("%s: positions has no { x, y } for the node %s.", caller, show.brief(name))
    elseif seen[name] then
      errors.raise("%s: several nodes are named %s, so positions cannot tell them apart.", caller, show.brief(name))
    end
    nodes[i], seen[name] = options.merge(node, { at = positions[name] }), true
  end
  return options.merge(picture, { nodes = nodes, layout = picture.layout and {} })
end

return M
