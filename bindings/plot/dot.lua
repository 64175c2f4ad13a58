-- Graphs in Graphviz's language, and where its `dot` puts them.
local errors = require("moonlab.support.errors")
local figures = require("moonlab.plot.figure")
local json = require("moonlab.native.json")
local native = require("moonlab.native.plot")
local palette = require("moonlab.plot.palette")
local programs = require("moonlab.process.programs")

local M = {}

---@class moonlab.plot.Node
---@field lines string[] Valid labels, as figure.label gives.
---@field board? integer The first so many lines are a board, with its characters in columns.
---@field small? integer The last so many lines are in small type.
---@field bold? integer The number of a line in bold type.
---@field room? string[] Lines that it must have room for too, in small type.
---@field shape? "box"|"round"
---@field column? integer When the nodes have these, they stand in columns and Graphviz is not needed.
---@field at? number[] When the nodes have these, each stands at its x and y, with y upwards.
---@field name? any What the option `positions` calls it; by default its first line.
---@field fill? integer
---@field stroke? integer
---@field ink? integer
---@field strong? boolean
---@field dashed? boolean
---@field hidden? boolean It keeps its place, and is not drawn.

---@class moonlab.plot.Edge
---@field from integer
---@field to integer
---@field label? string
---@field weight? number Of a net. In columns, an edge without one is short and level.
---@field colour? integer
---@field thickness? number
---@field dashed? boolean
---@field hidden? boolean
---@field plain? boolean It has no arrow.
---@field loose? boolean It does not push its end to a later rank.

---@class moonlab.plot.GraphPicture: moonlab.plot.Picture
---@field nodes moonlab.plot.Node[]
---@field edges moonlab.plot.Edge[]
---@field sideways? boolean Left to right.
---@field unordered? boolean Children may change places, for fewer crossings.
---@field springs? boolean No ranks: the edges are springs.
---@field keys? moonlab.plot.Key[]
---@field text? string What a terminal shows, instead of an outline.
---@field layout? table Filled by the first drawing, and used again by pictures that share it.

---In a label, a backslash begins an escape and an ampersand an entity.
---@param lines string[]
---@return string
local function quoted(lines)
  local escaped = {}
  for i, line in ipairs(lines) do
    escaped[i] = figures.label(line):gsub('["\\]', "\\%0"):gsub("&", "&amp;")
  end
  return '"' .. table.concat(escaped, "\\n") .. '"'
end

---@param strokes { dashed?: boolean, hidden?: boolean }
---@param others? string
---@return string
local function style(strokes, others)
  return (' style="%s%s"'):format(others or "", strokes.hidden and "invis" or (strokes.dashed and "dashed" or "solid"))
end

---@param graph moonlab.plot.GraphPicture
---@param sizes? number[][] The width and height of each node, when only a layout is wanted.
---@return string
function M.write(graph, sizes)
  local lines = {
    "digraph {",
    ('  graph [rankdir=%s nodesep=0.2 ranksep=0.35 fontname="DejaVu Sans"%s]'):format(
      graph.sideways and "LR" or "TB",
      (graph.springs and " layout=neato overlap=scale splines=true") or (graph.unordered and "" or " ordering=out")
    ),
    '  node [fontname="DejaVu Sans" fontsize=14]',
    ('  edge [fontname="DejaVu Sans" fontsize=12 arrowsize=0.7 len=%s]'):format(
      graph.edges[1] and graph.edges[1].label and 1.65 or 1
    ),
  }
  if not sizes and (graph.title or graph.note) then
    lines[#lines + 1] = "  labelloc=t label=" .. quoted({ graph.title or graph.note, graph.title and graph.note })
  end
  for i, node in ipairs(graph.nodes) do
    local size = sizes and (" fixedsize=true width=%.3f height=%.3f"):format(sizes[i][1] / 72, sizes[i][2] / 72)
    local form = '  n%d [label=%s shape=%s fillcolor="#%06x" color="#%06x" fontcolor="#%06x" penwidth=%d%s]'
    lines[#lines + 1] = form:format(
      i,
      quoted(sizes and {} or node.lines),
      node.shape == "round" and "circle" or "box",
      node.fill or palette.PAPER,
      node.stroke or palette.SOFT,
      node.ink or palette.INK,
      node.strong and 2 or 1,
      size or style(node, "filled,rounded,")
    )
  end
  for i, edge in ipairs(graph.edges) do
    local label = edge.label and not (sizes and graph.springs) and " label=" .. quoted({ " " .. edge.label .. " " })
    lines[#lines + 1] = ('  n%d -> n%d [id=%d color="#%06x" penwidth=%.1f%s%s%s]'):format(
      edge.from,
      edge.to,
      i,
      edge.colour or palette.SOFT,
      edge.thickness or 1,
      label or "",
      edge.loose and " constraint=false" or "",
      sizes and "" or style(edge) .. (edge.plain and " dir=none" or "")
    )
  end
  return table.concat(lines, "\n") .. "\n}\n"
end

local NOT_FOUND = 127

---@param source string A graph in Graphviz's language.
---@return table drawn
local function run_graphviz(source)
  if native.graphviz then -- a host that has Graphviz within it
    return json.decode(native.graphviz(source))
  end
  local run = programs.run({ "dot", "-Tjson0" }, { input = source })
  if run.code == NOT_FOUND then
    errors.raise("plot: graphs and trees need Graphviz's dot.\nInstall it with: sudo apt install graphviz")
  end
  return json.decode(run.output) or errors.raise("plot: Graphviz failed: %s", run.errors)
end

---Positions from the top left: { width, height, nodes = { {x, y} }, edges = { { points, tip, label } } }.
---@param graph moonlab.plot.GraphPicture
---@param sizes number[][]
---@return table
function M.lay_out(graph, sizes)
  local drawn = run_graphviz(M.write(graph, sizes))
  local width, height = drawn.bb:match("([^,]+),([^,]+)$")
  local layout = { width = tonumber(width), height = tonumber(height), nodes = {}, edges = {} }
  local function points_in(words)
    local points = {}
    for x, y in words:gmatch("([-+%d.e]+),([-+%d.e]+)") do
      points[#points + 1], points[#points + 2] = tonumber(x), layout.height - tonumber(y)
    end
    return points
  end
  for _, node in ipairs(drawn.objects or {}) do
    layout.nodes[tonumber(node.name:sub(2))] = points_in(node.pos)
  end
  for _, edge in ipairs(drawn.edges or {}) do
    local tip, spline = (edge.pos or ""):match("^e,(%S+) ([^;]*)")
    local label = edge.lp and points_in(edge.lp)
    layout.edges[tonumber(edge.id)] = tip and { points = points_in(spline), tip = points_in(tip), label = label }
  end
  return layout
end

return M
