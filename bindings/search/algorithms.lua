-- The searches. The engine finds each by its name.
local declare = require("moonlab.support.declare")
local options = require("moonlab.support.options")

local M = {}

---The deepest that a search goes when it keeps only its path.
M.MOST_DEPTH = 4000000

---@type moonlab.Parameter
M.PROBLEM = { "problem", "moonlab.search.Problem" }

local LIMITS = {
  max_nodes = options.cap(0):describe(
    "The most expansions: 10 million by default, and 100 million for searches that keep no states."
  ),
  start = options.any():describe("Begin from this state instead of the problem's."),
  compile = options.compile,
}
local COMMON = options.merge(LIMITS, {
  trace = options.boolean(false):describe("Record every step in `trace` and `order`."),
  reverse = options.boolean(false):describe("Try the last action first."),
})
local FRONTIER = options.merge(COMMON, {
  listed = options.cap(0):describe("How many nodes of the frontier a trace or a step lists."),
})
local ONE_WAY = options.merge(FRONTIER, {
  goal_test = options.choice({ "expansion", "generation" }):describe('When a node is tested; "expansion" by default.'),
  repeats = options.choice({ "graph", "path", "parent", "tree" }):describe(
    "Which repeated states are passed over: any, those on the path, a step straight back, or none."
  ),
})
local PATH_ONLY = options.merge(COMMON, {
  repeats = options.choice({ "path", "parent", "tree" }):describe(
    "Which repeated states are passed over: those on the path, a step straight back, or none."
  ),
})
local DEPTH = { depth = options.cap(0, nil, M.MOST_DEPTH):describe("The most actions in a plan.") }
local WHICH_FIRST = "Which of equally good nodes goes first."
local TIES = { ties = options.choice({ "fifo", "lifo", "alphabetical" }, "fifo"):describe(WHICH_FIRST) }
local HEURISTIC = {
  heuristic = options.func():describe("Use this instead of the problem's.", "fun(state: any): number"),
}
local WEIGHT = options.merge(HEURISTIC, { weight = options.number(0, 1e9):describe("The w of f = g + w * h; 1.") })

---A search is informed when its options hold `heuristic`.
---@class moonlab.search.Algorithm: moonlab.Descriptor
---@field takes? moonlab.Parameter[]
---@field run? function
---@field ordered_by? "g"|"h"|"f" The score that a worked solution shows beside each waiting node.
---@field keeps_only_path? fun(options: table): boolean Whether it remembers no other states.

---The searches that look for a plan, by their short names.
---@type table<string, moonlab.search.Algorithm>
M.planners = {}
local names = {}

---@param algorithm moonlab.search.Algorithm
local function planner(algorithm)
  local name = algorithm.name:sub(#"search." + 1)
  algorithm.takes, algorithm.gives = { M.PROBLEM }, "moonlab.search.Result"
  function algorithm.run(problem, chosen)
    return require("moonlab.search.run").solve(algorithm, problem, chosen)
  end
  declare.algorithm(algorithm)
  M.planners[name] = algorithm
  table.insert(names, name)
end

local function always()
  return true
end

planner({
  name = "search.bfs",
  title = "Breadth-first search",
  help = "Breadth-first search: finds a plan with the fewest actions.",
  example = 'print(search.bfs(search.load("jugs")))',
  options = options.merge(ONE_WAY, DEPTH),
})

planner({
  name = "search.dfs",
  title = "Depth-first search",
  help = "Depth-first search: follows the first action as far as it goes. With `depth` it keeps only its path.",
  example = 'print(search.dfs(search.load("jugs")))',
  options = options.merge(ONE_WAY, DEPTH),
  keeps_only_path = function(chosen)
    return chosen.depth ~= nil
  end,
})

planner({
  name = "search.ids",
  title = "Iterative deepening",
  help = "Iterative deepening: depth-first to depth 0, 1, 2 and so on. Finds the fewest actions, in little memory.",
  example = 'print(search.ids(search.load("river")))',
  options = options.merge(PATH_ONLY, DEPTH),
  keeps_only_path = always,
})

planner({
  name = "search.ucs",
  title = "Uniform-cost search",
  help = "Uniform-cost search: expands the cheapest node first, and finds the cheapest plan.",
  example = 'print(search.ucs(search.load("romania")).cost) --> 418',
  ordered_by = "g",
  options = options.merge(ONE_WAY, TIES),
})

planner({
  name = "search.greedy",
  title = "Greedy search",
  help = "Greedy best-first search: expands the node with the lowest heuristic. Often quick, and not always cheapest.",
  example = 'print(search.greedy(search.load("romania")).cost) --> 450',
  ordered_by = "h",
  options = options.merge(ONE_WAY, TIES, HEURISTIC),
})

planner({
  name = "search.astar",
  title = "A*",
  help = "A*: expands the node with the lowest g + h. With an admissible heuristic it finds the cheapest plan.",
  example = [[
local result = search.astar(search.load("romania"), { trace = true })
print(result:table())]],
  ordered_by = "f",
  options = options.merge(ONE_WAY, WEIGHT, {
    ties = options.choice({ "fifo", "lifo", "low_h", "alphabetical" }, "fifo"):describe(WHICH_FIRST),
    reopen = options.boolean(true):describe("Expand a state again when it is reached more cheaply."),
  }),
})

planner({
  name = "search.idastar",
  title = "IDA*",
  help = "IDA*: depth-first within a rising bound on g + h. Finds a plan as cheap as A*'s, in little memory.",
  example = 'print(search.idastar(search.load("romania")).cost) --> 418',
  ordered_by = "f",
  options = options.merge(PATH_ONLY, WEIGHT),
  keeps_only_path = always,
})

planner({
  name = "search.beam",
  title = "Beam search",
  help = "Beam search: breadth-first, keeping of each layer only the `width` nodes with the lowest heuristic.",
  example = 'print(search.beam(search.load("romania"), { width = 2 }))',
  ordered_by = "h",
  options = options.merge(ONE_WAY, TIES, HEURISTIC, {
    width = options.cap(1, 100):describe("The nodes that are kept of each layer."),
  }),
})

planner({
  name = "search.bidirectional",
  title = "Bidirectional search",
  help = "Uniform-cost search from both ends, which finds the cheapest plan. The problem needs a goal state, and\n"
    .. "`predecessors` or `reversible = true`.",
  example = 'print(search.bidirectional(search.load("romania")).cost) --> 418',
  ordered_by = "g",
  options = options.merge(FRONTIER, TIES),
})

---The name of a search that looks for a plan.
M.name = options.choice(names)

---@type moonlab.search.Algorithm
local exploration = {
  name = "search.explore",
  help = "Visits every state that can be reached. The problem needs no goal.",
  example = 'print(search.explore(search.load("hanoi", { discs = 4 })).count) --> 81',
  takes = { M.PROBLEM },
  options = options.merge(FRONTIER, DEPTH),
  gives = "moonlab.search.Space",
}
function exploration.run(problem, chosen)
  return require("moonlab.search.space").explore(exploration, problem, chosen)
end
declare.algorithm(exploration)

---@type moonlab.search.Algorithm
local audit = {
  name = "search.check_heuristic",
  help = "Tests on every reachable state whether the heuristic is admissible and consistent, and shows where not.",
  example = 'print(search.check_heuristic(search.load("romania")))',
  takes = { M.PROBLEM },
  options = options.merge(LIMITS, HEURISTIC),
  gives = "moonlab.search.HeuristicCheck",
}
function audit.run(problem, chosen)
  return require("moonlab.search.audit").check(audit, problem, chosen)
end
declare.algorithm(audit)

return M
