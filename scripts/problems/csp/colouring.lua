-- Graph colouring: give each vertex one of the colours 1, 2, ..., so that the two ends of every edge differ.
-- The graph is a DIMACS file, or a list of edges. With neither it is Petersen's, which needs three colours.
local csp = require("moonlab.csp")
local dimacs = require("moonlab.csp.dimacs")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local OPTIONS = {
  file = options.path,
  edges = options.list(options.list(options.either(options.string(), options.number()))),
  colours = options.either(options.integer(1, 100000), options.list(options.any()), 3), -- how many, or a list
}

---@return integer[][]
local function petersen()
  local edges = {}
  for i = 1, 5 do
    table.insert(edges, { i, i % 5 + 1 })
    table.insert(edges, { i, i + 5 })
    table.insert(edges, { i + 5, (i + 1) % 5 + 6 })
  end
  return edges
end

---@param given? table
---@return moonlab.csp.Problem
return function(given)
  local chosen = options.check('csp.load("colouring")', given, OPTIONS)
  local vertices, edges = 0, chosen.edges or petersen()
  if chosen.file and chosen.edges then
    errors.raise('csp.load("colouring"): give a file or edges, not both.')
  elseif chosen.file then
    vertices, edges = dimacs.read(chosen.file)
  end
  local colours = type(chosen.colours) == "table" and chosen.colours or csp.range(1, chosen.colours)
  local graph = { domains = {}, constraints = {} }
  for vertex = 1, vertices do
    graph.domains[vertex] = colours
  end
  for i, edge in ipairs(edges) do
    if #edge ~= 2 then
      errors.raise('csp.load("colouring"): edge %d must join two vertices, as in { 1, 2 }.', i)
    end
    graph.domains[edge[1]], graph.domains[edge[2]] = colours, colours
    graph.constraints[i] = csp.different(edge)
  end
  return graph
end
