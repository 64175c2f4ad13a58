-- Cart-pole by DQN: Q-learning with a net in place of the table
local lesson = require("moonlab.lesson")

local world, ACTIONS, DISCOUNT = rl.load("cartpole"), { "left", "right" }, 0.98
moonlab.seed(3)

---@param policy fun(state: moonlab.rl.CartPoleState): string
---@param episodes integer
---@return number steps How long the pole stays up, on average.
local function balance(policy, episodes)
  local steps = 0
  for _ = 1, episodes do
    steps = steps + rl.episode(world, policy).steps
  end
  return steps / episodes
end

lesson.step("A pole on a cart")
lesson.print(world.show({ position = 0.5, velocity = 0, angle = 0.15, spin = 0 }))
lesson.say([[Fifty times a second the cart is pushed left or right. Each step pays 1, until the pole leans by 12° or the
  cart leaves the track, for at most 500 steps. A state is four measurements: the cart's position and velocity, and the
  pole's angle and spin.]])
local by_chance = balance(function()
  return ACTIONS[math.random(2)]
end, 100)
local by_lean = balance(function(state)
  return state.angle > 0 and "right" or "left"
end, 100)
lesson.ask({
  question = ("Random pushes keep it up for %.0f steps. How long does pushing towards the lean?"):format(by_chance),
  choices = { "under 100 steps", "all 500" },
  answer = by_lean < 100 and "under 100 steps" or "all 500",
  why = ("It lasts %.0f. It pushes until the pole is upright, and by then the pole swings fast."):format(by_lean),
})

lesson.step("A net in place of the table")
lesson.say([[No state ever comes twice, so a table of q values would learn nothing. A net takes the four numbers, and
  gives a q for each action. What it learns in one state then carries over to states like it.]])
local net = neural.net({ inputs = 4, layers = { neural.dense(32, "relu"), neural.dense(32, "relu"), neural.dense(2) } })
lesson.print(net:summary())

---A net learns best from numbers between about -1 and 1.
---@param state moonlab.rl.CartPoleState
---@return number[]
local function inputs(state)
  return { state.position / 2, state.velocity / 2, state.angle * 5, state.spin / 2 }
end

---@param state moonlab.rl.CartPoleState
---@return string
local function best_action(state)
  local q = net:forward(inputs(state))
  return q[1] > q[2] and "left" or "right"
end

local target = lesson.write({
  task = "Write target(reward, next_q, ended): what a step's q should be. next_q lists the two q values of the next "
    .. "state, ended is true when the pole has fallen, and the discount is 0.98.",
  name = "target",
  solution = [[
    function target(reward, next_q, ended)
      if ended then
        return reward
      end
      return reward + 0.98 * math.max(next_q[1], next_q[2])
    end]],
  check = function(written)
    for _, next_q in ipairs({ { 10, 20 }, { -5, -30 } }) do
      local right = 1 + DISCOUNT * math.max(next_q[1], next_q[2])
      if not lesson.near(written(1, next_q, false), right) then
        return false, ("target(1, { %d, %d }, false) should be %g."):format(next_q[1], next_q[2], right)
      end
    end
    return lesson.near(written(2, { 10, 20 }, true), 2), "After a fall nothing follows, so the target is the reward."
  end,
  why = "It is the target of Q-learning. An episode that is only cut short at 500 steps has not ended in this sense.",
})

lesson.step("A memory, and an older net")
lesson.say([[Two things make this work. Steps that follow each other are much alike, and a net that learnt from them
  alone would forget the rest. So all steps go into a memory, and it learns from a random sample: this is replay. And a
  target that moved with every update would be chased for ever. So all targets of a round come from the net as it was
  when the round began: the target net.]])

local memory, state = {}, world.start()

---Acts for some steps, at random with the chance epsilon, and remembers each.
---@param steps integer
---@param epsilon number
local function play(steps, epsilon)
  for _ = 1, steps do
    local action = math.random() < epsilon and ACTIONS[math.random(2)] or best_action(state)
    local new_state, reward = world.step(state, action)
    local step = { before = inputs(state), after = inputs(new_state), reward = reward }
    step.output, step.ended = action == "left" and 1 or 2, #world.actions(new_state) == 0
    table.insert(memory, step)
    state = step.ended and world.start() or new_state
  end
end

---Trains on a sample of the memory. Only the q of the action that was taken gets a new target.
---@param count integer
local function replay(count)
  local sample, before, after = {}, {}, {}
  for i = 1, count do
    sample[i] = memory[math.random(#memory)]
    before[i], after[i] = sample[i].before, sample[i].after
  end
  local wanted, next_q = net:forward(before), net:forward(after)
  for i, step in ipairs(sample) do
    wanted[i][step.output] = target(step.reward, next_q[i], step.ended)
  end
  net:train({ inputs = before, targets = wanted }, { epochs = 3, batch = 64, rate = 0.002 })
end

local rounds, lasted = {}, {}
for round = 1, 600 do
  play(200, math.max(0.2, 1 - round / 50))
  replay(1000)
  if round % 10 == 0 then
    table.insert(rounds, round)
    table.insert(lasted, balance(best_action, 5))
    if lasted[#lasted] == 500 then
      break
    end
  end
end
lesson.show(plot.line({ x = rounds, y = lasted }), { x_label = "round", y_label = "steps with no random action" })
lesson.say(
  [[Progress is seldom steady, so it stops at the first test that goes well. After {} rounds of 200 steps, it keeps
  the pole up for {} steps in new episodes.]],
  rounds[#rounds],
  balance(best_action, 20)
)

lesson.step("The same in one call")
local result = rl.dqn(world, { seed = 1 })
lesson.say([[rl.dqn does all this in C. Its targets add up several real rewards before they trust the net, and its
  learning rate falls, which steadies the end. The rewards below are those with random actions mixed in.]])
lesson.show(result)
lesson.say(
  "Without them it lasts {} steps. It values the start at {}, and 1 + 0.99 + 0.99² + ... is 100.",
  result:episode({ seed = 1 }).steps,
  result.values[1]
)
