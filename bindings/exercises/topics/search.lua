-- The order in which three searches expand a small graph.
local draws = require("moonlab.exercises.draws")
local figures = require("moonlab.plot.figure")
local palette = require("moonlab.plot.palette")
local search = require("moonlab.search")

-- The start, the goal, and a ladder of three rungs between them. No two edges cross.
local PLACES =
  { { 30, 95 }, { 590, 95 }, { 150, 45 }, { 150, 145 }, { 310, 45 }, { 310, 145 }, { 470, 45 }, { 470, 145 } }
local RAILS = { { 1, 3 }, { 1, 4 }, { 3, 5 }, { 4, 6 }, { 5, 7 }, { 6, 8 }, { 7, 2 }, { 8, 2 } }
local CHOICES = { { { 3, 6 }, { 4, 5 } }, { { 5, 8 }, { 6, 7 } }, { { 3, 4 }, { 5, 6 }, { 7, 8 } } }
local SEARCHES = { { "bfs", "(a) Breadth-first search" }, { "ucs", "(b) Uniform-cost search" }, { "astar", "(c) A*" } }
local RADIUS = 16

local TASK = "Search from S to G. Edges run both ways at the costs shown, and h estimates the cost to G. Take "
  .. "neighbours in alphabetical order, expand no node twice, and stop when G leaves the frontier. A node on the "
  .. "frontier keeps the first way found to it in (a), and the cheapest in (b) and (c). For each search, list the "
  .. "nodes in the order in which they leave the frontier, and give the path that it finds, with its cost."

---@param random moonlab.exercises.Random
---@return table map As search.graph takes it, but with no heuristic.
---@return string[] names By place.
local function draw_map(random)
  local names = { "S", "G", table.unpack(draws.shuffle(random, { "A", "B", "C", "D", "E", "F" })) }
  local links, edges = { table.unpack(RAILS) }, {}
  for _, choice in ipairs(CHOICES) do
    links[#links + 1] = choice[random(#choice)]
  end
  for i, link in ipairs(links) do
    edges[i] = { names[link[1]], names[link[2]], random(9) }
  end
  return { edges = edges, start = "S", goal = "G", sorted = true }, names
end

---@param map table
---@param names string[]
---@return moonlab.plot.Figure
local function picture(map, names)
  local figure, places = figures.new(625, 190), {}
  for i, name in ipairs(names) do
    places[name] = PLACES[i]
  end
  for _, edge in ipairs(map.edges) do
    local from, to = places[edge[1]], places[edge[2]]
    local x, y = (from[1] + to[1]) / 2, (from[2] + to[2]) / 2
    figure:path({ from[1], from[2], to[1], to[2] }, { stroke = palette.SOFT, thickness = 1.3 })
    figure:marker(x, y, 10, { fill = palette.PAPER })
    figure:text(x, y, edge[3], { anchor = 0.5 })
  end
  for i, name in ipairs(names) do
    local x, y = table.unpack(PLACES[i])
    figure:marker(x, y, RADIUS, { fill = palette.PAPER, stroke = palette.INK, thickness = i <= 2 and 2.5 or 1.2 })
    figure:text(x, y, name, { anchor = 0.5, bold = true })
    local estimate = "h = " .. map.heuristic[name]
    figure:text(x, y + (y < 95 and -28 or 28), estimate, { anchor = 0.5, size = figures.SMALL, fill = palette.BLUE })
  end
  return figure
end

---@param map table
---@return string
local function in_words(map)
  local edges, estimates = {}, {}
  for i, edge in ipairs(map.edges) do
    edges[i] = ("%s-%s %d"):format(table.unpack(edge))
  end
  for name in ("SABCDEFG"):gmatch(".") do
    estimates[#estimates + 1] = name .. " " .. map.heuristic[name]
  end
  return ("edges: %s\nh:     %s"):format(table.concat(edges, ", "), table.concat(estimates, ", "))
end

---@param graph table
---@param name string
---@return table? result Nil when a tie decides its order.
local function without_ties(graph, name)
  local result = search[name](graph, { trace = true })
  local other = name == "bfs" and result or search[name](graph, { trace = true, ties = "lifo" })
  local same = table.concat(result.order) .. table.concat(result.states)
    == table.concat(other.order) .. table.concat(other.states)
  return same and result.max_frontier <= 5 and result or nil
end

---@param result table
---@return boolean
local function finds_a_cheaper_way(result)
  for _, event in ipairs(result.trace) do
    if event.outcome == "better" then
      return true
    end
  end
  return false
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local map, names = draw_map(random)
  local graph = search.graph(map)
  local results = { bfs = without_ties(graph, "bfs"), ucs = without_ties(graph, "ucs") }
  if not (results.bfs and results.ucs and results.bfs.cost > results.ucs.cost and finds_a_cheaper_way(results.ucs)) then
    return nil
  end
  map.heuristic = {}
  for _, name in ipairs(names) do
    local distance = math.floor(search.ucs(graph, { start = name }).cost)
    map.heuristic[name] = name == "G" and 0 or math.max(1, distance * 3 // 4 - random(0, 1))
  end
  graph = search.graph(map)
  results.astar = search.check_heuristic(graph).consistent and without_ties(graph, "astar")
  local expanded = results.astar and results.astar.expanded
  if not (expanded and expanded < results.ucs.expanded and expanded > #results.astar.actions) then
    return nil
  end

  local drawn = { figure = picture(map, names), instead = in_words(map) }
  local sheet, key = { TASK, drawn }, { drawn }
  for _, entry in ipairs(SEARCHES) do
    local result = results[entry[1]] --[[@as table]]
    local order, path = table.concat(result.order, " "), table.concat(result.states, "-")
    sheet[#sheet + 1] = { ask = entry[2] .. ":" }
    key[#key + 1] = { ask = entry[2] .. ":", answer = ("%s G; the path %s costs %d"):format(order, path, result.cost) }
    key[#key + 1] = { listing = result:table() }
  end
  return { title = "Order of expansion", sheet = sheet, key = key }
end
