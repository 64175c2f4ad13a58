-- It takes the least tried action, and then learns from its memories again and again, ever more gently.
local M = require("solution")

function M.master(world, steps)
  local tries, actions, memories, state = {}, { [world.start] = world.actions(world.start) }, {}, world.start
  for i = 1, steps do
    local action = M.explore(tries, state, actions[state], 0.3)
    tries[state] = tries[state] or {}
    tries[state][action] = (tries[state][action] or 0) - 1
    local reached, reward = world.step(state, action)
    actions[reached] = actions[reached] or world.actions(reached)
    memories[i] = { state = state, action = action, reward = reward, new_state = reached }
    memories[i].new_actions, state = actions[reached], actions[reached][1] and reached or world.start
  end
  local q, policy = {}, {}
  for pass = 1, 8 do
    for i = #memories, 1, -1 do
      M.update(q, memories[i], 0.3 / pass, world.discount)
    end
  end
  for known in pairs(q) do
    policy[known] = M.greedy(q, known, actions[known])
  end
  return policy
end

return M
