-- Value iteration: planning when moves may slip
local lesson = require("moonlab.lesson")

local world = rl.load("textbook")
local planned = rl.value_iteration(world, { trace = true })

---A state's value after so many sweeps.
---@param sweeps integer
---@param state integer[]
---@return number
local function value_after(sweeps, state)
  return rl.value_iteration(world, { sweeps = sweeps }):value(state)
end

---@param state integer[]
---@return number
local function final_value(state)
  return planned:value(state)
end

lesson.step("A slippery world")
lesson.say([[A walker starts at S. Reaching the + earns 1, reaching the - loses 1, and either ends the walk. Every move
  costs 0.04. A cell is written {column, row}.]])
lesson.show(world)
lesson.say([[A move goes as meant with the chance 0.8, and to each side with 0.1. Into a wall, it stays where it is.
  These are the outcomes of going right from {3, 1}:]])
local outcomes = {}
for i, outcome in ipairs(world.transitions({ 3, 1 }, "right")) do
  outcomes[i] = { moonlab.show(outcome[1]), outcome[2], outcome[3] }
end
lesson.table({ "lands on", "chance", "reward" }, outcomes)

lesson.step("One sweep, and another")
lesson.say([[A state's value is all that can be earned from there on. We do not know the values yet, so we call them
  all 0. In a sweep, each state takes the worth of its best action: the sum, over its outcomes, of
  chance × (reward + the value of where it lands).]])
lesson.ask({
  question = "What is {3, 1} worth after the first sweep?",
  answer = value_after(1, { 3, 1 }),
  within = 0.005,
  why = "Going right is best: 0.8 × 0.96 + 0.1 × −0.04 + 0.1 × −0.04. All the values that it looks at are still 0.",
})
lesson.show(planned, { step = 2 })
lesson.ask({
  question = "The second sweep looks at these values. What is {2, 1} worth after it?",
  answer = value_after(2, { 2, 1 }),
  within = 0.005,
  why = "Going right gives 0.8 × (−0.04 + 0.76), and each of the two slips leaves it in place: 0.1 × (−0.04 − 0.04).",
})
lesson.show(planned, { step = 3 })
lesson.say("So news of the reward spreads by one cell in each sweep.")

lesson.step("The backup as a function")
local worth = lesson.write({
  task = [[Each outcome is a list {state, chance, reward}, and value(state) gives a state's value. Write
    worth(outcomes, value), the worth of an action that has those outcomes.]],
  name = "worth",
  solution = [[
    function worth(outcomes, value)
      local sum = 0
      for _, outcome in ipairs(outcomes) do
        sum = sum + outcome[2] * (outcome[3] + value(outcome[1]))
      end
      return sum
    end]],
  check = function(f)
    for _, action in ipairs({ "up", "right", "left" }) do
      local got, right = f(world.transitions({ 3, 2 }, action), final_value), planned:q({ 3, 2 }, action)
      if not lesson.near(got, right) then
        return false, ("For %s from {3, 2} it gives %s, and should give %.4f."):format(action, got, right)
      end
    end
    return true
  end,
  why = "The worth of an action is called its q. Bellman's equation says that a value is the greatest q of its state.",
})

lesson.step("Until nothing changes")
lesson.say("After {} sweeps the values stand still. The best action in each state makes the policy:", planned.sweeps)
lesson.show(planned)
local choices = {}
for i, action in ipairs(world.actions({ 3, 3 })) do
  choices[i] = { action, worth(world.transitions({ 3, 3 }, action), final_value) }
end
lesson.say("At {3, 3} it takes the long way round, because going up passes the -, where one slip would be costly:")
lesson.table({ "action", "q" }, choices)

lesson.step("The rewards make the policy")
local hurried = rl.value_iteration(rl.load("textbook", { move = -2 }))
lesson.ask({
  question = "Now let every move cost 2. Which way does the walker go from {3, 2}, just left of the -?",
  choices = { "up", "right", "down", "left" },
  answer = hurried:action({ 3, 2 }),
  why = "The way to the + takes one more move, which costs as much as it gains, and it may slip. So it jumps out.",
})
lesson.show(hurried)
lesson.say("A discount below 1 has a like effect: a reward counts for less, the further ahead it lies.")

lesson.step("Policy iteration")
local improved = rl.policy_iteration(world, { trace = true })
lesson.say([[Another way is to start with any policy, work out its values exactly, and give each state the action that
  is best by those values. That is repeated until no action changes.]])
lesson.show(improved, { step = 2 })
lesson.say("It needs {} rounds, and values the start at {} too.", improved.rounds, improved:value(world.start))
