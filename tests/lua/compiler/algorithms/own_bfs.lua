-- Breadth-first search of any problem, with the library's queue and set.
return function(limit, problem)
  local frontier, reached = moonlab.queue({ { state = problem.start, depth = 0 } }), moonlab.set({ problem.start })
  local node
  while #frontier > 0 and #reached < limit do
    node = frontier:pop()
    for _, action in ipairs(problem.actions(node.state)) do
      local state = problem.result(node.state, action)
      if not reached:has(state) then
        reached:add(state)
        frontier:push({ state = state, parent = node, action = action, depth = node.depth + 1 })
      end
    end
  end
  return #reached, node
end
