-- A car in a valley is too weak to drive straight up the hill on its right, so it must first swing back. Each step
-- costs 1. The task is Moore's, with the figures of Sutton and Barto.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local LEFT_WALL, GOAL, TOP_SPEED, ENGINE, GRAVITY = -1.2, 0.5, 0.07, 0.001, 0.0025
local THROTTLE = { left = -1, coast = 0, right = 1 }

---@class moonlab.rl.MountainCarState
---@field position number From -1.2 to the goal at 0.5.
---@field velocity number From -0.07 to 0.07.

---@return moonlab.rl.MountainCarState
local function start()
  return { position = -0.6 + 0.2 * math.random(), velocity = 0.0 }
end

---@param state moonlab.rl.MountainCarState
---@return string[]
local function actions(state)
  if type(state) ~= "table" or type(state.position) ~= "number" then
    errors.raise("a state of the mountain car is like { position = -0.5, velocity = 0 }.")
  end
  return state.position >= GOAL and {} or { "left", "coast", "right" }
end

---@param state moonlab.rl.MountainCarState
---@param action "left"|"coast"|"right"
---@return moonlab.rl.MountainCarState
---@return number reward
local function step(state, action)
  local velocity = state.velocity + ENGINE * THROTTLE[action] - GRAVITY * math.cos(3 * state.position)
  velocity = math.max(-TOP_SPEED, math.min(velocity, TOP_SPEED))
  local position = state.position + velocity
  if position <= LEFT_WALL then
    position, velocity = LEFT_WALL, 0.0
  end
  return { position = position, velocity = velocity }, -1
end

local COLUMNS, ROWS = 44, 9

---@param state moonlab.rl.MountainCarState
---@return string
local function show(state)
  local width, lines = (GOAL - LEFT_WALL) / (COLUMNS - 1), {}
  local car = math.min(math.floor((state.position - LEFT_WALL) / width + 1.5), COLUMNS)
  for row = 1, ROWS do
    local symbols = {}
    for column = 1, COLUMNS do
      local height = math.sin(3 * (LEFT_WALL + (column - 1) * width))
      local ground = math.floor((1 - height) / 2 * (ROWS - 1) + 1.5)
      if row ~= ground then
        symbols[column] = " "
      elseif column == car then
        symbols[column] = "@"
      else
        symbols[column] = column == COLUMNS and "G" or "."
      end
    end
    lines[row] = table.concat(symbols):gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

local OPTIONS = { discount = options.number(0, 1, 1), max_episode_steps = options.cap(1, 1000) }

---@param given? { discount: number?, max_episode_steps: number? }
---@return moonlab.rl.World
return function(given)
  local world = options.check("mountaincar", given, OPTIONS)
  world.start, world.actions, world.step, world.show = start, actions, step, show
  return world
end
