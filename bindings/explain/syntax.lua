-- A next step for a mistake of syntax, with an eye for habits brought from Python.
local code = require("moonlab.explain.code")

local M = {}

---Patterns are written with <word> for a whole word.
---@param pattern string
---@return string
local function with_words(pattern)
  return (pattern:gsub("<(%a+)>", "%%f[%%w_.]%1%%f[^%%w_]"))
end

local BLOCK = "In Lua, a block opens with `then` or `do` and no colon, and closes with `end`."
local COMMENT = "In Lua, a comment begins with --."
M.COMMENT = COMMENT
local COMPREHENSION = "Lua has no comprehensions. Write a loop:\n"
  .. "  local new = {}\n  for i, item in ipairs(list) do new[i] = ... end"
local CONTINUE = "Lua has no continue. Put the rest of the loop in an `if`, or use goto."
local PASS = "Lua has no pass. A block may be empty."
local FIELDS = 'In Lua, a table\'s fields are written with =, as in { name = 1, ["two words"] = 2 }.'
local IMPORT = 'Lua has no import. math, string, table and moonlab\'s modules are there already.\n'
  .. 'For a file of your own: local name = require "name"'
local MEMBERSHIP = "Lua's `in` is only for loops. For a key, test t[key] ~= nil. For an item, write a loop,\n"
  .. "or keep a set: seen = moonlab.set(), seen:add(item), seen:has(item)."
local PCALL = "Lua has no try. Write: local ok, problem = pcall(function() ... end)"
local TYPES = "Lua's variables and functions are written without types."
local UPDATE = "Lua has no %s=. Write %s = %s %s %s"
local COMMAND = "That is a command for the terminal, and not Lua. At moonlab's prompt, Ctrl-D takes you back there.\n"
  .. 'To run a file from Lua: dofile("first.lua")'
local MISSING_END = "Each function, if, for and while needs an `end`. `else if` needs two; `elseif` does not."
local SORT = "In Lua, a sort takes a comparison: table.sort(list, function(a, b) return f(a) < f(b) end)"
local TUPLE = "Lua has no tuples. For a pair, write a table: { a, b }. To unpack, write: local a, b = x, y"

---Words that are a statement in Python. Lua reads on, and may complain only at the next line.
local STATEMENTS = {
  { "^%s*moonlab%s+[%a%-]", COMMAND },
  { "^%s*help%s+%a", 'help is a function. Write help(search.bfs), or for a module, help "search".' },
  { "^%s*try:%s*$", PCALL },
  { "^%s*<except>.*:%s*$", PCALL },
  { "^%s*while%s.*[%w_)%]]:%s*$", BLOCK },
  { "^%s*for%s.*[%w_)%]]:%s*$", BLOCK },
  { "^%s*if%s.*[%w_)%]]:%s*$", BLOCK },
  { "^%s*class%s+%a", "Lua has no classes. Keep the data in a table, and write functions that take it." },
  { "^%s*def%s+%a", "In Lua, a function is written: function name(x) ... end" },
  { "^%s*import%s+%a", IMPORT },
  { "^%s*from%s+[%w_.]+%s+import%s", IMPORT },
  { "<elif>%s", 'In Lua, "elif" is elseif.' },
  { "<del>%s+%a", "Lua has no del. Write t[key] = nil, or table.remove(list, index)." },
  { "<raise>%s+%a", 'In Lua, an error is raised by: error("what went wrong")' },
  { "^%s*assert%s+[%w#]", 'In Lua, assert is a function: assert(condition, "message")' },
  { "^%s*print%s+[%w#]", "print is a function: print(value)" },
  { "^%s*global%s+%a", "Lua has no `global`. A variable is global unless it was declared with `local`." },
  { "^%s*nonlocal%s+%a", "Lua has no `nonlocal`. A function can assign to any local that it sees." },
  { "^%s*with%s+%a", "Lua has no `with`. Write: local file <close> = assert(io.open(path))" },
  { "<yield>%s+%w", "In Lua, write coroutine.yield(value), in a function that coroutine.wrap runs." },
  { "<lambda>[%w_%s,]*:", "In Lua, a lambda is written: function(x) return x + 1 end" },
}

-- Where no statement can begin, `pass` and `continue` are the names of variables.
for _, opening in ipairs({ "^", "<then>", "<else>", "<do>", "[;)]", "[^:]:" }) do
  for _, closing in ipairs({ "%s*$", "%s+<end>" }) do
    table.insert(STATEMENTS, { opening .. "%s*continue" .. closing, CONTINUE })
    table.insert(STATEMENTS, { opening .. "%s*pass" .. closing, PASS })
  end
end

---Each is the token that Lua stopped at, what the line must hold, and the hint. The first that fits is given.
---`unless` is what the line must not hold, and `after` is what Lua's message must.
local AT_A_TOKEN = {
  { "^<\\194>$", "\u{A0}", "This line has a no-break space, as text copied from a page may. Type its spaces again." },
  { "^<\\226>$", "\226\128[\152\153\156\157]", "This line has curly quotes. Lua needs straight ones: \" or '." },
  { "^<\\226>$", "\226\136\146", "This line has a typeset minus. Type it again as -." },
  { "^#$", "", COMMENT },
  { "^%?$", "^%s*[%a_][%w_.:]*%?+%s*$", "For help on a name, write: help(search.astar)" },
  { "^[=>]$", "=>", 'In Lua, "at least" is >=.' },
  { "^[=<]$", "=<", 'In Lua, "at most" is <=.' },
  { "^//$", "", COMMENT, unless = "[%w_%]]%s*//=" },
  { "^%d+_", "", "In Lua, a number has no underscores: 1000000." },
  { "^%-$", "<function>.*%)%s*%->", TYPES },
  { "^:$", "^%s*<local>%s+[%w_]+%s*:", TYPES },
  { "^:$", "<function>[^(]*%([^)]*:", TYPES },
  { '^""?', '^%s*""""?', "In Lua, a long comment is --[[ ... ]], and a long string is [[ ... ]]." },
  { '^""?', '"""', "In Lua, a string of several lines is written [[ ... ]]." },
  { "^!$", "!=", 'In Lua, "not equal" is ~=.' },
  { "^!$", "", "In Lua, ! is `not`." },
  { "^[-+*/%%.]+$", "[-+*/%%.]=", UPDATE },
  { "^%+$", "%+%+", "Lua has no ++. Write x = x + 1." },
  { "^&$", "&&", "In Lua, && is `and`." },
  { "^|$", "||", "In Lua, || is `or`." },
  { "^%*$", "[%w_)%]]%s*%*%*", "In Lua, a power is x ^ y." },
  { "^%*$", "[(,]%s*%*%a", "In Lua, a function takes any number of values as ..., and table.unpack(list) gives them." },
  { "^%[$", "%[.*<for>.*<in>", COMPREHENSION },
  { "^for$", "[({].*<for>.*<in>", COMPREHENSION },
  { "^%[$", "", "In Lua, a list is written with braces: {1, 2, 3}." },
  { "", "[=(,]%s*%[%[.*%]%s*,%s*%[", "In Lua, a list of lists is written with braces: { {1, 2}, {3, 4} }." },
  { "^is$", "<is>%s+<not>", "Lua has no `is`. Write x ~= nil." },
  { "^is$", "", "Lua has no `is`. Write x == nil." },
  { "^not$", "<not>%s+<in>", MEMBERSHIP },
  { "^%($", "<for>%s*%(", "In Lua, a loop's head has no brackets: for i = 1, 10 do, or for i, x in ipairs(list) do" },
  { "^in$", "", MEMBERSHIP, unless = "<for>" },
  { "^if$", "%S.*<if>.*<else>", "In Lua, `a if test else b` is written: test and a or b", unless = "<then>" },
  { "^else$", "%S.*<if>.*<else>", "In Lua, `a if test else b` is written: test and a or b", unless = "<then>" },
  { "", "[%w_)%]]%[[^][(]*:[^][(]*%]", "Lua has no slices. Write { table.unpack(list, 2, 4) }, or text:sub(2, 4)." },
  { "", "^%s*<for>.*:%s*$", BLOCK },
  { "", "^%s*<while>.*:%s*$", BLOCK },
  { "", "^%s*e?l?s?e?if%f[%W].*:%s*$", BLOCK },
  { "^:$", "<else>%s*:", "In Lua, `else` takes no colon, and the block closes with `end`." },
  { "^:$", "<function>.*%)%s*:", "In Lua, a function's head takes no colon, and its body closes with `end`." },
  { "^:$", "^%s*e?l?s?e?if%f[%W].*:", BLOCK, unless = "<then>" },
  { "^:$", '[{,]%s*[%w"]+%s*:', FIELDS },
  { "^:$", '^%s*[%w"]+%s*:', FIELDS },
  { "", "[{,]%s*[%a_][%w_]*:%s", FIELDS },
  { "", "[{,]%s*[%a_][%w_]*:%d", FIELDS },
  { "^end$", "<print>.*<end>%s*=", "To print without ending the line, use io.write(text)." },
  { "^%.$", '""%.join', 'To join a list, write: table.concat(list, ", ")' },
  { "^%.$", '""%.format', 'In Lua, write: ("%s has %d"):format(name, count)' },
  { "^[.:]$", '""[.:]%a', 'A quoted string needs brackets before a method: ("text"):upper()' },
  { "^=$", "<function>[^(]*%([^)]*=", "Lua has no default values. Begin the function with: x = x or 1" },
  { "^=$", "sorte?d?%(.*<key>%s*=", SORT },
  { "^=$", "sorte?d?%(.*<reverse>%s*=", SORT },
  { "^=$", "%w%([^{]*[%w_]%s*=[^=]", "Lua has no keyword arguments. Options go in a table: f(x, { NAME = ... })" },
  { "^=$", '[{,]%s*""%s*=', FIELDS },
  { "^=$", "<if>", "To compare, write ==." },
  { "^=$", "<elseif>", "To compare, write ==." },
  { "^=$", "<while>", "To compare, write ==." },
  { "^=$", "<return>", "To compare, write ==." },
  { "^==$", "^%s*[%w_.%[%]]+%s*==", "A comparison cannot stand alone. Is a `return` missing? To assign, write =." },
  { "^[,)}]$", "^%s*<end>%s*[,)}]", "Is an `end` missing above? " .. MISSING_END, after = "unexpected symbol" },
  { "^=$", "=%s*[%w_]+%s*=[^=]", "In Lua, each variable gets its own value: a, b = 0, 0" },
  { "^,$", "[=,({]%s*%([^()]*,", TUPLE },
  { "^,$", "^%s*%([^()]*,", TUPLE },
  { "^,$", "<return>%s*%([^()]*,", TUPLE },
  { "^,$", "[%w_]%[[^][(]*,", "A table takes one index at a time: grid[row][column]" },
}

---By Lua's message, when the line shows nothing better. Lua names the token after the one that is missing.
local AFTER_AN_OMISSION = {
  { "'then' expected", "The condition of an `if` or `elseif`, here or just above, must be followed by `then`." },
  { "'do' expected", "The head of a `for` or `while`, here or just above, must be followed by `do`." },
  { "'}' expected", "Is a comma missing after the item before?" },
}

local BY_MESSAGE = {
  { "'end' expected", MISSING_END },
  { "function arguments expected", "A method is called with brackets, even with nothing in them: plan:table()" },
  { "unfinished string", "A quote is not closed on its line." },
}

---Puts the line's own words into a hint.
---@param hint string
---@param bare string
---@return string
local function personalised(hint, bare)
  if hint == UPDATE then
    local name = bare:match("([%a_][%w_.%[%]]-)%s*[-+*/%%.]+=") or "x"
    local operator = bare:match("([-+*/%%.]+)=")
    local operand = bare:match("[-+*/%%.]=%s*([%w_.]+)%s*$") or "(...)"
    return UPDATE:format(operator, name, name, operator == "**" and "^" or operator, operand)
  end
  return (hint:gsub("NAME", bare:match("%([^{]-([%a_][%w_]*)%s*=[^=]") or "name"))
end

---The hint for a word of Python's that starts a statement on this line.
---@param line string
---@return string?
function M.statement_hint(line)
  local bare = code.bare(line)
  for _, rule in ipairs(STATEMENTS) do
    if bare:find(with_words(rule[1])) then
      return rule[2]
    end
  end
  return nil
end

---@param lines string[]
---@param number integer
---@return string line The nearest above this one that holds code, or "".
function M.line_above(lines, number)
  for above = math.min(number - 1, #lines), 1, -1 do
    if code.bare(lines[above]):find("%S") then
      return lines[above]
    end
  end
  return ""
end

---@param rules string[][]
---@param message string
---@return string?
local function by_message(rules, message)
  for _, rule in ipairs(rules) do
    if message:find(rule[1], 1, true) then
      return rule[2]
    end
  end
  return nil
end

---@param message string Lua's own.
---@param lines string[] The source.
---@param number integer The line that the message names.
---@return string?
function M.hint(message, lines, number)
  local line, token = lines[number] or "", message:match(" near '(.*)'$") or ""
  local bare = code.bare(line)
  local statement = token ~= "#" and M.statement_hint(line)
  if statement then
    return statement
  end
  for _, rule in ipairs(AT_A_TOKEN) do
    local is_excluded = rule.unless and bare:find(with_words(rule.unless))
    local fits = token:find(rule[1]) and bare:find(with_words(rule[2])) and message:find(rule.after or "")
    if fits and not is_excluded then
      return personalised(rule[3], bare)
    end
  end
  local starts_line = token == "" or line:match("^%s*(.*)"):sub(1, #token) == token
  local hint = M.statement_hint(M.line_above(lines, number))
  if not hint and (starts_line or token:find("^[%w_\"']")) then
    hint = by_message(AFTER_AN_OMISSION, message)
  end
  return hint or by_message(BY_MESSAGE, message)
end

return M
