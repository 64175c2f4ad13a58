-- A question with one right answer: `lesson.ask`.
local answers = require("moonlab.lesson.answers")
local colour = require("moonlab.support.colour")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local reader = require("moonlab.lesson.reader")
local text = require("moonlab.support.text")

local TRIES = 2
local MOST_CHOICES = 16 -- so that no choice has the letter q

---@class moonlab.lesson.Question
---@field question string What to predict.
---@field answer any A number, a string, true or false, or a list of those. Compute it, so that it stays right.
---@field choices? any[] What to choose from. One of them is the answer.
---@field within? number How far off a number may be. By default a fraction needs about three digits.
---@field why? string The explanation, which follows the answer.
---@field attempt? any The reader's answer, given in the script and not typed.

local OPTIONS = {
  question = options.string(),
  answer = options.any(),
  choices = options.list(options.any()),
  within = options.number(0),
  why = options.string(),
  attempt = options.any(),
}

---@param asked moonlab.lesson.Question
local function check_choices(asked)
  if #asked.choices > MOST_CHOICES then
    errors.raise("lesson.ask: there are %d choices, and the most is %d.", #asked.choices, MOST_CHOICES)
  end
  for _, choice in ipairs(asked.choices) do
    if core.equal(choice, asked.answer) then
      return
    end
  end
  errors.raise("lesson.ask: the answer, %s, is not one of the choices.", answers.written(asked.answer))
end

---Choices that are single letters stand for themselves, since a letter before each would only confuse.
---@param choices any[]
---@return boolean
local function need_letters(choices)
  for _, choice in ipairs(choices) do
    if answers.written(choice):find("^%a$") then
      return false
    end
  end
  return true
end

---@param asked moonlab.lesson.Question
local function pose(asked)
  reader.tell("Question: " .. asked.question)
  local lettered = asked.choices and need_letters(asked.choices)
  for place, choice in ipairs(asked.choices or {}) do
    print(("  %s %s"):format(lettered and answers.letter(place) .. ")" or "-", answers.written(choice)))
  end
end

---@param asked moonlab.lesson.Question
---@param reply string
---@return boolean? right Nil when the reply is no answer to this question.
local function judge(asked, reply)
  if not asked.choices then
    return answers.matches(reply, asked.answer, asked.within)
  end
  local place = answers.chosen(reply, asked.choices, need_letters(asked.choices))
  return place and core.equal(asked.choices[place], asked.answer)
end

---@param asked moonlab.lesson.Question
---@return string
local function advice(asked)
  if asked.choices then
    return "Type one of the choices."
  end
  return type(asked.answer) == "number" and "Type a number, such as 12, 0.75 or 3/4." or "Type yes or no."
end

---@param asked moonlab.lesson.Question
---@return boolean? right Nil when the reader gave no answer.
local function listen(asked)
  local guessable = type(asked.answer) == "boolean" or (asked.choices and #asked.choices <= 2)
  local tries_left, verdict = guessable and 1 or TRIES, nil
  while tries_left > 0 do
    local reply = text.trim(reader.read("Your answer (Enter shows it): ") or "")
    local right = judge(asked, reply)
    if reply == "" then
      break
    elseif right then
      return true
    elseif reply == "quit" or (reply == "q" and right == nil) then
      reader.quit()
      break
    elseif right == nil then
      print(advice(asked))
    else
      tries_left, verdict = tries_left - 1, false
      if tries_left > 0 then
        print("Not quite. Try once more.")
      end
    end
  end
  return verdict
end

---@param given moonlab.lesson.Question
---@return boolean? right
return function(given)
  local asked = options.check("lesson.ask", given, OPTIONS) --[[@as moonlab.lesson.Question]]
  options.argument("lesson.ask", "question", asked.question, OPTIONS.question)
  options.argument("lesson.ask", "answer", asked.answer, OPTIONS.answer)
  if asked.choices then
    check_choices(asked)
  end
  pose(asked)
  local right
  if asked.attempt ~= nil then
    print("Your answer: " .. answers.written(asked.attempt))
    right = core.equal(asked.attempt, asked.answer) or judge(asked, answers.written(asked.attempt)) == true
  elseif reader.can_answer() then
    right = listen(asked)
  end
  local answer = answers.written(asked.answer)
  if right then
    print(colour.paint("green", "Right: ") .. answer)
  else
    print(colour.paint("bold", right == false and "No, it is: " or "Answer: ") .. answer)
  end
  if asked.why then
    reader.tell(asked.why)
  end
  print()
  return right
end
