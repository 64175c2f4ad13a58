---Reinforcement learning: bandits, planning with a model, learning by trial, and agents.
---@class moonlab.rl
local M = {}

local algorithms = require("moonlab.rl.algorithms")
require("moonlab.rl.bandit")
local declare = require("moonlab.support.declare")
local episodes = require("moonlab.rl.episode")
local grids = require("moonlab.rl.grid")
local library = require("moonlab.support.library")
local options = require("moonlab.support.options")

declare.call({
  name = "rl.grid",
  help = 'A world from a picture: "S" start, "." floor, "#" wall, "+", "-" and "G" exits, "C" cliff.',
  example = 'print(rl.value_iteration(rl.grid("S.#\\n..G", { slip = 0.1 })))',
  takes = { { "picture", options.string(), "Spaces and blank lines are left out." } },
  options = grids.OPTIONS,
  gives = "moonlab.rl.Grid",
  run = grids.new,
})

declare.algorithm({
  name = "rl.episode",
  help = "Follows a policy of your own through a world, once.",
  example = 'print(rl.episode(rl.grid("S.G"), function() return "right" end).steps) --> 2',
  takes = { algorithms.WORLD, { "policy", options.func():describe(nil, "fun(state: any, actions: any[]): any") } },
  options = episodes.OPTIONS,
  gives = "moonlab.rl.Episode",
  run = episodes.run,
})

declare.call({
  name = "rl.agent",
  help = "A learning agent of four parts: performance, critic, learning and problem_generator. Replace any.",
  example = 'print(rl.agent({ epsilon = 0.2 }):train(rl.load("taxi"), { episodes = 50 }))',
  takes = {},
  options = {
    performance = options.func():describe(
      "Acts on what is known. By default it takes the first action with the greatest q.",
      "fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any"
    ),
    critic = options.func():describe(
      "Says how well a step went. By default that is the world's reward.",
      "fun(agent: moonlab.rl.Agent, experience: moonlab.rl.Experience): number"
    ),
    learning = options.func():describe(
      "Changes what is known. By default it makes the update of Q-learning.",
      "fun(agent: moonlab.rl.Agent, experience: moonlab.rl.Experience)"
    ),
    problem_generator = options.func():describe(
      "Gives an experiment, or nil. By default it is a random action, with the chance `epsilon`.",
      "fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any"
    ),
    knowledge = options.table():describe("What the parts know; an empty table by default."),
    rate = options.number(0, 1, 0.5):describe("The learning rate."),
    epsilon = options.number(0, 1, 0.1):describe("The chance of an experiment."),
  },
  gives = "moonlab.rl.Agent",
  run = function(chosen)
    return require("moonlab.rl.agent").new(chosen)
  end,
})

---An agent that recalls the examples it was taught, and asks a learner about any other percept.
---@param learner function Such as `tree.id3`.
---@param examples? moonlab.Dataset To begin with; its target is the action.
---@return moonlab.rl.Reflex
function M.reflex(learner, examples)
  return require("moonlab.rl.reflex").new(learner, examples)
end

declare.call({
  name = "rl.load",
  help = 'A world from the library, where "textbook" is the 4 by 3 grid. Each is a file in scripts/worlds.',
  example = 'print(rl.load("textbook"))',
  takes = { library.name_parameter("worlds"), { "options?", "table", "Those of that world." } },
  gives = "moonlab.rl.World",
  run = function(name, given)
    return library.load("rl.load", "worlds", name, given)
  end,
})

return declare.export("rl", M)
