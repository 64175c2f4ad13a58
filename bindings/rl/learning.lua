-- Learning by trial: what all its methods share, and Q-learning and SARSA with a table or with features.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local results = require("moonlab.rl.result")
local schedules = require("moonlab.rl.schedule")
local solve = require("moonlab.rl.solve")
local worlds = require("moonlab.rl.world")

local M = {}

M.USUAL_EPISODES = 50000

-- SARSA learns the value of what it does, so it finds the best values only when its exploring has long been rare.
local FADING_EPSILON = { first = 0.3, last = 0, eases = true }
local SCALED_RATE = { first = 0.5, last = 0.01, eases = true }

---@class moonlab.rl.Learner
---@field run fun(settings: table): table, table The engine's function.
---@field knowledge fun(result: table, learnt: table, is_last: boolean): table What the result answers from.
---@field episodes integer How long its schedules are in a run with no end.
---@field epsilon? table The default, in the engine's form. It may run through only a `share` of the episodes.
---@field rate? table The same.

---@param method string
---@param world moonlab.rl.World
---@param chosen table
---@return table settings
---@return table guard Until it is closed, `math.random` follows the seed.
function M.prepare(method, world, chosen)
  local settings = solve.prepare(method, world, chosen)
  settings.seed = settings.seed or core.random(0)
  settings.steps = math.tointeger(settings.steps or settings.max_episode_steps or worlds.USUAL_STEPS) or math.maxinteger
  return settings, worlds.seeded(settings.seed)
end

---@param settings table
---@param learner moonlab.rl.Learner
local function add_callback(settings, learner)
  local callback, history, started = settings.callback, {}, core.clock()
  function settings.callback(record, snapshot)
    table.insert(history, options.merge(record))
    return callback(record, function()
      local result, learnt = snapshot()
      result.history = table.move(history, 1, #history, 1, {})
      result.status, result.reason, result.seconds = "done", "callback", core.clock() - started
      solve.complete(result, settings)
      result.trace = nil
      return results.new(result, learner.knowledge(result, learnt, false))
    end)
  end
end

---@param settings table From `prepare`.
---@param learner moonlab.rl.Learner
---@return moonlab.rl.Result
function M.run(settings, learner)
  local is_endless = settings.episodes == math.huge
  local turns = is_endless and learner.episodes or settings.episodes
  for _, name in ipairs({ "epsilon", "rate" }) do
    local usual = learner[name]
    if settings[name] then
      settings[name] = schedules.for_engine(name, settings[name], turns)
    elseif usual then
      settings[name] = options.merge(usual, { turns = math.ceil(turns * (usual.share or 1)) })
    end
  end
  settings.episodes = math.min(settings.episodes, solve.LONGEST_HISTORY)
  if settings.callback then
    add_callback(settings, learner)
  end
  local result, learnt = learner.run(settings)
  if result.was_stopped then
    result.status, result.reason = "done", "callback"
  elseif is_endless then
    result.status, result.reason = "limit", "memory"
  else
    result.status, result.reason = "done", "episodes"
  end
  result.was_stopped = nil
  solve.complete(result, settings)
  return results.new(result, learner.knowledge(result, learnt, true))
end

---@param rules table With `features`.
---@param weights table<any, number>
---@return fun(state: any, actions: any[]): number[]
local function weighted_sums(rules, weights)
  return function(state, actions)
    local q = {}
    for i, action in ipairs(actions) do
      q[i] = 0.0
      for name, amount in core.pairs(native.features(rules, state, action)) do
        if amount then
          q[i] = q[i] + (weights[name] or 0) * (amount == true and 1 or amount)
        end
      end
    end
    return q
  end
end

---@param settings table
---@return moonlab.rl.Learner
local function with_features(settings)
  if settings.initial ~= 0 then
    errors.raise("rl.%s: with features every weight starts at 0, so leave out `initial`.", settings.method)
  end
  settings.scales_rate, settings.max_states = settings.rate == nil, nil
  return {
    run = native.learn_weights,
    episodes = M.USUAL_EPISODES,
    epsilon = FADING_EPSILON,
    rate = SCALED_RATE,
    knowledge = function(result, learnt)
      result.features, result.weights = learnt.names, {}
      for i, name in ipairs(learnt.names) do
        result.weights[name] = learnt.weights[i]
      end
      return { rules = settings, estimate = weighted_sums(settings, result.weights) }
    end,
  }
end

---@type moonlab.rl.Learner
local WITH_TABLE = {
  run = native.learn_table,
  episodes = M.USUAL_EPISODES,
  epsilon = FADING_EPSILON,
  knowledge = function(_, lists)
    return lists
  end,
}

---@param method "q_learning"|"sarsa"
---@param world moonlab.rl.World
---@param chosen table
---@return moonlab.rl.Result
function M.learn(method, world, chosen)
  local settings, _ <close> = M.prepare(method, world, chosen)
  settings.on_policy = method == "sarsa"
  -- With a rate of one's own, the update is just the textbook's.
  settings.is_cautious = not settings.on_policy and settings.rate == nil
  return M.run(settings, settings.features and with_features(settings) or WITH_TABLE)
end

return M
