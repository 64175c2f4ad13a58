-- A next step for the errors that Lua raises as it runs, with an eye for habits brought from Python.
local code = require("moonlab.explain.code")
local errors = require("moonlab.support.errors")
local fields = require("moonlab.explain.fields")
local kinds = require("moonlab.support.kinds")
local keywords = require("moonlab.support.show").keywords
local known_modules = require("moonlab.support.modules")
local python = require("moonlab.explain.python")
local syntax = require("moonlab.explain.syntax")

local M = {}

---The modules by the names of their globals.
local modules = { moonlab = package.loaded.moonlab }
for _, name in ipairs(known_modules.globals) do
  modules[name] = package.loaded[known_modules.full_name(name)]
end

local NO_COUNT = "That key has no value yet. To count from 0, write: t[key] = (t[key] or 0) + 1"
local NO_ITEM = "The table has nothing under that key. If it is a list, its keys run from 1 to #list."
local JOIN_LISTS = "+ adds only numbers. To join two lists: for _, item in ipairs(more) do table.insert(list, item) end"

---Each is a pattern for Lua's message, one for the line, and the hint.
local GENERAL = {
  { "must be .*got <tensor%.Tensor>%.$", "", "x:list() gives a tensor as lists, and x:number() its only number." },
  { "number expected, got tensor%.Tensor", "", "x:number() gives the number that a tensor holds." },
  { "arithmetic on a nil value %(field", "([%w_.]+%b[])%s*=%s*%1%s*%+%s*1%f[^%w_.]", NO_COUNT },
  { "nil value %(field '%?'%)", "%[[^][/]+/[^][/]+%]", "Is the key a fraction? To round down, divide with //." },
  { "nil value %(field 'integer index'%)", "%[0%]", "Lists start at 1 in Lua, and run to #list." },
  { "nil value %(field '%?'%)", "%[%-%d+%]", "Lua has no negative indices. The last item of t is t[#t]." },
  { "nil value %(field 'integer index'%)", "", NO_ITEM },
  { "nil value %(field '%?'%)", "", NO_ITEM },
  { "attempt to add a '%a+' with a 'string'", "", "To join strings, write a .. b." },
  { "attempt to add a 'string' with a", "", "To join strings, write a .. b." },
  { "attempt to mod a 'string'", "", 'To fill in a string, write: ("%d items"):format(count)' },
  { "attempt to mul a 'string'", "", 'To repeat a string, write: ("-"):rep(20)' },
  { "arithmetic on a table value", "}%s*%*", "To repeat an item, write a loop: for i = 1, n do list[i] = 0 end" },
  { "arithmetic on a table value", "%+%s*{", "To add to a list, write table.insert(list, item)." },
  { "arithmetic on a table value", "%+", JOIN_LISTS },
  { "bitwise operation on a boolean", "", "For truth values, Lua has `and`, `or` and `not`." },
  { "compare boolean with number", "[<>]=?%s*%S+%s*[<>]", "Comparisons do not chain. Write: a < x and x < b" },
  { "compare number with string", "", "Text is not a number, even when it has digits. tonumber(text) converts it." },
  { "compare string with number", "", "Text is not a number, even when it has digits. tonumber(text) converts it." },
  { "attempt to compare two table values", "", "Tables have no order. Compare their fields." },
  { "attempt to concatenate a %a+%.%u%a* value", "", "For it as text, use tostring(value), or one of its fields." },
  { "to 'format' %(number has no integer", "", "%d is for whole numbers. For others, use %g or %.2f." },
  { "attempt to concatenate a table value", "", "For a table as text, use moonlab.show(value)." },
  { "attempt to concatenate a boolean value", "", "For true or false as text, use tostring(value)." },
  { "a table value %(for iterator", "", "To go through a list, write: for i, item in ipairs(list) do" },
  { "a string value %(for iterator", "", 'To go through a string, write: for letter in text:gmatch(".") do' },
  { "a number value %(for iterator", "", "To count, write: for i = 1, last do" },
  { "stack overflow", "", "A function calls itself without end, or too deeply. Check its base case." },
}

---@param name string
---@param variables table<string, any>
---@return any
local function lookup(name, variables)
  if variables[name] ~= nil then
    return variables[name]
  end
  return rawget(_G, name)
end

local told = {}

---A lost global is named at the next error, and after that only by a line that uses the module.
---@param line string
---@param variables table<string, any>
---@return string?
local function overwritten(line, variables)
  for _, name in ipairs(errors.names(modules)) do
    local value, field = lookup(name, variables), line:match("%f[%w_.]" .. name .. "%.([%a_][%w_]*)")
    local module = known_modules.full_name(name)
    if not rawequal(value, modules[name]) then
      local is_global = variables[name] == nil
      if (is_global and not told[name]) or (field and modules[name][field] ~= nil) then
        told[name] = is_global
        local note = "The module `%s` was overwritten by a variable of that name. Rename the variable, and get\n"
          .. 'the module back with: %s = require "%s"'
        return note:format(name, name, module)
      end
    end
  end
  return nil
end

---Lua's own names that make likely names for a variable. The library still has them as they were.
local STANDARD = { error = error, load = load, next = next, pairs = pairs, select = select, type = type }
STANDARD.debug, STANDARD.math, STANDARD.string, STANDARD.table = debug, math, string, table

---@param message string
---@param line string
---@param variables table<string, any>
---@return string?
local function hides_standard(message, line, variables)
  local culprit = message:match("^.-attempt to %a+ a %a+ value %(%a+ '([%w_]+)'%)")
  for _, name in ipairs(errors.names(STANDARD)) do
    local standard, value = STANDARD[name], lookup(name, variables)
    local field = line:match("%f[%w_.]" .. name .. "%.([%w_]+)")
    local is_wanted = culprit == name and type(standard) == "function" and message:find("attempt to call")
      or type(standard) == "table" and field and standard[field] and (culprit == field or culprit == name)
    if is_wanted and not rawequal(value, standard) then
      return ("Your variable `%s` hides Lua's own `%s`. Rename the variable."):format(name, name)
    end
  end
  return nil
end

---@param line string
---@param variables table<string, any>
---@return string?
local function called_with_colon(line, variables)
  for name, field in line:gmatch("%f[%w_.]([%a_][%w_]*):([%a_][%w_]*)") do
    if modules[name] and rawequal(lookup(name, variables), modules[name]) then
      return ("%s is a module, so call its functions with a dot: %s.%s"):format(name, name, field)
    end
  end
  return nil
end

---@param path string Such as "a.b.c".
---@param variables table<string, any>
---@return any
local function value_of(path, variables)
  return fields.follow(path, function(root)
    return lookup(root, variables)
  end)
end

---The functions that problems, games and worlds hold. None of them takes the table that holds it.
local RULES = { actions = true, result = true, cost = true, goal = true, heuristic = true, player = true }
RULES.utility, RULES.evaluate, RULES.fitness, RULES.outcomes = true, true, true, true

---A colon gives a function one argument more, and a dot one fewer. Its parameters show when that was a slip.
---@param line string
---@param variables table<string, any>
---@return string?
local function wrong_separator(line, variables)
  for path, separator, name, call in line:gmatch("([%a_][%w_.]*)([.:])([%a_][%w_]*)%s*%f[(]()") do
    local owner, arguments = value_of(path, variables), line:match("^%b()", call)
    local callee = fields.get(owner, name)
    if type(callee) == "function" and arguments then
      local shape, count = debug.getinfo(callee, "u"), code.count_arguments(arguments)
      local first = debug.getlocal(callee, 1)
      local takes_self = first == "self" or first == "this" or first == path
      local is_plain = type(owner) == "table" and rawget(owner, name) and first and not (takes_self or shape.isvararg)
      local lacks_owner = type(owner) == "string" or takes_self and count < shape.nparams
      if separator == ":" and is_plain and (count >= shape.nparams or RULES[name] and count > 0) then
        return ("%s.%s is a plain function, so call it with a dot: %s.%s(...)"):format(path, name, path, name)
      elseif separator == "." and lacks_owner and not arguments:find("^%(%s*" .. path .. "%s*[,)]") then
        return ("%s is a method, so call it with a colon: %s:%s(...)"):format(name, path, name)
      end
    end
  end
  return nil
end

---@param name string
---@param line string
---@param variables table<string, any>
---@return string
local function unknown_global(name, line, variables)
  local follower = line:match("%f[%w_.]" .. name .. '%s*([(."])')
  local is_pythons = follower == (python.modules[name] and "." or "(") or name == "inf" or name:find("^%u")
  if python.globals[name] and is_pythons then
    return ("In Lua, %s is written: %s"):format(name, python.globals[name])
  elseif name == "f" and follower == '"' then
    return 'Lua has no f-strings. Write: ("x is %s"):format(x), or "x is " .. x'
  elseif name == "self" then
    return "Only a function that is defined with a colon has `self`: function thing:name() ... end"
  elseif follower == "." and (name == "np" or name == "pd" or name == "plt") then
    return "Python's packages are not here. help() lists moonlab's modules."
  elseif line:find("^%s*#%s+%a") then
    return syntax.COMMENT
  end
  local nearest = errors.nearest(name, errors.names(variables)) or errors.nearest(name, errors.names(_G))
  if nearest and nearest ~= name and #name > 2 then
    return ('Did you mean "%s"?'):format(nearest)
  end
  return ("Nothing is called %s here. A local is known only below its own line, within its block."):format(name)
end

---@param name string A global that was called.
---@param lines string[]
---@return string?
local function defined_in_table(name, lines)
  for _, line in ipairs(lines) do
    local owner = line:match("^%s*function%s+([%w_.]+)%." .. name .. "%s*%(")
    if owner then
      return ("That function is in the table %s, so call it as %s.%s(...)"):format(owner, owner, name)
    end
  end
  return nil
end

---A name that was never set is nil, so a function that gets it can only complain of a nil.
---@param line string
---@param variables table<string, any>
---@return string?
local function nil_argument(line, variables)
  if line:find("%f[%w_]function%f[^%w_]") then
    return nil -- The line has variables of its own, which are not in scope here.
  end
  for name in (line:match("%(.*") or ""):gmatch("[(,]%s*([%a_][%w_]*)%s*%f[,)]") do
    if not keywords[name] and lookup(name, variables) == nil then
      local nearest = errors.nearest(name, errors.names(variables))
      if nearest then
        return ('`%s` has no value here. Did you mean "%s"?'):format(name, nearest)
      end
      return ("`%s` has no value here. Is it misspelt or not yet set, or is it text that needs quotes?"):format(name)
    end
  end
  return nil
end

local FILE_ENDINGS = { csv = true, html = true, lua = true, model = true, pdf = true, png = true, svg = true }

---@param line string
---@param variables table<string, any>
---@return string?
local function unquoted_file(line, variables)
  for path, ending in line:gmatch("[(,]%s*([%w_/-]+%.(%a+))%s*%f[,)]") do
    local may_be_field = ending == "model" and type(lookup(path:match("^[^.]*"), variables)) == "table"
    if FILE_ENDINGS[ending] and not may_be_field and value_of(path, variables) == nil then
      return ('If %s is the name of a file, it needs quotes: "%s"'):format(path, path)
    end
  end
  return nil
end

---Python's loop gives the items, but with one variable Lua's gives their places.
---@param name string A local whose value was a number, where none was expected.
---@param place moonlab.explain.Place
---@return string?
local function loop_over_places(name, place)
  for i = math.min(place.number, #place.lines), 1, -1 do
    local list = code.bare(place.lines[i]):match("%f[%w_]for%s+" .. name .. "%s+in%s+i?pairs(%b())")
    if list then
      return ("%s is a place in the list. For the items, write: for i, %s in ipairs%s do"):format(name, name, list)
    end
  end
  return nil
end

---Lua's way to do what Python's method of this name does.
---@param owner any
---@param name string
---@param is_called boolean
---@return string?
local function python_member(owner, name, is_called)
  local family = kinds.of(owner) or type(owner)
  if rawequal(owner, math) then
    family = "math"
  elseif owner and rawequal(owner, package.loaded["moonlab.tensor"]) then
    family = "tensor"
  end
  if family == "table" and (getmetatable(owner) or not (is_called or name == "length")) then
    return nil
  end
  return (python.members[family] or {})[name]
end

---@param name string
---@param line string
---@param variables table<string, any>
---@return string?
local function unknown_field(name, line, variables)
  local path, after = line:match("([%a_][%w_.]*)[.:]" .. name .. "%f[^%w_]%s*(.?)")
  local owner = path and value_of(path, variables)
  local way = python_member(owner, name, after == "(")
  if way then
    return ("In Lua, that is written: %s"):format((way:gsub("X", path)))
  elseif name == "append" and owner == nil then
    return "To add to a list, write: table.insert(list, item)"
  end
  if fields.is_optional(owner, name) then
    return ('%s has no "%s" this time. Look at print(%s), and at help(%s).'):format(path, name, path, path)
  end
  local names = fields.names(owner)
  return names[1] and ('%s has no "%s". %s'):format(path, name, errors.suggest(name, names))
end

---@param line string
---@param variables table<string, any>
---@return string?
local function indexed_string(line, variables)
  for path in line:gmatch("([%a_][%w_.]*)%[") do
    local value = value_of(path, variables)
    if type(value) == "string" and value:find("%]%s*,%s*%[") then
      return ("%s is a string, as all in [[ ]] is. A list of lists has braces: { {1, 2}, {3, 4} }"):format(path)
    elseif type(value) == "string" then
      return ("%s is a string. Its letter at a place is %s:sub(place, place)."):format(path, path)
    end
  end
  return nil
end

---@param message string
---@param line string
---@return string?
local function general(message, line)
  for _, rule in ipairs(GENERAL) do
    if message:find(rule[1]) and line:find(rule[2]) then
      return rule[3]
    end
  end
  return nil
end

---A line of the user's that was running, and what is in scope there.
---@class moonlab.explain.Place
---@field line string
---@field above string The line of code before it.
---@field lines string[] All of its file.
---@field number integer Its place among them.
---@field variables table<string, any>

---@param message string
---@param places moonlab.explain.Place[] The line that it names, and then those that called it.
---@return string?
function M.for_error(message, places)
  local first, line, variables = message:match("[^\n]*"), code.bare(places[1].line), places[1].variables
  local scope, name = first:match("a nil value %((%a+) '([%a_][%w_]*)'%)")
  local hint = overwritten(line, variables) or hides_standard(first, line, variables)
  hint = hint or called_with_colon(line, variables)
  if not (message:find("with a colon") or message:find("with a dot")) then
    for _, place in ipairs(places) do
      hint = hint or wrong_separator(code.bare(place.line), place.variables)
    end
  end
  if places[1].above:find(":%s*$") then
    hint = hint or syntax.statement_hint(places[1].above)
  end
  if first:find("a nil value %(global") or first:find("got nil%.$") then
    hint = hint or unquoted_file(line, variables)
  end
  local number = first:match("attempt to [^']- a number value %(local '([%w_]+)'%)")
  if number then
    hint = hint or loop_over_places(number, places[1])
  end
  if scope == "global" and first:find("attempt to call") then
    hint = hint or defined_in_table(name, places[1].lines)
  end
  if scope == "global" then
    hint = hint or unknown_global(name, line, variables)
  elseif scope == "field" or scope == "method" then
    hint = hint or unknown_field(name, line, variables)
  end
  if first:find("a nil value %(field") then
    hint = hint or indexed_string(line, variables)
  end
  -- An error that was caught and raised again names a line whose variables are gone.
  local is_running = places[2] and places[2].line == places[1].line
  if is_running and (first:find("got nil[.)]?$") or first:find(" of nil%.$")) then
    hint = hint or nil_argument(line, variables)
  end
  return hint or general(first, line)
end

return M
