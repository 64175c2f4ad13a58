-- A problem from a list of edges.
local core = require("moonlab.native.core")
local data = require("moonlab.search.data")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.search")
local options = require("moonlab.support.options")

local CALLER = "search.graph"
local NODE = options.custom("a string or a number", function(value)
  return type(value) == "string" or type(value) == "number" and value == value
end, nil, "string|number")
local AMOUNT = options.number(0)

---@class moonlab.search.Graph: moonlab.search.Problem
---@field nodes (string|number)[] In the order in which they were first named.
---@field edges table[] Each is `{ from, to, cost }`.
---@field positions? table<any, number[]> Where pictures draw each node.
---@field directed boolean Whether the edges run one way only.
local Graph = kinds.define("search.Graph", function(graph)
  local text = require("moonlab.support.text")
  local goal = require("moonlab.search.uniform").original(graph.goal)
  goal = (goal == nil or type(goal) == "function") and "" or " to " .. tostring(goal)
  local edges = text.count(#graph.edges, graph.directed and "directed edge" or "edge")
  return ("A graph of %s and %s, from %s%s"):format(text.count(#graph.nodes, "node"), edges, graph.start, goal)
end)

---@param edge any
---@return boolean
local function is_edge(edge)
  if type(edge) ~= "table" then
    return false
  end
  for key in next, edge do
    if key ~= 1 and key ~= 2 and key ~= 3 then
      return false
    end
  end
  return NODE.accepts(edge[1]) and NODE.accepts(edge[2])
end

---@param given table
---@return table[]
local function read_edges(given)
  local edges = {}
  options.argument(CALLER, "edges", given, options.list(options.any()))
  for i, edge in ipairs(given) do
    if not is_edge(edge) then
      local shown = require("moonlab.support.show").brief(edge)
      errors.raise('%s: edge %d is %s. An edge is { from, to, cost }, such as { "S", "A", 5 }.', CALLER, i, shown)
    elseif edge[3] ~= nil and not AMOUNT.accepts(edge[3]) then
      options.argument(CALLER, ("the cost of edge %d, from %s to %s,"):format(i, edge[1], edge[2]), edge[3], AMOUNT)
    end
    edges[i] = { edge[1], edge[2], edge[3] or 1 }
  end
  return edges
end

---A graph whose nodes are numbered by their places in `names`. Looking names up would take most of the time.
---@class moonlab.search.Links
---@field names (string|number)[]
---@field places table<any, integer>
---@field neighbours integer[][]
---@field stride integer
---@field costs table<integer, number> At `from * stride + to`. Of several edges, the cheapest counts.

---@param links moonlab.search.Links
---@param name any
---@return integer place
local function add_node(links, name)
  local place = links.places[name]
  if not place then
    place = #links.names + 1
    links.names[place], links.places[name], links.neighbours[place] = name, place, {}
  end
  return place
end

---@param links moonlab.search.Links
---@param from integer
---@param to integer
---@param cost number
local function add_arc(links, from, to, cost)
  local costs, key = links.costs, from * links.stride + to
  local known = costs[key]
  if not known then
    local neighbours = links.neighbours[from]
    neighbours[#neighbours + 1] = to
  end
  if not known or cost < known then
    costs[key] = cost
  end
end

---A node may have no edges. But a name that is very like another's is probably misspelt.
---@param caller string
---@param links moonlab.search.Links
---@param role string
---@param name any
local function refuse_misspelling(caller, links, role, name)
  if links.places[name] then
    return
  end
  local is_word = type(name) == "string" and #name > 3 and not name:find("%d")
  for _, other in ipairs(links.names) do
    local alike = tostring(other):lower() == tostring(name):lower()
    if alike or is_word and errors.nearest(name, { tostring(other) }, #name > 6 and 2 or 1) then
      local brief = require("moonlab.support.show").brief
      errors.raise("%s: %s is %s, which is on no edge. Did you mean %s?", caller, role, brief(name), brief(other))
    end
  end
end

---Numbers come first, and then names as in a dictionary.
---@param a string|number
---@param b string|number
---@return boolean
local function precedes(a, b)
  if type(a) ~= type(b) then
    return type(a) == "number"
  elseif type(a) == "number" then
    return a < b
  end
  return native.precedes(a, b)
end

---@param given table Checked options.
---@param edges table[]
---@param goals any[]
---@return moonlab.search.Links
local function link(given, edges, goals)
  local links = { names = {}, places = {}, neighbours = {}, stride = 0, costs = {} }
  local from, to = {}, {}
  for i, edge in ipairs(edges) do
    from[i] = add_node(links, edge[1])
    to[i] = add_node(links, edge[2])
  end
  refuse_misspelling(CALLER, links, "the start", given.start)
  for _, goal in ipairs(goals) do
    refuse_misspelling(CALLER, links, "the goal", goal)
  end
  add_node(links, given.start)
  for _, goal in ipairs(goals) do
    add_node(links, goal)
  end
  links.stride = #links.names + 1
  for i, edge in ipairs(edges) do
    add_arc(links, from[i], to[i], edge[3])
    if not given.directed then
      add_arc(links, to[i], from[i], edge[3])
    end
  end
  if given.sorted then
    local function by_name(a, b)
      return precedes(links.names[a], links.names[b])
    end
    for _, neighbours in ipairs(links.neighbours) do
      table.sort(neighbours, by_name)
    end
  end
  return links
end

---@param links moonlab.search.Links
---@param heuristic? table|function
---@return table<any, number>
local function read_estimates(links, heuristic)
  local estimates = {}
  for name, h in core.pairs(type(heuristic) == "table" and heuristic or {}) do
    refuse_misspelling(CALLER, links, "a node in the heuristic", name)
    estimates[name] = options.argument(CALLER, "the heuristic of " .. tostring(name), h, AMOUNT)
  end
  return estimates
end

---@param links moonlab.search.Links
---@param estimates table<any, number>
---@param goals any[]
---@return userdata
local function pack(links, estimates, goals)
  local from, to, costs, arc = {}, {}, {}, 0
  local lists = { names = links.names, from = from, to = to, costs = costs, estimates = {}, goals = {} }
  for place, name in ipairs(links.names) do
    lists.estimates[place] = estimates[name] or 0
    for _, neighbour in ipairs(links.neighbours[place]) do
      arc = arc + 1
      from[arc], to[arc], costs[arc] = place, neighbour, links.costs[place * links.stride + neighbour]
    end
  end
  for i, goal in ipairs(goals) do
    lists.goals[i] = links.places[goal]
  end
  return native.graph(lists)
end

---A rule that is called with a colon gets the problem for a node, and would answer as for an unknown one.
---@param rule string
---@param node any
local function check_node(rule, node)
  if type(node) == "table" then
    errors.raise("%s takes the name of a node. Call it with a dot: problem.%s(...)", rule, rule)
  end
end

---@param links moonlab.search.Links
---@param estimates table<any, number>
---@param goals any[]
---@return table<string, function>
local function make_rules(links, estimates, goals)
  local names, places, neighbours, costs = links.names, links.places, links.neighbours, links.costs
  local rules, stride, is_goal = {}, links.stride, {}
  for _, goal in ipairs(goals) do
    is_goal[goal] = true
  end
  function rules.actions(node)
    check_node("actions", node)
    local actions, place = {}, places[node]
    if place then
      for i, neighbour in ipairs(neighbours[place]) do
        actions[i] = names[neighbour]
      end
    end
    return actions
  end
  function rules.result(node, neighbour)
    check_node("result", node)
    return neighbour
  end
  function rules.cost(node, neighbour)
    check_node("cost", node)
    return costs[(places[node] or 0) * stride + (places[neighbour] or 0)]
  end
  function rules.heuristic(node)
    check_node("heuristic", node)
    return estimates[node] or 0
  end
  function rules.goal(node)
    check_node("goal", node)
    return is_goal[node] == true
  end
  return rules
end

---@param links moonlab.search.Links
---@param positions table<any, number[]>
local function check_positions(links, positions)
  options.argument(CALLER, "positions", positions, require("moonlab.plot.positions").OPTION)
  for _, name in ipairs(links.names) do
    if not positions[name] then
      local shown = require("moonlab.support.show").brief(name)
      errors.raise("%s: positions has no { x, y } for the node %s.", CALLER, shown)
    end
  end
end

---@param given table Checked options.
---@return moonlab.search.Graph
local function new_graph(given)
  options.argument(CALLER, "start", given.start, NODE)
  local edges = read_edges(given.edges)
  local has_list, goals = type(given.goal) == "table", {}
  if has_list then
    goals = given.goal
  elseif NODE.accepts(given.goal) then
    goals = { given.goal }
  end
  local links = link(given, edges, goals)
  local estimates = read_estimates(links, given.heuristic)
  if given.positions then
    check_positions(links, given.positions)
  end
  local rules = make_rules(links, estimates, goals)
  if not has_list then
    rules.goal, goals = nil, {}
  end
  data.register({
    native = pack(links, estimates, goals),
    rules = rules,
    check_state = function(caller, name)
      refuse_misspelling(caller, links, "the node", name)
      if not links.places[name] then
        errors.raise("%s: the graph has no node %s.", caller, require("moonlab.support.show").brief(name))
      end
    end,
  })
  return setmetatable({
    nodes = table.move(links.names, 1, #links.names, 1, {}),
    edges = edges,
    positions = given.positions,
    directed = given.directed,
    reversible = not given.directed,
    start = given.start,
    goal = rules.goal or given.goal,
    actions = rules.actions,
    result = rules.result,
    cost = rules.cost,
    heuristic = type(given.heuristic) == "table" and rules.heuristic or given.heuristic,
  }, Graph)
end

return declare.call({
  name = CALLER,
  help = "A problem from a list of edges. An action is the name of the next node.",
  example = [[
local roads = search.graph{ edges = { { "S", "A", 5 }, { "A", "G", 4 } }, start = "S", goal = "G" }
print(search.ucs(roads).cost) --> 9]],
  takes = {},
  options = {
    edges = options.table():describe("Each is `{ from, to, cost }`. Nodes are strings or numbers; no cost means 1."),
    directed = options.boolean(false):describe("Edges run one way only."),
    start = NODE:describe("The first node."),
    goal = options
      .either(NODE, options.either(options.list(NODE), options.func()))
      :describe("A node, a list of nodes, or a function of a node."),
    heuristic = options
      .either(options.table(), options.func())
      :describe("An estimate for each node; 0 where it has none.", "table<any, number>|fun(node: any): number"),
    sorted = options.boolean(false):describe("Try neighbours in alphabetical order, and not in that of the edges."),
    positions = options
      .table()
      :describe("Where pictures draw each node, as `name = { x, y }` with y upwards.", "table<any, number[]>"),
  },
  gives = "moonlab.search.Graph",
  run = new_graph,
})
