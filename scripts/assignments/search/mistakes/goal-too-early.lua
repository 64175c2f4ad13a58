-- Diagnosis: the goal is tested too early
local M = require("solution")

function M.ucs(problem)
  local frontier, cheapest = moonlab.heap(), moonlab.map()
  frontier:push({ state = problem.start, g = 0, plan = {} }, 0)
  while #frontier > 0 do
    local node = frontier:pop()
    for _, action in ipairs(node.g <= (cheapest:get(node.state) or 0) and problem.actions(node.state) or {}) do
      local state, g = problem.result(node.state, action), node.g + problem.cost(node.state, action)
      local plan = { table.unpack(node.plan) }
      table.insert(plan, action)
      if problem.goal(state) then
        return plan
      elseif state ~= problem.start and g < (cheapest:get(state) or math.huge) then
        cheapest:set(state, g)
        frontier:push({ state = state, g = g, plan = plan }, g)
      end
    end
  end
end

return M
