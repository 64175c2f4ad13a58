-- Tab completion.
local bare_code = require("moonlab.explain.code")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local fields = require("moonlab.explain.fields")
local keywords = require("moonlab.support.show").keywords
local kinds = require("moonlab.support.kinds")

---The variables of a prompt: a session's, or those of a call in the debugger.
---@class moonlab.Scope
---@field locals table<string, any> Only its keys are read.
---@field lookup fun(self: moonlab.Scope, name: string): any

---@param session moonlab.Scope
---@param path string Such as "a.b.c".
---@return any
local function value_of(session, path)
  return fields.follow(path, function(name)
    return session:lookup(name)
  end)
end

---Whether some way of making the call has its options after this many arguments.
---@param descriptor moonlab.Descriptor
---@param count integer
---@return boolean
local function has_options_after(descriptor, count)
  for _, overload in ipairs(descriptor.overloads or {}) do
    local parameters = overload:match("^fun%((.-)options")
    if parameters and select(2, parameters:gsub(",", "")) == count then
      return true
    end
  end
  local first = descriptor.takes[1]
  return count == #descriptor.takes or count == 0 and first[1]:find("?", 1, true) ~= nil
end

---The options of the call whose table of options is open at the cursor.
---@param session moonlab.Scope
---@param code string Bare, up to the cursor.
---@return table<string, moonlab.OptionType> options
---@return string inside What the table holds so far.
local function open_options(session, code)
  local before, inside = bare_code.without_closed_brackets(code):match("^(.*){([^{([]*)$")
  if not before then
    return {}, ""
  end
  local callee, earlier = before:match("([%a_][%w_.:]*)%s*%(([^({[]*)$")
  if not (callee and ("," .. earlier):find(",%s*$")) then
    callee, earlier = before:match("([%a_][%w_.:]*)%s*$"), ""
  end
  local call = callee and value_of(session, (callee:gsub(":", ".")))
  local descriptor = call and (declare.find(call) or declare.find(kinds.body_of(call)))
  if not descriptor then
    local configured = type(call) == "function" and require("moonlab.model.learner").facts_of(call)
    return configured and configured.options or {}, inside
  end
  return has_options_after(descriptor, select(2, earlier:gsub(",", ""))) and descriptor.options or {}, inside
end

---The columns of the last dataset that the code names, or of the one that a model learned from.
---@param session moonlab.Scope
---@param code string Bare.
---@return string[]
local function column_names(session, code)
  local columns = {}
  for path in code:gmatch("[%a_][%w_.]*") do
    local value = value_of(session, path)
    if type(value) == "table" and kinds.of(value) then
      value = rawget(value, "data") or value
    end
    if kinds.of(value) == "moonlab.Dataset" then
      columns = value.columns
    end
  end
  return columns
end

---@param columns string[]
---@return string[] names Those that can be written without quotes.
local function plain_names(columns)
  local names = {}
  for _, column in ipairs(columns) do
    if column:find("^[%a_][%w_]*$") then
      table.insert(names, column)
    end
  end
  return names
end

---When the cursor is at a key of a table: the options of its call that it lacks, or else the columns of a dataset.
---@param session moonlab.Scope
---@param code string Bare, up to the cursor.
---@return string[]
local function key_names(session, code)
  local options, inside = open_options(session, code)
  if not (code:find("{") and ("," .. inside):find("[,;]%s*[%w_]*$")) then
    return {}
  end
  local names = {}
  local offered = errors.names(options)
  if #offered == 0 then
    offered = plain_names(column_names(session, code))
  end
  for _, name in ipairs(offered) do
    if not inside:find("%f[%w_]" .. name .. "%s*=") then
      table.insert(names, name)
    end
  end
  return names
end

---Inside a string: the choices of an option, or the columns of a dataset.
---@param session moonlab.Scope
---@param code string Bare, up to the string's opening quote.
---@param line string
---@param word string
---@return string[]? candidates Nil where a file's name may be wanted.
local function string_completions(session, code, line, word)
  local options, inside = open_options(session, code)
  local option = options[inside:match('([%w_]+)%s*=%s*"$')]
  local begun, candidates = line:match("[^\"']*$"), {}
  if code:find('[.:]write%s*%(?%s*"$') or code:find("[.:]save%f[%W]") then
    return nil
  end
  for _, name in ipairs(option and option.names or column_names(session, code)) do
    if type(name) == "string" and name:sub(1, #begun) == begun then
      table.insert(candidates, word .. name:sub(#begun + 1))
    end
  end
  return candidates[1] and candidates or nil
end

---@param session moonlab.Scope
---@return string[]
local function names_in_scope(session)
  local names = {}
  for _, scope in ipairs({ session.locals, _G, keywords }) do
    local found = errors.names(scope)
    table.move(found, 1, #found, #names + 1, names)
  end
  return names
end

---@param owner any
---@return string[]
local function method_names(owner)
  local names = {}
  for _, name in ipairs(fields.names(owner)) do
    if type(fields.get(owner, name)) == "function" then
      table.insert(names, name)
    end
  end
  return names
end

---The word with its last name completed, in each way that fits.
---@param word string
---@param names string[]
---@return string[]
local function completions(word, names)
  local start, begun = word:match("^(.-)([%w_]*)$")
  local candidates = {}
  for _, name in ipairs(names) do
    if name:sub(1, #begun) == begun then
      table.insert(candidates, start .. name)
    end
  end
  return candidates
end

---@param session moonlab.Scope
---@param line string Up to the cursor.
---@param word string What readline will replace.
---@return string[]? candidates Nil in a string that has none, where readline offers file names.
return function(session, line, word)
  local code, in_string = bare_code.bare(line)
  if in_string then
    return string_completions(session, code, line, word)
  end
  local path, separator = word:match("([%a_][%w_.]*)([.:])[%w_]*$")
  if path and not path:find("%.$") then
    local owner = value_of(session, path)
    if separator == "." and code:find("function%s*%(%s*" .. path .. "%s*[,)]") then -- a row, as in d:filter
      return completions(word, plain_names(column_names(session, code)))
    end
    return completions(word, separator == ":" and method_names(owner) or fields.names(owner))
  end
  local keys = completions(word, key_names(session, code))
  return keys[1] and keys or completions(word, names_in_scope(session))
end
