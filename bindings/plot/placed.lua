-- Places a graph whose nodes have given positions. The map is enlarged evenly until no two nodes touch.
local figures = require("moonlab.plot.figure")

local M = {}

local GAP, LABEL_HEIGHT, ARROW, BEND, LONGEST_SIDE = 12, 14, 8, 16, 4000

---The points that a unit must measure for two nodes to be clear of each other, sideways or upwards.
---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@param pair integer[]
---@param gaps number[] Across and down.
---@return number
local function scale_for(graph, sizes, pair, gaps)
  local least = math.huge
  for axis = 1, 2 do
    local apart = math.abs(graph.nodes[pair[1]].at[axis] - graph.nodes[pair[2]].at[axis])
    least = math.min(least, ((sizes[pair[1]][axis] + sizes[pair[2]][axis]) / 2 + gaps[axis]) / apart)
  end
  return least < math.huge and least or 0 -- no scale parts two nodes in one place
end

---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return number
local function scale_of(graph, sizes)
  local scale, span, gaps, first = 0, 0, { GAP, GAP }, graph.nodes[1].at or {}
  for i, node in ipairs(graph.nodes) do
    span = math.max(span, math.abs(node.at[1] - first[1]), math.abs(node.at[2] - first[2]))
    for j = 1, i - 1 do
      scale = math.max(scale, scale_for(graph, sizes, { i, j }, gaps))
    end
  end
  for _, edge in ipairs(graph.edges) do
    local room = 2 * ARROW + (edge.plain and 0 or ARROW)
    local label = edge.label and { figures.measure(edge.label, figures.SMALL), LABEL_HEIGHT } or { 0, 0 }
    scale = math.max(scale, scale_for(graph, sizes, { edge.from, edge.to }, { label[1] + room, label[2] + room }))
  end
  return math.min(scale, LONGEST_SIDE / span)
end

---Where the line from a node's middle towards a point crosses its outline.
---@param node moonlab.plot.Node
---@param middle number[]
---@param size number[]
---@param towards number[]
---@return number[]
local function on_outline(node, middle, size, towards)
  local dx, dy = towards[1] - middle[1], towards[2] - middle[2]
  local share = node.shape == "round" and size[1] / 2 / math.sqrt(dx ^ 2 + dy ^ 2)
    or math.min(size[1] / 2 / math.abs(dx), size[2] / 2 / math.abs(dy))
  return { middle[1] + dx * share, middle[2] + dy * share }
end

---@param middle number[]
---@param size number[]
---@return table route From a node back to itself, over its top.
local function loop_over(middle, size)
  local x, y = middle[1], middle[2] - size[2] / 2
  local points = { x - 6, y, x - 20, y - 28, x + 18, y - 28, x + 9, y - ARROW }
  return { points = points, tip = { x + 6, y }, label = { x, y - 28 }, covers = true }
end

---@param graph moonlab.plot.GraphPicture
---@param edge moonlab.plot.Edge
---@param places { nodes: number[][], sizes: number[][] }
---@param bend number How far its middle swings out, to keep clear of other edges between the same nodes.
---@return table route
local function route_of(graph, edge, places, bend)
  local from, to = places.nodes[edge.from], places.nodes[edge.to]
  local dx, dy = to[1] - from[1], to[2] - from[2]
  local length = math.sqrt(dx ^ 2 + dy ^ 2)
  if length < 1 then
    return loop_over(from, places.sizes[edge.from])
  end
  local out_x, out_y = dy / length * bend, -dx / length * bend
  local via = { (from[1] + to[1]) / 2 + out_x, (from[2] + to[2]) / 2 + out_y }
  local start = on_outline(graph.nodes[edge.from], from, places.sizes[edge.from], bend == 0 and to or via)
  local tip = on_outline(graph.nodes[edge.to], to, places.sizes[edge.to], bend == 0 and from or via)
  local middle = { (start[1] + tip[1]) / 2 + out_x / 2, (start[2] + tip[2]) / 2 + out_y / 2 }
  local head = edge.plain and 0 or ARROW / math.max(1, math.sqrt((tip[1] - middle[1]) ^ 2 + (tip[2] - middle[2]) ^ 2))
  local x, y = tip[1] + (middle[1] - tip[1]) * head, tip[2] + (middle[2] - tip[2]) * head
  local points = { start[1], start[2], middle[1], middle[2], middle[1], middle[2], x, y }
  return { points = points, tip = tip, label = middle, covers = true }
end

---As dot.lay_out, for a graph whose every node has `at`.
---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return table
function M.lay_out(graph, sizes)
  local scale, layout = scale_of(graph, sizes), { width = 0, height = 0, nodes = {}, edges = {}, sizes = sizes }
  local origin, left, top, between, looped = graph.nodes[1].at or {}, math.huge, math.huge, {}, {}
  for _, edge in ipairs(graph.edges) do
    local pair = edge.from .. " " .. edge.to
    between[pair], looped[edge.from] = 0, looped[edge.from] or edge.from == edge.to
  end
  for i, node in ipairs(graph.nodes) do
    local x, y = (node.at[1] - origin[1]) * scale, (origin[2] - node.at[2]) * scale
    layout.nodes[i] = { x, y }
    left, top = math.min(left, x - sizes[i][1] / 2), math.min(top, y - sizes[i][2] / 2 - (looped[i] and 36 or 0))
  end
  for i, at in ipairs(layout.nodes) do
    at[1], at[2] = at[1] - left, at[2] - top
    layout.width = math.max(layout.width, at[1] + sizes[i][1] / 2)
    layout.height = math.max(layout.height, at[2] + sizes[i][2] / 2)
  end
  for i, edge in ipairs(graph.edges) do
    local pair, has_opposite = edge.from .. " " .. edge.to, between[edge.to .. " " .. edge.from] ~= nil
    layout.edges[i] = route_of(graph, edge, layout, BEND * (2 * between[pair] + (has_opposite and 1 or 0)))
    between[pair] = between[pair] + 1
  end
  return layout
end

return M
