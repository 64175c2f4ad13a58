-- Q-learning. brief.md says what each function must do.
-- To mark your work: moonlab grade assignment.lua agent.lua
-- luacheck: no unused args
local M = {}

---Step 1. Planning, in a world whose model is known.
---@param world table
---@param sweeps integer
---@return table<string, number> values By state.
function M.value_iteration(world, sweeps)
  error("value_iteration is not written yet")
end

---Step 2. The action with the highest q.
---@param q table<string, table<string, number>>
---@param state string
---@param actions string[]
---@return string action
function M.greedy(q, state, actions)
  error("greedy is not written yet")
end

---Step 2. A random action with the chance `epsilon`, and otherwise a greedy one.
---@param q table<string, table<string, number>>
---@param state string
---@param actions string[]
---@param epsilon number
---@return string action
function M.explore(q, state, actions, epsilon)
  error("explore is not written yet")
end

---Step 3. Changes q, to learn from one step.
---@param q table<string, table<string, number>>
---@param step { state: string, action: string, reward: number, new_state: string, new_actions: string[] }
---@param rate number
---@param discount number
function M.update(q, step, rate, discount)
  error("update is not written yet")
end

---Step 4. Q-learning.
---@param world table
---@param settings { episodes: integer, rate: number, epsilon: number }
---@return table<string, table<string, number>> q
function M.learn(world, settings)
  error("learn is not written yet")
end

---Step 5. The best policy that you can learn from so many calls of world.step.
---@param world table
---@param steps integer
---@return table<string, string> policy An action for each state.
function M.master(world, steps)
  error("master is not written yet")
end

return M
