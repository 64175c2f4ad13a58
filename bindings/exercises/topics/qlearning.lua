-- Six updates of Q-learning, in a world of two states.
local rl = require("moonlab.rl")

local ACTIONS, END, RATE, DISCOUNT, UPDATES = { "stay", "go" }, "end", 0.5, 0.5, 6
local NEXT = { A = { stay = "A", go = "B" }, B = { stay = "B", go = END } }
local HEADER = { "state", "action", "reward", "next", "best q there", "target", "new q" }

---@param random moonlab.exercises.Random
---@return moonlab.rl.World
local function draw_world(random)
  local rewards = {
    A = { stay = 4 * random(-2, 2), go = 4 * random(-3, 3) },
    B = { stay = 4 * random(-2, 2), go = 8 * random(1, 5) },
  }
  return {
    start = "A",
    discount = DISCOUNT,
    actions = function(state)
      return state == END and {} or ACTIONS
    end,
    step = function(state, action)
      return NEXT[state][action], rewards[state][action]
    end,
  }
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local settings = { episodes = 2, steps = UPDATES, rate = RATE, epsilon = 1, trace = true, seed = random(1000000) }
  local result = rl.q_learning(draw_world(random), settings)
  local blank, worked, looks_ahead, endings = {}, {}, 0, 0
  for _, event in ipairs(result.trace) do
    if event.kind == "update" then
      local best = (event.target - event.reward) / DISCOUNT
      if event.after % 0.25 ~= 0 then -- it would not be easy by hand
        return nil
      end
      local given = { event.state, event.action, event.reward, event.new_state }
      table.insert(blank, given)
      table.insert(worked, table.move({ best, event.target, event.after }, 1, 3, 5, { table.unpack(given) }))
      looks_ahead, endings = looks_ahead + (best ~= 0 and 1 or 0), endings + (event.new_state == END and 1 or 0)
    end
  end
  local stay, go = result:q("A", "stay"), result:q("A", "go")
  if #worked ~= UPDATES or endings < 2 or looks_ahead < 2 or stay == go then
    return nil
  end
  local ask = "The action that a greedy agent now takes in A:"
  return {
    title = "Q-learning",
    sheet = {
      "An agent can stay or go, in A and in B. Every q starts at 0, and the end is worth 0. "
        .. ("The rate is %g and the discount %g. "):format(RATE, DISCOUNT)
        .. "For each step in turn, the target is reward + discount × the best q of the next state, and the new q is "
        .. "q + rate × (target − q). Fill in these two episodes.",
      { header = HEADER, rows = blank },
      { ask = ask },
    },
    key = { { header = HEADER, rows = worked }, { ask = ask, answer = stay > go and "stay" or "go" } },
  }
end
