---Finds plans: breadth-first, depth-first, uniform-cost, A* and their kin, on puzzles, graphs and grids.
---@class moonlab.search
local M = {}

local checks = require("moonlab.support.options")
local run = require("moonlab.search.run")

---Breadth-first search: finds a plan with the fewest actions.
---```lua
---print(search.bfs(search.load("jugs")))
---```
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.bfs(problem, options)
  return run.solve("bfs", problem, options)
end

---Depth-first search: follows the first action as far as it goes. With `depth` it keeps only its path.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.dfs(problem, options)
  return run.solve("dfs", problem, options)
end

---Iterative deepening: depth-first to depth 0, 1, 2 and so on. Finds the fewest actions, in little memory.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.ids(problem, options)
  return run.solve("ids", problem, options)
end

---Uniform-cost search: expands the cheapest node first, and finds the cheapest plan.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.ucs(problem, options)
  return run.solve("ucs", problem, options)
end

---Greedy best-first search: expands the node with the lowest heuristic. Often quick, and not always cheapest.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.greedy(problem, options)
  return run.solve("greedy", problem, options)
end

---A*: expands the node with the lowest g + h. With an admissible heuristic it finds the cheapest plan.
---```lua
---local result = search.astar(search.load("romania"), { trace = true })
---print(result:table())
---```
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.astar(problem, options)
  return run.solve("astar", problem, options)
end

---IDA*: depth-first within a rising bound on g + h. Finds a plan as cheap as A*'s, in little memory.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.idastar(problem, options)
  return run.solve("idastar", problem, options)
end

---Beam search: breadth-first, keeping of each layer only the `width` nodes with the lowest heuristic.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.beam(problem, options)
  return run.solve("beam", problem, options)
end

---Uniform-cost search from both ends, which finds the cheapest plan. The problem needs a goal state, and
---`predecessors` or `reversible = true`.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Result
function M.bidirectional(problem, options)
  return run.solve("bidirectional", problem, options)
end

---Visits every state that can be reached. The problem needs no goal.
---```lua
---print(search.explore(search.load("hanoi", { discs = 4 })).count) --> 81
---```
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.Space
function M.explore(problem, options)
  return require("moonlab.search.space").explore(problem, options)
end

---A search as an iterator, one expansion a step. The last step has the `result`.
---```lua
---for step in search.steps("ucs", search.load("romania")) do print(step) end
---```
---@param name string Such as "astar".
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return fun(): moonlab.search.Step?, moonlab.search.Result? next At the end it gives nil and the result.
function M.steps(name, problem, options)
  checks.argument("search.steps", "the name", name, require("moonlab.search.algorithms").name)
  return run.steps(name, problem, options)
end

---Runs several searches on one problem. The results print as a table.
---```lua
---print(search.compare(search.load("romania"), { "bfs", "ucs", "astar", { "astar", weight = 2 } }))
---```
---@param problem moonlab.search.Problem
---@param names? (string|table)[] Each is a name, or a name with options of its own.
---@param options? moonlab.search.Options For each search that takes them.
---@return moonlab.search.Comparison
function M.compare(problem, names, options)
  return require("moonlab.search.compare").compare(problem, names, options)
end

---Tests on every reachable state whether the heuristic is admissible and consistent, and shows where it is not.
---@param problem moonlab.search.Problem
---@param options? moonlab.search.Options
---@return moonlab.search.HeuristicCheck
function M.check_heuristic(problem, options)
  return require("moonlab.search.audit").check(problem, options)
end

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
  local names = {}
  for i, path in ipairs(require("moonlab.native.embedded").list("scripts/problems/search/")) do
    names[i] = path:match("([^/]*)%.lua$")
  end
  checks.argument("search.load", "the name", name, checks.choice(names))
  return require("moonlab.problems.search." .. name)(options)
end

return M
