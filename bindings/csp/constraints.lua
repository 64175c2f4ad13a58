-- The constraints that moonlab knows, and how any constraint is written out.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local M = {}

---Numbers up to this size add exactly.
M.LARGEST = 1 << 50

local MOST_NAMES_SHOWN, MOST_VALUES_SHOWN, MOST_UNPACKED = 9, 12, 200

---@alias moonlab.csp.Name string|number

---A constraint lists its variables. One of your own adds `test`; `csp.different` and `csp.sum` make the others.
---@class moonlab.csp.Constraint
---@field [integer] moonlab.csp.Name
---@field test? fun(...: any): boolean? Gets their values in that order. The same values must give the same answer.
---@field name? string What tables and pictures call it.
---@field kind? "different"|"sum"
---@field offsets? integer[] Of `csp.different`: what is added to each value.
---@field weights? number[] Of `csp.sum`: what each value is multiplied by.
---@field relation? string Of `csp.sum`: how the sum compares with the total, such as "<=".
---@field total? number|string Of `csp.sum`: a number, or the name of a variable.

---A name or a value, for a table or a picture.
---@param value any
---@return string
function M.word(value)
  return type(value) == "string" and value or require("moonlab.support.show").brief(value)
end

---@param values any[]
---@return string
function M.set(values)
  local words = {}
  for i = 1, math.min(#values, MOST_VALUES_SHOWN) do
    words[i] = M.word(values[i])
  end
  if #values > #words then
    table.insert(words, ("... %s more"):format(text.number(#values - #words)))
  end
  return "{" .. table.concat(words, ", ") .. "}"
end

---@param words string[]
---@param separator string
---@return string
local function joined(words, separator)
  if #words > MOST_NAMES_SHOWN then
    words = { words[1], words[2], words[3], "...", words[#words] }
  end
  return table.concat(words, separator)
end

---A variable that is a number is written x7, where it could be taken for the number itself.
---@param name any
---@return string
function M.symbol(name)
  return type(name) == "number" and "x" .. name or M.word(name)
end

---@param constraint moonlab.csp.Constraint
---@return string
function M.describe(constraint)
  if constraint.name then
    return tostring(constraint.name)
  end
  local words, amounts = {}, constraint.weights or constraint.offsets or {}
  for i, name in ipairs(constraint) do
    local amount = amounts[i]
    words[i] = M.symbol(name)
    if constraint.kind == "sum" and amount and amount ~= 1 then
      words[i] = (amount == -1 and "-" or amount .. " ") .. words[i]
    elseif constraint.kind == "different" and amount and amount ~= 0 then
      words[i] = ("%s %s %s"):format(words[i], amount > 0 and "+" or "-", math.abs(amount))
    end
  end
  if constraint.kind == "sum" then
    local terms = #words == 0 and "0" or joined(words, " + "):gsub("%+ %-", "- ")
    return ("%s %s %s"):format(terms, constraint.relation, constraint.total)
  elseif constraint.kind == "different" and #words == 2 then
    return words[1] .. " ≠ " .. words[2]
  end
  return ("%s(%s)"):format(constraint.kind or "test", joined(words, ", "))
end

local Constraint = kinds.define("csp.Constraint", M.describe)

---@param caller string
---@param names table
---@param count integer
local function check_names(caller, names, count)
  for i = 1, count do
    local kind = type(names[i])
    if kind ~= "number" and kind ~= "string" then
      local message = "%s: name %d must be a string or a number, got %s.%s"
      local hint = kind == "nil" and ' Write a name in quotes, as in "WA".' or ""
      errors.raise(message, caller, i, require("moonlab.support.show").brief(names[i]), hint)
    end
  end
end

---@param caller string
---@param names table
---@param kind string
---@param name? string
---@return moonlab.csp.Constraint
local function new(caller, names, kind, name)
  local count = 0
  for key in next, names do
    count = count + 1
    if key ~= count and not math.type(key) then
      errors.raise('%s: the names must be a list, such as { "a", "b" }, and this has the key %s.', caller, M.word(key))
    end
  end
  check_names(caller, names, count)
  -- A constructor makes the table at its full size, which is several times quicker than growing it.
  local constraint = count <= MOST_UNPACKED and { kind = kind, name = name, table.unpack(names, 1, count) }
    or table.move(names, 1, count, 1, { kind = kind, name = name })
  return setmetatable(constraint, Constraint)
end

---@param caller string
---@param noun string
---@param amounts? number[]
---@param count integer
---@return number[]? copy
local function one_each(caller, noun, amounts, count)
  if amounts and #amounts ~= count then
    local message = "%s: there must be one %s for each name, and there are %s for %s."
    errors.raise(message, caller, noun, text.count(#amounts, noun), text.count(count, "name"))
  end
  return amounts and table.move(amounts, 1, count, 1, {})
end

local NAME = options.string():describe("What tables and pictures call the constraint.")
local AMOUNT = options.number(-M.LARGEST, M.LARGEST)
local NAMES = { "names", "moonlab.csp.Name[]" }

---Names that are given one by one become a list. They are checked here, where a nil among them can still be seen.
---@param ... any
---@return any ...
local function names_as_list(...)
  if type((...)) == "table" then
    return ...
  end
  local names, count, given = { ... }, select("#", ...), nil
  if type(names[count]) == "table" and names[count][1] == nil then
    given, names[count], count = names[count], nil, count - 1
  end
  check_names("csp.different", names, count)
  return names, given
end

declare.call({
  name = "csp.different",
  help = "A constraint: no two of these variables have the same value. Give the names one by one, or as a list.",
  example = 'print(csp.different("WA", "NT")) --> WA ≠ NT',
  takes = { NAMES },
  arrange = names_as_list,
  overloads = { "fun(...: moonlab.csp.Name): moonlab.csp.Constraint" },
  options = {
    offsets = options.list(options.integer(-M.LARGEST, M.LARGEST))
      :describe("One for each name, added to its value before the values are compared."),
    name = NAME,
  },
  gives = "moonlab.csp.Constraint",
  run = function(names, chosen)
    local constraint = new("csp.different", names, "different", chosen.name)
    constraint.offsets = one_each("csp.different", "offset", chosen.offsets, #constraint)
    return constraint
  end,
})

local MEANT = { ["="] = "==", ["=<"] = "<=", ["≤"] = "<=", ["=>"] = ">=", ["≥"] = ">=" }
local UNEQUAL = { ["~="] = true, ["!="] = true, ["<>"] = true, ["≠"] = true }

-- The nearest spelling is no guide here: that of "~=" is "==".
M.RELATION = options.merge(options.choice({ "==", "<=", ">=", "<", ">" }), {
  names = false,
  advise = function(relation)
    if UNEQUAL[relation] then
      return ' For "not equal", write a test, such as { "a", "b", test = function(a, b) return a + b ~= 3 end }.'
    end
    return MEANT[relation] and (' Did you mean "%s"?'):format(MEANT[relation]) or ""
  end,
})
M.TOTAL = options.either(AMOUNT, options.string())
M.WEIGHTS = options.list(AMOUNT)

declare.call({
  name = "csp.sum",
  help = "A constraint on the sum of some variables, each multiplied by its weight.",
  example = 'print(csp.sum({ "a", "b" }, "<=", 9, { weights = { 2, 1 } })) --> 2 a + b <= 9',
  takes = {
    { "names", options.table():describe(nil, "moonlab.csp.Name[]") },
    { "relation", M.RELATION },
    { "total", M.TOTAL, "A number, or a string that names a variable." },
  },
  options = { weights = M.WEIGHTS:describe("One for each name. Without them, each is 1."), name = NAME },
  gives = "moonlab.csp.Constraint",
  run = function(names, relation, total, chosen)
    local constraint = new("csp.sum", names, "sum", chosen.name)
    constraint.relation, constraint.total = relation, total
    constraint.weights = one_each("csp.sum", "weight", chosen.weights, #constraint)
    return constraint
  end,
})

return M
