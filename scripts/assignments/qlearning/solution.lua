-- Q-learning: a reference solution.
local M = {}

---@param world table
---@param sweeps integer
---@return table<string, number>
function M.value_iteration(world, sweeps)
  local values = {}
  for _ = 1, sweeps do
    local new_values = {}
    for _, state in ipairs(world.states) do
      local best = nil
      for _, action in ipairs(world.actions(state)) do
        local mean = 0
        for _, outcome in ipairs(world.transitions(state, action)) do
          local new_state, probability, reward = table.unpack(outcome)
          mean = mean + probability * (reward + world.discount * (values[new_state] or 0))
        end
        best = math.max(best or mean, mean)
      end
      new_values[state] = best or 0
    end
    values = new_values
  end
  return values
end

---@param q table
---@param state string
---@param action string?
---@return number
local function worth(q, state, action)
  return q[state] and q[state][action] or 0
end

---@param q table
---@param state string
---@param actions string[]
---@return string
function M.greedy(q, state, actions)
  local best = actions[1]
  for i = 2, #actions do
    best = worth(q, state, actions[i]) > worth(q, state, best) and actions[i] or best
  end
  return best
end

---@param q table
---@param state string
---@param actions string[]
---@param epsilon number
---@return string
function M.explore(q, state, actions, epsilon)
  return math.random() < epsilon and actions[math.random(#actions)] or M.greedy(q, state, actions)
end

---@param q table
---@param step table
---@param rate number
---@param discount number
function M.update(q, step, rate, discount)
  local future = worth(q, step.new_state, M.greedy(q, step.new_state, step.new_actions))
  local old = worth(q, step.state, step.action)
  q[step.state] = q[step.state] or {}
  q[step.state][step.action] = old + rate * (step.reward + discount * future - old)
end

---Takes one step, from where the last one led or, after an episode's end, from the start.
---@param world table
---@param q table
---@param last table?
---@param epsilon number
---@return table step
local function act(world, q, last, epsilon)
  local going_on = last and #last.new_actions > 0 and last
  local state = going_on and going_on.new_state or world.start
  local actions = going_on and going_on.new_actions or world.actions(state)
  local action = M.explore(q, state, actions, epsilon)
  local new_state, reward = world.step(state, action)
  return {
    state = state,
    action = action,
    reward = reward,
    new_state = new_state,
    new_actions = world.actions(new_state),
  }
end

---@param world table
---@param settings table
---@return table q
function M.learn(world, settings)
  local q, step = {}, nil
  for _ = 1, settings.episodes do
    repeat
      step = act(world, q, step, settings.epsilon)
      M.update(q, step, settings.rate, world.discount)
    until #step.new_actions == 0
  end
  return q
end

---First it tries every choice about equally often, led by a second q in which each repeat costs more. Then, since
---steps are scarce and thought is cheap, it plans with the mean of its memories of each choice.
---@param world table
---@param steps integer
---@return table<string, string>
function M.master(world, steps)
  local q, boredom, memories, policy = {}, {}, {}, {}
  local first_actions, step = world.actions(world.start), nil
  for _ = 1, steps do
    step = act(world, boredom, step, 0)
    local choice = step.state .. " " .. step.action
    memories[choice] = memories[choice] or {}
    table.insert(memories[choice], step)
    local felt = moonlab.copy(step)
    felt.reward = -#memories[choice]
    if #step.new_actions == 0 then
      felt.new_state, felt.new_actions = world.start, first_actions
    end
    M.update(boredom, felt, 0.7, 0.9)
  end
  for _ = 1, 20 do
    local before = moonlab.copy(q)
    for _, memory in pairs(memories) do
      local state, action, total = memory[1].state, memory[1].action, 0
      local value_of = {}
      for _, seen in ipairs(memory) do
        local reached = seen.new_state
        value_of[reached] = value_of[reached] or worth(before, reached, M.greedy(before, reached, seen.new_actions))
        total = total + seen.reward + world.discount * value_of[reached]
      end
      q[state] = q[state] or {}
      q[state][action] = total / #memory
    end
  end
  for state in pairs(q) do
    policy[state] = M.greedy(q, state, world.actions(state))
  end
  return policy
end

return M
