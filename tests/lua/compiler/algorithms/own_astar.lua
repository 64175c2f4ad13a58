-- A* for any problem, with the library's heap and map.
local function is_goal(problem, state)
  if type(problem.goal) == "function" then return problem.goal(state) end
  return moonlab.equal(problem.goal, state)
end

return function(limit, problem)
  local frontier, cheapest, came_from, expanded = moonlab.heap(), moonlab.map(), moonlab.map(), 0
  frontier:push(problem.start, 0)
  cheapest:set(problem.start, 0)
  while #frontier > 0 and expanded < limit do
    local state = frontier:pop()
    if is_goal(problem, state) then
      local plan = {}
      while came_from:has(state) do
        local step = came_from:get(state)
        table.insert(plan, 1, step.action)
        state = step.state
      end
      return plan, expanded
    end
    expanded = expanded + 1
    for _, action in ipairs(problem.actions(state)) do
      local after = problem.result(state, action)
      local g = cheapest:get(state) + (problem.cost and problem.cost(state, action, after) or 1)
      if g < (cheapest:get(after) or math.huge) then
        cheapest:set(after, g)
        came_from:set(after, { state = state, action = action })
        frontier:push(after, g + problem.heuristic(after))
      end
    end
  end
  return nil, expanded, frontier:peek()
end
