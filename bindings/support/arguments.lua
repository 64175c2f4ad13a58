-- A command's words. Its description also gives --help, the man page and shell completion.
local errors = require("moonlab.support.errors")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.CommandOption
---@field name string Without the dashes.
---@field help string
---@field value? string Such as "DIR", when it takes one.
---@field kind? moonlab.OptionType For a value that is a number.
---@field many? boolean It may be repeated, and gives a list.

---@class moonlab.Command
---@field summary string
---@field usage string Begins with "moonlab NAME"; a line for each form.
---@field details? string
---@field options? moonlab.CommandOption[]
---@field run fun(words: string[]): integer?

local Refusal = {
  __name = "moonlab.Refusal",
  __tostring = function(refusal)
    return refusal.message
  end,
}

---Ends the command with a message, no traceback, and exit code 2.
---@param format string
---@param ... any
---@return any never
function M.refuse(format, ...)
  error(setmetatable({ message = format:format(...) }, Refusal))
end

---@param option moonlab.CommandOption
---@return string
function M.spelling(option)
  return (#option.name == 1 and "-" or "--") .. option.name .. (option.value and " " .. option.value or "")
end

---@param command moonlab.Command
---@return string
function M.help(command)
  local parts = { "Usage: " .. text.trim(command.usage):gsub("\n%s*", "\n       "), command.summary }
  if command.details then
    table.insert(parts, text.trim(command.details))
  end
  local lines, width = {}, 0
  for _, option in ipairs(command.options or {}) do
    width = math.max(width, #M.spelling(option))
  end
  for i, option in ipairs(command.options or {}) do
    lines[i] = "  " .. text.pad(M.spelling(option), width + 2) .. option.help
  end
  if lines[1] then
    table.insert(parts, "Options:\n" .. table.concat(lines, "\n"))
  end
  return table.concat(parts, "\n\n")
end

---@param option moonlab.CommandOption
---@param word string?
---@return any
local function value_of(option, word)
  if not option.value then
    return word == nil or M.refuse("--%s takes no value.", option.name)
  elseif not word or word == "" then
    M.refuse("--%s needs a value: %s", option.name, M.spelling(option))
  end
  local number = tonumber(word)
  if option.kind and not (number and option.kind.accepts(number)) then
    M.refuse('--%s must be %s, got "%s".', option.name, option.kind.wants, word)
  end
  return option.kind and (math.tointeger(number) or number) or word
end

---Takes --name VALUE and --name=VALUE anywhere before "--". With --help it prints and exits.
---@param command moonlab.Command
---@param words string[]
---@return table<string, any> options By name, with _ in place of -.
---@return string[] operands
function M.parse(command, words)
  local known, given, operands = {}, {}, {}
  for _, option in ipairs(command.options or {}) do
    known[option.name] = option
    if option.many then
      given[option.name:gsub("%-", "_")] = {}
    end
  end
  local i = 1
  while words[i] and words[i] ~= "--" do
    local name, value = words[i]:match("^%-%-([^=]+)=(.*)$")
    name = name or words[i]:match("^%-%-?(%a.*)$")
    local option = known[name]
    if name == "help" or name == "h" then
      print(M.help(command))
      os.exit(0, true)
    elseif option then
      if option.value and not value and not (words[i + 1] or ""):find("^%-%-") then
        i, value = i + 1, words[i + 1]
      end
      local key = name:gsub("%-", "_")
      if option.many then
        table.insert(given[key], value_of(option, value))
      else
        given[key] = value_of(option, value)
      end
    elseif name then
      M.refuse("there is no option %s. %s", words[i], errors.suggest(name, errors.names(known)))
    else
      operands[#operands + 1] = words[i]
    end
    i = i + 1
  end
  return given, table.move(words, i + 1, #words, #operands + 1, operands)
end

return M
