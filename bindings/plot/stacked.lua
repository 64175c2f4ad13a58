-- Places a tree that would be too wide for a slide. Leaves with one parent stand under each other, as in an outline.
local figures = require("moonlab.plot.figure")

local M = {}

local WIDEST, WORTHWHILE, MOST_STACKED = 1600, 0.6, 12
local GAP, STACK_GAP, RANK_GAP, ARROW, BRANCH = 14, 6, 56, 7, 22

---@class moonlab.plot.Outline
---@field edges integer[][] For each node, the edges to its children.
---@field stacked table<integer, boolean> The nodes whose children stand under each other.
---@field indents table<integer, number> Of those children, which leaves room for the labels.
---@field widths number[] Of each node with all that is below it.

---@param graph moonlab.plot.GraphPicture
---@return integer[][]? edges For each node, those to its children. Nil unless it is a tree with parents first.
local function edges_below(graph)
  local below, reached = {}, {}
  for i in ipairs(graph.nodes) do
    below[i] = {}
  end
  for i, edge in ipairs(graph.edges) do
    if reached[edge.to] or edge.to <= edge.from then
      return nil
    end
    reached[edge.to] = true
    table.insert(below[edge.from], i)
  end
  return #graph.edges == #graph.nodes - 1 and below or nil
end

---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@param below integer[][]
---@param stacking boolean
---@return moonlab.plot.Outline
local function measure(graph, sizes, below, stacking)
  local outline = { edges = below, stacked = {}, indents = {}, widths = {} }
  for i = #graph.nodes, 1, -1 do
    local sum, widest, label, all_leaves = 0, 0, 0, #below[i] > 1 and #below[i] <= MOST_STACKED
    for _, place in ipairs(below[i]) do
      local edge = graph.edges[place]
      local own_label = figures.measure(edge.label or "", figures.SMALL)
      outline.widths[edge.to] = math.max(outline.widths[edge.to], own_label + GAP)
      sum, widest = sum + outline.widths[edge.to], math.max(widest, sizes[edge.to][1])
      label, all_leaves = math.max(label, own_label), all_leaves and #below[edge.to] == 0
    end
    outline.stacked[i], outline.indents[i] = stacking and all_leaves, BRANCH + label + ARROW
    outline.widths[i] = math.max(sizes[i][1] + GAP, outline.stacked[i] and outline.indents[i] + widest + GAP or sum)
  end
  return outline
end

---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return boolean
function M.suits(graph, sizes)
  local below = not (graph.sideways or graph.springs) and edges_below(graph)
  if not below then
    return false
  end
  local spread = measure(graph, sizes, below, false).widths[1]
  return spread > WIDEST and measure(graph, sizes, below, true).widths[1] < WORTHWHILE * spread
end

---Down from the parent, and then right to the child.
---@param x number
---@param y number
---@param tip number[]
---@return table route
local function elbow(x, y, tip)
  local turn, last = tip[2], tip[1] - ARROW
  local points = { x, y, x, y, x, turn, x, turn, x, turn, last, turn, last, turn }
  return { points = points, tip = tip, label = { (x + last) / 2, turn - 8 } }
end

---Down from the parent, across, and down to the child.
---@param x number
---@param y number
---@param tip number[]
---@return table route
local function fork(x, y, tip)
  local to, level, last = tip[1], tip[2] - RANK_GAP + 16, tip[2] - ARROW
  local points = { x, y, x, y, x, level, x, level, x, level, to, level, to, level, to, level, to, last, to, last }
  return { points = points, tip = tip, label = { to, (level + last) / 2 }, covers = true }
end

---As dot.lay_out, for a graph that it suits.
---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return table
function M.lay_out(graph, sizes)
  local outline = measure(graph, sizes, edges_below(graph) or {}, true)
  local layout = { width = outline.widths[1] - GAP, height = 0, nodes = {}, edges = {} }
  local corners = { { 0, 0 } } -- the top left of each node's share of the picture
  local function middle_of(i)
    return corners[i][1] + (outline.stacked[i] and sizes[i][1] or outline.widths[i] - GAP) / 2
  end
  for i, size in ipairs(sizes) do
    local left, top = corners[i][1], corners[i][2]
    local x = middle_of(i)
    layout.nodes[i] = layout.nodes[i] or { x, top + size[2] / 2 }
    layout.height = math.max(layout.height, top + size[2])
    local bottom = top + size[2]
    top = bottom + (outline.stacked[i] and GAP or RANK_GAP)
    for _, place in ipairs(outline.edges[i]) do
      local child = graph.edges[place].to
      corners[child] = { left, top }
      if outline.stacked[i] then
        local tip = { left + outline.indents[i], top + sizes[child][2] / 2 }
        layout.nodes[child] = { tip[1] + sizes[child][1] / 2, tip[2] }
        layout.edges[place], top = elbow(left + 8, bottom, tip), top + sizes[child][2] + STACK_GAP
      else
        layout.edges[place] = fork(x, bottom, { middle_of(child), top })
        left = left + outline.widths[child]
      end
    end
  end
  return layout
end

return M
