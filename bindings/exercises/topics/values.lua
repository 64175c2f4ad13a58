-- Two sweeps of value iteration, in a world of three states.
local rl = require("moonlab.rl")
local text = require("moonlab.support.text")

local STATES, ACTIONS, END, DISCOUNT, SWEEPS = { "A", "B", "C" }, { "walk", "jump" }, "end", 0.5, 2

---Walking is sure to lead on. A jump skips a state, or with the same chance falls back.
---@param random moonlab.exercises.Random
---@return table<string, table<string, any[][]>> outcomes By state and action.
local function draw_outcomes(random)
  local outcomes = {}
  for i, state in ipairs(STATES) do
    local walk = { { STATES[i + 1] or END, 1, 2 * random(-1, 5) } }
    local success = { STATES[i + 2] or END, 0.5, 4 * random(0, 4) }
    outcomes[state] = { walk = walk, jump = { success, { STATES[random(i)], 0.5, 4 * random(-2, 0) } } }
  end
  return outcomes
end

---@param outcomes any[][]
---@param values table<string, number>
---@return number q
---@return string working
local function work_out(outcomes, values)
  local q, terms = 0, {}
  for i, outcome in ipairs(outcomes) do
    local later = values[outcome[1]] or 0
    q = q + outcome[2] * (outcome[3] + DISCOUNT * later)
    terms[i] = ("%g × (%g + %g × %g)"):format(outcome[2], outcome[3], DISCOUNT, later)
  end
  return q, table.concat(terms, " + ")
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local outcomes, model = draw_outcomes(random), {}
  local world = { start = STATES[1], discount = DISCOUNT }
  function world.actions(state)
    return state == END and {} or ACTIONS
  end
  function world.transitions(state, action)
    return outcomes[state][action]
  end
  local result = rl.value_iteration(world, { sweeps = SWEEPS, trace = true })
  local blank, worked, working, values, policies = {}, {}, {}, {}, {}
  for sweep = 1, SWEEPS do
    local event, now, policy = result.trace[sweep], {}, {}
    for place, state in ipairs(result.states) do
      now[state], policy[state] = event.values[place], event.policy[place]
    end
    blank[sweep], worked[sweep], policies[sweep] = { sweep }, { sweep }, {}
    for i, state in ipairs(STATES) do
      local walk, walking = work_out(outcomes[state].walk, values)
      local jump, jumping = work_out(outcomes[state].jump, values)
      if walk == jump then
        return nil
      end
      table.insert(working, { sweep, state, "walk", walking, walk })
      table.insert(working, { sweep, state, "jump", jumping, jump })
      worked[sweep][i + 1], policies[sweep][i] = now[state], ("%s %s"):format(state, policy[state])
    end
    values = now
  end
  -- Looking further ahead must change some decision, or the second sweep would teach nothing.
  if table.concat(policies[1]) == table.concat(policies[SWEEPS]) then
    return nil
  end
  for _, state in ipairs(STATES) do
    for _, action in ipairs(ACTIONS) do
      for _, outcome in ipairs(outcomes[state][action]) do
        table.insert(model, { state, action, table.unpack(outcome) })
      end
    end
  end
  local header, ask = { "sweep", "V(A)", "V(B)", "V(C)" }, "The action that gives each state its value in sweep 2:"
  return {
    title = "Value iteration",
    sheet = {
      ("All values start at 0, and the end is always worth 0. The discount is %g. In a sweep, "):format(DISCOUNT)
        .. "each state takes the value of its best action: the sum of chance × (reward + discount × V(next)), with V "
        .. "from the sweep before. Fill in two sweeps.",
      { header = { "state", "action", "next", "chance", "reward" }, rows = model },
      { header = header, rows = blank },
      { ask = ask },
    },
    key = {
      { header = header, rows = worked },
      { ask = ask, answer = text.series(policies[SWEEPS], "and") },
      { header = { "sweep", "state", "action", "working", "q" }, rows = working },
    },
  }
end
