-- Knights and knaves. That Ann says S is the sentence Ann <=> S, where Ann means that she is a knight.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local generator = require("moonlab.support.generator")
local kinds = require("moonlab.support.kinds")
local models = require("moonlab.logic.propositional.models")
local native = require("moonlab.native.propositional")
local sentences = require("moonlab.logic.propositional.sentences")
local text = require("moonlab.support.text")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local CALLER, MOST_SOLUTIONS, MOST_PRINTED = "logic.knights", 1024, 8
local NAMES = { "Ann", "Bob", "Cai", "Dev", "Eva", "Fay", "Gus", "Hal", "Ida", "Jon", "Kim", "Leo" }

---What people say. X and Y stand for two others.
local REMARKS = {
  { "~X", "X is a knave." },
  { "X", "X is a knight." },
  { "X & Y", "X and Y are both knights." },
  { "~X & ~Y", "X and Y are both knaves." },
  { "~X | ~Y", "At least one of X and Y is a knave." },
  { "X <=> Y", "X and Y are of the same kind." },
  { "X => ~Y", "If X is a knight, then Y is a knave." },
  { "~I & ~X", "X and I are both knaves." },
  { "~I | ~X", "At least one of X and me is a knave." },
  { "I <=> X", "X and I are of the same kind." },
}

---@param people string[]
---@param solution moonlab.logic.Model
---@return string
local function in_words(people, solution)
  local words = {}
  for i, name in ipairs(people) do
    words[i] = ("%s is a %s"):format(name, solution[name] and "knight" or "knave")
  end
  local last = table.remove(words)
  return (#words > 0 and table.concat(words, ", ") .. ", and " or "") .. last .. "."
end

---@class moonlab.logic.Island
---@field people string[] Those who speak or are spoken of, in alphabetical order.
---@field sentences string[] The puzzle in logic.
---@field solutions moonlab.logic.Model[] True for a knight. There are none for a paradox, and at most 1,024 are listed.
---@field solution? moonlab.logic.Model When there is just one.
local Island = kinds.define("logic.Island", function(island)
  local count, lines = #island.solutions, {}
  if count == 0 then
    return "A paradox: no knights and knaves could say this."
  elseif count > 1 then
    lines[1] = ("There are %s%s:"):format(count == MOST_SOLUTIONS and "at least " or "", text.count(count, "solution"))
  end
  for i = 1, math.min(count, MOST_PRINTED) do
    table.insert(lines, in_words(island.people, island.solutions[i]))
  end
  return table.concat(lines, "\n") .. (count > MOST_PRINTED and "\n…" or "")
end)

---@param statements table
---@return string[]
local function in_logic(statements)
  local written = {}
  for speaker, said in core.pairs(statements) do
    if sentences.symbol_in(speaker) ~= speaker then
      local shown = require("moonlab.support.show").brief(speaker)
      errors.raise('%s: %s is no name for a speaker. Write them as { Ann = "~Bob" }.', CALLER, shown)
    end
    local gathered = sentences.gather(said, { caller = CALLER, noun = ("what %s says"):format(speaker) })
    for place = 1, native.sizes(gathered) do
      table.insert(written, writing.sentence({ connective = "<=>", speaker, native.tree(gathered, place) }))
    end
  end
  if #written == 0 then
    errors.raise('%s: nobody speaks. Write, say, { Ann = "~Bob" }.', CALLER)
  end
  return written
end

---@param statements table
---@return moonlab.logic.Island
function M.solve(statements)
  local island = { sentences = in_logic(statements), solutions = {} }
  island.people = sentences.symbols(sentences.gather(island.sentences, { caller = CALLER }))
  table.sort(island.people)
  local keys = {}
  for solution in models.each(CALLER, island.sentences) do
    table.insert(island.solutions, solution)
    keys[solution] = in_words(island.people, solution)
    if #island.solutions == MOST_SOLUTIONS then
      break
    end
  end
  table.sort(island.solutions, function(a, b)
    return keys[a] < keys[b]
  end)
  island.solution = #island.solutions == 1 and island.solutions[1] or nil
  return setmetatable(island, Island)
end

---A puzzle holds only its statements, so their wording in English is kept here.
local in_english = setmetatable({}, { __mode = "k" })

---What each speaker says, as logic.knights takes it.
---@class moonlab.logic.Islanders
---@field [string] string
local Islanders = kinds.define("logic.Islanders", function(puzzle)
  local lines = {}
  for speaker, said in core.pairs(puzzle) do
    local english = in_english[puzzle] and in_english[puzzle][speaker .. said]
    table.insert(lines, ('%s says: "%s"'):format(speaker, english or said))
  end
  return table.concat(lines, "\n")
end)

---@param people integer
---@return moonlab.logic.Islanders
local function any_puzzle(people)
  local puzzle, english = {}, {}
  for place = 1, people do
    local others = table.move(NAMES, 1, people, 1, {})
    local names = { I = table.remove(others, place) }
    names.X = table.remove(others, core.random(#others))
    names.Y = #others > 0 and others[core.random(#others)] or nil
    local remark
    repeat
      remark = REMARKS[core.random(#REMARKS)]
    until names.Y or not remark[1]:find("Y")
    puzzle[names.I] = remark[1]:gsub("[IXY]", names)
    english[names.I .. puzzle[names.I]] = remark[2]:gsub("[XY]", names)
  end
  in_english[puzzle] = english
  return setmetatable(puzzle, Islanders) --[[@as moonlab.logic.Islanders]]
end

---@param chosen { people: integer, seed: integer? }
---@return moonlab.logic.Islanders
function M.invent(chosen)
  local _ <close> = chosen.seed and generator.borrow()
  if chosen.seed then
    generator.seed(chosen.seed)
  end
  while true do
    local puzzle = any_puzzle(chosen.people)
    if M.solve(puzzle).solution then
      return puzzle
    end
  end
end

return M
