-- What a world is. The native module calls its rules, and checks what they return.
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

M.USUAL_STEPS = 1000

---A model has `transitions`; a simulator has `step` in its place.
---@class moonlab.rl.World
---@field start any A state, or a function that draws one.
---@field actions fun(state: any): any[] A state with none ends the episode, and is worth 0.
---@field transitions? fun(state: any, action: any): any[][] A list of `{ new_state, probability, reward }`.
---@field step? fun(state: any, action: any): any, number, boolean? The new state, the reward, and true to end there.
---@field discount? number From 0 to 1; 1 by default.
---@field max_episode_steps? number Where an episode is cut short, unless a call gives `steps`.
---@field states? any[] More states to plan for, beside those that `start` leads to.
---@field show? fun(state: any): string A state as text.
---@field looks? table For `plot.play`: a shape and a colour for characters of `show`.
---@field [string] any Fields of your own.

local FIELDS = {
  start = options.any(),
  actions = options.func(),
  transitions = options.func(),
  step = options.func(),
  discount = options.number(0, 1, 1),
  max_episode_steps = options.cap(1),
  states = options.list(options.any()),
  show = options.func(),
}

---@param caller string
---@param world moonlab.rl.World
local function refuse_misnamed_discount(caller, world)
  for _, name in ipairs(errors.names(world)) do
    if name == "gamma" or (type(world[name]) == "number" and errors.nearest(name, { "discount" }, 2)) then
      errors.raise('%s: the world has "%s" but no "discount". Rename it.', caller, name)
    end
  end
end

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
  if world.discount == nil then
    refuse_misnamed_discount(caller, world)
  end
  if generator.is_stock() then
    rules.stock_random = math.random -- the engine watches it, to tell when a rule draws random numbers
  end
  return rules
end

---Makes `math.random` follow the seed until the guard is closed.
---@param seed integer
---@return table guard
function M.seeded(seed)
  local guard = generator.borrow()
  generator.seed(seed, 1)
  return guard
end

local LONGEST_EXACT_LABEL = 60

---@param digits string|number
---@return string
local function rounded(digits)
  return ("%.4g"):format(tonumber(digits))
end

---The state on one line. In a long one, measurements are rounded.
---@param state any
---@return string
function M.label(state)
  if type(state) == "string" then
    return state
  end
  local label = show.brief(state)
  return #label > LONGEST_EXACT_LABEL and label:gsub("%d+%.%d%d%d%d%d+", rounded) or label
end

local LONGEST_SHORT_LABEL = 20

---For a narrow column. A long state is given by its values alone, in the order of their names.
---@param state any
---@return string
function M.short_label(state)
  local label = M.label(state)
  if type(state) ~= "table" or #label <= LONGEST_SHORT_LABEL then
    return label
  end
  local values = {}
  for _, value in require("moonlab.native.core").pairs(state) do
    table.insert(values, math.type(value) == "float" and rounded(value) or M.label(value))
  end
  return table.concat(values, ", ")
end

return M
