-- One node for each state, changed in place and found by a scan. The newest wins a tie.
local M = require("solution")

local function solve(problem, h)
  local open, nodes = { { state = problem.start, g = 0, h = 0, plan = {} } }, moonlab.map()
  nodes:set(problem.start, open[1])
  while open[1] do
    local best = 1
    for i, node in ipairs(open) do
      best = node.g + node.h <= open[best].g + open[best].h and i or best
    end
    local node = table.remove(open, best)
    if problem.goal(node.state) then
      return node.plan
    end
    node.is_open = false
    for _, action in ipairs(problem.actions(node.state)) do
      local state, g = problem.result(node.state, action), node.g + problem.cost(node.state, action)
      local child = nodes:get(state) or { state = state, g = math.huge, h = h(state) }
      if g < child.g then
        if not child.is_open then
          table.insert(open, child)
        end
        child.g, child.is_open, child.plan = g, true, moonlab.copy(node.plan)
        table.insert(child.plan, action)
        nodes:set(state, child)
      end
    end
  end
end

function M.ucs(problem)
  return solve(problem, function()
    return 0
  end)
end

function M.astar(problem)
  return solve(problem, problem.heuristic)
end

return M
