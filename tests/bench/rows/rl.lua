local MOVES = { up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 } }
local NAMES, SIZE = { "up", "down", "left", "right" }, 20

local function walk(state, action)
  local x, y = state.x + MOVES[action][1], state.y + MOVES[action][2]
  return { x = math.min(SIZE, math.max(1, x)), y = math.min(SIZE, math.max(1, y)) }, -1
end

local function slip(state, action)
  return walk(state, math.random() < 0.2 and NAMES[math.random(4)] or action)
end

local function actions(state)
  return state.x == SIZE and state.y == SIZE and {} or { "up", "down", "left", "right" }
end

local function simulated(name, step)
  local world = { start = { x = 1, y = 1 }, discount = 0.95, actions = actions, step = step }
  return {
    name = name,
    goal = "8 times `compile = false`",
    repeats = 2,
    prepare = function()
      rl.q_learning(world, { seed = 1 }) -- this pays for the first compile
    end,
    run = function()
      local result = rl.q_learning(world, { seed = 1 })
      local gain = rl.q_learning(world, { seed = 1, compile = false }).seconds / result.seconds
      local note = ("%.1f times; %.0f ns a step"):format(gain, 1e9 * result.seconds / result.steps)
      return { seconds = result.seconds, met = gain >= 8, note = result.why or note }
    end,
  }
end

local function ten_arms()
  local arms = {}
  for i = 1, 10 do
    arms[i] = { mean = math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random()) }
  end
  return arms
end

return {
  simulated("Q-learning, a 20 × 20 room as a simulator", walk),
  simulated("Q-learning, the same with a slippery floor", slip),
  {
    name = "DQN on cart-pole, steps",
    peer = { "reinforcement.py", "dqn", repeats = 2 },
    rate = "steps_per_s",
    target = 2,
    run = function()
      return { work = rl.dqn(rl.load("cartpole"), { seed = 1, threads = 1 }).steps }
    end,
  },
  {
    name = "DQN on cart-pole, five seeds",
    goal = "475 of 500 steps on four",
    repeats = 1,
    run = function()
      local means, good = {}, 0
      for seed = 1, 5 do
        local result, steps = rl.dqn(rl.load("cartpole"), { seed = seed }), 0
        for trial = 1, 20 do
          steps = steps + result:episode({ seed = trial }).steps
        end
        means[seed], good = steps // 20, good + (steps >= 20 * 475 and 1 or 0)
      end
      return { met = good >= 4, note = table.concat(means, ", ") }
    end,
  },
  {
    name = "The ten-armed testbed, 2,000 runs",
    peer = { "reinforcement.py", "testbed" },
    target = 2,
    run = function()
      rl.bandit(ten_arms, { runs = 2000, seed = 1 })
    end,
  },
}
