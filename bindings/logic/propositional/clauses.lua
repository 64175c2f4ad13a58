-- Clauses, from a conversion or from a DIMACS file.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.propositional")
local options = require("moonlab.support.options")
local sentences = require("moonlab.logic.propositional.sentences")
local text = require("moonlab.support.text")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local MOST_PRINTED, MOST_SYMBOLS_REWRITTEN, LONGEST_STEP = 40, 10000, 1000

---@param clauses moonlab.logic.Clauses
---@param place integer
---@return moonlab.logic.Clause
function M.clause_at(clauses, place)
  return sentences.clause(clauses._sentences, native.clause(clauses._sentences, place))
end

---@param clauses moonlab.logic.Clauses
---@return string
local function as_sentence(clauses)
  local words = {}
  for place = 1, math.min(#clauses, MOST_PRINTED) do
    local clause = M.clause_at(clauses, place)
    words[place] = (#clause > 1 and #clauses > 1 and "(%s)" or "%s"):format(clause)
  end
  if #clauses > MOST_PRINTED then
    local sizes = "… (%s over %s)"
    table.insert(words, sizes:format(text.count(#clauses, "clause"), text.count(clauses.symbol_count, "symbol")))
  end
  return #clauses > 0 and table.concat(words, " & ") or "true"
end

---Clauses that must all be true. `#clauses` counts them, and any call takes them in place of sentences.
---@class moonlab.logic.Clauses
---@field count integer
---@field symbol_count integer Any auxiliary symbols, which are named #1, #2 and so on, count too.
---@field _sentences userdata
---@field _source? userdata The sentences that were converted.
local Clauses = kinds.define("logic.Clauses", as_sentence)

function Clauses:__len()
  return self.count
end

---@return moonlab.logic.Clause[]
function Clauses:list()
  local list = {}
  for place = 1, #self do
    list[place] = M.clause_at(self, place)
  end
  return list
end

---@param gathered userdata
---@param source? userdata
---@return moonlab.logic.Clauses
local function new(gathered, source)
  local count, symbols = native.sizes(gathered)
  return setmetatable({ count = count, symbol_count = symbols, _sentences = gathered, _source = source }, Clauses)
end

---The conversion's steps, with the sentence after each. A step that changes nothing is left out.
---@return { rule: string, sentence: string }[]
function Clauses:steps()
  if not self._source then
    return { { rule = "given", sentence = as_sentence(self) } }
  end
  local rewriting = require("moonlab.logic.propositional.rewriting")
  local steps = {}
  ---@type any
  local tree = { connective = "&" }
  for place = 1, native.sizes(self._source) do
    tree[place] = native.tree(self._source, place)
  end
  if #tree == 0 then
    tree = true
  elseif #tree == 1 then
    tree = tree[1]
  end
  local function add(rule, sentence)
    if #steps == 0 or steps[#steps].sentence ~= sentence then
      table.insert(steps, { rule = rule, sentence = sentence })
    end
  end
  add("given", writing.sentence(tree, LONGEST_STEP))
  if rewriting.expanded_size(tree) <= MOST_SYMBOLS_REWRITTEN then
    for _, step in ipairs(rewriting.STEPS) do
      tree = step.apply(tree)
      add(step.rule, writing.sentence(tree, LONGEST_STEP))
    end
  end
  local has_auxiliaries = select(3, native.sizes(self._sentences)) > 0
  add(has_auxiliaries and "name parts, and distribute" or "distribute |, and tidy", as_sentence(self))
  return steps
end

---The steps as text.
---@return string
function Clauses:table()
  local rows = {}
  for i, step in ipairs(self:steps()) do
    rows[i] = { step.rule, step.sentence }
  end
  return text.table({ "step", "sentence" }, rows)
end

---Writes a DIMACS file, for any SAT solver. Comments at its top give the names of the symbols.
---@param path string
function Clauses:write(path)
  options.argument("Clauses:write", "the path", path, options.path)
  require("moonlab.support.files").write(path, native.dimacs(self._sentences))
end

---@param given any
---@param auxiliary boolean
---@return moonlab.logic.Clauses
function M.convert(given, auxiliary)
  local source = sentences.gather(given, { caller = "logic.cnf" })
  local converted = native.convert(source, auxiliary)
    or errors.raise(
      "logic.cnf: distributing | over & would give too many clauses, or too long ones: the limit is a million.\n"
        .. "Give the sentences themselves to logic.satisfy or logic.entails, or set auxiliary = true."
    )
  return new(converted, source)
end

---@param path string
---@return moonlab.logic.Clauses
function M.read(path)
  local gathered, message, line = native.read_dimacs(path)
  if not gathered then
    errors.raise("logic.read_dimacs: %s, line %d: %s", path, line, (text.valid(message):gsub("%c", "?")))
  end
  return new(gathered)
end

return M
