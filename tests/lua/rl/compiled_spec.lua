-- Compiled rules give what interpreted rules give.
local forcing = require("lua.compiler.forcing")
local helper = require("support.helper")
local options = require("moonlab.support.options")
local rl = require("moonlab.rl")

local MOVES = { up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 } }

local function room(size)
  return {
    start = { x = 1, y = 1 },
    discount = 0.95,
    actions = function(state)
      return state.x == size and state.y == size and {} or { "up", "down", "left", "right" }
    end,
    step = function(state, action)
      state.x = math.min(size, math.max(1, state.x + MOVES[action][1]))
      state.y = math.min(size, math.max(1, state.y + MOVES[action][2]))
      return state, state.x == 2 and -1 or -0.1, state.x == 1 and state.y == size
    end,
  }
end

local function essence(result)
  local learnt = { result.states, result.values, result.weights }
  return { learnt, result.history, result.trace, tostring(result), math.random(0) }
end

-- Gives the compiled result.
local function compare(method, world, settings)
  local results, essences = {}, {}
  for i, compile in ipairs({ false, true }) do
    moonlab.seed(1)
    results[i] = rl[method](world, options.merge(settings, { compile = compile }))
    essences[i] = essence(results[i])
  end
  assert.same(essences[1], essences[2])
  assert.same({ false, "compile is false" }, { results[1].compiled, results[1].why })
  return results[2]
end

local function compiles(method, world, settings)
  local result = compare(method, world, settings)
  assert.is_true(result.compiled, result.why)
  return result
end

describe("a compiled world", function()
  it("is a simulator that changes its state, for every method", function()
    local world = room(5)
    compiles("q_learning", world, { episodes = 50, trace = true })
    compiles("sarsa", world, { episodes = 50 })
    compiles("value_iteration", world, { samples = 2 })
  end)

  it("is a model", function()
    compiles("policy_iteration", rl.load("textbook"), { trace = true })
    compiles("q_learning", rl.load("textbook"), { episodes = 50 })
    compiles("value_iteration", rl.load("pantry"), {})
  end)

  it("has features, or a net's inputs", function()
    local function features(state, action)
      return { bias = 1, x = state.x + MOVES[action][1], y = state.y + MOVES[action][2], is_low = state.y > 2 }
    end
    local function inputs(state)
      return { state.x / 5, state.y / 5, state.x == 2 }
    end
    compiles("sarsa", room(5), { episodes = 50, features = features, trace = true })
    compiles("dqn", room(5), { episodes = 20, inputs = inputs, hidden = { 8 }, trace = true })
  end)

  it("sees what a callback or a schedule changes", function()
    local terms = { pay = 0 }
    local world = {
      start = 1,
      actions = function(state)
        return state == 1 and { "go" } or {}
      end,
      step = function()
        return 2, terms.pay
      end,
    }
    local function raise_pay()
      terms.pay = terms.pay + 1
      return 0
    end
    for hook, first in pairs({ callback = 0, epsilon = 1 }) do
      terms.pay = 0
      local history = rl.q_learning(world, { episodes = 4, compile = true, [hook] = raise_pay }).history
      for episode = 1, 4 do
        assert.equal(first + episode - 1, history[episode].reward)
      end
    end
  end)

  it("draws random numbers", function()
    compiles("dqn", rl.load("cartpole"), { episodes = 10, hidden = { 8 } })
  end)

  it("counts and keeps a diary, wherever it is taken up and dropped", function()
    for _, keeps_diary in ipairs({ false, true }) do
      local count, diary
      local function tally(state)
        count = count + 1
        return state + math.random(2), -count, state > 3
      end
      local function write(state, action)
        diary[#diary + 1] = { state, action }
        return tally(state)
      end
      local world = { start = 1, actions = load("return { 'a', 'b' }"), step = keeps_diary and write or tally }
      for _, has_callback in ipairs({ false, true }) do
        forcing.same_at_every_call(has_callback and 2 or 8, function(compile)
          local seen = {}
          count, diary = 0, {}
          local function callback()
            table.insert(seen, { count, #diary })
          end
          local settings = { episodes = 3, compile = compile, callback = has_callback and callback or nil }
          local result = rl.q_learning(world, settings)
          return { history = result.history, values = result.values, why = result.why }, { count, diary, seen }
        end)
      end
    end
  end)

  it("counts a call once when its features are refused", function()
    local count = 0
    local function features()
      count = count + 1
      return { 1 / (5 - count) }
    end
    helper.raises(function()
      rl.sarsa(room(5), { features = features, compile = true })
    end, "finite numbers")
    assert.equal(5, count)
  end)

  it("keeps the metatables of states and of actions", function()
    local Walker, Stride = { __index = { done = load("return (...).at >= 6") } }, { __index = { by = 2 } }
    local result = compiles("q_learning", {
      start = setmetatable({ at = 0 }, Walker),
      actions = function(state)
        return state:done() and {} or { { by = 1 }, setmetatable({}, Stride) }
      end,
      step = function(state, action)
        state.at = state.at + action.by
        return state, -1
      end,
    }, { episodes = 300 })
    assert.near(-3, result:value({ at = 0 }), 1e-3)
  end)

  it("leaves a fault deep in a run to the interpreter's words", function()
    local faults = {
      { "0 / 0, 0", "new_state is" },
      { "1, 1 / 0", "a finite reward" },
      { "1, 0, 'yes'", "perhaps true to end" },
      { "nil, 0", "new_state is nil" },
      { "error('broken')", "broken" },
    }
    for _, fault in ipairs(faults) do
      local step = load("local state = ... if state < 30 then return state + 1, 0 end return " .. fault[1])
      local world, messages = { start = 1, actions = load("return { 1 }"), step = step }, {}
      for i, compile in ipairs({ false, true }) do
        messages[i] = helper.raises(function()
          rl.q_learning(world, { compile = compile })
        end, fault[2])
      end
      assert.equal(messages[1], messages[2])
    end
  end)

  it("takes over in the middle of a run, by default", function()
    helper.skip_without_compiler(pending)
    local world, deadline = room(7), moonlab.clock() + 60
    local result
    repeat
      result = rl.q_learning(world, { episodes = 5000, seed = 1 })
    until result.compiled or moonlab.clock() > deadline
    assert.is_true(result.compiled, result.why)
    local interpreted = rl.q_learning(world, { episodes = 5000, seed = 1, compile = false })
    assert.is_true(moonlab.equal({ interpreted.values, interpreted.history }, { result.values, result.history }))
  end)
end)
