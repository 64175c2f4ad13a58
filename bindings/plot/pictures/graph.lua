-- Boxes and arrows. Graphviz places them, unless a layout of our own suits the graph.
local columns = require("moonlab.plot.columns")
local dot = require("moonlab.plot.dot")
local figures = require("moonlab.plot.figure")
local legends = require("moonlab.plot.legend")
local palette = require("moonlab.plot.palette")
local placed = require("moonlab.plot.placed")
local stacked = require("moonlab.plot.stacked")
local text = require("moonlab.support.text")

local M = {}

local LINE, SMALL_LINE, BOARD_COLUMN, PADDING = 17, 15, 8.5, 7

---@param node moonlab.plot.Node
---@param index integer
---@return boolean
local function is_small(node, index)
  return index > #node.lines - (node.small or 0)
end

---@param node moonlab.plot.Node
---@return number width
---@return number height
local function text_size(node)
  local width, height = 0, 0
  for i, line in ipairs(node.lines) do
    local small = is_small(node, i)
    local wide = i <= (node.board or 0) and text.width(line) * BOARD_COLUMN
      or figures.measure(line, small and figures.SMALL or nil, i == node.bold)
    width, height = math.max(width, wide), height + (small and SMALL_LINE or LINE)
  end
  return width, height
end

---@param node moonlab.plot.Node
---@return number[]
local function size_of(node)
  local width, height = text_size(node)
  width = math.max(width, figures.widest(node.room or {}, figures.SMALL), 16) + 2 * PADDING
  height = math.max(height + (#(node.room or {}) > 0 and (#node.room - (node.small or 0)) * SMALL_LINE or 0), LINE)
    + PADDING
    + 2
  if node.shape == "round" then
    width = math.max(width, height + 6, 40)
    height = width
  end
  return { width, height }
end

---@param figure moonlab.plot.Figure
---@param node moonlab.plot.Node
---@param at number[]
---@param size number[]
local function draw_node(figure, node, at, size)
  local paint = { fill = node.fill or palette.PAPER, stroke = node.stroke or palette.SOFT, dashed = node.dashed }
  paint.thickness = node.strong and 2.4 or 1.1
  if node.shape == "round" then
    figure:marker(at[1], at[2], size[1] / 2, paint)
  else
    figure:box(at[1] - size[1] / 2, at[2] - size[2] / 2, size[1], size[2], paint, 5)
  end
  local y, board_width = at[2] - select(2, text_size(node)) / 2, 0
  for i = 1, node.board or 0 do
    board_width = math.max(board_width, text.width(node.lines[i]))
  end
  for i, line in ipairs(node.lines) do
    local small = is_small(node, i)
    local lettering = { anchor = 0.5, size = small and figures.SMALL or nil, fill = node.ink, bold = i == node.bold }
    y = y + (small and SMALL_LINE or LINE) / 2
    if i <= (node.board or 0) then
      local x = at[1] - (board_width + 1) * BOARD_COLUMN / 2
      lettering.size = 13
      for character in line:gmatch(utf8.charpattern) do
        x = x + BOARD_COLUMN
        if character ~= " " then
          figure:text(x, y, character, lettering)
        end
      end
    else
      figure:text(at[1], y, line, lettering)
    end
    y = y + (small and SMALL_LINE or LINE) / 2
  end
end

---@param figure moonlab.plot.Figure
---@param edge moonlab.plot.Edge
---@param route table
local function draw_edge(figure, edge, route)
  local points, tip, colour = { table.unpack(route.points) }, route.tip, edge.colour or palette.SOFT
  local x, y = points[#points - 1], points[#points]
  local dx, dy = (tip[1] - x) * 0.45, (tip[2] - y) * 0.45
  figure:path(points, { stroke = colour, thickness = edge.thickness or 1.1, dashed = edge.dashed }, "curved")
  local head = edge.plain and { x, y, tip[1], tip[2] } or { tip[1], tip[2], x - dy, y + dx, x + dy, y - dx }
  figure:path(head, { fill = colour, stroke = colour }, "closed")
end

---Where Graphviz kept no room for it, a label sits on its edge.
---@param figure moonlab.plot.Figure
---@param edge moonlab.plot.Edge
---@param route table
---@param crossed? boolean Other edges may run through it.
local function draw_label(figure, edge, route, crossed)
  local at = route.label or { (route.points[1] + route.tip[1]) / 2, (route.points[2] + route.tip[2]) / 2 }
  if route.covers or not route.label or crossed then
    local width = figures.measure(edge.label, figures.SMALL) + 4
    figure:box(at[1] - width / 2, at[2] - 7, width, 14, { fill = palette.PAPER }, 4)
  end
  figure:text(
    at[1],
    at[2],
    edge.label,
    {
      size = figures.SMALL,
      anchor = 0.5,
      fill = edge.dashed and palette.SOFT or (edge.weight and palette.mix(edge.colour, palette.INK, 0.3)),
    }
  )
end

local STYLE = { "label", "fill", "stroke", "ink", "colour", "thickness", "strong", "dashed", "plain", "bold", "small" }

---A text that differs whenever the node or edge would be drawn differently.
---@param item moonlab.plot.Node|moonlab.plot.Edge
---@return string
local function appearance(item)
  local parts = { item.lines and table.concat(item.lines, "\n") or "" }
  for _, name in ipairs(STYLE) do
    if item[name] then
      table.insert(parts, name .. tostring(item[name]))
    end
  end
  return table.concat(parts, "\0")
end

---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return { lay_out: function }
local function layout_for(graph, sizes)
  local first = graph.nodes[1] or {}
  if first.at then
    return placed
  elseif first.column then
    return columns
  end
  return stacked.suits(graph, sizes) and stacked or dot
end

---@param graph moonlab.plot.GraphPicture
---@return moonlab.plot.Figure
function M.draw(graph)
  local shared = graph.layout or {}
  if not shared.places then
    shared.sizes, shared.groups = {}, {}
    for i, node in ipairs(graph.nodes) do
      shared.sizes[i] = size_of(node)
    end
    shared.places = layout_for(graph, shared.sizes).lay_out(graph, shared.sizes)
  end
  local places = shared.places
  local body = figures.new(places.width, places.height)
  -- From one step of a page to the next, few nodes and edges change.
  local function add(draw, key, item, place, more)
    if not graph.layout then
      return draw(body, item, place, more)
    end
    body:group(shared.groups, key .. appearance(item), function(group)
      draw(group, item, place, more)
    end)
  end
  for i, edge in ipairs(graph.edges) do
    if places.edges[i] and not edge.hidden then
      add(draw_edge, "edge " .. i .. " ", edge, places.edges[i])
    end
  end
  for i, edge in ipairs(graph.edges) do
    if places.edges[i] and not edge.hidden and edge.label then
      add(draw_label, "label " .. i .. " ", edge, places.edges[i], graph.unordered)
    end
  end
  for i, node in ipairs(graph.nodes) do
    if not node.hidden then
      add(draw_node, "node " .. i .. " ", node, places.nodes[i], shared.sizes[i])
      body.focus = body.focus or (node.strong and places.nodes[i] or nil)
    end
  end
  local margin = figures.MARGIN
  local figure = figures.new(body.width + 2 * margin, body.height + 2 * margin)
  figure:place(body, margin, margin)
  local area = { x = margin, y = margin, width = body.width, height = body.height }
  return legends.attach(figure, graph, graph.keys or {}, area)
end

return M
