-- A road map of Romania. The distances are those of Russell and Norvig's "Artificial Intelligence: A Modern Approach".
-- A state is a city, and an action is the next city.
local options = require("moonlab.support.options")

local ROADS = {
  { "Arad", "Sibiu", 140 },
  { "Arad", "Timisoara", 118 },
  { "Arad", "Zerind", 75 },
  { "Bucharest", "Fagaras", 211 },
  { "Bucharest", "Giurgiu", 90 },
  { "Bucharest", "Pitesti", 101 },
  { "Bucharest", "Urziceni", 85 },
  { "Craiova", "Drobeta", 120 },
  { "Craiova", "Pitesti", 138 },
  { "Craiova", "Rimnicu Vilcea", 146 },
  { "Drobeta", "Mehadia", 75 },
  { "Eforie", "Hirsova", 86 },
  { "Fagaras", "Sibiu", 99 },
  { "Hirsova", "Urziceni", 98 },
  { "Iasi", "Neamt", 87 },
  { "Iasi", "Vaslui", 92 },
  { "Lugoj", "Mehadia", 70 },
  { "Lugoj", "Timisoara", 111 },
  { "Oradea", "Sibiu", 151 },
  { "Oradea", "Zerind", 71 },
  { "Pitesti", "Rimnicu Vilcea", 97 },
  { "Rimnicu Vilcea", "Sibiu", 80 },
  { "Urziceni", "Vaslui", 142 },
}

-- In a straight line.
local TO_BUCHAREST = {
  Arad = 366,
  Bucharest = 0,
  Craiova = 160,
  Drobeta = 242,
  Eforie = 161,
  Fagaras = 176,
  Giurgiu = 77,
  Hirsova = 151,
  Iasi = 226,
  Lugoj = 244,
  Mehadia = 241,
  Neamt = 234,
  Oradea = 380,
  Pitesti = 100,
  ["Rimnicu Vilcea"] = 193,
  Sibiu = 253,
  Timisoara = 329,
  Urziceni = 80,
  Vaslui = 199,
  Zerind = 374,
}

-- Where pictures draw each city: roughly where it lies, with north upwards, but not to scale.
local POSITIONS = {
  Arad = { 0, 70 },
  Bucharest = { 90, 20 },
  Craiova = { 44, 5 },
  Drobeta = { 12, 5 },
  Eforie = { 146, 14 },
  Fagaras = { 66, 66 },
  Giurgiu = { 82, 4 },
  Hirsova = { 144, 34 },
  Iasi = { 120, 84 },
  Lugoj = { 12, 35 },
  Mehadia = { 12, 20 },
  Neamt = { 92, 96 },
  Oradea = { 16, 100 },
  Pitesti = { 64, 34 },
  ["Rimnicu Vilcea"] = { 39, 50 },
  Sibiu = { 32, 66 },
  Timisoara = { 0, 50 },
  Urziceni = { 114, 34 },
  Vaslui = { 130, 64 },
  Zerind = { 4, 85 },
}

local CITIES = require("moonlab.support.errors").names(TO_BUCHAREST)
local OPTIONS = { start = options.choice(CITIES, "Arad"), goal = options.choice(CITIES, "Bucharest") }

---@param given? table
---@return moonlab.search.Problem
return function(given)
  given = options.check('search.load("romania")', given, OPTIONS)
  -- Two cities are at least as far apart as their distances to Bucharest differ.
  local heuristic = {}
  for _, city in ipairs(CITIES) do
    heuristic[city] = math.abs(TO_BUCHAREST[city] - TO_BUCHAREST[given.goal])
  end
  local graph = require("moonlab.search").graph
  return graph({ edges = ROADS, start = given.start, goal = given.goal, heuristic = heuristic, positions = POSITIONS })
end
