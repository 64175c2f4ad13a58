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

-- Inputs up to this size are left as they are.
local LARGEST_PLAIN_INPUT = 4

---Wanders through the world, since the start shows neither all of its actions nor how large its inputs get.
---@param settings table
---@return any[] actions In the order in which they were met.
---@return number[] sizes The greatest of each input.
local function scout(settings)
  local found, seen, sizes, state, actions, steps = {}, {}, {}, nil, {}, 0
  local most = settings.outputs and 1.0 * settings.episodes * settings.steps or math.huge
  for _ = 1, math.min(SCOUTING_STEPS, most) do
    if #actions == 0 or steps == settings.steps then
      state, steps = native.start(settings), 0
      actions = native.actions(settings, state)
    else
      local new_state, _, new_actions = episodes.step(settings, state, actions[math.random(#actions)])
      state, actions, steps = new_state, new_actions, steps + 1
    end
    for _, action in ipairs(actions) do
      local key = core.key(action)
      if not seen[key] then
        seen[key] = true
        table.insert(found, action)
      end
    end
    if #actions > 0 then
      for i, input in ipairs((native.inputs(settings, state))) do
        sizes[i] = math.max(sizes[i] or 0, math.abs(input))
      end
    end
  end
  return found, sizes
end

---A net learns badly from large inputs, so it gets those in larger units. Powers of two lose no digits.
---@param sizes number[]
---@return table<integer, number> units By the places of the large inputs.
local function units_of(sizes)
  local units = {}
  for i, size in ipairs(sizes) do
    if size > LARGEST_PLAIN_INPUT then
      units[i] = 2 ^ math.floor(math.log(size, 2))
    end
  end
  return units
end

---@param net moonlab.neural.Net Its first layer is dense, if there are units.
---@param units table<integer, number>
---@param power 1|-1 With 1 the net comes to take its inputs in those units, and with -1 as they are again.
---@return moonlab.neural.Net net The same one.
local function convert(net, units, power)
  if next(units) then
    local layer = net:layer(1)
    for _, weights in ipairs(layer.weights) do
      for i, unit in next, units do
        weights[i] = weights[i] * unit ^ power
      end
    end
    net:set_layer(1, { weights = layer.weights })
  end
  return net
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
      if not place then
        errors.raise("the net has no output for the action %s.", show.brief(action))
      end
      q[i] = outputs[place]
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
  local actions, sizes = scout(settings)
  settings.outputs = settings.outputs or actions
  local places, net = places_of(settings.outputs), first_net(settings)
  settings.units = net.layers[1].kind == "dense" and units_of(sizes) or {}
  if settings.net then
    convert(net, settings.units, 1)
  end
  settings.learning_net, settings.target_net = net.handle, net:copy().handle
  return learning.run(settings, {
    run = native.learn_net,
    episodes = usual_episodes,
    epsilon = USUAL_EPSILON,
    knowledge = function(result, _, is_last)
      result.net = convert(is_last and net or net:copy(), settings.units, -1)
      result.outputs = core.copy(settings.outputs)
      return { rules = settings, estimate = outputs_of(settings, result.net, places) }
    end,
  })
end

return M
