local arguments = require("moonlab.support.arguments")

---@type moonlab.Command
local command

command = {
  summary = "Explain a module, a function or a command.",
  usage = "moonlab help [TOPIC]",
  details = "A topic is a name such as search, search.astar, Dataset or grade.",
  run = function(words)
    local _, topics = arguments.parse(command, words)
    local usage = require("moonlab.commands")
    local help = require("moonlab.help")
    if #topics > 1 then
      arguments.refuse("help takes one topic, such as search.astar.")
    elseif #topics == 0 then
      return print(usage.help() .. "\n\nModules:\n" .. help.text())
    end
    local other, page, found = usage.commands()[topics[1]], help.text(topics[1])
    if not (other or found) then
      arguments.refuse("%s", page)
    end
    print(other and arguments.help(other) or page)
  end,
}

return command
