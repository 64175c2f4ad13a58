-- A taxi driver in four parts, and a reflex agent that learns
local lesson = require("moonlab.lesson")

local taxi = rl.load("taxi")
local fare = { x = 3, y = 3, passenger = "A", destination = "D" }

local driver = rl.agent({
  performance = function(agent, state, actions)
    local best = actions[1]
    for _, action in ipairs(actions) do
      if agent:q(state, action) > agent:q(state, best) then
        best = action
      end
    end
    return best
  end,
  critic = function(_, step)
    return step.reward
  end,
  learning = function(agent, step)
    local target = step.feedback
    if #step.new_actions > 0 then
      local next_action = agent:performance(step.new_state, step.new_actions)
      target = target + step.discount * agent:q(step.new_state, next_action)
    end
    local old = agent:q(step.state, step.action)
    agent:set_q(step.state, step.action, old + 0.8 * (target - old))
  end,
  problem_generator = function(_, _, actions)
    if math.random() < 0.1 then
      return actions[math.random(#actions)]
    end
    return nil
  end,
})

lesson.step("Four parts")
lesson.print(taxi.show(fare))
lesson.say([[The taxi, @, must fetch a passenger and deliver them. The performance element drives. The critic says how
  a step went. The learning element changes what the driver knows. The problem generator now and then suggests
  something new. These are their first steps:]])
lesson.print(driver:train(taxi, { episodes = 1, steps = 8, trace = true, seed = 1 }):table())

lesson.step("Practice")
local shift = driver:train(taxi, { episodes = 800, steps = 100, seed = 1 })
local rewards = {}
for i, episode in ipairs(shift.history) do
  rewards[i] = episode.reward
end
lesson.show(plot.line(rewards, { x_label = "fare", y_label = "reward" }))
local trip = driver:episode(taxi, { start = fare, steps = 30 })
lesson.say("After {} fares, it drives ours so: {}.", #shift.history, table.concat(trip.actions, ", "))
local planned = rl.value_iteration(taxi):episode({ start = fare })
lesson.say("That is {} steps. A planner that is given the map and the rules needs {}.", trip.steps, planned.steps)

lesson.step("A reflex agent that learns")
lesson.say("This one is told what to do. It recalls a percept that it has met, or else asks a tree of its examples.")
local reflex = rl.reflex(tree.id3)
reflex:learn({ light = "red", road = "dry" }, "brake")
reflex:learn({ light = "red", road = "wet" }, "brake")
reflex:learn({ light = "green", road = "dry" }, "drive")
lesson.table({ "light", "road", "it was told" }, {
  { "red", "dry", "brake" },
  { "red", "wet", "brake" },
  { "green", "dry", "drive" },
})
lesson.ask({
  question = "It has never met a green light on a wet road. What does it do there?",
  choices = { "brake", "drive" },
  answer = (reflex:act({ light = "green", road = "wet" })),
  why = "The light alone explains all three examples, so the tree never asks about the road.",
})
local rows = {}
for _, light in ipairs({ "red", "green" }) do
  for _, road in ipairs({ "dry", "wet" }) do
    rows[#rows + 1] = { light, road, reflex:act({ light = light, road = road }) }
  end
end
lesson.table({ "light", "road", "action", "how" }, rows)
lesson.show(reflex:model())
