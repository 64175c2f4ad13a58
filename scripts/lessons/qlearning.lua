-- Q-learning: finding the policy by trial alone
local lesson = require("moonlab.lesson")

local corridor = rl.grid("S . . +", { move = 0, discount = 0.9 })

---The agent after so many walks along the corridor. Each walk goes straight to the right.
---@param walks integer
---@return moonlab.rl.Agent
local function after(walks)
  local agent = rl.agent({
    rate = 0.5,
    problem_generator = function()
      return "right"
    end,
  })
  agent:train(corridor, { episodes = walks })
  return agent
end

lesson.step("No map, only experience")
lesson.say([[Value iteration is told where each action leads. This agent is not. It keeps a number q for each action in
  each state, a guess at all that it will earn by taking it. Every q starts at 0. Here only the + pays, with 1:]])
lesson.show(corridor)
lesson.say([[After each step it has a better guess, the target: the reward, plus 0.9 × the best q of the state where it
  landed. The 0.9 is the discount. It moves its q towards the target by the rate, here half of the way.]])
lesson.ask({
  question = "It walks right three times, and reaches the +. What is q for going right from {3, 1} now?",
  answer = after(1):q({ 3, 1 }, "right"),
  why = "The target is 1, since nothing follows the end. The two steps before had targets of 0, and changed nothing.",
})
lesson.ask({
  question = "It walks the same way again. What is q for going right from {2, 1} now?",
  answer = after(2):q({ 2, 1 }, "right"),
  within = 0.005,
  why = "The target is 0 + 0.9 × 0.5, and the q moves half of the way there from 0.",
})
local rows = {}
for i, walks in ipairs({ 1, 2, 3, 4, 20 }) do
  local agent = after(walks)
  rows[i] = { walks, agent:q({ 1, 1 }, "right"), agent:q({ 2, 1 }, "right"), agent:q({ 3, 1 }, "right") }
end
lesson.table({ "walks", "q at {1, 1}", "at {2, 1}", "at {3, 1}" }, rows)

lesson.step("The update as a function")
local world = rl.load("textbook", { discount = 0.9 })
local first = rl.q_learning(world, { episodes = 5, rate = 0.5, trace = true, seed = 1 })
lesson.write({
  task = "Write update(q, reward, best), the new q, where best is the best q of the next state. Use 0.5 and 0.9 again.",
  name = "update",
  solution = [[
    function update(q, reward, best)
      return q + 0.5 * (reward + 0.9 * best - q)
    end]],
  check = function(update)
    for _, event in ipairs(first.trace) do
      if event.kind == "update" then
        local best = (event.target - event.reward) / 0.9
        local got = update(event.before, event.reward, best)
        if not lesson.near(got, event.after) then
          local complaint = "update(%g, %g, %g) gives %s, and should give %g."
          return false, complaint:format(event.before, event.reward, best, got, event.after)
        end
      end
    end
    return true
  end,
  why = "A rate below 1 averages over many tries, which matters when the same action can end in different ways.",
})
lesson.say("Here it is at work on the slippery floor of the lesson on values:")
lesson.show(first, { step = first.history[1].steps + 1 })

lesson.step("Many episodes")
local learned, planned = rl.q_learning(world, { seed = 1 }), rl.value_iteration(world)
lesson.show(learned, { view = "q" })
lesson.say(
  "After {} episodes it values the start at {}. Value iteration, which knows the rules, says {}.",
  learned.episodes,
  learned:value(world.start),
  planned:value(world.start)
)

lesson.step("Exploring")
local fork = rl.grid("+ . . . S G", { move = 0, discount = 0.9, exits = { ["+"] = 10, G = 1 } })
lesson.show(fork)
lesson.say([[An agent that always takes its best action learns nothing about the others. So with the chance epsilon it
  acts at random. Here are 100 agents for each epsilon, after 200 episodes:]])
local finders = {}
for i, epsilon in ipairs({ 0, 0.3, 0.6, 1 }) do
  finders[i] = { epsilon, 0 }
  for seed = 1, 100 do
    local result = rl.q_learning(fork, { episodes = 200, epsilon = epsilon, rate = 0.5, seed = seed })
    finders[i][2] = finders[i][2] + (result:action(fork.start) == "left" and 1 or 0)
  end
end
lesson.table({ "epsilon", "agents that head for the 10" }, finders)

lesson.step("The cliff")
local cliff = rl.load("cliff")
local settings = { episodes = 500, epsilon = 0.1, rate = 0.5, seed = 1 }
local bold, careful = rl.q_learning(cliff, settings), rl.sarsa(cliff, settings)
lesson.show(cliff)
lesson.say([[Each step costs 1, and a fall 100. SARSA differs from Q-learning in one thing: its target uses the q of the
  action that it takes next, random or not, in place of the best q.]])
local earned = { 0, 0 }
for episode = 101, 500 do
  earned = { earned[1] + bold.history[episode].reward / 400, earned[2] + careful.history[episode].reward / 400 }
end
lesson.ask({
  question = "Both act at random in one step of ten. Which of them earns more while it learns?",
  choices = { "Q-learning", "SARSA" },
  answer = earned[1] > earned[2] and "Q-learning" or "SARSA",
  why = "Q-learning learns the shortest way, along the edge, where a random step is a fall. SARSA allows for those.",
})
lesson.show(bold, { title = "Q-learning" })
lesson.show(careful, { title = "SARSA" })
lesson.say("In an episode, Q-learning earns {} on average, and SARSA {}.", earned[1], earned[2])
