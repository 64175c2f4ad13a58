local core = require("moonlab.native.core")
local helper = require("support.helper")
local rl = require("moonlab.rl")

local PLANNERS = { rl.value_iteration, rl.policy_iteration }
local TEXTBOOK_POLICY = "→ → → +\n↑ # ↑ -\n↑ ← ← ←"

-- The same world with its model hidden.
local function simulator(world)
  local function step(state, action)
    local left = math.random()
    for _, outcome in ipairs(world.transitions(state, action)) do
      left = left - outcome[2]
      if left < 1e-12 then
        return outcome[1], outcome[3]
      end
    end
  end
  return { start = world.start, actions = world.actions, step = step, discount = world.discount }
end

-- One state, whose one action has these outcomes.
local function loop(outcomes, discount)
  return {
    start = "here",
    discount = discount,
    actions = function(state)
      return state == "here" and { "go" } or {}
    end,
    transitions = function()
      return outcomes
    end,
  }
end

local function random_world(seed)
  local random, moves = core.generator(seed), {}
  for state = 1, 8 do
    moves[state] = {}
    for action = 1, random(3) do
      local share = random()
      moves[state][action] = { { random(9), share, random(-5, 5) }, { random(9), 1 - share, random() } }
    end
  end
  return {
    start = 1,
    discount = 0.9,
    actions = function(state)
      return table.move({ 1, 2, 3 }, 1, #(moves[state] or {}), 1, {})
    end,
    transitions = function(state, action)
      return moves[state][action]
    end,
  }
end

describe("planning", function()
  it("gives the textbook's values and arrows", function()
    for _, plan in ipairs(PLANNERS) do
      local result = plan(rl.load("textbook"))
      assert.near(0.705, result:value({ 1, 3 }), 5e-4)
      assert.near(0.918, result:value({ 3, 1 }), 5e-4)
      assert.same({ TEXTBOOK_POLICY, true }, { result:arrows(), result.converged })
      assert.same({ 0 }, { result:value({ 4, 1 }), result:action({ 4, 1 }) })
      assert.matches("0.705  0.655  0.611  0.388", tostring(result), 1, true)
      assert.same({ symbol = "#", wall = true }, result:cells()[2][2])
      assert.same({ "up", "up", "right", "right", "right" }, result:episode({ likeliest = true }).actions)
    end
  end)

  it("meets Bellman's equation on random worlds, by either method", function()
    for seed = 1, 40 do
      local world = random_world(seed)
      local by_values, by_policy = rl.value_iteration(world), rl.policy_iteration(world)
      for _, state in ipairs(by_values.states) do
        local best = state == 9 and 0 or -math.huge
        for _, action in ipairs(world.actions(state)) do
          local q = 0
          for _, outcome in ipairs(world.transitions(state, action)) do
            q = q + outcome[2] * (outcome[3] + 0.9 * by_values:value(outcome[1]))
          end
          assert.near(q, by_policy:q(state, action), 1e-7)
          best = math.max(best, q)
        end
        assert.near(best, by_values:value(state), 1e-8)
        assert.equal(by_values:action(state), by_policy:action(state))
      end
    end
  end)

  it("keeps its tolerance with a discount near 1", function()
    for _, plan in ipairs(PLANNERS) do
      assert.near(1000, plan(loop({ { "here", 1, 1 } }, 0.999), { tolerance = 1e-3 }):value("here"), 1.001e-3)
    end
  end)

  it("walks to the goal when standing still is worth as much", function()
    for _, plan in ipairs(PLANNERS) do
      assert.equal(4, plan(rl.grid("..S\n...\nG..", { move = 0 })):episode().steps)
    end
  end)

  it("stays for ever when that is free and leaving costs", function()
    for _, plan in ipairs(PLANNERS) do
      local result = plan(rl.grid("S.-", { move = 0 }))
      assert.same({ 0, false }, { result:value({ 2, 1 }), result:episode().ended })
    end
  end)

  it("says so when endless rewards have no sum", function()
    for _, plan in ipairs(PLANNERS) do
      local result = plan(loop({ { "here", 1, 1 } }))
      assert.same({ false, "sweeps" }, { result.converged, result.reason })
      assert.matches("did not converge.*set discount", tostring(result))
    end
  end)

  it("estimates a model from a simulator", function()
    local result = rl.value_iteration(simulator(rl.load("textbook")), { seed = 1 })
    assert.near(0.705, result:value({ 1, 3 }), 0.02)
    assert.matches("an estimate, from 1,000 steps", tostring(result))
  end)

  it("shows each sweep as it is worked by hand", function()
    local result = rl.value_iteration(rl.grid("S.+", { move = 0, discount = 0.5 }), { trace = true })
    assert.same({ { 0, 1, 0 }, { 0.5, 1, 0 } }, { result.trace[1].values, result.trace[2].values })
    assert.same({ "right", "right" }, result.trace[2].policy)
    assert.matches("sweep  change  {1, 1}  {2, 1}\n    1       1       0       1", result:table(), 1, true)
    assert.matches("^round +change.*right +right", rl.policy_iteration(rl.grid("S.+"), { trace = true }):table())
  end)

  it("lets a rule change the state that it is given, and keeps metatables", function()
    local Walker = { __index = { done = load("return (...).at == 3") } }
    local result = rl.value_iteration({
      start = setmetatable({ at = 0 }, Walker),
      actions = function(state)
        return state:done() and {} or { { by = 1 } }
      end,
      transitions = function(state, action)
        state.at = state.at + action.by
        return { { state, 1, 2 } }
      end,
    })
    assert.same({ 6, { by = 1 } }, { result:value({ at = 0.0 }), result:action({ at = 2 }) })
  end)

  it("ends an endless world by its limits", function()
    local endless = { start = 0, actions = load("return { 1 }"), transitions = load("return { { ... + 1, 1, 0 } }") }
    helper.raises(function()
      rl.value_iteration(endless, { max_states = 100 })
    end, "more than 100 states", "raise max_states")
    assert.matches("ran out of time after 0 rounds", tostring(rl.policy_iteration(endless, { seconds = 0.002 })))
    assert.equal("seconds", rl.sarsa(endless, { steps = 1e9, seconds = 0.002 }).reason)
  end)
end)

describe("learning", function()
  it("finds value iteration's policy by Q-learning, with the defaults", function()
    for seed = 1, 5 do
      assert.equal(TEXTBOOK_POLICY, rl.q_learning(rl.load("textbook"), { seed = seed }):arrows())
    end
  end)

  it("finds the value of a slippery lake by either method, with the defaults", function()
    local lake = rl.load("lake", { size = 8 })
    assert.near(0.4146, rl.value_iteration(lake):value(lake.start), 1e-4)
    for seed = 1, 3 do
      assert.near(0.415, rl.q_learning(lake, { seed = seed }):value(lake.start), 0.0415)
      assert.near(0.415, rl.sarsa(lake, { seed = seed }):value(lake.start), 0.0415)
    end
  end)

  it("is not fooled by lucky stakes in the gambler's problem", function()
    for _, given in ipairs({ {}, { goal = 64, heads = 0.45 }, { goal = 150, heads = 0.3 } }) do
      local gambler, chance = rl.load("gambler", given), given.heads or 0.4
      for seed = 1, 3 do
        local result = rl.q_learning(gambler, { seed = seed })
        assert.near(chance, result:value(gambler.start), 0.04)
        assert.equal(gambler.start, result:action(gambler.start)) -- bold play
      end
    end
  end)

  it("takes the greatest q for its target when it is given a rate", function()
    local gambler, q = rl.load("gambler", { goal = 20 }), {}
    for _, event in ipairs(rl.q_learning(gambler, { episodes = 200, rate = 0.5, trace = true, seed = 1 }).trace) do
      if event.kind == "update" then
        local best = 0
        for _, value in pairs(q[event.new_state] or {}) do
          best = math.max(best, value)
        end
        assert.equal(event.reward + best, event.target)
        q[event.state] = q[event.state] or {}
        q[event.state][event.action] = event.after
      end
    end
  end)

  it("walks to the goal when a wall has as high a q", function()
    local room = rl.grid("S...\n...G", { move = 0 })
    for _, world in ipairs({ room, simulator(room) }) do
      assert.equal(1, rl.q_learning(world, { episodes = 500, seed = 1 }):episode().reward)
    end
  end)

  it("takes the cliff's edge by Q-learning and keeps away by SARSA", function()
    local function cells_on_the_edge(result)
      local episode, count = result:episode(), 0
      assert.is_true(episode.ended)
      for _, state in ipairs(episode.states) do
        count = count + (state[2] == 3 and state[1] > 1 and state[1] < 12 and 1 or 0)
      end
      return count
    end
    for seed = 1, 5 do
      local settings = { episodes = 2000, epsilon = 0.1, rate = 0.1, seed = seed }
      assert.equal(10, cells_on_the_edge(rl.q_learning(rl.load("cliff"), settings)))
      assert.is_true(cells_on_the_edge(rl.sarsa(rl.load("cliff"), settings)) <= 1)
    end
  end)

  it("learns on a simulator, and repeats with a seed", function()
    local world = simulator(rl.load("textbook"))
    local result = rl.q_learning(world, { episodes = 2000, seed = 1 })
    assert.near(0.705, result:value({ 1, 3 }), 0.05)
    assert.same(result.history, rl.q_learning(world, { episodes = 2000, seed = 1 }).history)
    assert.same({ 0 }, { result:value("unmet"), result:action("unmet") })
  end)

  it("traces updates that can be redone by hand", function()
    for _, method in ipairs({ "q_learning", "sarsa" }) do
      local settings = { episodes = 20, rate = 0.5, epsilon = 0.5, discount = 0.9, trace = true, seed = 1 }
      local result, table_of_q = rl[method](rl.load("textbook"), settings), {}
      local function q(state, action)
        return table_of_q[core.key({ state, action })] or 0
      end
      for i, event in ipairs(result.trace) do
        if event.kind == "update" then
          local to, following = event.new_state, result.trace[i + 1].action
          local best = math.max(q(to, "up"), q(to, "right"), q(to, "down"), q(to, "left"))
          assert.near(event.reward + 0.9 * (method == "sarsa" and q(to, following) or best), event.target, 1e-12)
          assert.near((q(event.state, event.action) + event.target) / 2, event.after, 1e-12)
          table_of_q[core.key({ event.state, event.action })] = event.after
        end
      end
      assert.equal(result.steps + 20, #result.trace)
      assert.matches("^episode +state +action +reward +new_state +rate +target +before +after", result:table())
    end
  end)

  it("ends an episode when step says so, or at the start", function()
    local world = { start = 1, actions = load("return { 1, 2 }"), step = load("return 1, select(2, ...), true") }
    assert.same({ 2, 2 }, { rl.sarsa(world, { episodes = 200 }):value(1), rl.policy_iteration(world):value(1) })
    world.actions = load("return {}")
    assert.equal(0, rl.q_learning(world, { episodes = 3 }).steps)
  end)
end)

describe("rl", function()
  it("explains mistakes", function()
    local function with(fields)
      local world = loop({ { "there", 1, 0 } })
      for name, value in pairs(fields) do
        world[name] = value or nil
      end
      return world
    end
    local function train(world)
      rl.agent({ rate = 1 }):train(world)
    end
    local cases = {
      { with({ transitions = load("return { { math.random(1000), 1, 0 } }") }), "it draws random numbers" },
      { loop({ { "a", 0.5, 0 }, { "b", 0.25, 0 } }), "add up to 0.75", 'state:  "here"', 'action: "go"' },
      { loop({ "a", 1, 0 }), "a list of {new_state, probability, reward}" },
      { loop({ { "a", 1 } }), "a list of {new_state, probability, reward}" },
      { loop({ { "a", 1, 0 / 0 } }), "finite numbers" },
      { loop({ { { print }, 1, 0 } }), "new_state[1] is a function" },
      { loop({ { "here", 1, 1e308 } }), "grew too large" },
      { with({ actions = load("") }), "actions(state) returned nil" },
      { with({ transitions = false }), "needs transitions(state, action)" },
      { with({ transitions = false, step = load("return 1") }), "step(state, action) returned 1, nil" },
      { with({ transitions = false, transition = print }), 'has a function "transition"' },
      { with({ gamma = 0.9 }), 'has "gamma" but no "discount"' },
      { with({ discount = 2 }), "from 0 to 1" },
      { with({ start = load("") }), "start() is nil" },
      { with({ transitions = load("error('broken')") }), "broken" },
    }
    for _, case in ipairs(cases) do
      for _, method in ipairs({ rl.value_iteration, rl.q_learning, train }) do
        helper.raises(function()
          method(case[1])
        end, table.unpack(case, 2))
      end
    end
    helper.raises(function()
      rl.value_iteration(rl.load("textbook")):value({ 2, 2 })
    end, "solve_spec.lua:", "{2, 2} is not among the 11 states")
  end)

  it("can be called from its own rules", function()
    local world = loop({})
    function world.transitions()
      return { { "there", 1, rl.value_iteration(rl.grid("S+", { move = 2 }), { discount = 0 }):value({ 1, 1 }) } }
    end
    assert.equal(3, rl.q_learning(world, { episodes = 2 }):value("here"))
  end)

  it("gives back its memory when an allocation fails", function()
    local world = rl.grid("S.+", { slip = 0.1 })
    helper.fail_each_allocation(function()
      rl.value_iteration(world, { trace = true })
      rl.policy_iteration(simulator(world), { samples = 3, seed = 1 })
      rl.sarsa(world, { episodes = 3, trace = true, seed = 1 })
    end)
    helper.fail_each_allocation(function()
      rl.agent():train(world, { episodes = 1, steps = 1, seed = 1 })
      rl.agent():episode(simulator(world), { steps = 1, seed = 1 })
    end)
    helper.fail_each_allocation(function()
      rl.q_learning(rl.load("gambler", { goal = 20 }), { episodes = 3, seed = 1 }) -- so many actions have margins
    end)
  end)

  it("repeats in stock Lua", function()
    local output = helper.stock_lua([[
      local rl = require("moonlab").rl
      local function learn() return rl.q_learning(rl.load("taxi"), { episodes = 20, seed = 1 }).steps end
      print(learn() == learn(), rl.value_iteration(rl.load("textbook")):arrows())
    ]])
    assert.equal("true\t" .. TEXTBOOK_POLICY .. "\n", output)
  end)

  it("refuses junk in its native functions", function()
    for _, call in pairs(require("moonlab.native.rl")) do
      for _, junk in ipairs({ 3, {}, { start = { print }, roots = { 1 }, actions = 2 }, { epsilon = 1, roots = 1 } }) do
        assert.is_false((pcall(call, junk)))
      end
    end
  end)
end)

describe("rl.grid", function()
  it("reads a picture however it is typed", function()
    assert.equal("S . #\n. . G", tostring(rl.grid("\u{FEFF}\r\n\tS .\u{A0}#\r\n\r\n  ..G  ")))
  end)

  it("takes symbols of the user's own, and plans for cells that the start cannot reach", function()
    local world = rl.grid("S~★#.G", { move = -1, exits = { ["★"] = 10 }, rewards = { ["~"] = -3 } })
    local result = rl.value_iteration(world)
    assert.same({ 5, "→ → ★ # → G" }, { result:value({ 1, 1 }), result:arrows() })
  end)

  it("does not draw a hole in the colour of the goal", function()
    local picture = require("moonlab.plot").of(rl.grid("SHG", { exits = { H = 0, G = 0 } })).picture
    assert.are_not.equal((picture.cell(3, 1)), (picture.cell(2, 1)))
  end)

  it("names what is wrong with a picture", function()
    local messages = { ["S.\n.x"] = 'row 2, column 2 is "x"', ["S.\n."] = "row 2 has 1 cell", [""] = "has 0" }
    for picture, message in pairs(messages) do
      helper.raises(function()
        rl.grid(picture)
      end, message)
    end
  end)
end)
