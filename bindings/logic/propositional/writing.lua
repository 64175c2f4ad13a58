-- Sentences, clauses and models as text.
local text = require("moonlab.support.text")

local M = {}

local IS_ARROW = { ["<=>"] = true, ["=>"] = true }
local MOST_SYMBOLS_SHOWN = 24

---@alias moonlab.logic.Tree moonlab.logic.Sentence|string|integer|boolean
---@alias moonlab.logic.Literal string|integer Such as "P" or "~P"; or for numbered symbols, 2 or -2.
---@alias moonlab.logic.Model table<string|integer, boolean>

---Between & and |, and between arrows, brackets are written even where they are not needed.
---@param outer string
---@param part moonlab.logic.Tree
---@return boolean
local function needs_brackets(outer, part)
  local inner = type(part) == "table" and part.connective
  if not inner or inner == "~" then
    return false
  end
  return IS_ARROW[inner] or not IS_ARROW[outer]
end

---@param tree moonlab.logic.Tree
---@param most? integer Cut it short at about this many characters.
---@return string
function M.sentence(tree, most)
  local words, room = {}, most or math.huge
  local function add(word)
    words[#words + 1], room = word, room - #word
  end
  local function write(node)
    if type(node) ~= "table" then
      return add(tostring(node))
    end
    for i, part in ipairs(node) do
      if room < 0 then
        return
      elseif i > 1 then
        add(" " .. node.connective .. " ")
      elseif node.connective == "~" then
        add("~")
      end
      local in_brackets = needs_brackets(node.connective, part)
      if in_brackets then
        add("(")
      end
      write(part)
      if in_brackets and room >= 0 then
        add(")")
      end
    end
  end
  write(tree)
  return table.concat(words) .. (room < 0 and "…" or "")
end

---@param literal moonlab.logic.Literal
---@return string
function M.literal(literal)
  if type(literal) == "number" and literal < 0 then
    return "~" .. -literal
  end
  return tostring(literal)
end

---@param literal moonlab.logic.Literal
---@return string|integer symbol
---@return boolean value That makes the literal true.
function M.split(literal)
  if type(literal) == "number" then
    return math.abs(literal), literal > 0
  end
  local negated = literal:match("^~(.*)")
  return negated or literal, not negated
end

---@param literals moonlab.logic.Literal[]
---@return string
function M.clause(literals)
  local words = {}
  for i, literal in ipairs(literals) do
    words[i] = M.literal(literal)
  end
  return #words > 0 and table.concat(words, " | ") or "false"
end

---@param literals moonlab.logic.Literal[] Of a Horn clause.
---@return (string|integer)[] premises
---@return string|integer|nil conclusion
function M.rule_parts(literals)
  local premises, conclusion = {}, nil
  for _, literal in ipairs(literals) do
    local symbol, is_positive = M.split(literal)
    if is_positive then
      conclusion = symbol
    else
      table.insert(premises, symbol)
    end
  end
  return premises, conclusion
end

---@param literals moonlab.logic.Literal[] Of a Horn clause.
---@return string
function M.rule(literals)
  local premises, conclusion = M.rule_parts(literals)
  return (#premises > 0 and table.concat(premises, " & ") .. " => " or "") .. (conclusion or "false")
end

---@param model moonlab.logic.Model
---@param symbols (string|integer)[] At least the first of them, in order.
---@return string
function M.model(model, symbols)
  local words, count = {}, 0
  for i = 1, math.min(#symbols, MOST_SYMBOLS_SHOWN) do
    words[i] = ("%s = %s"):format(symbols[i], model[symbols[i]])
  end
  for _ in next, model do
    count = count + 1
  end
  if count > #words then
    table.insert(words, ("and %s more"):format(text.number(count - #words)))
  end
  return count > 0 and table.concat(words, ", ") or "it has no symbols"
end

return M
