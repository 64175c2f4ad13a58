---Reinforcement learning: planning with a model, learning by trial, and agents.
---@class moonlab.rl
local M = {}

local options = require("moonlab.support.options")
local solve = require("moonlab.rl.solve")

---Finds the best policy by backing values up, one sweep over all states after another.
---```lua
---local result = rl.value_iteration(rl.load("textbook"))
---print(result:value({ 1, 3 }), result:action({ 1, 3 }))
---```
---@param world moonlab.rl.World
---@param given? moonlab.rl.PlanOptions
---@return moonlab.rl.Result
function M.value_iteration(world, given)
  return solve.plan("value_iteration", world, given)
end

---Finds the best policy by evaluating one and improving it, until it stays the same.
---@param world moonlab.rl.World
---@param given? moonlab.rl.PlanOptions
---@return moonlab.rl.Result
function M.policy_iteration(world, given)
  return solve.plan("policy_iteration", world, given)
end

---Learns the best policy by trial, whatever it does while it explores.
---```lua
---print(rl.q_learning(rl.load("cliff"), { episodes = 500, epsilon = 0.1, rate = 0.5 }))
---```
---@param world moonlab.rl.World
---@param given? moonlab.rl.LearnOptions
---@return moonlab.rl.Result
function M.q_learning(world, given)
  return solve.learn("q_learning", world, given)
end

---Learns by trial the policy that is best for one who keeps exploring.
---@param world moonlab.rl.World
---@param given? moonlab.rl.LearnOptions
---@return moonlab.rl.Result
function M.sarsa(world, given)
  return solve.learn("sarsa", world, given)
end

---A world from a picture: "S" start, "." floor, "#" wall, "+", "-" and "G" exits, "C" cliff.
---```lua
---print(rl.value_iteration(rl.grid("S.#\n..G", { slip = 0.1 })))
---```
---@param picture string Spaces and blank lines are left out.
---@param given? moonlab.rl.GridOptions
---@return moonlab.rl.Grid
function M.grid(picture, given)
  return require("moonlab.rl.grid").new(picture, given)
end

---Follows a policy of your own through a world, once.
---@param world moonlab.rl.World
---@param policy fun(state: any, actions: any[]): any
---@param given? moonlab.rl.EpisodeOptions
---@return moonlab.rl.Episode
function M.episode(world, policy, given)
  options.argument("rl.episode", "the policy", policy, options.func())
  return require("moonlab.rl.episode").run(world, policy, given)
end

---A learning agent of four parts: performance, critic, learning and problem_generator. Replace any.
---```lua
---print(rl.agent({ epsilon = 0.2 }):train(rl.load("taxi"), { episodes = 50 }))
---```
---@param given? moonlab.rl.AgentOptions
---@return moonlab.rl.Agent
function M.agent(given)
  return require("moonlab.rl.agent").new(given)
end

---An agent that recalls the examples it was taught, and asks a learner about any other percept.
---@param learner function Such as `tree.id3`.
---@param examples? moonlab.Dataset To begin with; its target is the action.
---@return moonlab.rl.Reflex
function M.reflex(learner, examples)
  return require("moonlab.rl.reflex").new(learner, examples)
end

local WORLDS = options.choice({ "cliff", "taxi", "textbook" })

---A world from the library: textbook (the 4 by 3 grid), cliff or taxi.
---@param name string
---@param given? table The world's own options.
---@return moonlab.rl.World
function M.load(name, given)
  return require("moonlab.worlds." .. options.argument("rl.load", "the name", name, WORLDS))(given)
end

return M
