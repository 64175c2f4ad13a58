-- It expands a node that a cheaper one has overtaken.
-- Diagnosis: a state is expanded twice
local M = require("solution")

function M.ucs(problem)
  local frontier, cheapest = moonlab.heap(), { [problem.start] = 0 }
  frontier:push({ state = problem.start, g = 0, plan = {} }, 0)
  while #frontier > 0 do
    local node = frontier:pop()
    if problem.goal(node.state) then
      return node.plan
    end
    for _, action in ipairs(problem.actions(node.state)) do
      local state, g = problem.result(node.state, action), node.g + problem.cost(node.state, action)
      if g < (cheapest[state] or math.huge) then
        local plan = moonlab.copy(node.plan)
        table.insert(plan, action)
        cheapest[state] = g
        frontier:push({ state = state, g = g, plan = plan }, g)
      end
    end
  end
end

return M
