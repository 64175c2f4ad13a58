-- A world as the compiler is shown it: a search problem whose states are messages. native/messages.c writes the
-- questions and reads the answers. None of this is ever interpreted: where it declines, native/rules.c makes the call
-- again, and explains the fault.
local core = require("moonlab.native.core")

local M = {}

local copy, equal, decline = core.copy, core.equal, error

---A question has nothing, to ask for a start; a `state`, to ask for its actions; or both, to ask what one of them does.
---@class moonlab.rl.Message
---@field state? any Nil in the answer of a step that ends the episode.
---@field actions? any[]
---@field reward? number
---@field outcomes? { probability: number, reward: number, state: any }[]

local function present(value)
  if value == nil then
    decline()
  end
  return value
end

local function finite(number)
  if type(number) ~= "number" or number - number ~= 0 then
    decline()
  end
  return number
end

local function plain_list(list)
  if type(list) ~= "table" then
    decline()
  end
  local items = {}
  for i = 1, rawlen(list) do
    items[i] = present(rawget(list, i))
  end
  if not equal(items, list) then
    decline()
  end
  return items
end

local function outcomes_of(listed, slack)
  local outcomes, total = {}, 0.0
  for _, outcome in ipairs(plain_list(listed)) do
    local probability, reward = finite(rawget(outcome, 2)), finite(rawget(outcome, 3))
    if probability < 0 then
      decline()
    elseif probability > 0 then
      outcomes[#outcomes + 1] = { probability = probability, reward = reward, state = present(rawget(outcome, 1)) }
    end
    total = total + probability
  end
  if math.abs(total - 1) > slack then
    decline()
  end
  return outcomes
end

local function places_of_actions(question)
  local places = { 1 }
  for place = 2, question.actions and #question.actions or 0 do
    places[place] = place
  end
  return places
end

---@param rules table A world's, and perhaps the `features` or the `inputs` that a learner asks for.
---@param slack number How far from 1 probabilities may add up.
---@return table problem
function M.problem(rules, slack)
  local actions, transitions, features, inputs = rules.actions, rules.transitions, rules.features, rules.inputs
  local step = not transitions and rules.step
  local draw_start = type(rules.start) == "function" and rules.start

  ---@param question moonlab.rl.Message
  ---@param place integer
  ---@return moonlab.rl.Message
  local function answer(question, place)
    local state = question.state
    if state == nil then
      return { state = present(draw_start and draw_start() or nil) }
    elseif not question.actions then
      return { actions = plain_list(actions(copy(state))) }
    elseif step then
      local new_state, reward, ends = step(copy(state), copy(present(question.actions[place])))
      if ends == true then
        return { reward = finite(reward) }
      elseif ends then
        decline()
      end
      return { reward = finite(reward), state = present(new_state) }
    elseif question.outcomes then
      -- Nobody asks this. It tells the compiler that the outcomes' states come back as questions.
      return { state = question.outcomes[place].state }
    end
    return { outcomes = outcomes_of(transitions(copy(state), copy(present(question.actions[place]))), slack) }
  end

  local problem = { start = {}, actions = places_of_actions, result = answer }
  if not draw_start then
    problem.start.state = rules.start
  end
  problem.cost = features and function(question, place)
    return (features(copy(present(question.state)), copy(present(question.actions[place]))))
  end
  problem.evaluate = inputs and function(question)
    return (inputs(copy(present(question.state))))
  end
  return problem
end

return M
