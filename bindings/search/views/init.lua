-- Pictures of searches, state spaces, graphs and maps.
local explored = require("moonlab.search.views.explored")
local kinds = require("moonlab.support.kinds")
local nodes = require("moonlab.plot.nodes")
local text = require("moonlab.support.text")
local uniform = require("moonlab.search.uniform")

local M = {}

local PLAN, FRONTIER = explored.FILLS.plan, explored.FILLS.frontier

---@param result table
---@return string
local function title_of(result)
  local outcome = result.status == "solved" and "cost " .. text.number(result.cost) or result.status
  return ("%s: %s, %s expanded"):format(result.algorithm, outcome, text.number(result.expanded))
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
    if i > 1 then
      picture.edges[i - 1] = { from = i - 1, to = i, label = nodes.words(result.actions[i - 1]) }
    end
  end
  picture.note = #states > most and nodes.cut_note(most, #states) .. " " .. NO_TRACE or NO_TRACE
  return picture
end

---@param result table
---@param settings table
---@return table picture
local function search_picture(result, settings)
  local map, graph = result.problem.map, result.trace and explored.graph_of(result)
  local is_on_map = kinds.of(map) == "search.Map"
  local picture
  if is_on_map and graph then
    picture = explored.map_picture(map, result.problem, (explored.standings_on(graph, map)), result.states)
  elseif is_on_map then
    picture = explored.map_picture(map, result.problem, {}, result.states)
    picture.note, picture.keys = NO_TRACE, nil
  elseif graph then
    picture = explored.graph_picture(explored.part_of(graph, result.problem, settings.nodes))
  else
    picture = plan_picture(result, settings.nodes)
  end
  picture.title = title_of(result)
  return picture
end

M.Result = { { "search", search_picture } }

---A whole space in which every move can be undone, as the puzzle's own shape.
---@param space table
---@param settings table
---@return table? picture
local function whole_space(space, settings)
  if space.count > settings.nodes then
    return nil
  end
  local graph, moves = space:graph(), {}
  local picture = { form = "graph", nodes = {}, edges = {}, springs = true, title = text.count(space.count, "state") }
  for _, edge in ipairs(graph.edges) do
    moves[edge.from .. " " .. edge.to] = true
  end
  for _, edge in ipairs(graph.edges) do
    if not moves[edge.to .. " " .. edge.from] or edge.cost ~= 1 then
      return nil
    end
    if edge.from < edge.to then
      table.insert(picture.edges, { from = edge.from, to = edge.to, plain = true })
    end
  end
  for place, node in ipairs(graph.nodes) do
    picture.nodes[place] = nodes.of_state(node.state, space.problem.show)
    picture.nodes[place].fill = place == 1 and FRONTIER or (node.goal and PLAN or nil)
  end
  picture.note = "Each line is a move that can be made both ways. The start is orange."
  return picture
end

---@param space table
---@param settings table
---@return table picture
local function levels(space, settings)
  local picture = explored.graph_picture(explored.part_of(space:graph(), space.problem, settings.nodes))
  picture.title, picture.keys = text.count(space.count, "state"), nil
  return picture
end

M.Space = {
  { "graph", whole_space, needs = "no more states than the option nodes, and moves that cost 1 and can all be undone" },
  { "tree", levels },
}

M.Map = {
  {
    "map",
    function(map)
      local picture = explored.map_picture(map, { start = map.start, goal = map.goal }, {})
      picture.keys = nil
      return picture
    end,
  },
}

---A graph for a terminal: each node with all its neighbours, which an outline would scatter.
---@param graph table
---@param count integer Of the nodes to list.
---@return string
local function neighbour_table(graph, count)
  local rows = {}
  for place = 1, count do
    local name, ways = graph.nodes[place], {}
    for i, neighbour in ipairs(graph.actions(name)) do
      ways[i] = ("%s %s"):format(nodes.words(neighbour), nodes.number(graph.cost(name, neighbour)))
    end
    rows[place] = { nodes.words(name), text.cut(table.concat(ways, ", "), 200) }
    if graph.heuristic then
      table.insert(rows[place], 2, graph.heuristic(name))
    end
  end
  return text.table(graph.heuristic and { "node", "h", "edges" } or { "node", "edges" }, rows)
end

---@param graph table
---@param settings table
---@return table picture
function M.whole_graph(graph, settings)
  local picture, places = { form = "graph", nodes = {}, edges = {}, springs = true }, {}
  for place = 1, math.min(#graph.nodes, settings.nodes) do
    local name = graph.nodes[place]
    local node = nodes.of_state(name)
    if graph.heuristic then
      nodes.annotate(node, "h " .. nodes.number(graph.heuristic(name)))
    end
    node.fill = name == graph.start and FRONTIER or (name == uniform.original(graph.goal) and PLAN or nil)
    node.name, node.at = name, graph.positions and graph.positions[name]
    picture.nodes[place], places[name] = node, place
  end
  for _, edge in ipairs(graph.edges) do
    local from, to = places[edge[1]], places[edge[2]]
    local drawn = { from = from, to = to, label = nodes.number(edge[3] or 1), plain = not graph.directed }
    if from and to then
      table.insert(picture.edges, drawn)
    end
  end
  picture.text = neighbour_table(graph, #picture.nodes)
  picture.note = #graph.nodes > settings.nodes and nodes.cut_note(settings.nodes, #graph.nodes) or nil
  return picture
end

M.Graph = { { "graph", M.whole_graph } }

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
