-- The program's own description, and its commands.
local arguments = require("moonlab.support.arguments")
local embedded = require("moonlab.native.embedded")
local errors = require("moonlab.support.errors")

local M = {}

M.program = {
  summary = "Search, games, learning and evolution, scripted in Lua 5.4.",
  usage = [=[
moonlab [OPTION...]
moonlab [OPTION...] FILE [ARG...]
moonlab COMMAND [ARG...]]=],
  details = "With no file it starts the REPL, or runs standard input when that is no terminal. FILE may be -.",
  options = {
    { name = "e", value = "CODE", help = "run this code" },
    { name = "l", value = "[NAME=]MODULE", help = "require a module into a global" },
    { name = "i", help = "start the REPL after the script" },
    { name = "v", help = "print the version" },
    { name = "E", help = "ignore LUA_INIT, LUA_PATH and LUA_CPATH" },
    { name = "W", help = "turn Lua's warnings on" },
    { name = "seed", value = "N|random", help = "start the random generator from this seed" },
  },
}

---@return table<string, moonlab.Command>
function M.commands()
  local commands = {}
  for _, path in ipairs(embedded.list("bindings/commands/")) do
    local name = path:match("^bindings/commands/([%w_]+)%.lua$")
    if name and name ~= "init" then
      commands[name] = require("moonlab.commands." .. name)
    end
  end
  return commands
end

---@return string
function M.help()
  local lines, commands = { arguments.help(M.program), "", "Commands (each takes --help):" }, M.commands()
  for _, name in ipairs(errors.names(commands)) do
    lines[#lines + 1] = ("  %-12s%s"):format(name, commands[name].summary)
  end
  return table.concat(lines, "\n")
end

return M
