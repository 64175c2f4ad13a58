-- It blends the old q with the target, explores with one draw, and learns in a plain loop.
local M = require("solution")

function M.explore(q, state, actions, epsilon)
  local draw = math.random()
  if draw >= epsilon then
    return M.greedy(q, state, actions)
  end
  return actions[math.floor(draw / epsilon * #actions) + 1]
end

function M.update(q, step, rate, discount)
  local row, ahead, future = q[step.state] or {}, q[step.new_state] or {}, nil
  for _, action in ipairs(step.new_actions) do
    future = math.max(future or -math.huge, ahead[action] or 0)
  end
  row[step.action] = (1 - rate) * (row[step.action] or 0) + rate * (step.reward + discount * (future or 0))
  q[step.state] = row
end

function M.learn(world, settings)
  local q = {}
  for _ = 1, settings.episodes do
    local state = world.start
    while #world.actions(state) > 0 do
      local step = { state = state, action = M.explore(q, state, world.actions(state), settings.epsilon) }
      step.new_state, step.reward = world.step(state, step.action)
      step.new_actions, state = world.actions(step.new_state), step.new_state
      M.update(q, step, settings.rate, world.discount)
    end
  end
  return q
end

return M
