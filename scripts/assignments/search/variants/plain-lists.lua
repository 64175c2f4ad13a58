-- No queue and no heap. It tests the goal early, which is sound here, and asks for the actions again and again.
local M = require("solution")

function M.bfs(problem)
  if problem.goal(problem.start) then
    return {}
  end
  local frontier, plans = { problem.start }, { [moonlab.show(problem.start)] = {} }
  for _, state in ipairs(frontier) do
    for i = 1, #problem.actions(state) do
      local action, plan = problem.actions(state)[i], moonlab.copy(plans[moonlab.show(state)])
      local next_state = problem.result(state, action)
      table.insert(plan, action)
      if problem.goal(next_state) then
        return plan
      elseif not plans[moonlab.show(next_state)] then
        plans[moonlab.show(next_state)] = plan
        table.insert(frontier, next_state)
      end
    end
  end
end

return M
