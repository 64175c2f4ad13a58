-- The reachable states of a problem.
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.search")
local problems = require("moonlab.search.problem")
local run = require("moonlab.search.run")

local M = {}

---@param space moonlab.search.Space
---@return string
local function report(space)
  local text = require("moonlab.support.text")
  local lines = {
    ("%s%s and %s; the farthest is %s from the start"):format(
      space.complete and "" or "At least ",
      text.count(space.count, "state"),
      text.count(space.generated, "edge"),
      text.count(space.depth, "action")
    ),
  }
  if space.problem.goal ~= nil then
    table.insert(lines, text.count(space.goals, "goal"))
  end
  if space.reason then
    table.insert(lines, require("moonlab.search.limits").explain(space))
  end
  return table.concat(lines, "\n  ")
end

---@class moonlab.search.Space: moonlab.search.Work
---@field count integer The states reached, the start too.
---@field complete boolean Whether that is all of them.
---@field status "complete"|"limit" The same, as a word.
---@field depth integer The most actions that any of them needs.
---@field layers integer[] How many states need 0 actions, 1 action, and so on.
---@field goals integer How many are goals.
---@field generated integer The edges: one for each action of each expanded state.
---@field states any[] All the states, nearest first. The list is made when it is first asked for.
---@field edges moonlab.search.Edge[] Those of `graph()`: `from` and `to` are places in `states`.
---@field trace? moonlab.search.Event[] With `trace = true`: all that happened.
local Space = kinds.define("search.Space", report)

-- States stay packed in the native run until they are wanted.
local runs = setmetatable({}, { __mode = "k" })
local MOST_DRAWN = 800000

---@param space moonlab.search.Space
---@return moonlab.search.Space
local function traced(space)
  if space.trace then
    return space
  end
  local options = space.options
  return require("moonlab.search").explore(space.problem, {
    trace = true,
    listed = 0,
    start = options.start,
    depth = options.depth,
    reverse = options.reverse,
    max_nodes = rawget(space, "expanded"),
  })
end

---The states as nodes and the actions as edges, for a picture. Each edge has a cost of 1.
---@return moonlab.search.Drawing
function Space:graph()
  if self.count + self.generated > MOST_DRAWN then
    require("moonlab.support.errors").raise(
      "this space is too large to list as a graph: it has over 800,000 states and edges. Explore with a `depth`."
    )
  end
  return require("moonlab.search.drawing").of(traced(self))
end

---The exploration as a worked solution: a row for each expansion, with the frontier after it. Needs `trace = true`.
---@return string
function Space:table()
  return require("moonlab.search.steps").table(self --[[@as moonlab.search.Result]])
end

---@param space moonlab.search.Space
---@param name any
---@return any
function Space.__index(space, name)
  if name == "states" then
    space.states, runs[space] = native.states(runs[space]), nil
  elseif name == "edges" then
    space.edges = space:graph().edges
  end
  return rawget(space, name) or Space[name]
end

---@param algorithm moonlab.search.Algorithm
---@param problem moonlab.search.Problem
---@param options table Checked.
---@return moonlab.search.Space
function M.explore(algorithm, problem, options)
  local space, native_run = run.finish(problems.task(algorithm.name, algorithm, problem, options))
  space.count, space.depth, space.complete = space.reached, #space.layers - 1, space.reason == nil
  space.status = space.complete and "complete" or "limit"
  runs[space] = native_run
  return setmetatable(space, Space)
end

return M
