-- The learning agent, in four parts. As they come, they add up to Q-learning.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local episodes = require("moonlab.rl.episode")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

local MOST_EVENTS, USUAL_STEPS = 1000000, 200

---One step of an agent's life. It is also the event "step" of a trace.
---@class moonlab.rl.Experience
---@field kind "step"
---@field episode integer
---@field state any
---@field proposed any What the performance element chose.
---@field action any What was done: that, or the problem generator's experiment.
---@field new_state any
---@field new_actions any[] Empty when the episode has ended.
---@field reward number The world's.
---@field discount number The world's.
---@field feedback number The critic's.

---@class moonlab.rl.Agent
---@field performance fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any Acts on what is known.
---@field critic fun(agent: moonlab.rl.Agent, experience: moonlab.rl.Experience): number Says how well a step went.
---@field learning fun(agent: moonlab.rl.Agent, experience: moonlab.rl.Experience) Changes what is known.
---@field problem_generator fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any An experiment, or nil.
---@field knowledge table The parts' own. As they come, they keep each q there.
---@field rate number The learning rate of the default `learning`.
---@field epsilon number The chance that the default `problem_generator` gives a random action.
---@field history moonlab.rl.Record[] Every episode of training.
local Agent = kinds.define("rl.Agent", function(agent)
  local earnings = require("moonlab.rl.report").earnings(agent.history)
  return text.trim(("An agent that has trained for %s. %s"):format(text.count(#agent.history, "episode"), earnings))
end)

---What the agent thinks that an action is worth; 0 at first.
---@param state any
---@param action any
---@return number
function Agent:q(state, action)
  local row = self.knowledge[core.key(state, "the state")]
  return row and row[core.key(action, "the action")] or 0
end

---Changes what the agent thinks that an action is worth.
---@param state any
---@param action any
---@param q number
function Agent:set_q(state, action, q)
  local key = core.key(state, "the state")
  self.knowledge[key] = self.knowledge[key] or {}
  self.knowledge[key][core.key(action, "the action")] = q
end

---@type fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any, number
local function performance(agent, state, actions)
  local row = actions[1] ~= nil and agent.knowledge[core.key(state, "the state")]
  local best, best_q = nil, 0.0
  for i, action in ipairs(actions) do
    local q = row and row[core.key(action, "the action")] or 0
    if i == 1 or q > best_q then
      best, best_q = action, q
    end
  end
  return best, best_q
end

---@type fun(agent: moonlab.rl.Agent, experience: moonlab.rl.Experience): number
local function critic(_, experience)
  return experience.reward
end

---@type fun(agent: moonlab.rl.Agent, experience: moonlab.rl.Experience)
local function learning(agent, experience)
  local _, later = performance(agent, experience.new_state, experience.new_actions)
  local target, q = experience.feedback + experience.discount * later, agent:q(experience.state, experience.action)
  agent:set_q(experience.state, experience.action, native.update(q, agent.rate, target))
end

---@type fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any
local function problem_generator(agent, _, actions)
  if math.random() < agent.epsilon then
    return actions[math.random(#actions)]
  end
end

local USUAL_PARTS =
  { performance = performance, critic = critic, learning = learning, problem_generator = problem_generator }

---@param chosen table
---@return moonlab.rl.Agent
function M.new(chosen)
  return setmetatable(options.merge(USUAL_PARTS, { knowledge = {}, history = {} }, chosen), Agent)
end

---@param agent moonlab.rl.Agent
---@param rules moonlab.rl.World
---@param state any
---@param actions any[]
---@return moonlab.rl.Experience
local function take_step(agent, rules, state, actions)
  local proposed = agent:performance(state, actions)
  local action, chooser = agent:problem_generator(state, actions), "problem_generator"
  if action == nil then
    action, chooser = proposed, "performance"
  end
  episodes.check_action(chooser .. "(agent, state, actions)", action, state, actions)
  local new_state, reward, new_actions = episodes.step(rules, state, action)
  local experience = {
    kind = "step",
    episode = #agent.history + 1,
    state = state,
    proposed = proposed,
    action = action,
    new_state = new_state,
    new_actions = new_actions,
    reward = reward,
    discount = rules.discount,
  }
  local feedback = agent:critic(experience)
  if type(feedback) ~= "number" or feedback ~= feedback then
    errors.raise("critic(agent, experience) returned %s, and it must return a number.", show.brief(feedback))
  end
  experience.feedback = feedback
  agent:learning(experience)
  return experience
end

---@class moonlab.rl.Training: moonlab.Outcome
---@field history moonlab.rl.Record[] The episodes of this call.
---@field reason "episodes"|"seconds"
---@field trace? moonlab.rl.Experience[] The first million steps.
local Training = kinds.define("rl.Training", function(training)
  local earnings = require("moonlab.rl.report").earnings(training.history)
  return ("Trained for %s. %s"):format(text.count(#training.history, "episode"), earnings)
end)

---What each part did at each step of the trace.
---@return string
function Training:table()
  local rows, label = {}, worlds.label
  for i, step in ipairs(self.trace or errors.raise("train with trace = true to have a table of the steps.")) do
    local experiment = not core.equal(step.action, step.proposed) and label(step.action) or nil
    rows[i] = { step.episode, label(step.state), label(step.proposed), experiment, step.reward, step.feedback }
  end
  return text.table({ "episode", "state", "performance", "problem generator", "reward", "critic" }, rows)
end

---@param agent moonlab.rl.Agent
---@param rules moonlab.rl.World
---@param most_steps number
---@param deadline number
---@param trace? moonlab.rl.Experience[]
---@return moonlab.rl.Record? record Nil when the time ran out before the episode did.
local function train_one_episode(agent, rules, most_steps, deadline, trace)
  local record, state = { episode = #agent.history + 1, reward = 0, steps = 0 }, native.start(rules)
  local actions = native.actions(rules, state)
  while core.clock() < deadline do
    if #actions == 0 or record.steps == most_steps then
      return record
    end
    local experience = take_step(agent, rules, state, actions)
    record.reward, record.steps = record.reward + experience.reward, record.steps + 1
    state, actions = experience.new_state, experience.new_actions
    if trace and #trace < MOST_EVENTS then
      table.insert(trace, experience)
    end
  end
  return nil
end

---@param agent moonlab.rl.Agent
---@param world moonlab.rl.World
---@param chosen table
---@return moonlab.rl.Training
local function train(agent, world, chosen)
  local rules, deadline = worlds.check("agent:train", world), core.clock() + (chosen.seconds or math.huge)
  local _ <close> = worlds.seeded(chosen.seed or core.random(0))
  local bar <close> = progress.new(chosen.episodes, "episodes")
  local training = { history = {}, trace = chosen.trace and {} or nil, status = "done", reason = "episodes" }
  local most_steps = chosen.steps or rules.max_episode_steps or USUAL_STEPS
  while #training.history < chosen.episodes do
    local record = train_one_episode(agent, rules, most_steps, deadline, training.trace)
    if not record then
      training.status, training.reason = "limit", "seconds"
      break
    end
    table.insert(training.history, record)
    table.insert(agent.history, record)
    bar:show(#training.history)
  end
  return setmetatable(training, Training)
end

Agent.train = declare.algorithm({
  name = "rl.Agent:train",
  help = "Acts in the world and learns from it. A second call goes on from the first.",
  example = 'print(rl.agent():train(rl.load("textbook"), { episodes = 50 }))',
  takes = { { "world", "moonlab.rl.World" } },
  options = {
    episodes = options.cap(1, 1000):describe("How many to learn from."),
    steps = options.cap(1):describe("The most in one episode. By default the world's `max_episode_steps`, or 200."),
    trace = options.boolean(false):describe("Keep each step in `trace`."),
    seed = options.seed,
  },
  gives = "moonlab.rl.Training",
  run = train,
})

Agent.episode = declare.algorithm({
  name = "rl.Agent:episode",
  help = "One episode by the performance element alone: no experiments, and no learning.",
  example = 'print(rl.agent():episode(rl.load("textbook"), { steps = 5 }))',
  takes = { { "world", "moonlab.rl.World" } },
  options = episodes.OPTIONS,
  gives = "moonlab.rl.Episode",
  run = function(agent, world, chosen)
    return episodes.run(world, function(state, actions)
      return (agent:performance(state, actions))
    end, chosen)
  end,
})

return M
