-- Reads a trace as the graph that the search built.
local problems = require("moonlab.search.problem")
local steps = require("moonlab.search.steps")

local M = {}

---@class moonlab.search.Node
---@field id integer Its place in `nodes`, and its number in the trace.
---@field state any Its state.
---@field label string The state as one line of text.
---@field g number The cost of the best path to it that was found.
---@field h? number Its heuristic, in an informed search.
---@field f? number Its g + weight * h, in A* and IDA*.
---@field depth integer The actions on that path.
---@field parent? integer The node before it on that path.
---@field order? integer Which expansion it was, or the first when it was reopened.
---@field entered integer The step at which it was made; 0 for the start.
---@field left? integer The step at which it left the frontier, the last time.
---@field on_plan? boolean Whether the plan passes it.
---@field goal? boolean Whether it was found to be a goal.
---@field side? "forward"|"backward" In a bidirectional search.
---@field iteration integer The round that it belongs to, from 1.

---@class moonlab.search.Edge
---@field from integer The node that was expanded.
---@field to integer The successor.
---@field action any What led there.
---@field cost number The cost of the step.
---@field step integer The expansions so far when it was made.
---@field tree? boolean Whether `from` is the parent of `to`.
---@field on_plan? boolean Whether the plan takes it.

---@class moonlab.search.Drawing
---@field nodes moonlab.search.Node[] In the order in which they were made.
---@field edges moonlab.search.Edge[] One for each successor, duplicates too.

---@param nodes moonlab.search.Node[]
---@param arrivals table<integer, moonlab.search.Edge>
---@param last integer
local function mark_plan(nodes, arrivals, last)
  local node = nodes[last]
  while node do
    node.on_plan = true
    if node.parent then
      arrivals[node.id].on_plan = true
    end
    node = nodes[node.parent]
  end
end

---The graph without its labels, which take most of the time, and of which a picture needs few.
---@param result { trace?: moonlab.search.Event[], algorithm: string }
---@return moonlab.search.Drawing
function M.unlabelled(result)
  local nodes, edges, arrivals = {}, {}, {}
  local step, iteration = 0, 0

  ---@param event moonlab.search.Event
  local function reach(event)
    local id = event.node
    local node = nodes[id] or { id = id, state = event.state, entered = step, iteration = math.max(iteration, 1) }
    node.g, node.h, node.f, node.side, node.parent = event.g, event.h, event.f, event.side, event.parent
    node.depth = event.parent and nodes[event.parent].depth + 1 or 0
    node.left = event.outcome == "cutoff" and step or nil
    nodes[id] = node
  end

  for _, event in ipairs(steps.trace_of(result, "graph")) do
    local kind, node = event.kind, nodes[event.node]
    if kind == "start" then
      iteration = iteration + (event.bound and 1 or 0)
      reach(event)
    elseif kind == "generate" then
      local edge = { from = event.parent, to = event.node, action = event.action, cost = event.cost, step = step }
      edges[#edges + 1] = edge
      if event.outcome ~= "duplicate" then
        arrivals[event.node] = edge
        reach(event)
      end
    elseif kind == "expand" then
      step = step + 1
      node.order, node.left = node.order or step, step
    elseif kind == "drop" then
      node.left = step
    elseif kind == "goal" or kind == "meet" then
      node.goal = kind == "goal" or nil
      if result.algorithm ~= "explore" then
        mark_plan(nodes, arrivals, event.node)
      end
    end
  end
  for _, edge in next, arrivals do
    edge.tree = true
  end
  return { nodes = nodes, edges = edges }
end

---@param result { trace?: moonlab.search.Event[], algorithm: string, problem: moonlab.search.Problem }
---@return moonlab.search.Drawing
function M.of(result)
  local graph = M.unlabelled(result)
  for _, node in ipairs(graph.nodes) do
    node.label = problems.label(result.problem, node.state)
  end
  return graph
end

return M
