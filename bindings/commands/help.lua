local arguments = require("moonlab.support.arguments")

local command = {
  summary = "Explain a module, a function or a command.",
  usage = "moonlab help [TOPIC]",
  details = "A topic is a name such as search, search.astar, Dataset or grade.",
}

---@param words string[]
function command.run(words)
  local commands, help = require("moonlab.commands"), require("moonlab.help")
  local _, topics = arguments.parse(command, words)
  if #topics > 1 then
    arguments.refuse("help takes one topic, such as search.astar.")
  elseif #topics == 0 then
    print(commands.help() .. "\n\nModules:\n" .. help.text())
    return
  end
  local named_command = commands.commands()[topics[1]]
  if named_command then
    print(arguments.help(named_command))
    return
  end
  local page, found = help.text(topics[1])
  if not found then
    arguments.refuse("%s", page)
  end
  print(page)
end

return command
