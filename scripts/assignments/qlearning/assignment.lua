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
      rows[y][x] = obstacles:byte(#placed - 1)
      table.insert(placed, { x, y })
    end
  end
  for y, row in ipairs(rows) do
    rows[y] = string.char(table.unpack(row))
  end
  return table.concat(rows, "\n")
end

local function random_world(width, height, slip)
  -- A slippery world never has the discount of a firm one, so no fixed discount fits both.
  local discount = (slip > 0 and math.random(91, 95) or math.random(85, 90)) / 100
  local options = { slip = slip, move = -math.random(2, 6) / 100, discount = discount }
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

---Whether it gives one answer, whichever of the negative values is the highest.
local function ignores_negatives(student)
  local answers = moonlab.set()
  for _, best in ipairs(ACTIONS) do
    local row = { up = -3, right = -3, down = -3, left = -3 }
    row[best] = -1
    answers:add(student.greedy({ here = row }, "here", ACTIONS) or "nothing")
  end
  return #answers == 1
end

local function check_greedy(student, t)
  local has_floor = ignores_negatives(student)
  for case = 1, 16 do
    local q, best = random_q(case <= 8 and 0 or -5)
    local answer = student.greedy(q, "here", ACTIONS)
    t.ok(answer == best, ("The best action is %s."):format(best), case > 8 and has_floor and FLOOR_AT_0)
    if case > 8 then
      local untried = ACTIONS[case % #ACTIONS + 1]
      q.here[untried] = nil
      t.equal(student.greedy(q, "here", ACTIONS), untried, "An action that is not in q is worth 0.")
    end
  end
  t.ok(moonlab.set(ACTIONS):has(student.greedy({}, "here", ACTIONS)), "In a new state, any action will do.")
end

---Whether a count is what chance could give. A sound answer fails this about once in a million times.
local function is_likely(count, trials, chance)
  return math.abs(count - trials * chance) <= 5 * math.sqrt(trials * chance * (1 - chance))
end

local function check_explore(student, t)
  local q, best = random_q(0)
  local runs = { { epsilon = 0, trials = 100 }, { epsilon = 1, trials = 200 }, { epsilon = 0.4, trials = 400 } }
  for _, run in ipairs(runs) do
    run.counts = { up = 0, right = 0, down = 0, left = 0 }
    for _ = 1, run.trials do
      local action = student.explore(q, "here", ACTIONS, run.epsilon)
      t.ok(run.counts[action], "That is none of the actions.")
      run.counts[action] = run.counts[action] + 1
    end
  end
  local never, always, known = runs[1], runs[2], nil
  if is_likely(never.counts[best], never.trials, 1 / #ACTIONS) and always.counts[best] == always.trials then
    known = "epsilon is used as the chance to be greedy"
  elseif never.counts[best] == never.trials and always.counts[best] == 0 then
    known = "a random action may be the greedy one too"
  end
  for _, run in ipairs(runs) do
    local message = "The best action is %s. In %d calls with an epsilon of %g, you chose %s."
    for action, count in pairs(run.counts) do
      local chance = run.epsilon / #ACTIONS + (action == best and 1 - run.epsilon or 0)
      local shown = message:format(best, run.trials, run.epsilon, moonlab.show(run.counts))
      t.ok(is_likely(count, run.trials, chance), shown, known)
    end
  end
end

---Asks for steps of one of moonlab's own runs: the first ones, and those that look ahead to something.
local function check_steps(student, t, world, rate)
  local q, asked = {}, 0
  local run = rl.q_learning(world, { episodes = 15, steps = 40, rate = rate, epsilon = 0.7, trace = true })
  for i, event in ipairs(run.trace) do
    local future = event.kind == "update" and event.target - event.reward
    local new_actions = future and world.actions(event.new_state)
    if future and (i < 3 or #new_actions == 0 or (future ~= 0 and asked < 40)) then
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

local function check_update(student, t, width, height)
  check_steps(student, t, random_world(width, height, 0.1), math.random(2, 4) / 10)
  check_steps(student, t, random_world(width, height, 0), math.random(6, 8) / 10)
end

---The world without its model. It can only be lived in: from the start, or from where the last step led.
---@return table simulator
---@return { steps: integer, ends: integer, tried: table<string, integer> } counts
local function simulator_of(world, most_steps, t)
  local counts, here = { steps = 0, ends = 0, tried = {} }, world.start
  local simulator = { start = world.start, discount = world.discount, actions = world.actions }
  function simulator.step(state, action)
    if state ~= here and state ~= world.start then
      t.fail(("You step from %s, but you are at %s."):format(moonlab.show(state), here))
    elseif not world.transitions(state, action) then
      t.fail(moonlab.show(action) .. " is no action at " .. state)
    elseif counts.steps >= most_steps then
      t.fail(("You took over %d steps."):format(most_steps))
    end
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

---A path and a lane lead to a ledge, from which one can step down or jump.
local function ledge_world(discount)
  local prize, fall = math.random(2, 9), -math.random(20, 40)
  local moves = {
    path = { walk = { "lane", 1, -1 } },
    lane = { walk = { "ledge", 1, 0 } },
    ledge = { descend = { "home", 1, prize }, jump = { "hospital", 1, fall } },
  }
  local actions = { path = { "walk" }, lane = { "walk" }, ledge = { "jump", "descend" } }
  return {
    start = "path",
    discount = discount,
    about = "The world, with each step's new state, probability and reward: " .. moonlab.show(moves),
    actions = function(state)
      return actions[state] or {}
    end,
    transitions = function(state, action)
      local move = (moves[state] or {})[action]
      return move and { move }
    end,
  }
end

---@return table q
---@return integer jumps
local function learned(student, t, world, settings)
  local simulator, counts = simulator_of(world, 2000, t)
  local q = student.learn(simulator, settings)
  t.equal(counts.ends, settings.episodes, "That is the number of episodes.")
  t.ok(type(q) == "table" and type(q.path) == "table", "Return the table q.")
  return q, counts.tried.jump or 0
end

local function check_learn(student, t)
  local world = ledge_world(math.random(5, 6) / 10)
  for _, rate in ipairs({ 0.25, 0.75 }) do
    local q = learned(student, t, world, { episodes = 1, rate = rate, epsilon = 0 })
    t.near(q.path.walk, -rate, 1e-9, "That is q.path.walk after one episode, from an empty q.")
  end
  local q, jumps = learned(student, t, world, { episodes = 80, rate = 0.5, epsilon = 0 })
  t.ok(jumps <= 1, ("It jumped in %d of 80 episodes. With an epsilon of 0, one fall should be enough."):format(jumps))
  t.near(q.path.walk, rl.value_iteration(world):q("path", "walk"), 0.01, "That is q.path.walk. " .. world.about)

  -- Without exploring it learns the right values. If they are lower now, then it learns from its exploring.
  world = ledge_world(math.random(8, 9) / 10)
  local best = rl.value_iteration(world)
  q, jumps = learned(student, t, world, { episodes = 200, rate = 0.3, epsilon = 0.8 })
  local message = ("It jumped in %d of 200 episodes. With this epsilon, that should be about 80."):format(jumps)
  t.ok(is_likely(jumps, 200, 0.4), message)
  t.near(q.ledge, { descend = best:q("ledge", "descend"), jump = best:q("ledge", "jump") }, 0.01, world.about)
  local cautious = type(q.path.walk) == "number" and q.path.walk < best:q("path", "walk") - 1
  t.near(q.path.walk, best:q("path", "walk"), 0.01, {
    hint = "That is q.path.walk. " .. world.about,
    mistakes = cautious and { ["it looks ahead to the action taken, not the best: that is SARSA"] = q.path.walk } or {},
  })
end

local STEPS, MOST_LOST = 4000, 0.25

---@param policy table<string, string>
---@return number lost The value at the start, against the best policy's.
local function value_lost(world, policy)
  local obedient = { start = world.start, discount = world.discount, transitions = world.transitions }
  function obedient.actions(state)
    local actions = world.actions(state)
    return { moonlab.set(actions):has(policy[state] or "") and policy[state] or actions[#actions] }
  end
  return math.max(0, rl.value_iteration(world):value(world.start) - rl.value_iteration(obedient):value(world.start))
end

---A world in which following the edges to the goal, which takes no learning, earns nothing.
local function telling_world(width, height)
  while true do
    local world = grid_world(random_picture(width, height, "-##"), { slip = 0.1, move = -0.04, discount = 0.95 })
    local up_first, right_first = {}, {}
    for _, state in ipairs(world.states) do
      up_first[state] = state:find(",1$") and "right" or "up"
      right_first[state] = state:find("^" .. width .. ",") and "up" or "right"
    end
    if value_lost(world, up_first) > MOST_LOST and value_lost(world, right_first) > MOST_LOST then
      return world
    end
  end
end

local function check_master(student, t)
  local tiers = { { at_most = 0.15, credit = 1 }, { at_most = MOST_LOST, credit = 0.5 } }
  t.best_of(3, function()
    local world = telling_world(5, 4)
    local policy = student.master(simulator_of(world, STEPS, t), STEPS)
    t.ok(type(policy) == "table", "Return a table with an action for each state.")
    return value_lost(world, policy)
  end, tiers, "Value lost at the start, against the best policy")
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
    { name = "a slippery world", points = 2, work = 3e8, check = check_master },
    -- BEGIN HIDDEN
    { name = "value iteration, in other worlds", points = 2, hidden = true, check = on_grids(check_planning, 5, 4) },
    { name = "greedy, with other values", hidden = true, check = check_greedy },
    { name = "explore, with other values", hidden = true, check = check_explore },
    { name = "update, on other steps", points = 2, hidden = true, check = on_grids(check_update, 4, 3) },
    { name = "learn, in another world", points = 2, hidden = true, check = check_learn },
    { name = "another slippery world", points = 2, hidden = true, work = 3e8, check = check_master },
    -- END HIDDEN
  },
}
