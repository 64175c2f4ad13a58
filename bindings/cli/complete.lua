-- Tab completion.
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local fields = require("moonlab.explain.fields")
local keywords = require("moonlab.support.show").keywords
local kinds = require("moonlab.support.kinds")

---@param session moonlab.Session
---@param path string Such as "a.b.c".
---@return any
local function value_of(session, path)
  return fields.follow(path, function(name)
    return session:lookup(name)
  end)
end

---Leaves only the brackets that are still open.
---@param code string With no strings in it.
---@return string
local function without_closed_brackets(code)
  return (code:gsub("%b()", " _ "):gsub("%b{}", " _ "):gsub("%b[]", " _ "))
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

---The options that may be named here, when the cursor is at a key in the options table of a declared call.
---@param session moonlab.Session
---@param code string Up to the cursor, with no strings in it.
---@return string[]
local function option_names(session, code)
  local before, inside = without_closed_brackets(code):match("^(.*){([^{([]*)$")
  if not (before and ("," .. inside):find("[,;]%s*[%w_]*$")) then
    return {}
  end
  local callee, earlier = before:match("([%a_][%w_.:]*)%s*%(([^({[]*)$")
  if not (callee and ("," .. earlier):find(",%s*$")) then
    callee, earlier = before:match("([%a_][%w_.:]*)%s*$"), ""
  end
  local call = callee and value_of(session, (callee:gsub(":", ".")))
  local descriptor = call and (declare.find(call) or declare.find(kinds.body_of(call)))
  if not (descriptor and descriptor.options) then
    return {}
  end
  local arguments_before = select(2, earlier:gsub(",", ""))
  if not has_options_after(descriptor, arguments_before) then
    return {}
  end
  local names = {}
  for _, name in ipairs(errors.names(descriptor.options)) do
    if not inside:find("%f[%w_]" .. name .. "%s*=") then
      table.insert(names, name)
    end
  end
  return names
end

---@param session moonlab.Session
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

---@param session moonlab.Session
---@param line string Up to the cursor.
---@param word string What readline will replace.
---@return string[]? candidates Nil inside a string, where readline offers file names.
return function(session, line, word)
  local code = line:gsub('%b""', " _ "):gsub("%b''", " _ ")
  if code:find("[\"']") then
    return nil
  end
  local path, separator = word:match("([%a_][%w_.]*)([.:])[%w_]*$")
  if path and not path:find("%.$") then
    local owner = value_of(session, path)
    return completions(word, separator == ":" and method_names(owner) or fields.names(owner))
  end
  local options = completions(word, option_names(session, code))
  return options[1] and options or completions(word, names_in_scope(session))
end
