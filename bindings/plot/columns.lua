-- Places a graph whose nodes stand in columns, as a net's do. Edges are straight, and labels keep clear of each other.
local figures = require("moonlab.plot.figure")

local M = {}

local ARROW, LABEL_HEIGHT, ROOMY, TIGHT, SHORT = 7, 16, 64, 10, 44

---How far it is from a node's middle to its outline, in a direction.
---@param node moonlab.plot.Node
---@param size number[]
---@return number
local function reach(node, size)
  return node.shape == "round" and size[1] / 2 or 0
end

---A box is joined at the middle of its side, and a circle anywhere.
---@param graph moonlab.plot.GraphPicture
---@param edge moonlab.plot.Edge
---@param at number[][]
---@param sizes number[][]
---@return table route
local function route_of(graph, edge, at, sizes)
  local near, far = reach(graph.nodes[edge.from], sizes[edge.from]), reach(graph.nodes[edge.to], sizes[edge.to])
  local x, y = at[edge.from][1] + (near == 0 and sizes[edge.from][1] / 2 or 0), at[edge.from][2]
  local to_x, to_y = at[edge.to][1] - (far == 0 and sizes[edge.to][1] / 2 or 0), at[edge.to][2]
  local length = math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2)
  local dx, dy = (to_x - x) / length, (to_y - y) / length
  local tip = { to_x - dx * (far + 1), to_y - dy * (far + 1) }
  local head = edge.plain and 0 or ARROW + (edge.thickness or 1)
  local from_x, from_y, end_x, end_y = x + dx * near, y + dy * near, tip[1] - dx * head, tip[2] - dy * head
  return { points = { from_x, from_y, from_x, from_y, end_x, end_y, end_x, end_y }, tip = tip }
end

---How far a label is from the nearest other edge, or less than 0 where it covers another label.
---@param own table
---@param routes table[]
---@param box number[] x, y and width.
---@return number
local function clearance(own, routes, box)
  local least = 1.5 * LABEL_HEIGHT
  for _, route in ipairs(routes) do
    local x, y, other = route.points[1], route.points[2], route.label
    if other and math.abs(other[1] - box[1]) < (other[3] + box[3]) / 2 then
      local gap = math.abs(other[2] - box[2]) - LABEL_HEIGHT
      least = gap < 0 and math.min(least, gap) or least
    end
    if route ~= own and box[1] > x and box[1] < route.tip[1] then
      local slope = (route.tip[2] - y) / (route.tip[1] - x)
      least = math.min(least, math.abs(y + slope * (box[1] - x) - box[2]) / math.sqrt(1 + slope ^ 2))
    end
  end
  return least
end

---@param edge moonlab.plot.Edge
---@param route table
---@param routes table[]
local function place_label(edge, route, routes)
  local width, best, most = figures.measure(edge.label, figures.SMALL) + 6, nil, -math.huge
  for step = 3, 17 do
    local along = step / 20
    local x = route.points[1] * (1 - along) + route.tip[1] * along
    local box = { x, route.points[2] * (1 - along) + route.tip[2] * along, width }
    local score = clearance(route, routes, box) - math.abs(along - 0.5)
    if score > most then
      best, most = box, score
    end
  end
  route.label, route.covers = best, true
end

---As dot.lay_out, for a graph whose every node has a `column`.
---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return table
function M.lay_out(graph, sizes)
  local columns, labelled, tallest = {}, false, 1
  for i, node in ipairs(graph.nodes) do
    local column = columns[node.column] or { width = 0, height = 0, edges = 0 }
    table.insert(column, i)
    columns[node.column], tallest = column, math.max(tallest, #column)
    column.width, column.height = math.max(column.width, sizes[i][1]), math.max(column.height, sizes[i][2])
  end
  for _, edge in ipairs(graph.edges) do
    local column = columns[graph.nodes[edge.to].column]
    column.edges, labelled = column.edges + (edge.weight and 1 or 0), labelled or edge.label ~= nil
  end
  local layout = { width = 0, height = 0, nodes = {}, edges = {} }
  for _, column in ipairs(columns) do
    column.pitch = column.height + (labelled and tallest <= 6 and ROOMY or TIGHT)
    layout.height = math.max(layout.height, (#column - 1) * column.pitch + column.height)
  end
  for c, column in ipairs(columns) do
    local pitch = math.max(column.pitch, math.min(2 * column.pitch, layout.height / #column))
    local gap = 0
    if c > 1 then
      gap = column.edges == 0 and SHORT or math.min(130 + 10 * column.edges, 300)
    end
    for place, i in ipairs(column) do
      local x = layout.width + gap + column.width / 2
      local aligned = graph.nodes[i].shape == "round" and 0 or (column.width - sizes[i][1]) / 2 * (c == 1 and 1 or -1)
      layout.nodes[i] = { x + aligned, layout.height / 2 + (place - (#column + 1) / 2) * pitch }
    end
    layout.width = layout.width + gap + column.width
  end
  for _, edge in ipairs(graph.edges) do
    layout.nodes[edge.to][2] = layout.nodes[edge.weight and edge.to or edge.from][2]
  end
  for i, edge in ipairs(graph.edges) do
    layout.edges[i] = route_of(graph, edge, layout.nodes, sizes)
  end
  for i, edge in ipairs(graph.edges) do
    if edge.label then
      place_label(edge, layout.edges[i], layout.edges)
    end
  end
  return layout
end

return M
