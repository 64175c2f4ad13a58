-- Deep Q-learning: fits a net to a world, and hands both to the engine.
local core = require("moonlab.native.core")
local episodes = require("moonlab.rl.episode")
local errors = require("moonlab.support.errors")
local learning = require("moonlab.rl.learning")
local native = require("moonlab.native.rl")
local neural = require("moonlab.neural")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local SCOUTING_STEPS, USUAL_HIDDEN = 1000, { 64, 64 }

-- A net forgets what it no longer meets, so much exploring stays.
local USUAL_EPSILON = { first = 1, last = 0.2, share = 1 / 5 }

---Wanders through the world, since the start may not have all of its actions.
---@param rules table
---@return any[] actions In the order in which they were met.
local function scout_actions(rules)
  local found, seen, state, actions = {}, {}, nil, {}
  for _ = 1, SCOUTING_STEPS do
    if #actions == 0 then
      state = native.start(rules)
      actions = native.actions(rules, state)
    else
      local new_state, _, new_actions = episodes.step(rules, state, actions[math.random(#actions)])
      state, actions = new_state, new_actions
    end
    for _, action in ipairs(actions) do
      local key = core.key(action)
      if not seen[key] then
        seen[key] = true
        table.insert(found, action)
      end
    end
  end
  return found
end

---@param outputs any[]
---@return table<string, integer> places By each action's key.
local function places_of(outputs)
  if #outputs == 0 then
    errors.raise("rl.dqn: there is no action to learn about. The start has none, or `outputs` is empty.")
  end
  local places = {}
  for place, action in ipairs(outputs) do
    local key = core.key(action, "an output")
    if places[key] then
      errors.raise("rl.dqn: outputs lists %s twice.", show.brief(action))
    end
    places[key] = place
  end
  return places
end

---@param shape integer[]
---@return integer
local function size_of(shape)
  return shape[1] * shape[2] * shape[3]
end

---@param settings table
---@return moonlab.neural.Net net One that nobody else holds.
local function first_net(settings)
  local given, inputs, outputs = settings.net, settings.input_count, #settings.outputs
  if not given then
    local layers = {}
    for i, units in ipairs(settings.hidden or USUAL_HIDDEN) do
      layers[i] = neural.dense(units, "relu")
    end
    table.insert(layers, neural.dense(outputs))
    return neural.net({ inputs = inputs, layers = layers, seed = settings.seed })
  end
  local takes, gives = size_of(given.shape), size_of(given.layers[#given.layers].shape)
  if settings.hidden then
    errors.raise("rl.dqn: a net has its own layers, so give net or hidden, and not both.")
  elseif takes ~= inputs then
    errors.raise("rl.dqn: the net takes %s, and a state gives %d.", text.count(takes, "input"), inputs)
  elseif gives ~= outputs then
    local format = "rl.dqn: the net has %s, and it needs one for each action of %s.\nEnd with neural.dense(%d)."
    errors.raise(format, text.count(gives, "output"), show.brief(settings.outputs), outputs)
  end
  return given:copy()
end

---@param rules table
---@param net moonlab.neural.Net
---@param places table<string, integer>
---@return fun(state: any, actions: any[]): number[]
local function outputs_of(rules, net, places)
  return function(state, actions)
    local outputs, q = net:forward((native.inputs(rules, state))), {}
    for i, action in ipairs(actions) do
      local place = places[core.key(action, "an action")]
      q[i] = outputs[place or errors.raise("the net has no output for the action %s.", show.brief(action))]
    end
    return q
  end
end

---@param world moonlab.rl.World
---@param chosen table
---@param usual_episodes integer
---@return moonlab.rl.Result
function M.learn(world, chosen, usual_episodes)
  local settings, _ <close> = learning.prepare("dqn", world, chosen)
  settings.input_count, settings.input_names = select(2, native.inputs(settings, native.start(settings)))
  settings.outputs = settings.outputs or scout_actions(settings)
  local places, net = places_of(settings.outputs), first_net(settings)
  settings.learning_net, settings.target_net = net.handle, net:copy().handle
  return learning.run(settings, {
    run = native.learn_net,
    episodes = usual_episodes,
    epsilon = USUAL_EPSILON,
    knowledge = function(result, _, is_last)
      result.net, result.outputs = is_last and net or net:copy(), core.copy(settings.outputs)
      return { rules = settings, estimate = outputs_of(settings, result.net, places) }
    end,
  })
end

return M
