-- Diagnosis: that is SARSA
local M = require("solution")

function M.learn(world, settings)
  local q = {}
  for _ = 1, settings.episodes do
    local step = { new_state = world.start }
    step.new_actions = { M.explore(q, world.start, world.actions(world.start), settings.epsilon) }
    while step.new_actions[1] do
      step = { state = step.new_state, action = step.new_actions[1] }
      step.new_state, step.reward = world.step(step.state, step.action)
      local actions = world.actions(step.new_state)
      step.new_actions = { actions[1] and M.explore(q, step.new_state, actions, settings.epsilon) }
      M.update(q, step, settings.rate, world.discount)
    end
  end
  return q
end

return M
