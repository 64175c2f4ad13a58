-- Pictures of searches, state spaces, graphs and maps.
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local palette = require("moonlab.plot.palette")
local text = require("moonlab.support.text")

local M = {}

local PLAN, EXPANDED, FRONTIER =
  palette.tint(palette.GREEN, 0.3), palette.tint(palette.BLUE), palette.tint(palette.ORANGE, 0.35)
local WALL, TERRAIN, FEW_NODES, FEW_CROSSINGS = 0x3A3A3A, 0x8C6D46, 16, 10

---@param result table
---@return string
local function title_of(result)
  local outcome = result.status == "solved" and "cost " .. text.number(result.cost) or result.status
  return ("%s: %s, %s expanded"):format(result.algorithm, outcome, text.number(result.expanded))
end

---@param node table
---@param step integer? Nil for the end of the search.
---@return "hidden"|"frontier"|"expanded"|"plan"|"dropped"
function M.standing(node, step)
  if step and node.entered > step then
    return "hidden"
  elseif not step and node.on_plan then
    return "plan"
  elseif node.order and not (step and node.order > step) then
    return "expanded"
  end
  return (not node.left or node.left > (step or math.huge)) and "frontier" or "dropped"
end

local FILLS = { plan = PLAN, expanded = EXPANDED, frontier = FRONTIER }
local KEYS = {
  { name = "plan", colour = PLAN },
  { name = "expanded, in order", colour = EXPANDED },
  { name = "frontier", colour = FRONTIER },
}

---@param node table
---@return string
local function scores_of(node)
  return ("g %s%s"):format(nodes.number(node.g), node.h and "  h " .. nodes.number(node.h) or "")
end

---The nodes that were met first, and a short plan in full.
---@param all table[]
---@param most integer
---@return table[]
local function chosen_nodes(all, most)
  local planned, chosen = 0, {}
  for _, node in ipairs(all) do
    planned = planned + (node.on_plan and 1 or 0)
  end
  local keeps_plan = planned <= most / 3
  local room = keeps_plan and most - planned or most
  for _, node in ipairs(all) do
    if keeps_plan and node.on_plan then
      chosen[#chosen + 1] = node
    elseif room > 0 then
      chosen[#chosen + 1], room = node, room - 1
    end
  end
  return chosen
end

---@param graph table From result:graph().
---@param problem table
---@param most integer
---@param step integer? The picture after so many expansions; nil for the end.
---@param scores? table<integer, table> Each node's g and h at that step.
---@return table picture
function M.graph_picture(graph, problem, most, step, scores)
  graph.chosen = graph.chosen or chosen_nodes(graph.nodes, most)
  local picture, places, weighted = { form = "graph", nodes = {}, edges = {}, keys = KEYS }, {}, false
  for place, node in ipairs(graph.chosen) do
    local drawn, standing = nodes.of_state(node.state, problem.show), node.entered and M.standing(node, step)
    local numbered = node.order and not (step and node.order > step)
    if standing then
      nodes.annotate(
        drawn,
        (numbered and "#" .. node.order .. "  " or "") .. scores_of(scores and scores[node.id] or node)
      )
    end
    drawn.fill, drawn.hidden = FILLS[standing] or (node.goal and PLAN or nil), standing == "hidden"
    drawn.strong = standing == "plan" or (step and node.order == step)
    drawn.stroke = standing == "plan" and palette.GREEN or nil
    picture.nodes[place], places[node.id] = drawn, place
  end
  for _, edge in ipairs(graph.edges) do
    weighted = weighted or edge.cost ~= 1
  end
  local crossings = 0
  for _, edge in ipairs(#graph.chosen <= FEW_NODES and graph.edges or {}) do
    crossings = crossings + ((edge.tree or graph.nodes[edge.from].parent == edge.to) and 0 or 1)
  end
  local is_sparse = #graph.chosen <= FEW_NODES and crossings <= FEW_CROSSINGS
  local is_data, drawn_between, left_out = kinds.of(problem) == "search.Graph", {}, false
  for _, edge in ipairs(graph.edges) do
    -- Each move back to a parent, and in a crowded picture any move to a known state, would hide the tree.
    local is_shown = edge.tree or (is_sparse and graph.nodes[edge.from].parent ~= edge.to)
    local opposite = drawn_between[edge.to .. " " .. edge.from]
    left_out = left_out or (places[edge.from] and places[edge.to] and not is_shown)
    if is_shown and opposite and opposite.loose and not edge.tree then
      opposite.plain, opposite.label = true, weighted and is_data and opposite.label or nil
    elseif places[edge.from] and places[edge.to] and is_shown then
      local cost, planned = weighted and nodes.number(edge.cost) or nil, edge.on_plan and not step
      local action = not is_data and nodes.words(edge.action) .. (cost and " (" .. cost .. ")" or "")
      picture.edges[#picture.edges + 1] = {
        from = places[edge.from],
        to = places[edge.to],
        label = action or cost,
        colour = planned and palette.GREEN or (not edge.tree and palette.FAINT or nil),
        thickness = planned and 2.6 or nil,
        dashed = not edge.tree,
        loose = not edge.tree,
        hidden = step and edge.step > step,
      }
      drawn_between[edge.from .. " " .. edge.to] = picture.edges[#picture.edges]
      picture.unordered = picture.unordered or not edge.tree
    end
  end
  picture.note = #graph.chosen < #graph.nodes and nodes.cut_note(#graph.chosen, #graph.nodes) or nil
  if left_out then
    local which = is_sparse and "back to a parent" or "to a state already met"
    picture.note = (picture.note and picture.note .. " " or "") .. ("Moves %s are not drawn."):format(which)
  end
  return picture
end

local SYMBOLS = { plan = "*", expanded = ".", frontier = "o" }

---@param map table
---@param problem table
---@param standings table<integer, string> By (y - 1) * width + x.
---@param route? integer[][]
---@return table picture
function M.map_picture(map, problem, standings, route)
  local ends = {}
  for letter, place in next, { S = problem.start, G = problem.goal } do
    ends[type(place) == "table" and (place[2] - 1) * map.width + place[1] or 0] = letter
  end
  for _, place in ipairs(route or {}) do
    standings[(place[2] - 1) * map.width + place[1]] = "plan"
  end
  local function cell(x, y)
    local cost, index = map:cost(x, y), (y - 1) * map.width + x
    local ground = FILLS[standings[index]] or palette.PAPER
    return cost and palette.mix(ground, TERRAIN, 0.6 - 0.6 / math.max(1, cost)) or WALL, ends[index]
  end
  local function symbol(x, y)
    local index = (y - 1) * map.width + x
    return not map:cost(x, y) and "#" or ends[index] or SYMBOLS[standings[index]] or " "
  end
  local keys = problem.start and { KEYS[1], { name = "expanded", colour = EXPANDED }, KEYS[3] }
  return {
    form = "cells",
    columns = map.width,
    rows = map.height,
    cell = cell,
    symbol = symbol,
    route = route,
    keys = keys,
  }
end

---@param graph table
---@param map table
---@param step integer?
---@return table<integer, string>
function M.standings_on(graph, map, step)
  local standings = {}
  for _, node in ipairs(graph.nodes) do
    local index, standing = (node.state[2] - 1) * map.width + node.state[1], M.standing(node, step)
    standings[index] = FILLS[standing] and standings[index] ~= "expanded" and standing or standings[index]
  end
  return standings
end

local NO_TRACE = "Search with trace = true to see all that was explored."

---@param result table
---@param most integer
---@return table picture
local function plan_picture(result, most)
  local states = result.states and result.states[1] ~= nil and result.states or { result.problem.start }
  local picture = { form = "graph", nodes = {}, edges = {}, sideways = #states <= 8, note = NO_TRACE }
  for i = 1, math.min(#states, most) do
    picture.nodes[i] = nodes.of_state(states[i], result.problem.show)
    picture.nodes[i].fill = PLAN
    picture.edges[i - 1] = i > 1 and { from = i - 1, to = i, label = nodes.words(result.actions[i - 1]) } or nil
  end
  picture.note = #states > most and nodes.cut_note(most, #states) .. " " .. NO_TRACE or NO_TRACE
  return picture
end

M.Result = {
  {
    "search",
    function(result, settings)
      local map, graph = result.problem.map, result.trace and result:graph()
      local picture
      if kinds.of(map) == "search.Map" then
        picture = M.map_picture(map, result.problem, graph and M.standings_on(graph, map) or {}, result.states)
        picture.note, picture.keys = not graph and NO_TRACE or nil, graph and picture.keys
      else
        picture = graph and M.graph_picture(graph, result.problem, settings.nodes)
          or plan_picture(result, settings.nodes)
      end
      picture.title = title_of(result)
      return picture
    end,
  },
}

---A whole space in which every move can be undone, as the puzzle's own shape.
---@param space table
---@param settings table
---@return table? picture
local function web(space, settings)
  local graph, moves = space.count <= settings.nodes and space:graph(), {}
  local picture = { form = "graph", nodes = {}, edges = {}, springs = true, title = text.count(space.count, "state") }
  for _, edge in ipairs(graph and graph.edges or {}) do
    moves[edge.from .. " " .. edge.to] = true
  end
  for _, edge in ipairs(graph and graph.edges or {}) do
    if not moves[edge.to .. " " .. edge.from] or edge.cost ~= 1 then
      return nil
    end
    picture.edges[#picture.edges + 1] = edge.from < edge.to and { from = edge.from, to = edge.to, plain = true } or nil
  end
  for place, node in ipairs(graph and graph.nodes or {}) do
    picture.nodes[place] = nodes.of_state(node.state, space.problem.show)
    picture.nodes[place].fill = place == 1 and FRONTIER or (node.goal and PLAN or nil)
  end
  picture.note = "Each line is a move that can be made both ways. The start is orange."
  return graph and picture or nil
end

---@param space table
---@param settings table
---@return table picture
local function levels(space, settings)
  local picture = M.graph_picture(space:graph(), space.problem, settings.nodes)
  picture.title, picture.keys = text.count(space.count, "state"), nil
  return picture
end

M.Space = { { "graph", web }, { "tree", levels } }

M.Map = { {
  "map",
  function(map)
    return M.map_picture(map, {}, {})
  end,
} }

M.Graph = {
  {
    "graph",
    function(graph, settings)
      local picture, places = { form = "graph", nodes = {}, edges = {}, springs = true }, {}
      for place = 1, math.min(#graph.nodes, settings.nodes) do
        local name = graph.nodes[place]
        local node = nodes.of_state(name)
        if graph.heuristic then
          nodes.annotate(node, "h " .. nodes.number(graph.heuristic(name)))
        end
        node.fill = name == graph.start and FRONTIER or (name == graph.goal and PLAN or nil)
        picture.nodes[place], places[name] = node, place
      end
      for _, edge in ipairs(graph.edges) do
        local from, to = places[edge[1]], places[edge[2]]
        local drawn = { from = from, to = to, label = nodes.number(edge[3] or 1), plain = not graph.directed }
        picture.edges[#picture.edges + 1] = from and to and drawn
      end
      picture.note = #graph.nodes > settings.nodes and nodes.cut_note(settings.nodes, #graph.nodes) or nil
      return picture
    end,
  },
}

M.Comparison = {
  {
    "bars",
    function(comparison)
      local names, expanded = {}, {}
      for i, result in ipairs(comparison) do
        local outcome = result.cost and result.status == "solved" and "cost " .. text.number(result.cost)
          or result.status
        names[i], expanded[i] = ("%s (%s)"):format(result.name, outcome), result.expanded
      end
      local picture = require("moonlab.plot.charts").bar({ y = expanded, labels = names })
      picture.y_label = "states expanded"
      return picture
    end,
  },
}

return M
