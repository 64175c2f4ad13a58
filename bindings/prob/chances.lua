-- Lists of values and rows of chances, checked and put into words. Networks and Markov models share them.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

---@alias moonlab.prob.Value string|number|boolean
---@alias moonlab.prob.Distribution table<moonlab.prob.Value, number>
---@alias moonlab.prob.Fail fun(format: string, ...: any): any Raises, saying where the mistake is.

---A function that raises with these words in front.
---@param prefix string
---@return moonlab.prob.Fail
function M.failing(prefix)
  return function(format, ...)
    return errors.raise("%s: %s", prefix, format:format(...))
  end
end

---@param value any
---@return boolean
function M.is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

---@param values any
---@param what string Such as "the values of Rain".
---@param fail moonlab.prob.Fail
---@return moonlab.prob.Value[] copy
---@return table<moonlab.prob.Value, integer> codes The place of each.
function M.values(values, what, fail)
  if not options.is_list(values) or #values == 0 then
    fail('%s must be a list such as { "wet", "dry" }, got %s.', what, show.brief(values))
  end
  local copy, codes, spellings = {}, {}, {}
  for place = 1, #values do
    local value = values[place]
    local form = type(value)
    if not (form == "string" or form == "boolean" or M.is_finite(value)) then
      fail("%s must be strings, numbers or booleans, and one is %s.", what, show.brief(value))
    elseif codes[value] or spellings[tostring(value)] then
      fail("%s have %s twice.", what, show.brief(value))
    end
    copy[place], codes[value], spellings[tostring(value)] = value, place, true
  end
  return copy, codes
end

---The sentence after "there is no such value".
---@param wrong any
---@param values moonlab.prob.Value[]
---@return string
function M.suggest(wrong, values)
  local spellings, by_spelling = {}, {}
  for place, value in ipairs(values) do
    spellings[place], by_spelling[tostring(value)] = tostring(value), value
  end
  local nearest = errors.nearest(tostring(wrong), spellings, type(wrong) ~= "string" and 0 or nil)
  if nearest then
    return ("Did you mean %s?"):format(show.brief(by_spelling[nearest]))
  end
  for place, value in ipairs(values) do
    spellings[place] = show.brief(value)
  end
  return errors.suggest(nil, spellings)
end

-- Tables are often printed to three places, as in 0.333, 0.333, 0.333.
local ROUNDING_OF_ONE, MOST_ROUNDING, EXACT = 0.0005 + 1e-12, 0.005, 1e-12

---Checks a stretch of a list, and scales it when rounding has left it a little off 1.
---@param chances any[]
---@param first integer
---@param last integer
---@return string? fault It ends a sentence about the row.
function M.check_and_scale(chances, first, last)
  local total = 0
  for place = first, last do
    local chance = chances[place]
    if type(chance) ~= "number" or not (chance >= -EXACT and chance <= 1 + EXACT) then
      return ("has %s where a chance from 0 to 1 belongs"):format(show.brief(chance))
    end
    chances[place] = math.max(0, math.min(chance, 1)) -- in floating point, 1 - 0.9 - 0.1 is just under 0
    total = total + chances[place]
  end
  local miss = math.abs(total - 1)
  if miss > math.min((last - first + 1) * ROUNDING_OF_ONE, MOST_ROUNDING) then
    return ("adds up to %s, and must add up to 1"):format(text.number(total, 6))
  end
  local divisor = miss > EXACT and total or 1
  for place = first, last do
    chances[place] = chances[place] / divisor
  end
  return nil
end

---@param values moonlab.prob.Value[]
---@param chances number[]
---@return moonlab.prob.Distribution
function M.distribution(values, chances)
  local distribution = {}
  for place, value in ipairs(values) do
    distribution[value] = chances[place]
  end
  return distribution
end

---Goes through every case of some variables, the last varying fastest. The list of codes is reused.
---@param sizes integer[] How many values each has.
---@return fun(): integer?, integer[]
function M.cases(sizes)
  local codes, number = {}, 0
  for place = 1, #sizes do
    codes[place] = 1
  end
  return function()
    local place = #sizes
    while number > 0 and place > 0 and codes[place] == sizes[place] do
      codes[place], place = 1, place - 1
    end
    if number > 0 and place == 0 then
      return nil, codes
    elseif number > 0 then
      codes[place] = codes[place] + 1
    end
    number = number + 1
    return number, codes
  end
end

---A probability in words, from its natural logarithm, however small it is.
---@param logarithm number
---@return string
function M.from_log(logarithm)
  if logarithm > -700 or logarithm == -math.huge then
    return text.number(math.exp(logarithm))
  end
  local decimal = logarithm / math.log(10)
  return ("%.4ge%d"):format(10 ^ (decimal % 1), math.floor(decimal))
end

return M
