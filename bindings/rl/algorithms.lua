-- The methods that find a policy.
local declare = require("moonlab.support.declare")
local kinds = require("moonlab.support.kinds")
local learning = require("moonlab.rl.learning")
local options = require("moonlab.support.options")
local schedules = require("moonlab.rl.schedule")
local solve = require("moonlab.rl.solve")

local M = {}

---@type moonlab.Parameter
M.WORLD = { "world", "moonlab.rl.World" }

local COMMON = {
  discount = options.number(0, 1):describe("In place of the world's."),
  trace = options.boolean(false):describe("Keep the events in `trace`."),
  seed = options.seed,
  compile = options.compile,
}

local MAX_STATES = options.cap(1, 1000000, solve.MOST_STATES):describe("Meeting more is an error.")

local PLANNING = options.merge(COMMON, {
  max_states = MAX_STATES,
  tolerance = options.number(0, nil, 1e-9):describe("The greatest error in a value."),
  sweeps = options.cap(1, 100000, solve.LONGEST_HISTORY):describe(
    "The most passes over all states. A round of policy iteration counts as one."
  ),
  samples = options.integer(1, 1000000, 1000):describe(
    "Calls of a simulator's `step` for each action, and of a `start` function."
  ),
})

---@param usual integer
---@return moonlab.OptionType
local function episodes(usual)
  return options.cap(1, usual, solve.LONGEST_HISTORY):describe("How many to learn from.")
end

local LEARNING = options.merge(COMMON, {
  steps = options.cap(1):describe("The most in one episode. By default the world's `max_episode_steps`, or 1,000."),
  callback = options.func():describe(
    "Sees each episode's record, and returns true to stop. `so_far()` gives the result as it stands.",
    "fun(record: moonlab.rl.Record, so_far: fun(): moonlab.rl.Result): boolean?"
  ),
})

local WITHOUT_A_NET = options.merge(LEARNING, {
  episodes = episodes(learning.USUAL_EPISODES),
  max_states = MAX_STATES,
  rate = schedules.option("The learning rate, or a schedule such as { first, last }. By default it falls."),
  initial = options.number(-1e300, 1e300, 0):describe("The q of an action that was never tried."),
  features = options.func():describe(
    "Gives numbers that describe an action in a state. It then learns a weight for each, and keeps no table.",
    "fun(state: any, action: any): table<any, number|boolean>"
  ),
})
local EPSILON = "The chance of a random action, or a schedule such as { first, last }."

---@param solver fun(name: string, world: moonlab.rl.World, chosen: table): moonlab.rl.Result
---@param algorithm table A descriptor, but for what all methods share.
local function method(solver, algorithm)
  local name = algorithm.name:sub(#"rl." + 1)
  algorithm.takes, algorithm.gives = { M.WORLD }, "moonlab.rl.Result"
  function algorithm.run(world, chosen)
    return solver(name, world, chosen)
  end
  declare.algorithm(algorithm)
end

method(solve.plan, {
  name = "rl.value_iteration",
  help = "Finds the best policy by backing values up, one sweep over all states after another.",
  example = [[
local result = rl.value_iteration(rl.load("textbook"))
print(result:value({ 1, 3 }), result:action({ 1, 3 }))]],
  options = PLANNING,
})

method(solve.plan, {
  name = "rl.policy_iteration",
  help = "Finds the best policy by evaluating one and improving it, until it stays the same.",
  example = 'print(rl.policy_iteration(rl.load("textbook"), { trace = true }):table())',
  options = PLANNING,
})

method(learning.learn, {
  name = "rl.q_learning",
  help = "Learns the best policy by trial, whatever it does while it explores.",
  example = 'print(rl.q_learning(rl.load("cliff"), { episodes = 500, epsilon = 0.1, rate = 0.5 }))',
  options = options.merge(WITHOUT_A_NET, { epsilon = schedules.option(EPSILON, { 1, 0.1 }) }),
})

method(learning.learn, {
  name = "rl.sarsa",
  help = "Learns by trial the policy that is best for one who explores as it does.",
  example = 'print(rl.sarsa(rl.load("cliff"), { episodes = 500, epsilon = 0.1, rate = 0.5 }))',
  options = options.merge(WITHOUT_A_NET, {
    epsilon = schedules.option(EPSILON .. " By default it fades from 0.3 to 0."),
  }),
})

local DQN_EPISODES, MOST_UNITS, MOST_EXPERIENCES = 500, 65536, 1000000000

local NET = options.custom("a net from neural.net", function(net)
  return kinds.of(net) == "neural.Net" and not net.schema
end, nil, "moonlab.neural.Net")

method(function(_, world, chosen)
  return require("moonlab.rl.deep").learn(world, chosen, DQN_EPISODES)
end, {
  name = "rl.dqn",
  help = "Q-learning with a net in place of the table. It replays remembered steps, and has a target net.",
  example = 'print(rl.dqn(rl.load("cartpole"), { episodes = 80 }))',
  options = options.merge(LEARNING, {
    episodes = episodes(DQN_EPISODES),
    epsilon = schedules.option(EPSILON .. " By default it falls to 0.2 in the first fifth of the episodes."),
    rate = schedules.option("The learning rate of Adam, or a schedule.", { 0.004, 0.0001 }),
    inputs = options.func():describe(
      "Gives the net's inputs. By default they are the numbers in the state.",
      "fun(state: any): (number|boolean)[]"
    ),
    outputs = options.list(options.any()):describe("The action of each output. By default, those that it meets."),
    hidden = options.list(options.integer(1, MOST_UNITS)):describe("Sizes of relu layers; { 64, 64 } by default."),
    net = NET:describe("A net of your own to start from. It stays as it is."),
    batch = options.integer(1, MOST_UNITS, 64):describe("Remembered steps in one update."),
    memory = options.integer(1, MOST_EXPERIENCES, 50000):describe("How many of the latest steps it remembers."),
    warmup = options.integer(1, nil, 100):describe("Steps before the first update."),
    learn_every = options.integer(1, nil, 4):describe("Steps from one update to the next."),
    target_every = options.integer(1, nil, 100):describe("Steps from one copy of the net to the next."),
    lookahead = options.integer(1, 1000, 10):describe("The most real rewards in a target, before the q that follows."),
    double = options.boolean(true):describe("The net picks the best next action, and its copy only values it."),
    threads = options.threads,
  }),
})

return M
