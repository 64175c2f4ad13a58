-- The questions of "Q-learning". To mark your work: moonlab grade assignment.lua agent.lua

local FLOOR_AT_0 = "the search for the highest q starts at 0, but all of them can be negative"

---A grid as a world whose states are strings such as "2,3": the column and the row.
---@param picture string
---@param options table As rl.grid takes them.
---@return table world
local function grid_world(picture, options)
  local grid, actions, outcomes = rl.grid(picture, options), {}, {}
  local function name_of(cell)
    return cell[1] .. "," .. cell[2]
  end
  local world = { start = name_of(grid.start), states = {}, discount = grid.discount, picture = picture }
  for i, cell in ipairs(grid.states) do
    local state = name_of(cell)
    world.states[i], actions[state], outcomes[state] = state, grid.actions(cell), {}
    for _, action in ipairs(actions[state]) do
      outcomes[state][action] = grid.transitions(cell, action)
      for _, outcome in ipairs(outcomes[state][action]) do
        outcome[1] = name_of(outcome[1])
      end
    end
  end
  function world.actions(state)
    return actions[state]
  end
  function world.transitions(state, action)
    return outcomes[state][action]
  end
  return world
end

---The start is at the bottom left and the goal at the top right. No two walls or pits touch, so all is in reach.
---@return string picture
local function random_picture(width, height, obstacles)
  local rows = {}
  for y = 1, height do
    rows[y] = { ("."):rep(width):byte(1, -1) }
  end
  rows[height][1], rows[1][width] = ("SG"):byte(1, 2)
  local placed = { { 1, height }, { width, 1 } }
  for _ = 1, 200 do
    local x, y, free = math.random(width), math.random(height), #placed - 2 < #obstacles
    for _, other in ipairs(placed) do
      free = free and math.max(math.abs(x - other[1]), math.abs(y - other[2])) > 1
    end
    if free then
      rows[y][x], placed[#placed + 1] = obstacles:byte(#placed - 1), { x, y }
    end
  end
  for y, row in ipairs(rows) do
    rows[y] = string.char(table.unpack(row))
  end
  return table.concat(rows, "\n")
end

local function random_world(width, height, slip)
  local options = { slip = slip, move = -math.random(2, 6) / 100, discount = math.random(85, 95) / 100 }
  return grid_world(random_picture(width, height, "-#-#"), options)
end

local function values_after(world, options)
  local result, values = rl.value_iteration(world, options), {}
  for _, state in ipairs(world.states) do
    values[state] = result:value(state)
  end
  return values
end

local function check_planning(student, t, width, height)
  for _, slip in ipairs({ 0, 0.1 }) do
    local world = random_world(width, height, slip)
    t.part(0.5, function()
      for _, sweeps in ipairs({ 1, 2, 6 }) do
        local mistakes = {
          ["a sweep too many"] = values_after(world, { sweeps = sweeps + 1 }),
          ["the discount is left out"] = values_after(world, { sweeps = sweeps, discount = 1 }),
        }
        local hint = "A sweep must read only the values of the sweep before. The world:\n" .. world.picture
        local expected = values_after(world, { sweeps = sweeps })
        t.near(student.value_iteration(world, sweeps), expected, 1e-9, { hint = hint, mistakes = mistakes })
      end
    end)
  end
end

local ACTIONS = { "up", "right", "down", "left" }

---@param offset number Added to each q.
---@return table q
---@return string best
local function random_q(offset)
  local row, best = {}, nil
  for i, rank in ipairs(ga.random(ga.permutation(#ACTIONS))) do
    row[ACTIONS[i]], best = offset + rank / 4, rank == #ACTIONS and ACTIONS[i] or best
  end
  return { here = row }, best
end

local function check_greedy(student, t)
  for case = 1, 12 do
    local q, best = random_q(case <= 6 and 0 or -5)
    local answer = student.greedy(q, "here", ACTIONS)
    t.ok(answer == best, ("The best action is %s."):format(best), case > 6 and FLOOR_AT_0 or nil)
    if case > 6 then
      local untried = ACTIONS[math.random(#ACTIONS)]
      q.here[untried] = nil
      t.equal(student.greedy(q, "here", ACTIONS), untried, "An action that is not in q is worth 0.")
    end
  end
  t.ok(moonlab.set(ACTIONS):has(student.greedy({}, "here", ACTIONS)), "In a new state, any action will do.")
end

local function check_explore(student, t)
  for _, epsilon in ipairs({ 0, 1, math.random(20, 30) / 100 }) do
    local q, best = random_q(0)
    local trials, counts = epsilon == 0 and 30 or 300, { up = 0, right = 0, down = 0, left = 0 }
    for _ = 1, trials do
      local action = student.explore(q, "here", ACTIONS, epsilon)
      t.ok(counts[action], "That is none of the actions.")
      counts[action] = counts[action] + 1
    end
    local known = (epsilon == 0 and "epsilon is used as the chance to be greedy")
      or (counts[best] == 0 and "a random action may be the greedy one too")
    local message = ("The best action is %s. In %d calls you chose %s."):format(best, trials, moonlab.show(counts))
    for action, count in pairs(counts) do
      local chance = epsilon / #ACTIONS + (action == best and 1 - epsilon or 0)
      local slack = 5 * math.sqrt(trials * chance * (1 - chance))
      t.ok(math.abs(count - trials * chance) <= slack, message, known or nil)
    end
  end
end

---Asks for steps of one of moonlab's own runs: the first ones, and those that look ahead to something.
local function check_update(student, t, width, height)
  local world, rate, q, asked = random_world(width, height, 0.1), math.random(2, 4) / 10, {}, 0
  local run = rl.q_learning(world, { episodes = 15, steps = 40, rate = rate, epsilon = 0.7, trace = true })
  for i, event in ipairs(run.trace) do
    local future = event.kind == "update" and event.target - event.reward
    local new_actions = future and world.actions(event.new_state)
    if future and (i < 3 or #new_actions == 0 or (future ~= 0 and asked < 60)) then
      local step = { state = event.state, action = event.action, reward = event.reward, new_state = event.new_state }
      local near = moonlab.copy({ [event.state] = q[event.state], [event.new_state] = q[event.new_state] })
      step.new_actions, asked = new_actions, asked + 1
      student.update(near, step, rate, world.discount)
      local changed = (t.changed(near) or near)[event.state]
      local got = type(changed) == "table" and changed[event.action] or 0
      local mistakes = {
        ["the discount is left out"] = event.after + rate * future * (1 / world.discount - 1),
        ["the old q is not taken from the target"] = event.after + rate * event.before,
        [future < 0 and FLOOR_AT_0 or "the new state's value is left out"] = event.after - rate * future,
      }
      t.ok(got ~= -math.huge, "The new q is -inf.", "a state with no actions must be worth 0")
      local hint = ("That is q[%q].%s after the call."):format(event.state, event.action)
      t.near(got, event.after, 1e-9, { hint = hint, mistakes = mistakes })
    end
    if future then
      q[event.state] = q[event.state] or {}
      q[event.state][event.action] = event.after
    end
  end
end

---The world without its model. It can only be lived in: from the start, or from where the last step led.
---@return table simulator
---@return { steps: integer, ends: integer, tried: table<string, integer> } counts
local function simulator_of(world, most_steps, t)
  local counts, here = { steps = 0, ends = 0, tried = {} }, world.start
  local simulator = { start = world.start, discount = world.discount, actions = world.actions }
  function simulator.step(state, action)
    local lost = ("You step from %s, but you are at %s."):format(moonlab.show(state), here)
    t.ok(state == here or state == world.start, lost)
    t.ok(moonlab.set(world.actions(state)):has(action), moonlab.show(action) .. " is no action at " .. state)
    t.ok(counts.steps < most_steps, ("You took over %d steps."):format(most_steps))
    local outcomes, left, drawn = world.transitions(state, action), math.random(), 1
    while drawn < #outcomes and left >= outcomes[drawn][2] do
      left, drawn = left - outcomes[drawn][2], drawn + 1
    end
    here, counts.steps, counts.tried[action] = outcomes[drawn][1], counts.steps + 1, (counts.tried[action] or 0) + 1
    counts.ends = counts.ends + (#world.actions(here) == 0 and 1 or 0)
    return here, outcomes[drawn][3]
  end
  return simulator, counts
end

---A path leads to a ledge, from which one can step down or jump.
local function ledge_world()
  local prize, fall = math.random(2, 9), -math.random(20, 40)
  local moves = {
    path = { walk = { "ledge", 1, -1 } },
    ledge = { descend = { "home", 1, prize }, jump = { "hospital", 1, fall } },
  }
  local actions = { path = { "walk" }, ledge = { "jump", "descend" } }
  return {
    start = "path",
    discount = math.random(5, 9) / 10,
    about = "The world, with each step's new state, probability and reward: " .. moonlab.show(moves),
    actions = function(state)
      return actions[state] or {}
    end,
    transitions = function(state, action)
      return { moves[state][action] }
    end,
  }
end

local function check_learn(student, t)
  local world = ledge_world()
  local best = rl.value_iteration(world)
  local simulator, counts = simulator_of(world, 2000, t)
  local q = student.learn(simulator, { episodes = 250, rate = 0.25, epsilon = 0.5 })
  t.equal(counts.ends, 250, "That is the number of episodes.")
  t.ok(type(q) == "table" and type(q.path) == "table" and type(q.ledge) == "table", "Return the table q.")
  t.near(q.ledge, { descend = best:q("ledge", "descend"), jump = best:q("ledge", "jump") }, 0.01, world.about)
  local cautious = type(q.path.walk) == "number" and q.path.walk < best:q("path", "walk") - 0.01
  t.near(q.path.walk, best:q("path", "walk"), 0.01, {
    hint = "That is q.path.walk. " .. world.about,
    mistakes = cautious and { ["it looks ahead to the action taken, not the best: that is SARSA"] = q.path.walk }
      or nil,
  })
  local message = ("It jumped in %d of 250 episodes. With this epsilon, that should be about 62."):format(
    counts.tried.jump
  )
  t.ok(math.abs(counts.tried.jump - 63) < 35, message)
  q = student.learn(simulator, { episodes = 1, rate = 0.25, epsilon = 0 })
  t.near(q.path.walk, -0.25, 1e-9, "That is q.path.walk after one episode, from an empty q.")
end

local STEPS = 4000

local function check_master(student, t)
  local world = grid_world(random_picture(5, 4, "-##"), { slip = 0.1, move = -0.04, discount = 0.95 })
  local policy = student.master(simulator_of(world, STEPS, t), STEPS)
  t.ok(type(policy) == "table", "Return a table with an action for each state.")
  local obedient = { start = world.start, discount = world.discount, transitions = world.transitions }
  function obedient.actions(state)
    local actions = world.actions(state)
    return { moonlab.set(actions):has(policy[state] or "") and policy[state] or actions[#actions] }
  end
  local lost = rl.value_iteration(world):value(world.start) - rl.value_iteration(obedient):value(world.start)
  local tiers = { { at_most = 0.15, credit = 1 }, { at_most = 0.25, credit = 0.5 } }
  t.tiers(math.max(0, lost), tiers, "Value lost at the start, against the best policy")
end

local function on_grids(check, width, height)
  return function(student, t)
    check(student, t, width, height)
  end
end

return {
  title = "Q-learning",
  submission = "agent.lua",
  withhold = { "rl", "search", "minimax" },
  work = 1e8,
  seconds = 20,
  questions = {
    { name = "value iteration", points = 2, check = on_grids(check_planning, 4, 2) },
    { name = "greedy", check = check_greedy },
    { name = "explore", check = check_explore },
    { name = "update", points = 2, check = on_grids(check_update, 3, 2) },
    { name = "learn", points = 2, check = check_learn },
    { name = "a slippery world", points = 2, check = check_master },
    -- BEGIN HIDDEN
    { name = "value iteration, in other worlds", points = 2, hidden = true, check = on_grids(check_planning, 5, 4) },
    { name = "greedy, with other values", hidden = true, check = check_greedy },
    { name = "explore, with other values", hidden = true, check = check_explore },
    { name = "update, on other steps", points = 2, hidden = true, check = on_grids(check_update, 4, 3) },
    { name = "learn, in another world", points = 2, hidden = true, check = check_learn },
    { name = "another slippery world", points = 2, hidden = true, check = check_master },
    -- END HIDDEN
  },
}
