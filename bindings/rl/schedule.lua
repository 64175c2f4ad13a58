-- A number from 0 to 1 that changes as learning goes on, such as the chance of exploring.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")

local M = {}

---From `{ first, last }` it runs evenly, through all the turns or the first `over` of them. With `decay`, it is
---multiplied by that at each turn, down to `last`. A function is given the turn, counted from 1.
---@alias moonlab.rl.Schedule number|{ [1]: number, [2]: number, over?: integer, decay?: number }|function

local SHARE, TURNS = options.number(0, 1), options.integer(1)

---@param given any
---@return boolean
local function is_schedule(given)
  if type(given) ~= "table" then
    return SHARE.accepts(given) or type(given) == "function"
  end
  for key in next, given do
    if key ~= 1 and key ~= 2 and key ~= "over" and key ~= "decay" then
      return false
    end
  end
  if not (SHARE.accepts(given[1]) and SHARE.accepts(given[2])) then
    return false
  elseif given.decay ~= nil then
    return given.over == nil and SHARE.accepts(given.decay) and given.decay > 0 and given[1] >= given[2]
  end
  return given.over == nil or TURNS.accepts(given.over)
end

local WANTS = "a number from 0 to 1, two such numbers { first, last }, perhaps with over = 100 or "
  .. "(when they fall) decay = 0.99, or a function"

---@param help string
---@param default? moonlab.rl.Schedule
---@return moonlab.OptionType
function M.option(help, default)
  return options.custom(WANTS, is_schedule, default, "moonlab.rl.Schedule"):describe(help)
end

---A schedule in the form that the engine reads.
---@param name string Of the option.
---@param given? moonlab.rl.Schedule
---@param turns integer How many there are in all.
---@return (table|function)?
function M.for_engine(name, given, turns)
  if type(given) == "table" then
    return { first = given[1], last = given[2], turns = math.tointeger(given.over or turns), decay = given.decay }
  elseif type(given) ~= "function" then
    return given and { first = given, last = given }
  end
  return function(turn)
    local value = given(turn)
    if not SHARE.accepts(value) then
      errors.raise("%s(%d) returned %s, and it must return a number from 0 to 1.", name, turn, show.brief(value))
    end
    return value
  end
end

return M
