-- What a search explored, as a graph or on a map: at its end, or after so many expansions.
local drawing = require("moonlab.search.drawing")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")

local M = {}

local WALL, TERRAIN, FEW_NODES, FEW_CROSSINGS = 0x3A3A3A, 0x8C6D46, 16, 10

M.FILLS = {
  plan = palette.tint(palette.GREEN, 0.3),
  expanded = palette.tint(palette.BLUE),
  frontier = palette.tint(palette.ORANGE, 0.35),
}
local KEYS = {
  { name = "plan", colour = M.FILLS.plan },
  { name = "expanded, in order", colour = M.FILLS.expanded },
  { name = "frontier", colour = M.FILLS.frontier },
}

-- A page asks for the graph twice: for its title and for its steps.
local graphs = setmetatable({}, { __mode = "k" })

---@param result moonlab.search.Result With a trace.
---@return moonlab.search.Drawing
function M.graph_of(result)
  graphs[result] = graphs[result] or drawing.unlabelled(result)
  return graphs[result]
end

---@param node moonlab.search.Node
---@param step integer? Nil for the end of the search.
---@return boolean
local function is_expanded(node, step)
  return node.order ~= nil and node.order <= (step or math.huge)
end

---@param node moonlab.search.Node
---@param step integer? Nil for the end of the search.
---@return "hidden"|"frontier"|"expanded"|"plan"|"dropped"
local function standing_of(node, step)
  if step and node.entered > step then
    return "hidden"
  elseif not step and node.on_plan then
    return "plan"
  elseif is_expanded(node, step) then
    return "expanded"
  elseif node.left and node.left <= (step or math.huge) then
    return "dropped"
  end
  return "frontier"
end

---The nodes that were met first, and a short plan in full.
---@param all moonlab.search.Node[]
---@param most integer
---@return moonlab.search.Node[]
local function chosen_nodes(all, most)
  local planned, chosen = 0, {}
  for _, node in ipairs(all) do
    planned = planned + (node.on_plan and 1 or 0)
  end
  local keeps_plan = planned <= most / 3
  local room = keeps_plan and most - planned or most
  for _, node in ipairs(all) do
    if keeps_plan and node.on_plan then
      table.insert(chosen, node)
    elseif room > 0 then
      table.insert(chosen, node)
      room = room - 1
    end
  end
  return chosen
end

---Whether the picture has room for the moves that lead to a state already met.
---@param graph moonlab.search.Drawing
---@param shown integer
---@return boolean
local function is_sparse(graph, shown)
  if shown > FEW_NODES then
    return false
  end
  local crossings = 0
  for _, edge in ipairs(graph.edges) do
    if not edge.tree and graph.nodes[edge.from].parent ~= edge.to then
      crossings = crossings + 1
    end
  end
  return crossings <= FEW_CROSSINGS
end

---The part of a search's graph that fits in a picture.
---@class moonlab.search.DrawnPart
---@field nodes moonlab.search.Node[]
---@field boxes moonlab.plot.Node[] The state of each node.
---@field edges { edge: moonlab.search.Edge, from: integer, to: integer, label: string?, both_ways: boolean? }[]
---@field note? string

---@param part moonlab.search.DrawnPart
---@param graph moonlab.search.Drawing
---@param names_actions boolean
---@return string? note Which moves are left out.
local function choose_edges(part, graph, names_actions)
  local places, weighted = {}, false
  for place, node in ipairs(part.nodes) do
    places[node.id] = place
  end
  for _, edge in ipairs(graph.edges) do
    weighted = weighted or edge.cost ~= 1
  end
  local sparse, between, note = is_sparse(graph, #part.nodes), {}, nil
  for _, edge in ipairs(graph.edges) do
    local from, to = places[edge.from], places[edge.to]
    if from and to then
      local opposite = between[to .. " " .. from]
      -- Each move back to a parent, and in a crowded picture any move to a known state, would hide the tree.
      if not edge.tree and not (sparse and graph.nodes[edge.from].parent ~= edge.to) then
        note = ("Moves %s are not drawn."):format(sparse and "back to a parent" or "to a state already met")
      elseif opposite and not opposite.edge.tree and not edge.tree then
        opposite.both_ways, opposite.label = true, not names_actions and opposite.label or nil
      else
        local label = weighted and nodes.number(edge.cost) or nil
        if names_actions then
          label = nodes.words(edge.action) .. (label and " (" .. label .. ")" or "")
        end
        between[from .. " " .. to] = { edge = edge, from = from, to = to, label = label }
        table.insert(part.edges, between[from .. " " .. to])
      end
    end
  end
  return note
end

---Gives each node the position of its state, unless one state has several nodes, as in a tree search.
---@param part moonlab.search.DrawnPart
---@param positions table<any, number[]>
local function place_nodes(part, positions)
  local seen = {}
  for _, node in ipairs(part.nodes) do
    if seen[node.state] or not positions[node.state] then
      return
    end
    seen[node.state] = true
  end
  for place, node in ipairs(part.nodes) do
    part.boxes[place].at = positions[node.state]
  end
end

---@param graph moonlab.search.Drawing
---@param problem moonlab.search.Problem
---@param most integer Nodes.
---@return moonlab.search.DrawnPart
function M.part_of(graph, problem, most)
  local part = { nodes = chosen_nodes(graph.nodes, most), boxes = {}, edges = {} }
  for place, node in ipairs(part.nodes) do
    part.boxes[place] = nodes.of_state(node.state, problem.show)
  end
  local is_graph = kinds.of(problem) == "search.Graph"
  if is_graph then
    for place, node in ipairs(part.nodes) do
      part.boxes[place].name = node.state
    end
    place_nodes(part, (problem --[[@as moonlab.search.Graph]]).positions or {})
  end
  part.note = choose_edges(part, graph, not is_graph)
  if #part.nodes < #graph.nodes then
    part.note = nodes.cut_note(#part.nodes, #graph.nodes) .. (part.note and " " .. part.note or "")
  end
  return part
end

-- The steps of a page show the same scores again and again.
local score_lines = setmetatable({}, { __mode = "k" })

---@param scored { g: number, h?: number }
---@return string
local function score_line(scored)
  if not score_lines[scored] then
    score_lines[scored] = ("g %s%s"):format(nodes.number(scored.g), scored.h and "  h " .. nodes.number(scored.h) or "")
  end
  return score_lines[scored]
end

---@param part moonlab.search.DrawnPart
---@param step integer? The picture after so many expansions; nil for the end.
---@param scores? table<integer, moonlab.search.Event> Each node's g and h at that step.
---@return table picture
function M.graph_picture(part, step, scores)
  local picture = { form = "graph", nodes = {}, edges = {}, keys = KEYS, note = part.note }
  for place, node in ipairs(part.nodes) do
    local standing, box = standing_of(node, step), part.boxes[place]
    local drawn = { lines = { table.unpack(box.lines) }, board = box.board, small = 1, hidden = standing == "hidden" }
    local order = is_expanded(node, step) and "#" .. node.order .. "  " or ""
    local scored = scores and scores[node.id] or node
    if scored.f then
      table.insert(drawn.lines, order .. "f " .. nodes.number(scored.f))
      drawn.small, order = 2, ""
    end
    table.insert(drawn.lines, order .. score_line(scored))
    drawn.name, drawn.at = box.name, box.at
    drawn.fill = M.FILLS[standing] or node.goal and M.FILLS.plan
    drawn.strong = standing == "plan" or (step and node.order == step)
    drawn.stroke = standing == "plan" and palette.GREEN or nil
    picture.nodes[place] = drawn
  end
  for i, shown in ipairs(part.edges) do
    local edge = shown.edge
    local drawn = { from = shown.from, to = shown.to, label = shown.label, plain = shown.both_ways }
    drawn.hidden = step and edge.step > step
    if edge.on_plan and not step then
      drawn.colour, drawn.thickness = palette.GREEN, 2.6
    elseif not (edge.tree or (scores and scores[edge.to] and scores[edge.to].parent == edge.from)) then
      drawn.colour, drawn.dashed, drawn.loose, picture.unordered = palette.FAINT, true, true, true
    end
    picture.edges[i] = drawn
  end
  return picture
end

local SYMBOLS = { plan = "*", expanded = ".", frontier = "o" }

---@param map moonlab.search.Map
---@param cell integer[]
---@return integer
local function index_of(map, cell)
  return (cell[2] - 1) * map.width + cell[1]
end

---@param map moonlab.search.Map
---@param problem table
---@param standings table<integer, string> By the cells' places in reading order.
---@param route? integer[][]
---@return table picture
function M.map_picture(map, problem, standings, route)
  local ends = {}
  for _, letter in ipairs({ "S", "G" }) do
    local cell = letter == "S" and problem.start or problem.goal
    if type(cell) == "table" then
      ends[index_of(map, cell)] = letter
    end
  end
  for _, cell in ipairs(route or {}) do
    standings[index_of(map, cell)] = "plan"
  end
  local picture = { form = "cells", columns = map.width, rows = map.height, route = route }
  picture.column_names, picture.row_names = nodes.counting(map.width), nodes.counting(map.height)
  function picture.cell(x, y)
    local cost, index = map:cost(x, y), (y - 1) * map.width + x
    local ground = M.FILLS[standings[index]] or palette.PAPER
    return cost and palette.mix(ground, TERRAIN, 0.6 - 0.6 / math.max(1, cost)) or WALL, ends[index]
  end
  function picture.symbol(x, y)
    local index = (y - 1) * map.width + x
    return not map:cost(x, y) and "#" or ends[index] or SYMBOLS[standings[index]] or " "
  end
  picture.keys = problem.start and { KEYS[1], { name = "expanded", colour = M.FILLS.expanded }, KEYS[3] }
  return picture
end

---@param graph moonlab.search.Drawing
---@param map moonlab.search.Map
---@param step integer?
---@return table<integer, string> standings By the cells' places in reading order.
---@return integer[] places Those that have a standing, in the order in which they were reached.
function M.standings_on(graph, map, step)
  local standings, places = {}, {}
  for _, node in ipairs(graph.nodes) do
    local index, standing = index_of(map, node.state), standing_of(node, step)
    if standing == "hidden" then
      break -- the nodes stand in the order in which they were made
    elseif M.FILLS[standing] and standings[index] ~= "expanded" then
      if not standings[index] then
        table.insert(places, index)
      end
      standings[index] = standing
    end
  end
  return standings, places
end

---The pictures of a map for the steps of a page: the bare map, which they share, with marks on the cells reached.
---@param graph moonlab.search.Drawing
---@param problem table
---@return fun(step: integer, expanded: integer[]?): table picture
function M.map_steps(graph, problem)
  local map, layout, marks = problem.map, {}, { frontier = {}, expanded = {} }
  return function(step, expanded)
    local standings, places = M.standings_on(graph, map, step)
    local marked, picture = M.map_picture(map, problem, standings), M.map_picture(map, problem, {})
    picture.layout, picture.marks, picture.current = layout, {}, expanded
    for i, index in ipairs(places) do
      local known = marks[standings[index]]
      if not known[index] then
        local mark = { column = (index - 1) % map.width + 1, row = (index - 1) // map.width + 1 }
        mark.colour, mark.text = marked.cell(mark.column, mark.row)
        mark.symbol = marked.symbol(mark.column, mark.row)
        known[index] = mark
      end
      picture.marks[i] = known[index]
    end
    return picture
  end
end

return M
