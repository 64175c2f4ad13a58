-- Schedules, callbacks, features and nets.
local helper = require("support.helper")
local neural = require("moonlab.neural")
local options = require("moonlab.support.options")
local plot = require("moonlab.plot")
local rl = require("moonlab.rl")

local function one_for_each(state, action)
  return { [("%d %d %s"):format(state[1], state[2], action)] = 1 }
end

local function refuses(method, world, settings, ...)
  helper.raises(function()
    method(world, settings)
  end, ...)
end

-- From each state "on" pays 1 and "off" ends the episode. No state comes twice.
local function endless_road()
  return {
    start = 0,
    discount = 0.5,
    actions = function()
      return { "on", "off" }
    end,
    step = function(state, action)
      return state + 1, action == "on" and 1 or 0, action == "off"
    end,
  }
end

describe("a schedule", function()
  local function epsilons(epsilon)
    local list = {}
    for i, record in ipairs(rl.q_learning(rl.grid("SG"), { episodes = 5, epsilon = epsilon }).history) do
      list[i] = record.epsilon
    end
    return list
  end

  it("is constant, even, short, decaying or a function", function()
    assert.same({ 0.5, 0.5, 0.5, 0.5, 0.5 }, epsilons(0.5))
    assert.same({ 1, 0.75, 0.5, 0.25, 0 }, epsilons({ 1, 0 }))
    assert.same({ 1, 0.5, 0, 0, 0 }, epsilons({ 1, 0, over = 3 }))
    assert.same({ 1, 0.5, 0.25, 0.2, 0.2 }, epsilons({ 1, 0.2, decay = 0.5 }))
    assert.same({ 1, 1 / 2, 1 / 3, 1 / 4, 1 / 5 }, epsilons(load("return 1 / ...")))
  end)

  it("is refused when it makes no sense", function()
    for _, bad in ipairs({ 2, { 1 }, { 1, 0, ovr = 3 }, { 0, 1, decay = 0.5 }, { 1, 0, over = 2, decay = 0.5 } }) do
      refuses(epsilons, bad, nil, "epsilon must be a number from 0 to 1")
    end
    refuses(epsilons, function() end, nil, "epsilon(1) returned nil")
  end)
end)

describe("a callback", function()
  local world = rl.load("textbook")
  local LEARNERS = {
    table = { rl.q_learning, {} },
    features = { rl.sarsa, { features = one_for_each } },
    net = { rl.dqn, { hidden = { 8 }, warmup = 1 } },
  }

  for name, learner in pairs(LEARNERS) do
    it("sees the result so far without changing the run, and stops it: " .. name, function()
      local function run(more)
        return learner[1](world, options.merge(learner[2], { epsilon = 0.5, rate = 0.01, seed = 1 }, more))
      end
      local records, early, kept = {}, nil, nil
      local stopped = run({
        callback = function(record, so_far)
          table.insert(records, record)
          early, kept = record.episode == 10 and coroutine.wrap(so_far)() or early, so_far
          return record.episode == 30
        end,
      })
      assert.same({ "done", "callback", records }, { stopped.status, stopped.reason, stopped.history })
      for episodes, result in pairs({ [10] = early, [30] = stopped }) do
        local plain = run({ episodes = episodes })
        assert.same({ plain.history, plain:cells() }, { result.history, result:cells() })
      end
      assert.matches("stopped after 10 episodes", tostring(early))
      helper.raises(kept, "only inside the callback")
    end)
  end
end)

describe("learning with features", function()
  it("is learning with a table when each action in each state has a feature of its own", function()
    local world, settings = rl.load("cliff"), { episodes = 100, epsilon = 0.1, rate = 0.5, seed = 1 }
    for _, method in ipairs({ rl.q_learning, rl.sarsa }) do
      local tabular = method(world, settings)
      local linear = method(world, options.merge(settings, { features = one_for_each }))
      assert.same(tabular.history, linear.history)
      assert.equal(tabular:q(world.start, "up"), linear:q(world.start, "up"))
      assert.equal(tabular:q(world.start, "up"), linear.weights["1 4 up"])
    end
  end)

  it("moves each weight by the rate times the error times its feature", function()
    local function features(_, action)
      return { bias = 1, effort = action == "on" and 2 or 3, is_on = action == "on" }
    end
    local result = rl.q_learning(endless_road(), { features = features, episodes = 9, rate = 0.01, trace = true })
    local weights = { bias = 0, effort = 0, is_on = 0 }
    for _, event in ipairs(result.trace) do
      if event.kind == "update" then
        local change, is_on = 0.01 * (event.target - event.before), event.action == "on"
        weights.bias, weights.effort = weights.bias + change, weights.effort + change * (is_on and 2 or 3)
        weights.is_on = weights.is_on + (is_on and change or 0)
        assert.same({ weights.bias, weights.effort, weights.is_on }, event.weights)
      end
    end
    assert.same({ weights, { "bias", "effort", "is_on" } }, { result.weights, result.features })
    assert.matches("after +w bias +w effort +w is_on", result:table())
    assert.matches("effort", tostring(plot.of(result, { view = "weights" })))
    assert.matches("Each weight moves", (tostring(plot.of(result, { step = 2 })):gsub("%s+", " ")))
  end)

  it("needs no rate, whatever the units, and answers for states that it never met", function()
    for _, unit in ipairs({ 1e-6, 1, 1e6 }) do
      local function features(_, action)
        return { 1, action == "on" and unit or 0 }
      end
      local result = rl.q_learning(endless_road(), { features = features, episodes = 2000, seed = 1 })
      assert.near(2, result:value(-7), 0.01)
      assert.near(0, result:q(-7, "off"), 0.01)
      assert.equal("on", result:action(-7))
    end
  end)

  it("passes through more states than a table may hold", function()
    local settings = { episodes = 1, steps = 100000, epsilon = 0, max_states = 10 }
    local road = endless_road()
    road.actions, settings.features = load("return { 'on' }"), load("return { 1 }")
    local result = rl.sarsa(road, settings)
    assert.equal(100000, result.steps)
    assert.near(2, result.values[1], 1e-9)
  end)

  it("drives the mountain car, on tiles", function()
    local function tiles(state, action)
      local features = {}
      for i = 0, 7 do
        local column, row = (state.position * 4.7 + i / 8) // 1, (state.velocity * 57 + 3 * i / 8) // 1
        features[("%d %d %d %s"):format(i, column, row, action)] = 1
      end
      return features
    end
    local result = rl.sarsa(rl.load("mountaincar"), { features = tiles, episodes = 150, seed = 1 })
    local episode = result:episode({ seed = 1 })
    assert.is_true(episode.ended and episode.steps < 250)
  end)

  it("refuses features that draw random numbers, which would be remembered as first drawn", function()
    local function noisy()
      return { bias = 1, reading = math.random() }
    end
    local function steady()
      return { bias = math.random(1, 1), drawn = math.random() < 2 }
    end
    for _, compile in ipairs({ false, true }) do
      local settings = { features = noisy, episodes = 5, compile = compile }
      refuses(rl.sarsa, endless_road(), settings, "features(state, action)", "draws random numbers", "in the state")
    end
    assert.equal("done", rl.sarsa(endless_road(), { features = steady, episodes = 5 }).status)
  end)

  it("refuses rules that draw from the generator of stock Lua", function()
    local printed = helper.stock_lua([[
      local rl = require("moonlab.rl")
      print(pcall(rl.sarsa, rl.grid("S.G"), { features = function() return { math.random() } end }))
      local world = { start = 1, actions = function() return { math.random() } end, step = function() return 1, 0 end }
      print(pcall(rl.q_learning, world))
    ]])
    assert.matches("^false.*features.*draws random numbers.*\nfalse.*actions.*draws random numbers", printed)
  end)

  it("explains mistakes", function()
    for _, bad in ipairs({ "3", "nil", "{ 'near' }", "{ a = 0 / 0 }", "{ 1 / 0 }", "{ { 1 } }", "{ print }" }) do
      for _, compile in ipairs({ false, true }) do
        local settings = { features = load("return " .. bad), compile = compile }
        refuses(rl.q_learning, endless_road(), settings, "features(state, action) returned", "finite numbers")
      end
    end
    refuses(rl.q_learning, endless_road(), { features = load("return { 100 }"), rate = 0.5 }, "Lower the rate")
    refuses(rl.sarsa, endless_road(), { features = print, initial = 1 }, "leave out `initial`")
  end)
end)

describe("DQN", function()
  local cartpole = rl.load("cartpole")

  it("balances the pole, with the defaults", function()
    local result, steps = rl.dqn(cartpole, { seed = 1 }), 0
    for seed = 1, 10 do
      steps = steps + result:episode({ seed = seed }).steps / 10
    end
    assert.is_true(steps >= 475 and steps <= 500)
    local state = { angle = 0.1, position = 0.2, spin = 0.3, velocity = 0.4 }
    assert.same({ result:q(state, "left"), result:q(state, "right") }, result.net:forward({ 0.1, 0.2, 0.3, 0.4 }))
  end)

  it("finds the true q values, counting only the actions that a state has", function()
    local ACTIONS = { { "walk", "quit" }, { "walk" }, { "jump", "quit" } }
    local PAY = { walk = 1, quit = 3, jump = 8 }
    local world = {
      start = 1,
      discount = 0.5,
      actions = function(state)
        return ACTIONS[state]
      end,
      step = function(state, action)
        return state + 1, PAY[action], action ~= "walk"
      end,
    }
    for _, more in ipairs({ {}, { lookahead = 1, double = false }, { memory = 100 } }) do
      local result = rl.dqn(world, options.merge({ episodes = 2000, hidden = { 32 }, learn_every = 1, seed = 1 }, more))
      assert.same({ "walk", "quit", "jump" }, result.outputs)
      for _, known in ipairs({ { 1, "walk", 3.5 }, { 1, "quit", 3 }, { 2, "walk", 5 }, { 3, "jump", 8 } }) do
        assert.near(known[3], result:q(known[1], known[2]), 0.1)
      end
    end
  end)

  it("does not take an episode that is cut short for one that has ended", function()
    local settings = { inputs = load("return { 1 }"), steps = 2, episodes = 3000, hidden = { 8 }, seed = 1 }
    assert.near(2, rl.dqn(endless_road(), settings):value(0), 0.05)
  end)

  it("keeps its values possible where there is no discount", function()
    local result = rl.dqn(rl.load("cliff"), { seed = 2 })
    assert.is_true(result.values[1] < 0 and result:episode().ended)
  end)

  it("learns as well whatever the unit of a large input, and gives a net that takes it as it is", function()
    local function road(unit)
      local world = { discount = 0.9, actions = load("return { -1, 1 }") }
      function world.start()
        return math.random(0, 20) * unit
      end
      function world.step(place, way)
        place = math.max(0, math.min(place + way * unit, 20 * unit))
        return place, place == 14 * unit and 10 or -1, place == 14 * unit
      end
      return world
    end
    local small, large = rl.dqn(road(1), { seed = 1 }), rl.dqn(road(1024), { seed = 1 })
    assert.same({ 1, -1 }, { large:action(10 * 1024), large:action(18 * 1024) })
    assert.same(small.net:forward({ 10 }), large.net:forward({ 10 * 1024 }))
    local resumed = rl.dqn(road(1024), { net = large.net, episodes = 1, warmup = 1000, trace = true, seed = 1 })
    assert.same(large.net:weights(), resumed.net:weights())
    assert.same(large.net:forward({ resumed.trace[1].state }), resumed.trace[1].q)
  end)

  it("asks for the inputs of no state beyond the end of an episode", function()
    local function inputs(place)
      return { assert(place <= 3 and place) }
    end
    assert.equal("done", rl.dqn(endless_road(), { inputs = inputs, steps = 3, episodes = 2, seed = 1 }).status)
  end)

  it("starts from a net of one's own, and leaves that as it is", function()
    local net = neural.net({ inputs = 4, layers = { neural.dense(8, "tanh"), neural.dropout(0.1), neural.dense(2) } })
    local weights = net:weights()
    local idle = rl.dqn(cartpole, { net = net, episodes = 1, warmup = 1000 })
    assert.same(weights, idle.net:weights())
    assert.matches("too few steps", tostring(idle))
    local result = rl.dqn(cartpole, { net = net, episodes = 20, trace = true, seed = 1 })
    assert.are_not.same(weights, result.net:weights())
    assert.same(weights, net:weights())
    assert.matches("explored +reward +q left +q right", result:table())
    assert.matches("loss", tostring(plot.of(result, { view = "loss" })))
    assert.matches("right", tostring(plot.of(result, { step = 3 })))
    local path = helper.folder() .. "/pole.model"
    result.net:save(path)
    assert.same(result.values, rl.dqn(cartpole, { net = moonlab.load(path), episodes = 1, steps = 1, seed = 1 }).values)
  end)

  it("gives back its memory when an allocation fails, as features and bandits do", function()
    local world, outputs = rl.grid("S.+"), { "up", "right", "down", "left" }
    local common = { episodes = 2, steps = 3, seed = 1, compile = false }
    helper.fail_each_allocation(function()
      rl.dqn(world, options.merge(common, { outputs = outputs, hidden = { 2 }, warmup = 1, learn_every = 1 }))
      rl.q_learning(world, options.merge(common, { features = one_for_each }))
      rl.q_learning(world, common)
      rl.bandit({ 0.5, 1 }, { pulls = 3 })
    end)
  end)

  it("explains mistakes", function()
    local function net(inputs, outputs)
      return neural.net({ inputs = inputs, layers = { neural.dense(outputs) } })
    end
    refuses(rl.dqn, rl.load("taxi"), {}, "cannot be a net's input", "inputs = function(state)")
    refuses(rl.dqn, cartpole, { inputs = load("return {}") }, "inputs(state) returned {}")
    refuses(rl.dqn, endless_road(), { inputs = load("return { 1, ... > 1 or nil }") }, "as many numbers")
    refuses(rl.dqn, endless_road(), { inputs = load("return { ['at' .. ...] = 1 }") }, "by the same names")
    refuses(rl.dqn, cartpole, { outputs = { "left" } }, 'no output for the action "right"')
    refuses(rl.dqn, cartpole, { outputs = { "left", "left" } }, 'lists "left" twice')
    refuses(rl.dqn, cartpole, { net = net(3, 2) }, "takes 3 inputs, and a state gives 4")
    refuses(rl.dqn, cartpole, { net = net(4, 1) }, "End with neural.dense(2)")
    refuses(rl.dqn, cartpole, { net = net(4, 2), hidden = {} }, "not both")
    refuses(rl.dqn, options.merge(endless_road(), { step = load("return 0, 1e40") }), {}, "diverged")
    refuses(rl.dqn, { start = 1, actions = load("return {}"), step = print }, {}, "no action to learn about")
  end)
end)

describe("the library", function()
  it("has the frozen lake, with Gymnasium's values", function()
    local function worth(given)
      return rl.value_iteration(rl.load("lake", given)):value({ 1, 1 })
    end
    assert.near(14 / 17, worth({ discount = 1 }), 1e-8)
    assert.near(0.99 ^ 5, worth({ slippery = false }), 1e-8)
  end)

  it("has a pole that moves as Gymnasium's", function()
    local world, state = rl.load("cartpole"), { position = 0.01, velocity = -0.02, angle = 0.03, spin = 0.04 }
    local episode = rl.episode(world, load("return 'right'"), { start = state })
    local last = episode.states[#episode.states]
    assert.same({ 10, 10, true }, { episode.steps, episode.reward, episode.ended })
    local GYM = { position = 0.18148412486, velocity = 1.9330643897, angle = -0.22356918082, spin = -2.98408274544 }
    for name, known in pairs(GYM) do
      assert.near(known, last[name], 1e-9)
    end
    assert.matches("\\\n.*%[===%]", episode:frames()[#episode.states])
  end)

  it("has a car that moves as Gymnasium's", function()
    local function swing(state)
      return state.velocity >= 0 and "right" or "left"
    end
    local episode = rl.episode(rl.load("mountaincar"), swing, { start = { position = -0.5, velocity = 0 } })
    assert.same({ -124, true }, { episode.reward, episode.ended })
    assert.near(0.53494998257, episode.states[125].position, 1e-9)
    assert.matches("^ +%.+@\n", episode:frames()[125])
  end)

  it("cuts episodes at a world's max_episode_steps, unless a call says otherwise", function()
    local car = rl.load("mountaincar", { max_episode_steps = 7 })
    assert.equal(7, rl.episode(car, load("return 'left'")).steps)
    assert.equal(7, rl.q_learning(car, { episodes = 1 }).steps)
    assert.equal(7, rl.agent():train(car, { episodes = 1 }).history[1].steps)
    assert.equal(9, rl.sarsa(car, { episodes = 1, steps = 9 }).steps)
  end)

  it("leaves a world's own field max_steps alone", function()
    local stairs = options.merge(rl.grid("S....G"), { max_steps = 2 })
    assert.equal(5, rl.q_learning(stairs, { episodes = 200, seed = 1 }):episode().steps)
  end)
end)
