-- Checks arguments and options against a description, and explains what does not fit.
--
--   local OPTIONS = { depth = options.integer(0), trace = options.boolean(false) }
--   given = options.check("search.dfs", given, OPTIONS)
local errors = require("moonlab.support.errors")

local M = {}

---One description, or one set of options, out of several; later ones win.
---@param ... table?
---@return table
function M.merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for name, value in next, select(i, ...) or {} do
      merged[name] = value
    end
  end
  return merged
end

---@class moonlab.OptionType
---@field advise? fun(given: any): string? What to add to the refusal of this value.
---@field wants string Ends the sentence "it must be ...".
---@field accepts fun(value: any): any
---@field annotation string The type as the language server writes it.
---@field default any
---@field help? string One line, which leaves out the default.
---@field whole? boolean 1e6 is handed on as an integer.
---@field cap? boolean It caps the work, and math.huge lifts it.
---@field names? string[] To offer the nearest from.
local OptionType = {}
OptionType.__index = OptionType

---A copy with its line of help, for a descriptor.
---@param help? string
---@param annotation? string A more exact one, such as "fun(state: any): number".
---@return moonlab.OptionType
function OptionType:describe(help, annotation)
  return setmetatable(M.merge(self, { help = help, annotation = annotation }), OptionType)
end

---@param wants string
---@param accepts fun(value: any): any
---@param default? any
---@param annotation? string
---@return moonlab.OptionType
function M.custom(wants, accepts, default, annotation)
  local fields = { wants = wants, accepts = accepts, default = default, annotation = annotation or "any" }
  return setmetatable(fields, OptionType)
end

---@param least? number
---@param most? number
---@return string
local function range(least, most)
  if least and most then
    return (" from %s to %s"):format(least, most)
  end
  return least and (" of %s or more"):format(least) or ""
end

---@param least? number
---@param most? number
---@param default? number
---@return moonlab.OptionType
function M.number(least, most, default)
  return M.custom("a number" .. range(least, most), function(value)
    return type(value) == "number" and value >= (least or -math.huge) and value <= (most or math.huge)
  end, default, "number")
end

---@param least? integer
---@param most? integer
---@param default? integer
---@return moonlab.OptionType
function M.integer(least, most, default)
  local in_range = M.number(least, most).accepts
  local option_type = M.custom("a whole number" .. range(least, most), function(value)
    return in_range(value) and math.tointeger(value)
  end, default, "integer")
  option_type.whole = true
  return option_type
end

---A cap on the work, such as a number of nodes or of generations. `math.huge` lifts it.
---@param least integer
---@param default? number
---@param most? integer The largest number other than `math.huge`.
---@return moonlab.OptionType
function M.cap(least, default, most)
  local in_range = M.number(least, most).accepts
  local option_type = M.custom("a whole number" .. range(least, most) .. ", or math.huge", function(value)
    return value == math.huge or in_range(value) and value == math.floor(value)
  end, default, "number")
  option_type.whole, option_type.cap = true, true
  return option_type
end

---@param default? number
---@return moonlab.OptionType
function M.positive(default)
  return M.custom("a number above 0", function(value)
    return type(value) == "number" and value > 0
  end, default, "number")
end

---@param name type
---@param wants string
---@return fun(default?: any): moonlab.OptionType
local function of_type(name, wants)
  return function(default)
    return M.custom(wants, function(value)
      return type(value) == name
    end, default, name)
  end
end

M.boolean = of_type("boolean", "true or false")
M.string = of_type("string", "a string")
M.table = of_type("table", "a table")
M.func = of_type("function", "a function")

---@param default? any
---@return moonlab.OptionType
function M.any(default)
  return M.custom("a value", function(value)
    return value ~= nil
  end, default)
end

---@param names string[]
---@param default? string
---@return moonlab.OptionType
function M.choice(names, default)
  local allowed = {}
  for _, name in ipairs(names) do
    allowed[name] = true
  end
  local option_type = M.custom(('one of "%s"'):format(table.concat(names, '", "')), function(value)
    return allowed[value]
  end, default, ('"%s"'):format(table.concat(names, '"|"')))
  option_type.names = names
  return option_type
end

---Whether it is a table with as many entries as its length, whatever they hold.
---@param list any
---@return boolean
function M.is_list(list)
  if type(list) ~= "table" then
    return false
  end
  local count = 0
  for _ in next, list do
    count = count + 1
  end
  return count == rawlen(list)
end

---@param item moonlab.OptionType
---@param default? any[]
---@return moonlab.OptionType
function M.list(item, default)
  return M.custom("a list, each item " .. item.wants, function(list)
    if type(list) ~= "table" then
      return false
    end
    local count = 0
    for _ in next, list do
      count = count + 1
      if rawget(list, count) == nil or not item.accepts(list[count]) then
        return false
      end
    end
    return #list == count
  end, default, (item.annotation:find("[| ]") and "(%s)[]" or "%s[]"):format(item.annotation))
end

---@param first moonlab.OptionType
---@param second moonlab.OptionType
---@param default? any
---@return moonlab.OptionType
function M.either(first, second, default)
  local option_type = M.custom(first.wants .. ", or " .. second.wants, function(value)
    return first.accepts(value) or second.accepts(value)
  end, default, first.annotation .. "|" .. second.annotation)
  option_type.names, option_type.whole = first.names or second.names, first.whole or second.whole
  return option_type
end

---One whole number for both sides of a window, or one for each.
---@param one moonlab.OptionType
---@param default? integer
---@return moonlab.OptionType
function M.one_or_pair(one, default)
  local function is_pair(value)
    return M.list(one).accepts(value) and #value == 2
  end
  return M.either(one, M.custom("{height, width}", is_pair, nil, "integer[]"), default)
end

-- Joined to a file's name, an empty path would mean the root, and the system stops reading at a zero byte.
M.path = M.custom("the name of a file or folder", function(path)
  return type(path) == "string" and path ~= "" and not path:find("\0", 1, true)
end, nil, "string")

-- The options that many modules share.
M.seed = M.integer():describe("The same seed gives the same run. Without one, the program's generator draws it.")
M.seconds = M.positive():describe("The time limit.")
M.threads = M.integer(1, 256):describe("Threads to work on; all cores by default. No result depends on it.")
M.compile = M.either(M.boolean(), M.choice({ "auto" }), "auto"):describe("Whether your rules become native code.")

---@param value any One that the type does not accept.
---@param option_type moonlab.OptionType
---@return string hint To add to the refusal.
local function hint_for(value, option_type)
  local nearest = option_type.names and errors.nearest(value, option_type.names)
  if nearest then
    return (' Did you mean "%s"?'):format(nearest)
  end
  return option_type.advise and option_type.advise(value) or ""
end

---@type fun(caller: string, name: string, choices: string[])?
local choice_watcher

---@param watcher fun(caller: string, name: string, choices: string[]) It hears of each choice that is left out.
function M.watch_choices(watcher)
  choice_watcher = watcher
end

---A choice that seems to be left out may have been written without its quotes.
---@param caller string
---@param name string
---@param choices string[]?
function M.left_out(caller, name, choices)
  if choice_watcher and choices then
    choice_watcher(caller, name, choices)
  end
end

---Checks one value. A nil takes the type's default, and without one is a mistake.
---@generic T
---@param caller string Such as "search.astar".
---@param name string
---@param value T
---@param option_type moonlab.OptionType
---@return T
function M.argument(caller, name, value, option_type)
  if value == nil then
    M.left_out(caller, name, option_type.names)
  end
  if value == nil and option_type.default ~= nil then
    return option_type.default
  elseif value == nil or not option_type.accepts(value) then
    local shown, hint = require("moonlab.support.show").brief(value), hint_for(value, option_type)
    errors.raise("%s: %s must be %s, got %s.%s", caller, name, option_type.wants, shown, hint)
  end
  return option_type.whole and math.type(value) == "float" and math.tointeger(value) or value
end

---Raises the first fault in the order of the names, so that the message is the same in every run.
---@param caller string
---@param given table
---@param description table<string, moonlab.OptionType>
local function explain(caller, given, description)
  for name, value in require("moonlab.native.core").pairs(given) do
    if type(name) ~= "string" then
      local shown = require("moonlab.support.show").brief(value)
      errors.raise("%s: options are written name = value, and %s has no name.", caller, shown)
    elseif not description[name] then
      local suggestion = errors.suggest(name, errors.names(description))
      errors.raise('%s: there is no option "%s". %s', caller, name, suggestion)
    end
    M.argument(caller, name, value, description[name])
  end
end

local NONE = {}

---The options in a fresh table, with the defaults filled in.
---@param caller string Such as "search.astar".
---@param given table?
---@param description table<string, moonlab.OptionType>
---@return table
function M.check(caller, given, description)
  if given ~= nil and type(given) ~= "table" then
    local shown = require("moonlab.support.show").brief(given)
    local example = math.type(given) == "integer" and description.k and (" Write { k = %d }."):format(given)
    errors.raise("%s: the options must be a table of name = value, got %s.%s", caller, shown, example or "")
  end
  local checked = {}
  for name, option_type in next, description do
    checked[name] = option_type.default
    if choice_watcher and given and given[name] == nil then
      M.left_out(caller, name, option_type.names)
    end
  end
  for name, value in next, given or NONE do
    local option_type = description[name]
    if not (option_type and option_type.accepts(value)) then
      explain(caller, given or NONE, description)
    end
    checked[name] = option_type.whole and math.type(value) == "float" and math.tointeger(value) or value
  end
  return checked
end

---Checks a problem or a game, which may carry fields of its own, and gives the described ones.
---@param caller string
---@param noun string Such as "problem".
---@param subject any
---@param description table<string, moonlab.OptionType>
---@param required string[]
---@return table
function M.fields(caller, noun, subject, description, required)
  M.argument(caller, "the " .. noun, subject, M.table())
  local fields, lacking = {}, {}
  for _, name in ipairs(errors.names(description)) do
    local value = subject[name]
    if value == nil then
      M.left_out(caller, name, description[name].names)
      fields[name] = description[name].default
      table.insert(lacking, name)
    else
      fields[name] = M.argument(caller, noun .. "." .. name, value, description[name])
    end
  end
  local spare = {}
  for _, name in ipairs(errors.names(subject)) do
    if not description[name] then
      spare[#spare + 1] = name
      local meant = type(subject[name]) == "function" and errors.nearest(name, lacking, #name > 6 and 2 or 1)
      if meant then
        errors.raise('%s: the %s has a function "%s" but no "%s". Rename it.', caller, noun, name, meant)
      end
    end
  end
  for _, name in ipairs(required) do
    if fields[name] == nil then
      local slip = errors.nearest(name, spare)
      local hint = slip and ('Rename "%s".'):format(slip) or ("It must be %s."):format(description[name].wants)
      errors.raise('%s: the %s has no "%s". %s', caller, noun, name, hint)
    end
  end
  return fields
end

return M
