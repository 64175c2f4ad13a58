-- The words that speak most for each class, in a model that adds up a score for each word.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local words = require("moonlab.learn.text.words")

local M = {}

local CLASSES_SHOWN, WORDS_SHOWN = 20, 8

---@class moonlab.learn.TermScores
---@field terms string[]
---@field classes any[]
---@field of fun(term: integer, class: integer): number By their places. Term 0 is the class's own score, which is minus
---infinity when the class had no rows.

---@class moonlab.learn.TellingWord
---@field word string
---@field ratio number What one use of it multiplies the odds of this class by, against the nearest other class.

---@param scores moonlab.learn.TermScores
---@param class integer
---@param count integer
---@return moonlab.learn.TellingWord[]
local function most_telling(scores, class, count)
  local rivals, margins, found = {}, {}, {}
  for other = 1, #scores.classes do
    if other ~= class and scores.of(0, other) > -math.huge then
      table.insert(rivals, other)
    end
  end
  if #rivals == 0 or scores.of(0, class) == -math.huge then
    return found
  end
  for term = 1, #scores.terms do
    local highest = -math.huge
    for i = 1, #rivals do
      highest = math.max(highest, scores.of(term, rivals[i]))
    end
    margins[term] = scores.of(term, class) - highest
  end
  for _, term in ipairs(words.first_by(margins, count)) do
    if margins[term] > 0 then
      table.insert(found, { word = scores.terms[term], ratio = math.exp(margins[term]) })
    end
  end
  return found
end

---A model's method `telling`.
---@param scores moonlab.learn.TermScores
---@param class any
---@param count? integer
---@return moonlab.learn.TellingWord[]
function M.words(scores, class, count)
  count = options.argument("telling", "the count", count, options.integer(1, nil, 10))
  for place, each in ipairs(scores.classes) do
    if each == class then
      return most_telling(scores, place, count --[[@as integer]])
    end
  end
  local wording = "telling: there is no class %s. The classes are %s."
  return errors.raise(wording, show.brief(class), show.brief(scores.classes))
end

---A table with a line for each class.
---@param scores moonlab.learn.TermScores
---@param heading string For the classes' own scores.
---@param convert? fun(score: number): number Gives what is shown for one of those.
---@return string
function M.listing(scores, heading, convert)
  local classes, rows = scores.classes, {}
  for class = 1, math.min(#classes, CLASSES_SHOWN) do
    local own, shown = scores.of(0, class), {}
    if #classes <= CLASSES_SHOWN then
      for i, each in ipairs(most_telling(scores, class, WORDS_SHOWN)) do
        shown[i] = each.word
      end
    end
    rows[class] = { tostring(classes[class]), convert and convert(own) or own, table.concat(shown, ", ") }
  end
  return text.table({ "class", heading, "most telling" }, rows) .. (#classes > #rows and "\n..." or "")
end

return M
