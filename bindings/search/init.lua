---Finds plans: breadth-first, depth-first, uniform-cost, A* and their kin, on puzzles, graphs and grids.
---@class moonlab.search
local M = {}

local algorithms = require("moonlab.search.algorithms")
local checks = require("moonlab.support.options")
local declare = require("moonlab.support.declare")

declare.call({
  name = "search.steps",
  help = "A search as an iterator, one expansion a step. The last step has the `result`.",
  example = 'for step in search.steps("ucs", search.load("romania")) do print(step) end',
  takes = { { "name", algorithms.name, "Of the search." }, algorithms.PROBLEM },
  options = declare.options_of_any(algorithms.planners),
  gives = "fun(): moonlab.search.Step?, moonlab.search.Result? next At the end it gives nil and the result.",
  run = function(name, problem, chosen)
    local algorithm, caller = algorithms.planners[name], ('search.steps("%s")'):format(name)
    chosen = checks.check(caller, chosen, algorithm.options)
    return require("moonlab.search.run").steps(caller, algorithm, problem, chosen)
  end,
})

declare.algorithm({
  name = "search.compare",
  help = "Runs several searches on one problem. Each gets those of the options that it takes.",
  example = 'print(search.compare(search.load("romania"), { "bfs", "ucs", "astar", { "astar", weight = 2 } }))',
  takes = {
    algorithms.PROBLEM,
    { "names?", "(string|table)[]", "Each is a name, or a name with options of its own." },
  },
  options = declare.options_of_any(algorithms.planners),
  gives = "moonlab.search.Comparison",
  run = function(problem, names, shared)
    return require("moonlab.search.compare").compare(problem, names, shared)
  end,
})

---A problem over a game's positions, in which the search makes every player's moves, and chance's.
---@param game table A game, as `minimax` takes it.
---@param options? moonlab.search.GameOptions
---@return moonlab.search.Problem
function M.from_game(game, options)
  return require("moonlab.search.game").problem(game, options)
end

---A problem from a list of edges. An action is the name of the next node.
---```lua
---local roads = search.graph{ edges = { { "S", "A", 5 }, { "A", "G", 4 } }, start = "S", goal = "G" }
---print(search.ucs(roads))
---```
---@param description moonlab.search.GraphOptions
---@return moonlab.search.Graph
function M.graph(description)
  return require("moonlab.search.graph").new(description)
end

---A map from text: `#` is a wall, `.` or a space is open, a digit is a cell of that cost, and S and G are the ends.
---```lua
---local map = search.grid("S.#.\n..#G\n....")
---print(map:draw(search.astar(map:problem())))
---```
---@param text string
---@param options? moonlab.search.MapOptions
---@return moonlab.search.Map
function M.grid(text, options)
  return require("moonlab.search.maze").parse(text, options)
end

---@param caller string
---@param path string
---@return string
local function read(caller, path)
  return require("moonlab.support.files").read(checks.argument(caller, "the path", path, checks.path))
end

---A map from a Moving AI .map file, with 8 neighbours.
---@param path string
---@param options? moonlab.search.MapOptions
---@return moonlab.search.Map
function M.read_map(path, options)
  return require("moonlab.search.moving_ai").parse_map(read("search.read_map", path), path, options)
end

---The scenarios of a Moving AI .scen file, with x and y from 1. Each can be given to `map:problem`.
---@param path string
---@return moonlab.search.Scenario[]
function M.read_scenarios(path)
  return require("moonlab.search.moving_ai").parse_scenarios(read("search.read_scenarios", path), path)
end

---A problem from the library: "tiles", "hanoi", "jugs", "river", "queens" or "romania".
---```lua
---print(search.astar(search.load("tiles", { start = "1 2 3 4 5 6 _ 7 8" })))
---```
---@param name string
---@param options? table Those of that problem.
---@return moonlab.search.Problem
function M.load(name, options)
  return require("moonlab.support.library").load("search.load", "problems/search", name, options)
end

return declare.export("search", M)
