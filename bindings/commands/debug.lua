local arguments = require("moonlab.support.arguments")

local command = {
  summary = "Run a script line by line, and look at its variables.",
  usage = "moonlab debug FILE [ARG...]",
  details = [[
It stops at the first line, at moonlab.pause(), and where an error happens.
The commands are those of Python's pdb: h lists them. Anything else is Lua.]],
}

---@param words string[]
---@return integer
function command.run(words)
  -- What follows the file is the script's own, options too.
  local _, operands = arguments.parse(command, { words[1] })
  local path = operands[1] or arguments.refuse("give a script: %s", command.usage)
  local chunk = require("moonlab.support.scripts").load(path)
  _G.arg = { [0] = path, table.unpack(words, 2) }
  return require("moonlab.debugger").run(chunk, table.unpack(words, 2)) and 0 or 1
end

return command
