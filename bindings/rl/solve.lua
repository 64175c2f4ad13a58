-- The four methods: from a world and options to the engine's settings, and on to a result.
local core = require("moonlab.native.core")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local results = require("moonlab.rl.result")
local worlds = require("moonlab.rl.world")

local M = {}

---@class moonlab.rl.RunOptions
---@field discount? number In place of the world's.
---@field max_states? integer Meeting more is an error; 1,000,000.
---@field seconds? number Stop after this time.
---@field trace? boolean Keep the events in `result.trace`.
---@field seed? integer

local RUN = {
  discount = options.number(0, 1),
  max_states = options.integer(1, 2000000000, 1000000),
  seconds = options.seconds,
  trace = options.boolean(),
  seed = options.seed,
}

---@class moonlab.rl.PlanOptions: moonlab.rl.RunOptions
---@field tolerance? number How near the values must be to their limit; 1e-9.
---@field sweeps? integer The most passes over all states; 100,000.
---@field samples? integer Calls of a simulator's `step` for each action, and of a `start` function; 1,000.

local PLAN = options.merge(RUN, {
  tolerance = options.number(0, nil, 1e-9),
  sweeps = options.integer(1, 10000000, 100000),
  samples = options.integer(1, 1000000, 1000),
})

local SHARE = options.number(0, 1)
local SCHEDULE = options.either(
  SHARE,
  options.custom("two such numbers, { first, last }", function(pair)
    return options.list(SHARE).accepts(pair) and #pair == 2
  end)
)

---@class moonlab.rl.LearnOptions: moonlab.rl.RunOptions
---@field episodes? integer 50,000.
---@field steps? integer The most in one episode; 1,000.
---@field epsilon? number|number[] The chance of a random action, or `{ first, last }`; { 1, 0.1 }, for SARSA 0.1.
---@field rate? number|number[] The learning rate, in the same way; by default it falls as each action is tried.
---@field initial? number The q of an action that was never tried; 0.

local LEARN = options.merge(RUN, {
  episodes = options.integer(1, 10000000, 50000),
  steps = options.integer(1, nil, 1000),
  epsilon = SCHEDULE,
  rate = SCHEDULE,
  initial = options.number(-1e300, 1e300),
})

---@param method string
---@param world moonlab.rl.World
---@param given table?
---@param description table<string, moonlab.OptionType>
---@return table settings The world's rules, and the options.
local function prepare(method, world, given, description)
  local rules = worlds.check("rl." .. method, world)
  ---@type table
  local settings = options.merge(rules, options.check("rl." .. method, given, description))
  settings.events = settings.trace and {} or nil
  return settings
end

---@param method string
---@param world moonlab.rl.World
---@param settings table
---@param result table
---@param lists table
---@return moonlab.rl.Result
local function finish(method, world, settings, result, lists)
  local limit = result.timed_out and "seconds" or result.sweeps and "sweeps" or "episodes"
  result.reason = result.converged and "converged" or limit
  result.method, result.world, result.discount, result.trace = method, world, settings.discount, settings.events
  result.timed_out = nil
  return results.dress(result, lists)
end

---@param method "value_iteration"|"policy_iteration"
---@param world moonlab.rl.World
---@param given? moonlab.rl.PlanOptions
---@return moonlab.rl.Result
function M.plan(method, world, given)
  local settings, roots = prepare(method, world, given, PLAN), {}
  local draws_start = type(settings.start) == "function"
  local _ <close> = (draws_start or not settings.transitions) and worlds.seeded(settings.seed or core.random(0))
  for i = 1, draws_start and not settings.states and settings.samples or 1 do
    roots[i] = worlds.start(settings)
    core.key(roots[i], draws_start and "start()" or "start")
  end
  settings.roots = table.move(settings.states or {}, 1, #(settings.states or {}), #roots + 1, roots)
  settings.improves_policy = method == "policy_iteration"
  local result, lists = native.plan(settings)
  result.samples = not settings.transitions and settings.samples or nil
  return finish(method, world, settings, result, lists)
end

---@param given? number|number[]
---@return { first: number, last: number }?
local function schedule(given)
  if type(given) == "table" then
    return { first = given[1], last = given[2] }
  end
  return given and { first = given, last = given }
end

---@param method "q_learning"|"sarsa"
---@param world moonlab.rl.World
---@param given? moonlab.rl.LearnOptions
---@return moonlab.rl.Result
function M.learn(method, world, given)
  local settings = prepare(method, world, given, LEARN)
  settings.seed = settings.seed or core.random(0)
  local _ <close> = worlds.seeded(settings.seed)
  settings.on_policy = method == "sarsa"
  -- SARSA learns the value of what it does, so a wild start would mislead it for long.
  settings.epsilon = schedule(settings.epsilon or settings.on_policy and 0.1 or { 1, 0.1 })
  settings.rate = schedule(settings.rate)
  return finish(method, world, settings, native.learn(settings))
end

return M
