-- From a world and checked options to the engine's settings, and on to a result.
local core = require("moonlab.native.core")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local results = require("moonlab.rl.result")
local worlds = require("moonlab.rl.world")

local M = {}

M.MOST_STATES, M.LONGEST_HISTORY, M.USUAL_EPISODES = 2000000000, 10000000, 50000

-- SARSA learns the value of what it does, so it finds the best values only when its exploring has long been rare.
local FADING = { first = 0.3, last = 0, eases = true }

---@param method string
---@param world moonlab.rl.World
---@param chosen table
---@return table settings The world's rules, and the options.
local function prepare(method, world, chosen)
  local settings = options.merge(worlds.check("rl." .. method, world), chosen)
  settings.max_states = math.min(settings.max_states, M.MOST_STATES)
  settings.events = settings.trace and {} or nil
  return settings
end

---@param method string
---@param world moonlab.rl.World
---@param settings table
---@return table result
local function run(method, world, settings)
  local result, lists = native[method](settings)
  result.method, result.world, result.discount, result.trace = method, world, settings.discount, settings.events
  if result.timed_out then
    result.status, result.reason = "limit", "seconds"
  end
  result.timed_out = nil
  return results.new(result, lists)
end

---@param settings table
---@return any[] states Those to plan from.
local function roots_of(settings)
  local roots, listed = {}, settings.states or {}
  local is_sampled = type(settings.start) == "function" and not settings.states
  for i = 1, is_sampled and settings.samples or 1 do
    roots[i] = native.start(settings)
  end
  return table.move(listed, 1, #listed, #roots + 1, roots)
end

---@param method string
---@param world moonlab.rl.World
---@param chosen table
---@return moonlab.rl.Result
function M.plan(method, world, chosen)
  local settings = prepare(method, world, chosen)
  local draws = type(settings.start) == "function" or not settings.transitions
  local _ <close> = draws and worlds.seeded(settings.seed or core.random(0))
  settings.roots = roots_of(settings)
  settings.sweeps = math.tointeger(settings.sweeps) or math.maxinteger
  local result = run(method, world, settings)
  result.samples = not settings.transitions and settings.samples or nil
  if result.converged then
    result.status, result.reason = "done", "converged"
  elseif not result.reason then
    result.status, result.reason = "limit", "sweeps"
  end
  return result
end

---@param given? number|number[]
---@return { first: number, last: number }?
local function schedule(given)
  if type(given) == "table" then
    return { first = given[1], last = given[2] }
  end
  return given and { first = given, last = given }
end

---@param method string
---@param world moonlab.rl.World
---@param chosen table
---@return moonlab.rl.Result
function M.learn(method, world, chosen)
  local settings, is_endless = prepare(method, world, chosen), chosen.episodes == math.huge
  settings.seed = settings.seed or core.random(0)
  local _ <close> = worlds.seeded(settings.seed)
  settings.epsilon, settings.rate = schedule(settings.epsilon) or FADING, schedule(settings.rate)
  settings.steps = math.tointeger(settings.steps) or math.maxinteger
  settings.scheduled_episodes = is_endless and M.USUAL_EPISODES or settings.episodes
  settings.episodes = math.min(settings.episodes, M.LONGEST_HISTORY)
  local result = run(method, world, settings)
  if not result.reason then
    result.status, result.reason = is_endless and "limit" or "done", is_endless and "memory" or "episodes"
  end
  return result
end

return M
