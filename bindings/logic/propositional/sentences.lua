-- Hands the engine the sentences that a user gives, in any of their forms, and explains what is wrong with them.
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.propositional")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")
local writing = require("moonlab.logic.propositional.writing")

local M = {}

local CONTEXT = 50 -- characters shown on each side of a mistake

---A compound sentence. Its parts are its items: symbols' names, true, false, and other sentences.
---@class moonlab.logic.Sentence
---@field connective "~"|"&"|"|"|"=>"|"<=>" & and | have two parts or more.
---@field [integer] moonlab.logic.Sentence|string|boolean
local Sentence = kinds.define("logic.Sentence", function(tree)
  return writing.sentence(tree)
end)

---A list of literals, of which at least one must be true.
---@class moonlab.logic.Clause
---@field [integer] moonlab.logic.Literal
---@field sentence? integer In a result: the place of the sentence that it comes from.
local Clause = kinds.define("logic.Clause", writing.clause)

---@param value any
---@return string
local function brief(value)
  return require("moonlab.support.show").brief(value)
end

---Raises with the line of the mistake, and a mark under it.
---@param subject string The caller, and which sentence it is.
---@param source string
---@param byte integer
---@param message string
local function raise_at(subject, source, byte, message)
  local before = text.lines(text.valid(source:sub(1, byte - 1)) .. "^")
  local left, right = before[#before]:sub(1, -2), text.valid(source:match("^[^\r\n]*", byte))
  local column = text.width(left) + 1
  if column > CONTEXT then
    left = "…" .. left:sub(utf8.offset(left, 1 - CONTEXT))
  end
  errors.raise(
    "%s, %scolumn %d: %s\n  %s\n  %s^",
    subject,
    source:find("[\r\n]") and ("line %d, "):format(#before) or "",
    column,
    text.valid(message),
    ((left .. text.cut(right, CONTEXT)):gsub("%c", " ")),
    (" "):rep(text.width(left))
  )
end

---@param subject string
---@param item any
local function raise_for_item(subject, item)
  local advice = 'Write it as a text, such as "P | ~Q", or as a clause of numbers other than 0, such as { 1, -2 }.'
  if type(item) == "table" and type(item[1]) == "string" then
    advice = 'Write a clause as one text, such as "P | ~Q", and put all the sentences in one list.'
  end
  errors.raise("%s is %s. %s", subject, brief(item), advice)
end

---One item as the engine takes it, or nil.
---@param item any
---@return string|userdata|table|nil
local function for_engine(item)
  local kind = type(item) == "table" and kinds.of(item)
  if type(item) == "string" then
    return item
  elseif kind == "logic.Clauses" then
    return item._sentences
  elseif kind == "logic.Clause" and type(item[1]) == "number" then
    return item
  elseif type(item) == "boolean" or kind == "logic.Sentence" or kind == "logic.Clause" then
    return tostring(item)
  end
  return options.is_list(item) and item or nil
end

---@class moonlab.logic.Gathering
---@field caller string
---@field noun? string What the user's argument is, such as "the query".
---@field before? any[] Items for the engine that come first.
---@field denied? boolean The user's sentences are a query, to be denied.

---@param sentences any
---@param how moonlab.logic.Gathering
---@return userdata
function M.gather(sentences, how)
  local noun, items = how.noun or "the sentence", { table.unpack(how.before or {}) }
  local skipped = #items
  local is_one = type(sentences) ~= "table" or kinds.of(sentences) ~= nil
  local function subject(place)
    local which = is_one and noun or ("sentence %d%s"):format(place, how.noun and " of " .. noun or "")
    return how.caller .. ": " .. which
  end
  if not is_one and not options.is_list(sentences) then
    errors.raise("%s: the sentences must be a list with no names and no gaps, got %s.", how.caller, brief(sentences))
  end
  local list = is_one and { sentences } or sentences
  for place = 1, is_one and 1 or #list do
    local item = for_engine(list[place]) or raise_for_item(subject(place), list[place])
    if type(item) == "string" and not utf8.len(item) then
      raise_at(subject(place), item, select(2, utf8.len(item)), "this is not UTF-8 text. Save the file as UTF-8.")
    end
    items[skipped + place] = item
  end
  local gathered, place, message, byte = native.gather(items, how.denied and skipped + 1 or nil)
  if message then
    raise_at(subject(place - skipped), items[place], byte, message)
  elseif not gathered then
    raise_for_item(subject(place - skipped), items[place])
  end
  return gathered
end

---The name that a text spells, or nil when it is anything but one symbol.
---@param source any
---@return string?
function M.symbol_in(source)
  local gathered = type(source) == "string" and native.gather({ source })
  local tree = gathered and native.sizes(gathered) == 1 and native.tree(gathered, 1)
  if type(tree) == "string" then
    return tree
  end
  return nil
end

---An item for `before` that holds no sentence, and puts these symbols first.
---@param caller string
---@param symbols string[]?
---@return userdata[]
function M.order(caller, symbols)
  for _, name in ipairs(symbols or {}) do
    if not M.symbol_in(name) then
      errors.raise("%s: %s in `symbols` is not the name of a symbol.", caller, brief(name))
    end
  end
  return { symbols and native.gather(symbols, nil, #symbols) }
end

---@param gathered userdata
---@param most? integer
---@return (string|integer)[] symbols In order, without the auxiliary ones.
function M.symbols(gathered, most)
  local symbols, _, count = {}, native.sizes(gathered)
  for number = 1, count do
    local symbol = native.symbol(gathered, number)
    if #symbols == most then
      break
    elseif type(symbol) == "number" or not symbol:find("^#") then
      symbols[#symbols + 1] = symbol
    end
  end
  return symbols
end

---@param gathered userdata
---@param number integer A literal as the engine has it.
---@return moonlab.logic.Literal
function M.literal(gathered, number)
  local symbol = native.symbol(gathered, math.abs(number))
  if type(symbol) == "number" then
    return number
  end
  return number < 0 and "~" .. symbol or symbol
end

---@param gathered userdata
---@param numbers integer[] They become the clause.
---@return moonlab.logic.Clause
function M.clause(gathered, numbers)
  local clause = numbers --[[@as any]]
  for i, number in ipairs(numbers) do
    clause[i] = M.literal(gathered, number)
  end
  return setmetatable(clause, Clause)
end

---@param gathered userdata
---@param place integer
---@param most? integer
---@return string
function M.text(gathered, place, most)
  return writing.sentence(native.tree(gathered, place), most)
end

---@param tree moonlab.logic.Tree
---@return moonlab.logic.Tree
local function as_sentence(tree)
  if type(tree) == "table" then
    for _, part in ipairs(tree) do
      as_sentence(part)
    end
    setmetatable(tree, Sentence)
  end
  return tree
end

---@param source string
---@return moonlab.logic.Tree
function M.parse(source)
  local gathered = M.gather(source, { caller = "logic.parse" })
  local count = native.sizes(gathered)
  if count ~= 1 then
    errors.raise("logic.parse: the text must hold one sentence, and it has %d.", count)
  end
  return as_sentence(native.tree(gathered, 1))
end

---Clauses with auxiliary symbols can stand only for knowledge, since they say more than the sentences did.
---@param caller string
---@param gathered userdata
---@param allowed? integer So many came with the knowledge.
function M.refuse_auxiliaries(caller, gathered, allowed)
  if select(3, native.sizes(gathered)) > (allowed or 0) then
    errors.raise("%s: these clauses have auxiliary symbols, so they are not equivalent. Give the sentences.", caller)
  end
end

---@param sentences any
---@param model moonlab.logic.Model
---@return boolean
function M.evaluate(sentences, model)
  local gathered = M.gather(sentences, { caller = "logic.evaluate" })
  M.refuse_auxiliaries("logic.evaluate", gathered)
  local value, symbol = native.evaluate(gathered, model)
  if value == nil then
    local nearest = model[symbol] == nil and errors.nearest(symbol, errors.names(model))
    local hint = nearest and (' Did you mean "%s"?'):format(nearest) or ""
    errors.raise("logic.evaluate: %s must be true or false in the model, got %s.%s", symbol, brief(model[symbol]), hint)
  end
  return value == true
end

return M
