-- Sentences as lists of words, and the patterns that match them.
local text = require("moonlab.support.text")

local M = {}

local PLAIN_MARKS = {
  ["’"] = "'",
  ["‘"] = "'",
  ["“"] = " ",
  ["”"] = " ",
  ["«"] = " ",
  ["»"] = " ",
  ["…"] = ".",
  ["—"] = ",",
  ["–"] = ",",
  ["\u{A0}"] = " ",
  ["\u{FEFF}"] = " ",
}

---Lower case, for the accented capitals of Latin-1 too, with plain punctuation.
---@param sentence string
---@return string
local function plain(sentence)
  return (text.valid(sentence):lower():gsub("[\194-\244][\128-\191]*", function(character)
    local code = utf8.codepoint(character)
    local is_capital = code >= 0xC0 and code <= 0xDE and character ~= "×"
    if is_capital then
      return utf8.char(code + 32)
    end
    return PLAIN_MARKS[character]
  end))
end

---@param sentence string
---@return string[]
function M.split(sentence)
  local words = {}
  for word in plain(sentence):gmatch("[%w\128-\255][%w\128-\255'-]*") do
    words[#words + 1] = word
  end
  return words
end

---The words of each clause, after `replace` has respelled them.
---@param sentence string
---@param replace table<string, string>
---@return string[][]
function M.clauses(sentence, replace)
  local clauses = {}
  for clause in plain(sentence):gmatch("[^.,;:!?\n]+") do
    local words = M.split(clause)
    for i, word in ipairs(words) do
      words[i] = replace[word] or word
    end
    clauses[#clauses + 1] = M.split(table.concat(words, " "))
  end
  return clauses
end

---A step of a pattern: a set of words that stands for one of them, or no set for any run of words.
---@class moonlab.eliza.Step
---@field words? table<string, boolean>
---@field captures boolean

---What each `*` and `@group` stands for, the earlier `*` taking as little as it can; nil for no match.
---@param steps moonlab.eliza.Step[]
---@param words string[]
---@return string[][]?
function M.match(steps, words)
  -- Only the latest * ever needs to take more, so the work is steps times words at most.
  local starts, step, at, star, taken = {}, 1, 1, nil, 0
  while at <= #words or step <= #steps do
    starts[step] = at
    if steps[step] and not steps[step].words then
      star, taken, step = step, at, step + 1
    elseif steps[step] and steps[step].words[words[at]] then
      step, at = step + 1, at + 1
    elseif star and taken <= #words then
      taken = taken + 1
      step, at = star + 1, taken
    else
      return nil
    end
  end
  starts[step] = at
  local parts = {}
  for i, each in ipairs(steps) do
    if each.captures then
      table.insert(parts, table.move(words, starts[i], starts[i + 1] - 1, 1, {}))
    end
  end
  return parts
end

return M
