local helper = require("support.helper")
local options = require("moonlab.support.options")
local plot = require("moonlab.plot")
local rl = require("moonlab.rl")

local COINS = { 0.2, 0.7, 0.5 }

-- The ten-armed testbed of Sutton and Barto.
local function testbed(shift)
  return function()
    local arms = {}
    for i = 1, 10 do
      local normal = math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
      arms[i] = { mean = shift + normal }
    end
    return arms
  end
end

local function late(field, arms, settings)
  local history, sum = rl.bandit(arms, options.merge({ runs = 1000, seed = 1 }, settings)).history, 0
  for pull = 951, 1000 do
    sum = sum + history[pull][field]
  end
  return sum / 50
end

describe("a bandit", function()
  it("gives the figures of Sutton and Barto's testbed", function()
    assert.near(0.80, late("best", testbed(0), { epsilon = 0.1 }), 0.04)
    assert.near(0.35, late("best", testbed(0), { epsilon = 0 }), 0.05)
    assert.near(0.85, late("best", testbed(0), { epsilon = 0, initial = 5, rate = 0.1 }), 0.04)
    assert.near(1.48, late("reward", testbed(0), { method = "ucb", confidence = 2 }), 0.07)
    assert.near(0.84, late("best", testbed(4), { method = "gradient" }), 0.04)
  end)

  it("finds the best arm by every method, and counts its regret", function()
    for _, method in ipairs({ "epsilon", "ucb", "thompson", "gradient" }) do
      local result = rl.bandit(COINS, { method = method, pulls = 30001, seed = 1 })
      assert.same({ 2, 30001, 30001 }, { result.best, result.pulls, result.history[#result.history].pull })
      assert.near(0.7, result.arms[2].estimate, 0.02)
      assert.near(0.5 * result.arms[1].pulls + 0.2 * result.arms[3].pulls, result.regret, 1e-6)
      assert.is_true(#result.history <= 2000)
    end
  end)

  it("has a regret that grows like a logarithm by UCB and Thompson sampling, and evenly by epsilon", function()
    local function growth(arms, method)
      local function regret(pulls)
        return rl.bandit(arms, { method = method, pulls = pulls, runs = 30, seed = 1 }).regret
      end
      return regret(20000) / regret(2000)
    end
    assert.is_true(growth(COINS, "ucb") < 2.5 and growth(COINS, "thompson") < 2.5 and growth(COINS, "epsilon") > 6)
    assert.is_true(growth({ { mean = 500, deviation = 100 }, { mean = 560, deviation = 100 } }, "thompson") < 2.5)
  end)

  it("follows an arm of one's own that changes, with a rate", function()
    local function fading(pull)
      return pull <= 500 and 10 or 0
    end
    local result = rl.bandit({ fading, 1 }, { rate = 0.2, seed = 1 })
    assert.near(0, result.arms[1].estimate, 0.01)
    assert.same({}, { result.regret, result.arms[1].mean, result.history[1].best })
  end)

  it("shows each pull, and stops for its callback", function()
    local seen = {}
    local function callback(pull)
      table.insert(seen, pull)
      return pull.pull == 6
    end
    local result = rl.bandit(COINS, { method = "ucb", trace = true, callback = callback, seed = 1 })
    assert.same({ "done", "callback", 6 }, { result.status, result.reason, result.pulls })
    for i, event in ipairs(result.trace) do
      assert.same({ run = 1, pull = i, arm = event.arm, reward = event.reward }, seen[i])
      assert.near(event.before + (event.reward - event.before) / event.count, event.after, 1e-12)
    end
    assert.matches("pull +arm +reward +its pulls", result:table())
    for _, settings in ipairs({ {}, { view = "progress" }, { view = "best" }, { view = "arms" }, { step = 2 } }) do
      assert.matches(settings.view == "arms" and "true mean" or "pull", tostring(plot.of(result, settings)))
    end
  end)

  it("says when its last run was cut short", function()
    local function callback(pull)
      return pull.run == 3 and pull.pull == 5
    end
    local stopped = rl.bandit(COINS, { pulls = 20, runs = 4, callback = callback })
    assert.matches("20 pulls in each of 3 runs but the last, which had 5.", tostring(stopped), 1, true)
    assert.matches("20 pulls in each of 4 runs.", tostring(rl.bandit(COINS, { pulls = 20, runs = 4 })), 1, true)
  end)

  it("explains mistakes", function()
    local cases = {
      { {}, {}, "a list such as { 0.2, 0.5 }" },
      { { 0.5, 3 }, {}, "arm 2 is 3" },
      { { { mean = 1, deviaton = 2 } }, {}, '"deviation"?' },
      { { function() end }, {}, "arm 1 returned nil" },
      { function() return 4 end, {}, "got 4" },
      { COINS, { method = "ucb", epsilon = 0.1 }, '"ucb" has no use for epsilon' },
      { COINS, { epsilon = math.sqrt }, "epsilon(2) returned 1.41" },
      { { function(pull) return (-1) ^ pull * 1e308 end }, {}, "too large" },
    }
    for _, case in ipairs(cases) do
      helper.raises(function()
        rl.bandit(case[1], case[2])
      end, case[3])
    end
  end)
end)
