-- Following a policy through a world, once.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

local MOST_ROWS = 50

---@class moonlab.rl.Episode
---@field states any[] From the start on.
---@field actions any[]
---@field rewards number[]
---@field reward number Their sum, with no discount.
---@field steps integer
---@field ended boolean False when the limit on steps cut it short.
---@field world moonlab.rl.World
local Episode = kinds.define("rl.Episode", function(episode)
  local rows = {}
  for i = 1, math.min(episode.steps, MOST_ROWS) do
    rows[i] = { i, worlds.label(episode.states[i]), worlds.label(episode.actions[i]), episode.rewards[i] }
  end
  return ("%s\n%s%s after %s, with a reward of %s."):format(
    text.table({ "step", "state", "action", "reward" }, rows),
    episode.steps > MOST_ROWS and "...\n" or "",
    episode.ended and "Ended" or "Cut short",
    text.count(episode.steps, "step"),
    text.number(episode.reward)
  )
end)

---The episode as frames of text, one for each state, drawn by the world's `show`.
---@return string[]
function Episode:frames()
  local frames = {}
  for i, state in ipairs(self.states) do
    frames[i] = (self.world.show or worlds.label)(state)
  end
  return frames
end

---@class moonlab.rl.EpisodeOptions
---@field start? any A state to begin from, in place of the world's.
---@field steps? integer The most; 1,000.
---@field likeliest? boolean In a model, always take the likeliest outcome.
---@field seed? integer

local OPTIONS = {
  start = options.any(),
  steps = options.integer(0, 10000000, 1000),
  likeliest = options.boolean(),
  seed = options.seed,
}

---Raises unless the action is one of the state's.
---@param chooser string
---@param action any
---@param state any
---@param actions any[]
function M.check_action(chooser, action, state, actions)
  for _, allowed in ipairs(actions) do
    if core.equal(allowed, action) then
      return
    end
  end
  local format = "%s chose %s, which is not one of the actions.\n  state:   %s\n  actions: %s"
  errors.raise(format, chooser, show.brief(action), show.brief(state), show.brief(actions))
end

---@param world moonlab.rl.World
---@param policy fun(state: any, actions: any[]): any
---@param given? moonlab.rl.EpisodeOptions
---@return moonlab.rl.Episode
function M.run(world, policy, given)
  local rules, chosen = worlds.check("rl.episode", world), options.check("rl.episode", given, OPTIONS)
  local _ <close> = worlds.seeded(chosen.seed or core.random(0))
  local state = chosen.start
  if state == nil then
    state = worlds.start(rules)
  end
  local episode = { states = { state }, actions = {}, rewards = {}, reward = 0, steps = 0, world = world }
  local actions = worlds.actions(rules, state)
  while #actions > 0 and episode.steps < chosen.steps do
    local action, step = policy(state, actions), episode.steps + 1
    M.check_action("the policy", action, state, actions)
    local new_state, reward, ended = worlds.step(rules, state, action, chosen.likeliest)
    episode.states[step + 1], episode.actions[step], episode.rewards[step] = new_state, action, reward
    episode.steps, episode.reward = step, episode.reward + reward
    state, actions = new_state, ended and {} or worlds.actions(rules, new_state)
  end
  episode.ended = #actions == 0
  return setmetatable(episode, Episode)
end

return M
