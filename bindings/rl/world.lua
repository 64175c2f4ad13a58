-- What a world is, and living in one from Lua.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

---A model has `transitions`; a simulator has `step` in its place.
---@class moonlab.rl.World
---@field start any A state, or a function that draws one.
---@field actions fun(state: any): any[] A state with none ends the episode, and is worth 0.
---@field transitions? fun(state: any, action: any): any[][] A list of `{ new_state, probability, reward }`.
---@field step? fun(state: any, action: any): any, number, boolean? The new state, the reward, and true to end there.
---@field discount? number From 0 to 1; 1 by default.
---@field states? any[] More states to plan for, beside those that `start` leads to.
---@field show? fun(state: any): string A state as text.
---@field [string] any Fields of your own.

local FIELDS = {
  start = options.any(),
  actions = options.func(),
  transitions = options.func(),
  step = options.func(),
  discount = options.number(0, 1, 1),
  states = options.list(options.any()),
  show = options.func(),
}

---@param caller string
---@param world moonlab.rl.World
---@return moonlab.rl.World rules Its known fields, with the discount filled in.
function M.check(caller, world)
  local rules = options.fields(caller, "world", world, FIELDS, { "start", "actions" })
  if not (rules.transitions or rules.step) then
    errors.raise(
      "%s: the world needs transitions(state, action), which lists {new_state, probability, reward},\n"
        .. "or step(state, action), which returns new_state, reward.",
      caller
    )
  end
  for _, name in ipairs(world.discount == nil and errors.names(world) or {}) do
    if name == "gamma" or type(world[name]) == "number" and errors.nearest(name, { "discount" }, 2) then
      errors.raise('%s: the world has "%s" but no "discount". Rename it.', caller, name)
    end
  end
  return rules
end

---Makes `math.random` follow the seed until the guard is closed. It then goes on from a number that
---it draws now, since stock Lua's generator cannot be saved.
---@param seed integer
---@return table guard
function M.seeded(seed)
  local resume = math.random(0)
  math.randomseed(seed, 1)
  return setmetatable({}, {
    __close = function()
      math.randomseed(resume)
    end,
  })
end

---@param rules moonlab.rl.World
---@return any state
function M.start(rules)
  if type(rules.start) == "function" then
    return rules.start()
  end
  return core.copy(rules.start)
end

---@param rules moonlab.rl.World
---@param state any
---@return any[]
function M.actions(rules, state)
  local actions = rules.actions(core.copy(state))
  if type(actions) ~= "table" then
    local format = "actions(state) returned %s, and it must return a list.\n  state: %s"
    errors.raise(format, show.brief(actions), show.brief(state))
  end
  return actions
end

---@param outcomes any
---@param likeliest? boolean
---@return any[]? outcome
local function pick(outcomes, likeliest)
  local left, picked = math.random(), nil
  for _, outcome in ipairs(type(outcomes) == "table" and outcomes or {}) do
    if type(outcome) ~= "table" or type(outcome[2]) ~= "number" then
      return nil
    elseif likeliest and (not picked or outcome[2] > picked[2]) or not likeliest and left >= 0 and outcome[2] > 0 then
      picked, left = outcome, left - outcome[2]
    end
  end
  return picked
end

---@param rules moonlab.rl.World
---@param state any
---@param action any
---@param likeliest? boolean Take a model's likeliest outcome rather than draw one.
---@return any new_state
---@return number reward
---@return boolean? ended
function M.step(rules, state, action, likeliest)
  local new_state, reward, ended
  if rules.transitions then
    local outcome = pick(rules.transitions(core.copy(state), core.copy(action)), likeliest) or {}
    new_state, reward = outcome[1], outcome[3]
  else
    new_state, reward, ended = rules.step(core.copy(state), core.copy(action))
  end
  if type(reward) ~= "number" or reward ~= reward or new_state == nil and not ended then
    errors.raise(
      "%s.\n  state:  %s\n  action: %s",
      rules.transitions and "transitions(state, action) must return a list of {new_state, probability, reward}"
        or "step(state, action) must return the new state and a reward",
      show.brief(state),
      show.brief(action)
    )
  end
  return new_state, reward, ended
end

---The state on one line.
---@param state any
---@return string
function M.label(state)
  return type(state) == "string" and state or show.brief(state)
end

return M
