-- Both planners against values that are known, or found by trying every policy.
local core = require("moonlab.native.core")
local rl = require("moonlab.rl")

local PLANNERS = { rl.value_iteration, rl.policy_iteration }

-- `moves[state][action]` lists the outcomes. A state that is left out ends the episode.
local function world_of(moves, discount)
  local states = {}
  for state in core.pairs(moves) do
    table.insert(states, state)
  end
  return {
    start = states[1],
    states = states,
    discount = discount,
    actions = function(state)
      local actions = {}
      for action in core.pairs(moves[state] or {}) do
        table.insert(actions, action)
      end
      return actions
    end,
    transitions = function(state, action)
      return moves[state][action]
    end,
  }
end

local function to(state, reward)
  return { { state, 1, reward } }
end

local function check(moves, discount, state, value, action)
  for _, plan in ipairs(PLANNERS) do
    local result = plan(world_of(moves, discount))
    assert.same({ true, "done" }, { result.converged, result.status })
    assert.near(value, result:value(state), 1e-9)
    assert.equal(action, result:action(state))
    assert.near(value, result:q(state, action), 1e-9)
  end
end

describe("planning with no discount", function()
  it("is not fooled by a reward that must be paid back", function()
    local moves = { a = { wait = to("a", 0), quit = to("out", 0.5), borrow = to("b", 1) }, b = { pay = to("out", -2) } }
    check(moves, 1, "a", 0.5, "quit")
    local result = rl.value_iteration(world_of(moves, 1), { trace = true })
    assert.matches("\n *1 +2 +1 +%-2\n.*\nsolved +0.5 +0.5 +%-2$", result:table())
    moves.a.quit = to("out", -0.5)
    check(moves, 1, "a", 0, "wait")
  end)

  it("waits for an end that is very unlikely", function()
    for _, chance in ipairs({ 1e-6, 1e-12, 1e-30 }) do
      local try = { { "a", 1 - chance, 0 }, { "out", chance, 1e-4 } }
      check({ a = { try = try } }, 1, "a", 1e-4, "try")
      check({ a = { idle = to("a", 0), quit = to("out", 9e-5), try = try } }, 1, "a", 1e-4, "try")
    end
    local round_trip = { { "b", 1 - 1e-9, 0 }, { "out", 1e-9, 1.001 } }
    check({ a = { quit = to("out", 1), try = round_trip }, b = { back = to("a", 0) } }, 1, "a", 1.001, "try")
  end)

  it("leaves a loop whose rewards cancel, unless staying would be better", function()
    local moves = { a = { go = to("b", 0.1), quit = to("out", 0.5) }, b = { go = to("c", 0.2) } }
    moves.c, moves.d = { go = to("d", -0.3) }, { go = to("a", 0) }
    check(moves, 1, "a", 0.5, "quit")
    moves.a.quit = to("out", -5)
    for _, plan in ipairs(PLANNERS) do
      local result = plan(world_of(moves, 1), { sweeps = math.huge })
      assert.same({ false, true, "limit" }, { result.converged, result.has_no_sum, result.status })
    end
  end)

  it("does not take a tiny endless reward for none", function()
    for _, plan in ipairs(PLANNERS) do
      assert.is_false(plan(world_of({ a = { stay = to("a", 1e-12), quit = to("out", 1) } }), { sweeps = 50 }).converged)
    end
  end)

  it("solves a long fair walk, in which sweeps would crawl", function()
    local moves = {}
    for place = 1, 1999 do
      moves[place] = { bet = { { place - 1, 0.5, 0 }, { place + 1, 0.5, place == 1999 and 1 or 0 } } }
    end
    check(moves, 1, 500, 0.25, "bet")
  end)

  it("solves a large tangled world, in which elimination would fill in", function()
    local random, moves = core.generator(1), {}
    for state = 1, 3000 do
      local onward = { { random(3000), 0.45, 0 }, { random(3000), 0.45, 0 }, { "out", 0.1, 2 } }
      moves[state] = { idle = to(state, 0), on = onward, quit = to("out", 1) }
    end
    check(moves, 1, 1, 2, "on")
  end)

  it("gives the values of so many steps when the sweeps are limited", function()
    local result = rl.value_iteration(world_of({ a = { stay = to("a", 1) } }), { sweeps = 7 })
    assert.same({ 7, "limit", "sweeps" }, { result:value("a"), result.status, result.reason })
  end)
end)

describe("planning with a discount near 1", function()
  it("finds a small value beside a large one", function()
    local discount = 1 - 2 ^ -40
    local moves = { a = { stay = to("a", 2 ^ -41), quit = to("out", 0.25) }, b = { go = to("out", 1e9) } }
    check(moves, discount, "a", 0.5, "stay")
  end)
end)

local STATES = 4

local function random_moves(seed)
  local random, moves = core.generator(seed), {}
  local function reward()
    return random() < 0.55 and 0 or random(-4, 2) / 2
  end
  for state = 1, STATES do
    moves[state] = {}
    for action = 1, random(3) do
      local share = random(1, 3) / 4
      local split = { { random(STATES + 1), share, reward() }, { random(STATES + 1), 1 - share, reward() } }
      moves[state][action] = random() < 0.6 and to(random(STATES + 1), reward()) or split
    end
  end
  return moves
end

-- Gauss-Jordan elimination. `measure` is applied to each expected reward.
local function values_of(moves, policy, discount, measure)
  local rows = {}
  for state = 1, STATES do
    local row, reward = { 0, 0, 0, 0, 0 }, 0
    row[state] = 1
    for _, outcome in ipairs(moves[state][policy[state]]) do
      row[outcome[1]] = row[outcome[1]] - discount * outcome[2]
      reward = reward + outcome[2] * outcome[3]
    end
    row[STATES + 1], rows[state] = measure and measure(reward) or reward, row
  end
  local values = {}
  for pivot = 1, STATES do
    for other = 1, STATES do
      local factor = other == pivot and 0 or rows[other][pivot] / rows[pivot][pivot]
      for column = 1, STATES + 1 do
        rows[other][column] = rows[other][column] - factor * rows[pivot][column]
      end
    end
  end
  for state = 1, STATES do
    values[state] = rows[state][STATES + 1] / rows[state][state]
  end
  return values
end

local function every_policy(moves)
  local policies = { {} }
  for state = 1, STATES do
    local longer = {}
    for _, policy in ipairs(policies) do
      for action = 1, #moves[state] do
        table.insert(longer, table.move(policy, 1, state - 1, 1, { [state] = action }))
      end
    end
    policies = longer
  end
  return policies
end

local function are_near(first, second, slack)
  for state = 1, STATES do
    if math.abs(first[state] - second[state]) > slack then
      return false
    end
  end
  return true
end

-- The best values, and whether a policy earns them with rewards that come to an end.
local function solve(moves, discount, slack)
  local best, policies = { -math.huge, -math.huge, -math.huge, -math.huge }, every_policy(moves)
  for _, policy in ipairs(policies) do
    for state, value in ipairs(values_of(moves, policy, discount)) do
      best[state] = math.max(best[state], value)
    end
  end
  for _, policy in ipairs(policies) do
    local sizes = values_of(moves, policy, discount, math.abs)
    if math.max(table.unpack(sizes)) < 1e5 and are_near(best, values_of(moves, policy, discount), slack) then
      return best, true
    end
  end
  return best, false
end

describe("on random worlds with free loops", function()
  for _, discount in ipairs({ 0.5, 0.999, 1 }) do
    it("both planners match the best of all policies at the discount " .. discount, function()
      -- Values with no discount are the limits of those with one.
      local nearby, slack, solved = math.min(discount, 1 - 2 ^ -30), discount < 1 and 2e-9 or 1e-4, 0
      for seed = 1, 300 do
        local moves = random_moves(seed)
        local best, has_sum = solve(moves, nearby, slack)
        for _, plan in ipairs(PLANNERS) do
          local result = plan(world_of(moves, discount), { sweeps = not has_sum and 200 or nil })
          local values, policy = {}, {}
          assert.equal(has_sum, result.converged, "seed " .. seed)
          for state = 1, STATES do
            values[state], policy[state] = result:value(state), result:action(state)
          end
          if has_sum then
            assert.is_true(are_near(best, values, slack), "the values, with seed " .. seed)
            assert.is_true(are_near(best, values_of(moves, policy, nearby), slack), "the policy, with seed " .. seed)
            solved = solved + 1
          end
        end
      end
      assert.is_true(solved > 300)
    end)
  end
end)
