-- Comparing what a reader typed with the right answer, however they spelt it.
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local TRUTHS = { y = true, yes = true, ["true"] = true, n = false, no = false, ["false"] = false }

-- With no `within`, a fraction is right when it agrees to about three digits.
local ROUNDING = 0.005
-- Lists inside lists are opened only so deep, since one may hold itself.
local DEEPEST = 3

---An answer as the lesson writes it.
---@param value any
---@param depth? integer How many lists it lies in.
---@return string
function M.written(value, depth)
  depth = depth or 0
  if type(value) == "number" then
    return text.number(value)
  elseif type(value) == "boolean" then
    return value and "yes" or "no"
  elseif type(value) == "table" and #value > 0 and depth < DEEPEST then
    local items = {}
    for i, item in ipairs(value) do
      items[i] = M.written(item, depth + 1)
    end
    return table.concat(items, ", ")
  end
  return type(value) == "string" and value or show.brief(value)
end

---The numbers that a reply can mean. "1,250" has two, since some countries write a decimal comma.
---@param reply string
---@return number[]
local function numbers_in(reply)
  reply = reply:gsub("−", "-"):gsub("^([+-])%s+", "%1"):gsub("%.$", "")
  local above, below = reply:match("^(.-)/(.*)$")
  if above and tonumber(above) and tonumber(below) then
    return { tonumber(above) / tonumber(below) }
  end
  local digits, percent = reply:match("^(.-)%s*(%%?)$")
  local readings = { (digits:gsub(",", ".")), (digits:gsub("[, ](%d%d%d)", "%1")) }
  local numbers = {}
  for _, reading in ipairs(readings) do
    local number = tonumber(reading)
    if number then
      table.insert(numbers, number)
      if percent ~= "" then
        table.insert(numbers, number / 100)
      end
    end
  end
  return numbers
end

---The words of a text, without capitals, quotes, brackets or commas.
---@param reply string
---@return string[]
local function words_in(reply)
  local words = {}
  for word in reply:lower():gsub("%.$", ""):gsub("%->", " "):gsub("→", " "):gmatch("[^%s,;\"'(){}%[%]]+") do
    table.insert(words, word)
  end
  return words
end

---@param reply string
---@param answer any
---@param within? number
---@return boolean? right Nil when the reply is not even the right sort of thing, such as a word for a number.
function M.matches(reply, answer, within)
  if type(answer) == "number" then
    local numbers = numbers_in(reply)
    local slack = within or (math.tointeger(answer) and 0 or ROUNDING * math.abs(answer))
    for _, number in ipairs(numbers) do
      if number == answer or math.abs(number - answer) <= slack + 1e-12 then
        return true
      end
    end
    if #numbers == 0 then
      return nil
    end
    return false
  end
  local words = words_in(reply)
  if type(answer) == "boolean" then
    local truth = TRUTHS[table.concat(words, " ")]
    if truth == nil then
      return nil
    end
    return truth == answer
  elseif type(answer) == "table" and #words == #answer then
    for i, item in ipairs(answer) do
      local wanted = type(item) == "table" and M.written(item) or item
      if not M.matches(words[i], wanted, within) then
        return false
      end
    end
    return true
  end
  return table.concat(words, " ") == table.concat(words_in(M.written(answer)), " ")
end

---The letter that a choice is listed under.
---@param place integer
---@return string
function M.letter(place)
  return string.char(("a"):byte() + place - 1)
end

---Which choice a reply names: by its words, or else by its letter.
---@param reply string
---@param choices any[]
---@param lettered boolean Whether they were listed under letters.
---@return integer?
function M.chosen(reply, choices, lettered)
  for place, choice in ipairs(choices) do
    if M.written(choice) == reply then
      return place
    end
  end
  for place, choice in ipairs(choices) do
    if M.matches(reply, choice) then
      return place
    end
  end
  for place in ipairs(choices) do
    if lettered and reply:lower():match("^%(?(%a)[.)]?$") == M.letter(place) then
      return place
    end
  end
  return nil
end

return M
