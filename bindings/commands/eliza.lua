local arguments = require("moonlab.support.arguments")

local command = {
  summary = "Chat with ELIZA.",
  usage = "moonlab eliza [english | italian | FILE] [--explain] [--source]",
  details = "FILE is a Lua file that returns a script. To start one: moonlab eliza --source > mine.lua",
  options = {
    { name = "explain", help = "show the keyword and the pattern behind each reply" },
    { name = "source", help = "print the English or the Italian script, and stop" },
  },
}

---@param path string
---@return moonlab.eliza.Script
local function read_script(path)
  local chunk, fault = loadfile(path, "t")
  if not chunk then
    arguments.refuse("%s\nGive english, italian, or a Lua file that returns a script.", fault)
  end
  local script = assert(chunk)()
  if type(script) ~= "table" then
    arguments.refuse("%s must return a script. Is a `return` missing?", path)
  end
  return script
end

---@param words string[]
---@return integer
function command.run(words)
  local given, operands = arguments.parse(command, words)
  local name = operands[1] or "english"
  local is_language = name == "english" or name == "italian"
  if #operands > 1 then
    arguments.refuse("give one script, not %d.", #operands)
  elseif given.source and not is_language then
    arguments.refuse("--source prints the script of english or italian.")
  elseif given.source then
    io.stdout:write(require("moonlab.native.embedded").read("bindings/eliza/" .. name .. ".lua"))
  else
    require("moonlab.eliza").chat(is_language and name or read_script(name), { explain = given.explain })
  end
  return 0
end

return command
