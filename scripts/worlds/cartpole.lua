-- A pole stands on a cart, which is pushed left or right 50 times a second. Each step pays 1, until the pole leans
-- more than 12° or the cart leaves the track. The task is Barto, Sutton and Anderson's, with the figures of
-- Gymnasium's CartPole-v1.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local GRAVITY, CART_MASS, POLE_MASS, HALF_POLE, FORCE, TICK = 9.8, 1.0, 0.1, 0.5, 10, 0.02
local HALF_TRACK, GREATEST_ANGLE = 2.4, 12 * math.pi / 180

---In metres, radians and seconds. To the right is positive.
---@class moonlab.rl.CartPoleState
---@field position number
---@field velocity number
---@field angle number
---@field spin number How fast the angle grows.

---@return number
local function nudge()
  return (math.random() - 0.5) / 10
end

---@return moonlab.rl.CartPoleState
local function start()
  return { position = nudge(), velocity = nudge(), angle = nudge(), spin = nudge() }
end

---@param state moonlab.rl.CartPoleState
---@return string[]
local function actions(state)
  if type(state) ~= "table" or type(state.position) ~= "number" or type(state.angle) ~= "number" then
    errors.raise("a state of cart-pole is like { position = 0, velocity = 0, angle = 0.1, spin = 0 }.")
  end
  local has_failed = math.abs(state.position) > HALF_TRACK or math.abs(state.angle) > GREATEST_ANGLE
  return has_failed and {} or { "left", "right" }
end

---@param state moonlab.rl.CartPoleState
---@param action "left"|"right"
---@return moonlab.rl.CartPoleState
---@return number reward
local function step(state, action)
  local sin, cos, mass = math.sin(state.angle), math.cos(state.angle), CART_MASS + POLE_MASS
  local force = action == "right" and FORCE or -FORCE
  local push = (force + POLE_MASS * HALF_POLE * state.spin * state.spin * sin) / mass
  local turning = (GRAVITY * sin - cos * push) / (HALF_POLE * (4 / 3 - POLE_MASS * cos * cos / mass))
  local acceleration = push - POLE_MASS * HALF_POLE * turning * cos / mass
  local new_state = {
    position = state.position + TICK * state.velocity,
    velocity = state.velocity + TICK * acceleration,
    angle = state.angle + TICK * state.spin,
    spin = state.spin + TICK * turning,
  }
  return new_state, 1
end

local COLUMNS, POLE_ROWS = 49, 5

---The lean is drawn larger than it is, so that it shows.
---@param state moonlab.rl.CartPoleState
---@return string
local function show(state)
  local function line(column, drawn)
    return (" "):rep(math.floor(math.max(0, math.min(column + 0.5, COLUMNS - #drawn)))) .. drawn
  end
  local cart, lean = (COLUMNS - 1) / 2 + 9 * state.position, state.angle / GREATEST_ANGLE
  local stroke, lines = "|", {}
  if lean > 0.5 then
    stroke = "/"
  elseif lean < -0.5 then
    stroke = "\\"
  end
  for height = POLE_ROWS, 1, -1 do
    table.insert(lines, line(cart + lean * height, stroke))
  end
  return ("%s\n%s\n%s"):format(table.concat(lines, "\n"), line(cart - 2, "[===]"), ("-"):rep(COLUMNS))
end

local OPTIONS = { discount = options.number(0, 1, 0.99), max_episode_steps = options.cap(1, 500) }

---@param given? { discount: number?, max_episode_steps: number? }
---@return moonlab.rl.World
return function(given)
  local world = options.check("cartpole", given, OPTIONS)
  world.start, world.actions, world.step, world.show = start, actions, step, show
  return world
end
