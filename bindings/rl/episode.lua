-- Following a policy through a world, once.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local M = {}

local MOST_ROWS = 50

---@class moonlab.rl.Episode: moonlab.Outcome
---@field states any[] From the start on.
---@field actions any[]
---@field rewards number[] One for each action.
---@field reward number Their sum, with no discount.
---@field steps integer
---@field ended boolean False when a limit cut it short.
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

M.OPTIONS = {
  start = options.any():describe("A state to begin from, in place of the world's."),
  steps = options.cap(0):describe("The most to take. By default the world's `max_episode_steps`, or 1,000."),
  likeliest = options.boolean(false):describe("In a model, always take the likeliest outcome."),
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

---Takes one step, and lists the actions that follow it: none when the episode has ended.
---@param rules moonlab.rl.World
---@param state any
---@param action any
---@param likeliest? boolean Take a model's likeliest outcome rather than draw one.
---@return any new_state
---@return number reward
---@return any[] new_actions
function M.step(rules, state, action, likeliest)
  local draw
  if rules.transitions and not likeliest then
    draw = math.random()
  end
  local new_state, reward, ended = native.step(rules, state, action, draw)
  return new_state, reward, ended and {} or native.actions(rules, new_state)
end

---@param world moonlab.rl.World
---@param policy fun(state: any, actions: any[]): any
---@param chosen table
---@return moonlab.rl.Episode
function M.run(world, policy, chosen)
  local rules = worlds.check("rl.episode", world)
  local most_steps = chosen.steps or rules.max_episode_steps or worlds.USUAL_STEPS
  local _ <close> = worlds.seeded(chosen.seed or core.random(0))
  local bar <close> = progress.new(most_steps, "steps")
  local state, deadline = chosen.start, core.clock() + (chosen.seconds or math.huge)
  if state == nil then
    state = native.start(rules)
  end
  local episode = { states = { state }, actions = {}, rewards = {}, reward = 0, steps = 0, world = world }
  local actions = native.actions(rules, state)
  while #actions > 0 and episode.steps < most_steps and core.clock() < deadline do
    -- The policy gets copies, so that crossing off a crumb or a way as it plans changes nothing in the world.
    local action, step = policy(core.copy(state), table.move(actions, 1, #actions, 1, {})), episode.steps + 1
    M.check_action("the policy", action, state, actions)
    local new_state, reward, new_actions = M.step(rules, state, action, chosen.likeliest)
    state, actions = new_state, new_actions
    episode.states[step + 1], episode.actions[step], episode.rewards[step] = state, action, reward
    episode.steps, episode.reward = step, episode.reward + reward
    bar:show(step)
  end
  episode.ended = #actions == 0
  if not episode.ended then
    episode.reason = episode.steps == most_steps and "steps" or "seconds"
  end
  return setmetatable(episode, Episode)
end

return M
