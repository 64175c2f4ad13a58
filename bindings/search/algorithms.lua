-- The algorithms, and the options that each one takes.
local options = require("moonlab.support.options")

local M = {}

---@class moonlab.search.Options
---@field max_nodes? number The most expansions: 10 million by default, and 100 million for searches that keep no
---states. `math.huge` lifts the limit.
---@field seconds? number The time limit.
---@field trace? boolean Record every step in `trace` and `order`.
---@field start? any Begin from this state instead of the problem's.
---@field heuristic? fun(state: any): number Use this instead of the problem's, in an informed search.
---@field depth? integer For `bfs`, `dfs`, `ids` and `explore`: the most actions in a plan.
---@field weight? number For `astar` and `idastar`: f = g + weight * h.
---@field width? integer For `beam`: the nodes kept of each layer; 100 by default.
---@field ties? "fifo"|"lifo"|"low_h"|"alphabetical" Which of equally good nodes goes first; "fifo" by default.
---@field reverse? boolean Try the last action first.
---@field goal_test? "expansion"|"generation" When a node is tested; "expansion" by default.
---@field repeats? "graph"|"path"|"parent"|"tree" Which repeated states are passed over: any, those on the path, a
---step straight back, or none.
---@field reopen? boolean For `astar`: expand a state again when it is reached more cheaply; true by default.
---@field listed? integer How many nodes of the frontier a trace or a step lists.
---@field compile? boolean|"auto" Whether the rules are compiled.

local MOST_DEPTH = 4000000
local MOST_KEPT, MOST_UNKEPT = 1e7, 1e8

local LIMITS = {
  max_nodes = options.number(0),
  seconds = options.seconds,
  start = options.any(),
  compile = options.compile,
}
local COMMON = options.merge(LIMITS, { trace = options.boolean(false), reverse = options.boolean(false) })
local FRONTIER = options.merge(COMMON, { listed = options.integer(0) })
local ONE_WAY = options.merge(FRONTIER, {
  goal_test = options.choice({ "expansion", "generation" }),
  repeats = options.choice({ "graph", "path", "parent", "tree" }),
})
local PATH_ONLY = options.merge(COMMON, { repeats = options.choice({ "path", "parent", "tree" }) })
local DEPTH = { depth = options.integer(0, MOST_DEPTH) }
local TIES = { ties = options.choice({ "fifo", "lifo", "alphabetical" }) }
local HEURISTIC = { heuristic = options.func() }
local WEIGHT = options.merge(HEURISTIC, { weight = options.number(0, 1e9) })

---@class moonlab.search.Algorithm
---@field title string
---@field options table<string, moonlab.Kind> It is informed when they hold `heuristic`.

---@type table<string, moonlab.search.Algorithm>
M.all = {
  bfs = { title = "Breadth-first search", options = options.merge(ONE_WAY, DEPTH) },
  dfs = { title = "Depth-first search", options = options.merge(ONE_WAY, DEPTH) },
  ids = { title = "Iterative deepening", options = options.merge(PATH_ONLY, DEPTH) },
  ucs = { title = "Uniform-cost search", options = options.merge(ONE_WAY, TIES) },
  greedy = { title = "Greedy search", options = options.merge(ONE_WAY, TIES, HEURISTIC) },
  astar = {
    title = "A*",
    options = options.merge(ONE_WAY, WEIGHT, {
      ties = options.choice({ "fifo", "lifo", "low_h", "alphabetical" }),
      reopen = options.boolean(true),
    }),
  },
  idastar = { title = "IDA*", options = options.merge(PATH_ONLY, WEIGHT) },
  beam = { title = "Beam search", options = options.merge(ONE_WAY, TIES, HEURISTIC, { width = options.integer(1) }) },
  bidirectional = { title = "Bidirectional search", options = options.merge(FRONTIER, TIES) },
  explore = { title = "Exploration", options = options.merge(FRONTIER, DEPTH) },
  check_heuristic = { title = "Heuristic check", options = options.merge(LIMITS, HEURISTIC) },
}

---The name of an algorithm that looks for a plan.
M.name = options.choice({ "bfs", "dfs", "ids", "ucs", "greedy", "astar", "idastar", "beam", "bidirectional" })

---@param chosen table Checked options.
---@return boolean
function M.keeps_states(chosen)
  local name = chosen.algorithm
  return not (name == "ids" or name == "idastar" or name == "dfs" and chosen.depth ~= nil)
end

---The options with `algorithm` and the defaults filled in.
---@param caller string
---@param name string
---@param given? table
---@return table
function M.check(caller, name, given)
  local chosen = options.check(caller, given, M.all[name].options)
  chosen.algorithm = name
  if not M.keeps_states(chosen) and (chosen.repeats == "graph" or chosen.goal_test) then
    require("moonlab.support.errors").raise(
      '%s: with a depth it keeps only its path, so it takes neither goal_test nor repeats = "graph".',
      caller
    )
  end
  chosen.max_nodes = chosen.max_nodes or M.keeps_states(chosen) and MOST_KEPT or MOST_UNKEPT
  return chosen
end

return M
