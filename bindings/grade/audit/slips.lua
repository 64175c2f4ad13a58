-- The small slips that can be made in a solution. Mutation testing calls them mutants.
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.grade.Slip
---@field words string Such as "< becomes <=".
---@field line integer
---@field first integer With `last`, the bytes of the solution that it is about.
---@field last integer
---@field within? moonlab.grade.Function
---@field source string The whole solution, with the slip.
---@field before string The line, as the solution has it.
---@field after string And with the slip.

---Replaces the tokens from `first` to `last`.
---@alias moonlab.grade.Change fun(first: moonlab.grade.Token, last: moonlab.grade.Token, new: string, words: string?)

local CONFUSED = {
  ["<"] = { "<=", ">" },
  ["<="] = { "<", ">=" },
  [">"] = { ">=", "<" },
  [">="] = { ">", "<=" },
  ["=="] = { "~=" },
  ["~="] = { "==" },
  ["+"] = { "-" },
  ["-"] = { "+" },
  ["*"] = { "/" },
  ["/"] = { "*" },
  ["//"] = { "/" },
  ["and"] = { "or" },
  ["or"] = { "and" },
  ["true"] = { "false" },
  ["false"] = { "true" },
  min = { "max" },
  max = { "min" },
  floor = { "ceil" },
  ceil = { "floor" },
}

local ENDS_A_VALUE = { name = true, number = true, string = true, [")"] = true, ["]"] = true, ["}"] = true }

---Constants, comparisons and operators.
---@param list moonlab.grade.Token[]
---@param at integer
---@param change moonlab.grade.Change
local function change_token(list, at, change)
  local token = list[at]
  local number = token.kind == "number" and tonumber(token.text)
  if number and math.type(number) == "integer" then
    change(token, token, tostring(number + 1))
    if number > 0 then
      change(token, token, tostring(number - 1))
    end
  elseif number then
    change(token, token, tostring(number == 0 and 1 or 2 * number))
  elseif token.kind == "not" or (token.kind == "-" and not ENDS_A_VALUE[list[at - 1].kind]) then
    change(token, token, "", token.text .. " is dropped")
  else
    for _, other in ipairs(CONFUSED[token.text] or {}) do
      change(token, token, other)
    end
  end
end

---@param list moonlab.grade.Token[]
---@param at integer The place of an "if" or an "elseif".
---@param change moonlab.grade.Change
local function fix_condition(list, at, change)
  local last = at + 1
  while list[last + 1].kind ~= "then" do
    last = last + 1
  end
  change(list[at + 1], list[last], "true", "the condition always holds")
  change(list[at + 1], list[last], "false", "the condition never holds")
end

---A declaration is left, since without it the program only crashes.
---@param list moonlab.grade.Token[]
---@param at integer The place of a line's first token.
---@param change moonlab.grade.Change
local function drop_line(list, at, change)
  local first, last = list[at], at
  while list[last + 1] and list[last + 1].line == first.line do
    last = last + 1
  end
  local gives_nothing = first.kind == "return" and list[last].kind == "nil" and last == at + 1
  if first.within and first.kind ~= "local" and first.kind ~= "function" and not gives_nothing then
    change(first, list[last], "", "the line is dropped")
  end
end

---@param lua string?
---@return boolean
local function is_constant(lua)
  return lua ~= nil and not lua:find("^%-?inf$") and not lua:find("^%-?nan$")
end

---An argument, or a number in one, is taken to be what the first call gave.
---@param list moonlab.grade.Token[]
---@param at integer
---@param change moonlab.grade.Change
---@param given table<string, string>
local function ignore_argument(list, at, change, given)
  local token, words = list[at], "%s is ignored, and taken as %s"
  if token == token.within.header then
    for _, name in ipairs(token.within.parameters) do
      if is_constant(given[name]) and name ~= "_" then
        change(token, token, (") %s = %s;"):format(name, given[name]), words:format(name, given[name]))
      end
    end
  elseif token.kind == "name" and list[at + 1].kind == "." and list[at - 1].kind ~= "." then
    local name = token.text .. "." .. list[at + 2].text
    if is_constant(given[name]) then
      change(token, list[at + 2], given[name], words:format(name, given[name]))
    end
  end
end

---Those that compile, in the order of the source.
---@param outline moonlab.grade.Outline
---@param calls table<integer, table<string, string>> As in a probe.
---@return moonlab.grade.Slip[]
function M.of(outline, calls)
  local source, list, slips = outline.source, outline.tokens, {}
  local lines = text.lines(source)
  local function change(first, last, new, words)
    local changed = source:sub(1, first.first - 1) .. new .. source:sub(last.last + 1)
    if load(changed, "=slip", "t") then
      table.insert(slips, {
        words = words or ("%s becomes %s"):format(first.text, new),
        line = first.line,
        first = first.first,
        last = last.last,
        within = first.within,
        source = changed,
        before = text.trim(lines[first.line]),
        after = text.trim(text.lines(changed)[first.line] or ""),
      })
    end
  end
  for at, token in ipairs(list) do
    if at == 1 or list[at - 1].line < token.line then
      drop_line(list, at, change)
    end
    if token.kind == "if" or token.kind == "elseif" then
      fix_condition(list, at, change)
    end
    change_token(list, at, change)
    if token.within and list[at + 1] and calls[token.within.number] then
      ignore_argument(list, at, change, calls[token.within.number])
    end
  end
  return slips
end

return M
