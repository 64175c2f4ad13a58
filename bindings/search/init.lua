---Finds plans: breadth-first, depth-first, uniform-cost, A* and their kin, on puzzles, graphs and grids.
---@class moonlab.search
local M = {}

local algorithms = require("moonlab.search.algorithms")
local checks = require("moonlab.support.options")
local declare = require("moonlab.support.declare")
local library = require("moonlab.support.library")
require("moonlab.search.graph")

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

declare.call({
  name = "search.from_game",
  help = "A problem over a game's positions, in which the search makes every player's moves, and chance's.",
  example = 'print(search.explore(search.from_game(minimax.load("tictactoe"))).count) --> 5478',
  takes = { { "game", "table", "A game, as `minimax` takes it." } },
  options = {
    goal = checks.any():describe("A function of a position that gives true at a goal, or the goal position itself."),
    heuristic = checks.func():describe("An estimate of the moves to a goal.", "fun(state: any): number"),
    cost = checks.func():describe("The cost of a move; 1 without it.", "fun(state, action, new_state): number"),
    start = checks.any():describe("Begin from this position instead of the game's."),
  },
  gives = "moonlab.search.Problem",
  run = function(game, chosen)
    return require("moonlab.search.game").problem(game, chosen)
  end,
})

local NEIGHBOURS = checks.custom("4 or 8", function(value)
  return value == 4 or value == 8
end, nil, "4|8")
local MAP = {
  neighbours = NEIGHBOURS:describe("With 8, a diagonal step costs √2 times as much. 4 for `grid`, 8 for `read_map`."),
  corners = checks.boolean(false):describe("A diagonal step may pass one wall, though never between two."),
  walls = checks.string(""):describe("More characters that are walls."),
  costs = checks.table({}):describe("The cost of a step onto each of these characters.", "table<string, number>"),
}

declare.call({
  name = "search.grid",
  help = "A map from text: `#` is a wall, `.` or a space is open, a digit is a cell of that cost,\n"
    .. "and S and G are the ends.",
  example = [[
local map = search.grid("S.#.\n..#G\n....")
print(map:draw(search.astar(map:problem())))]],
  takes = { { "text", "string" } },
  options = MAP,
  gives = "moonlab.search.Map",
  run = function(text, chosen)
    return require("moonlab.search.maze").parse(text, chosen)
  end,
})

---@param caller string
---@param path string
---@return string
local function read(caller, path)
  return require("moonlab.support.files").read(checks.argument(caller, "the path", path, checks.path))
end

declare.call({
  name = "search.read_map",
  help = "A map from a Moving AI .map file, with 8 neighbours.",
  example = [[
local path = os.tmpname()
io.open(path, "w"):write("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"):close()
print(search.read_map(path).width) --> 3
os.remove(path)]],
  takes = { { "path", "string" } },
  options = MAP,
  gives = "moonlab.search.Map",
  run = function(path, chosen)
    return require("moonlab.search.moving_ai").parse_map(read("search.read_map", path), path, chosen)
  end,
})

---The scenarios of a Moving AI .scen file, with x and y from 1. Each can be given to `map:problem`.
---@param path string
---@return moonlab.search.Scenario[]
function M.read_scenarios(path)
  return require("moonlab.search.moving_ai").parse_scenarios(read("search.read_scenarios", path), path)
end

declare.call({
  name = "search.load",
  help = "A problem from the library. Its `goal`, `cost` and `heuristic` can all be called.",
  example = 'print(search.astar(search.load("tiles", { start = "1 2 3 4 5 6 _ 7 8" })))',
  takes = { library.name_parameter("problems/search"), { "options?", "table", "Those of that problem." } },
  gives = "moonlab.search.Problem",
  run = function(name, given)
    return require("moonlab.search.uniform").complete(library.load("search.load", "problems/search", name, given))
  end,
})

return declare.export("search", M)
