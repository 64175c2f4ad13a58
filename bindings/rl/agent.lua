-- The learning agent, in four parts. As they come, they add up to Q-learning.
local core = require("moonlab.native.core")
local episodes = require("moonlab.rl.episode")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

local MOST_EVENTS = 1000000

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
---@field rate number
---@field epsilon number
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
  local best, best_q = nil, 0.0
  for i, action in ipairs(actions) do
    local q = agent:q(state, action)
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
  agent:set_q(experience.state, experience.action, q + agent.rate * (target - q))
end

---@type fun(agent: moonlab.rl.Agent, state: any, actions: any[]): any
local function problem_generator(agent, _, actions)
  if math.random() < agent.epsilon then
    return actions[math.random(#actions)]
  end
end

---Each part is a function as in `moonlab.rl.Agent`.
---@class moonlab.rl.AgentOptions
---@field performance? function By default, the first action with the greatest q.
---@field critic? function By default, the world's reward.
---@field learning? function By default, the update of Q-learning.
---@field problem_generator? function By default, a random action with the chance `epsilon`.
---@field knowledge? table An empty table by default.
---@field rate? number 0.5.
---@field epsilon? number 0.1.

local OPTIONS = {
  performance = options.func(performance),
  critic = options.func(critic),
  learning = options.func(learning),
  problem_generator = options.func(problem_generator),
  knowledge = options.table(),
  rate = options.number(0, 1, 0.5),
  epsilon = options.number(0, 1, 0.1),
}

---@param given? moonlab.rl.AgentOptions
---@return moonlab.rl.Agent
function M.new(given)
  local agent = options.check("rl.agent", given, OPTIONS)
  agent.knowledge, agent.history = agent.knowledge or {}, {}
  return setmetatable(agent, Agent)
end

---@param agent moonlab.rl.Agent
---@param rules moonlab.rl.World
---@param state any
---@param actions any[]
---@return moonlab.rl.Experience
local function live_one_step(agent, rules, state, actions)
  local proposed = agent:performance(state, actions)
  local action, chooser = agent:problem_generator(state, actions), "problem_generator"
  if action == nil then
    action, chooser = proposed, "performance"
  end
  episodes.check_action(chooser .. "(agent, state, actions)", action, state, actions)
  local new_state, reward, ended = worlds.step(rules, state, action)
  local experience = {
    kind = "step",
    episode = #agent.history + 1,
    state = state,
    proposed = proposed,
    action = action,
    new_state = new_state,
    new_actions = ended and {} or worlds.actions(rules, new_state),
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

---@class moonlab.rl.Training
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

---@class moonlab.rl.TrainOptions
---@field episodes? integer 1,000.
---@field steps? integer The most in one episode; 200.
---@field seconds? number Stop after this time.
---@field trace? boolean Keep each step in `trace`.
---@field seed? integer

local TRAIN = {
  episodes = options.integer(1, 10000000, 1000),
  steps = options.integer(1, nil, 200),
  seconds = options.seconds,
  trace = options.boolean(),
  seed = options.seed,
}

---Lives in the world and learns from it. A second call goes on from the first.
---@param world moonlab.rl.World
---@param given? moonlab.rl.TrainOptions
---@return moonlab.rl.Training
function Agent:train(world, given)
  local rules, chosen = worlds.check("agent:train", world), options.check("agent:train", given, TRAIN)
  local _ <close> = worlds.seeded(chosen.seed or core.random(0))
  local bar <close> = progress.new(chosen.episodes, "episodes")
  local deadline, history, trace = core.clock() + (chosen.seconds or math.huge), {}, chosen.trace and {} or nil
  repeat
    local record, state = { episode = #self.history + 1, reward = 0, steps = 0 }, worlds.start(rules)
    local actions = worlds.actions(rules, state)
    while #actions > 0 and record.steps < chosen.steps and core.clock() < deadline do
      local experience = live_one_step(self, rules, state, actions)
      record.reward, record.steps = record.reward + experience.reward, record.steps + 1
      state, actions = experience.new_state, experience.new_actions
      if trace and #trace < MOST_EVENTS then
        trace[#trace + 1] = experience
      end
    end
    history[#history + 1], self.history[record.episode] = record, record
    bar:show(#history)
  until #history == chosen.episodes or core.clock() >= deadline
  local reason = core.clock() >= deadline and "seconds" or "episodes"
  return setmetatable({ history = history, trace = trace, reason = reason }, Training)
end

---One episode by the performance element alone: no experiments, and no learning.
---@param world moonlab.rl.World
---@param given? moonlab.rl.EpisodeOptions
---@return moonlab.rl.Episode
function Agent:episode(world, given)
  return episodes.run(world, function(state, actions)
    return (self:performance(state, actions))
  end, given)
end

return M
