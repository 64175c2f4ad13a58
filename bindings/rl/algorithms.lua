-- The methods that find a policy. The native module has a function of each name.
local declare = require("moonlab.support.declare")
local options = require("moonlab.support.options")
local solve = require("moonlab.rl.solve")

local M = {}

---@type moonlab.Parameter
M.WORLD = { "world", "moonlab.rl.World" }

local COMMON = {
  discount = options.number(0, 1):describe("In place of the world's."),
  max_states = options.cap(1, 1000000, solve.MOST_STATES):describe("Meeting more is an error."),
  trace = options.boolean(false):describe("Keep the events in `trace`."),
  seed = options.seed,
  compile = options.compile,
}

local PLANNING = options.merge(COMMON, {
  tolerance = options.number(0, nil, 1e-9):describe("The greatest error in a value."),
  sweeps = options.cap(1, 100000, solve.LONGEST_HISTORY):describe(
    "The most passes over all states. A round of policy iteration counts as one."
  ),
  samples = options.integer(1, 1000000, 1000):describe(
    "Calls of a simulator's `step` for each action, and of a `start` function."
  ),
})

local SHARE = options.number(0, 1)
local PAIR = options.custom("two such numbers, { first, last }", function(pair)
  return options.list(SHARE).accepts(pair) and #pair == 2
end, nil, "number[]")
local SCHEDULE = options.either(SHARE, PAIR)

local LEARNING = options.merge(COMMON, {
  episodes = options.cap(1, solve.USUAL_EPISODES, solve.LONGEST_HISTORY):describe("How many to learn from."),
  steps = options.cap(1, 1000):describe("The most in one episode."),
  rate = SCHEDULE:describe("The learning rate, or { first, last }. By default it falls as each action is tried."),
  initial = options.number(-1e300, 1e300, 0):describe("The q of an action that was never tried."),
})
local EPSILON = "The chance of a random action, or { first, last } for one that runs evenly through the episodes."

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

method(solve.learn, {
  name = "rl.q_learning",
  help = "Learns the best policy by trial, whatever it does while it explores.",
  example = 'print(rl.q_learning(rl.load("cliff"), { episodes = 500, epsilon = 0.1, rate = 0.5 }))',
  options = options.merge(LEARNING, { epsilon = options.either(SHARE, PAIR, { 1, 0.1 }):describe(EPSILON) }),
})

method(solve.learn, {
  name = "rl.sarsa",
  help = "Learns by trial the policy that is best for one who explores as it does.",
  example = 'print(rl.sarsa(rl.load("cliff"), { episodes = 500, epsilon = 0.1, rate = 0.5 }))',
  options = options.merge(LEARNING, { epsilon = SCHEDULE:describe(EPSILON .. " By default it fades from 0.3 to 0.") }),
})

return M
