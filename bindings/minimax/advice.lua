-- The `evaluate` of a guided Monte Carlo search, which gives an estimate and may give priors.
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

-- These functions run as part of the rules, and are compiled with them.

---@param value any
---@return boolean
local function is_estimate(value)
  return type(value) == "number" and value == value
end

---@param prior any
---@return boolean
local function is_prior(prior)
  return type(prior) == "number" and prior >= 0 and prior < math.huge
end

---How many of the actions are keys of the priors.
---@param priors table
---@param actions any[]
---@return integer
local function count_keys(priors, actions)
  local count = 0
  for i = 1, #actions do
    local action = actions[i]
    if type(action) ~= "table" and priors[action] ~= nil then
      count = count + 1
    end
  end
  return count
end

---Whether the priors hold items at 1 to `count`, and none at the next place.
---@param priors table
---@param count integer
---@return boolean
local function is_list_of(priors, count)
  for i = 1, count do
    if priors[i] == nil then
      return false
    end
  end
  return priors[count + 1] == nil
end

---Adds a prior for each action to `numbers`.
---@param numbers number[]
---@param priors table
---@param actions any[]
---@return boolean fits
local function add_priors(numbers, priors, actions)
  local keys = count_keys(priors, actions)
  local in_order = keys < #actions and is_list_of(priors, #actions)
  -- A list of another length is more likely a mistake than a table that leaves some actions out.
  local is_other_list = keys < #actions and priors[1] ~= nil and priors[2] ~= nil
  if not in_order and (keys == 0 or is_other_list) then
    return false
  end
  for i = 1, #actions do
    local action = actions[i]
    local prior = 0
    if in_order then
      prior = priors[i]
    elseif type(action) ~= "table" and priors[action] ~= nil then
      prior = priors[action]
    end
    if not is_prior(prior) then
      return false
    end
    numbers[i + 1] = prior
  end
  return true
end

---The rule that the engine calls. It gives one list: the estimate, and then any priors in the order of the actions.
---The list is empty when something is wrong, and `explain` then says what.
---@param evaluate function
---@param player function
---@param actions function
---@return fun(state: any): number[]
function M.rule(evaluate, player, actions)
  return function(state)
    local value, priors = evaluate(state)
    if not is_estimate(value) then
      return {}
    end
    local numbers = { value }
    if priors ~= nil and player(state) ~= "chance" then
      if type(priors) ~= "table" or not add_priors(numbers, priors, actions(state)) then
        return {}
      end
    end
    return numbers
  end
end

local WRONG_VALUE = [[
evaluate(state) returned %s.
  state:  %s
It must return a number, the estimate for player 1. The priors may follow it: return value, priors]]

local WRONG_PRIORS = [[
evaluate(state) returned priors that do not fit the %s.
  state:   %s
  actions: %s
  priors:  %s
Give a number of 0 or more for each action: as priors[action], or as a list in the order of the actions.]]

---@param evaluate function
---@param actions function
---@param state any
---@return string
function M.explain(evaluate, actions, state)
  local value, priors = evaluate(state)
  if not is_estimate(value) then
    return WRONG_VALUE:format(show.brief(value), show.brief(state))
  end
  local legal = actions(state)
  return WRONG_PRIORS:format(text.count(#legal, "action"), show.brief(state), show.brief(legal), show.brief(priors))
end

return M
