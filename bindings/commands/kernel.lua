local arguments = require("moonlab.support.arguments")

local command = {
  summary = "Make moonlab a kernel for Jupyter's notebooks.",
  usage = [[
moonlab kernel --install
moonlab kernel CONNECTION_FILE]],
  details = "Install it once, and choose moonlab in Jupyter. The second form is how Jupyter then starts it.",
  options = {
    { name = "install", help = "register the kernel for this user" },
  },
}

---@param words string[]
---@return integer
function command.run(words)
  local given, operands = arguments.parse(command, words)
  if not require("moonlab.native.process").available then
    arguments.refuse("the kernel needs the installed program. It cannot run in a browser.")
  elseif given.install and #operands == 0 then
    print("Wrote " .. require("moonlab.jupyter.install")())
    print("Start Jupyter, and choose the kernel named moonlab.")
  elseif given.install or #operands == 0 then
    arguments.refuse("to register the kernel, run: moonlab kernel --install")
  else
    -- Some of Jupyter's programs add words of their own after the file.
    require("moonlab.jupyter.kernel").serve(operands[1])
  end
  return 0
end

return command
