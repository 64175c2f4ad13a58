-- A next step for Lua's own errors, with an eye for habits brought from Python.
local errors = require("moonlab.support.errors")
local fields = require("moonlab.explain.fields")
local known_modules = require("moonlab.support.modules")

local M = {}

---The modules by the names of their globals.
local modules = { moonlab = package.loaded.moonlab }
for _, name in ipairs(known_modules.globals) do
  modules[name] = package.loaded[known_modules.full_name(name)]
end

local PYTHON_NAMES = {
  True = "true",
  False = "false",
  None = "nil",
  len = "#list",
  range = "for i = first, last do",
  enumerate = "for i, item in ipairs(list) do",
  str = "tostring",
  int = "math.floor or tonumber",
  float = "tonumber",
  input = "io.read",
  abs = "math.abs",
  min = "math.min",
  max = "math.max",
  import = "require",
  exit = "os.exit",
  quit = "os.exit",
}

local SYNTAX = {
  { "\u{A0}", "This line has a no-break space, as text copied from a page often does. Type its spaces again." },
  { "\226\128[\152\153\156\157]", "This line has curly quotes. Lua needs straight ones: \" or '." },
  { "\226\136\146", "This line has a typeset minus. Type it again as -." },
  { "!=", 'In Lua, "not equal" is ~=.' },
  { "[%w_%]]%s*[-+*/]=", "Lua has no += or -=. Write x = x + 1." },
  { "^%s*elif%f[%W]", 'In Lua, "elif" is elseif.' },
  { "^%s*def%s", "In Lua, a function is written: function name(x) ... end" },
  { "^%s*import%s", 'moonlab\'s modules are there already. For others: local name = require "name"' },
  { "^%s*#", "In Lua, a comment begins with --." },
  { "^%s*//", "In Lua, a comment begins with --." },
  { ":%s*$", "In Lua, a block opens with `then` or `do`, and closes with `end`." },
  { "[=(,]%s*%[[^[=]", "In Lua, a list is written with braces: {1, 2, 3}." },
  { "^%s*e?l?s?e?if%s[^=]*[^=~<>]=[^=]", "To compare, write ==." },
  { "&&", "In Lua, && is `and`." },
  { "||", "In Lua, || is `or`." },
  { "%*%*", "In Lua, a power is x ^ y." },
  { "[{,]%s*[\"']?[%a_][%w_]*[\"']?:%s", "In Lua, a table's fields are written with =, as in { name = 1 }." },
  { "%f[%w_]continue%f[^%w_]", "Lua has no continue. Put the rest of the loop in an `if`, or use goto." },
}

-- By Lua's message, when the line itself shows nothing.
local UNCLOSED = {
  { "'then' expected", "The condition of an `if` or `elseif`, here or just above, must be followed by `then`." },
  { "'do' expected", "The head of a `for` or `while`, here or just above, must be followed by `do`." },
  { "'end' expected", "Each function, if, for and while needs an `end`. `else if` needs two; `elseif` does not." },
  { "'}' expected", "Is a comma missing after the item before?" },
  { "unfinished string", "A quote is not closed on its line." },
}

local GENERAL = {
  { "nil value %(field 'integer index'%)", "The table has nothing at that index. Lists run from 1 to #list." },
  { "nil value %(field '%?'%)", "The table has nothing at that index. Lists run from 1 to #list." },
  { "attempt to add a 'string' with a", "To join strings, write a .. b." },
  { "attempt to compare two table values", "Tables have no order. Compare their fields." },
  { "attempt to concatenate a %a+%.%u%a* value", "For it as text, use tostring(value), or one of its fields." },
  { "to 'format' %(number has no integer", "%d is for whole numbers. For others, use %g or %.2f." },
  { "attempt to concatenate a table value", "For a table as text, use moonlab.show(value)." },
  { "for iterator 'for iterator'", "To go through a list, write: for i, item in ipairs(list) do" },
  { "stack overflow", "A function calls itself without end, or too deeply. Check its base case." },
}

---@param rules string[][]
---@param subject string
---@return string?
local function first_match(rules, subject)
  for _, rule in ipairs(rules) do
    if subject:find(rule[1]) then
      return rule[2]
    end
  end
  return nil
end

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

---@param name string
---@param variables table<string, any>
---@return string
local function unknown_global(name, variables)
  if PYTHON_NAMES[name] then
    return ("In Lua, %s is written: %s"):format(name, PYTHON_NAMES[name])
  end
  local nearest = errors.nearest(name, errors.names(variables)) or errors.nearest(name, errors.names(_G))
  if nearest and #name > 2 then
    return ('Did you mean "%s"?'):format(nearest)
  end
  return ("Nothing is called %s here. A local is known only below its own line, within its block."):format(name)
end

---@param name string
---@param line string
---@param variables table<string, any>
---@return string?
local function unknown_field(name, line, variables)
  local path = line:match("([%a_][%w_.]*)[.:]" .. name .. "%f[^%w_]")
  local owner = path and fields.follow(path, function(root)
    return lookup(root, variables)
  end)
  local names = fields.names(owner)
  if name == "append" then
    return "To add to a list, write: table.insert(list, item)"
  elseif type(owner) == "table" and table[name] and line:find(":" .. name) and not getmetatable(owner) then
    return ("A list has no methods. Write: table.%s(%s, ...)"):format(name, path)
  end
  return names[1] and ('%s has no "%s". %s'):format(path, name, errors.suggest(name, names))
end

---@param message string
---@param line string The line that it names, or "".
---@param variables table<string, any> What is in scope there.
---@return string?
function M.for_error(message, line, variables)
  local first = message:match("[^\n]*")
  if first:find(" near ['<]") then
    return first_match(SYNTAX, line) or first_match(UNCLOSED, first)
  end
  local scope, name = first:match("a nil value %((%a+) '([%a_][%w_]*)'%)")
  return overwritten(line, variables)
    or called_with_colon(line, variables)
    or (scope == "global" and unknown_global(name, variables))
    or ((scope == "field" or scope == "method") and unknown_field(name, line, variables))
    or first_match(GENERAL, first)
end

return M
