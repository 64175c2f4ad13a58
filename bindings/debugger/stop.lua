-- The conversation at one stop: it reads commands and Lua, until one of them lets the script go on.
local commands = require("moonlab.debugger.commands")
local errors = require("moonlab.support.errors")
local explain = require("moonlab.explain")
local host = require("moonlab.debugger.host")
local scopes = require("moonlab.debugger.scope")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")
local values = require("moonlab.prompt.values")

local M = {}

local PROMPT = "(debug) "

-- Stock Lua has no line editor. The page counts as a terminal, but only its io.stdin can wait for a line.
local terminal = not host.waits_by_yielding and system.terminal(0) and package.loaded["moonlab.host"]

---How the script is to go on.
---@class moonlab.debugger.Move
---@field kind "step"|"next"|"return"|"until"|"continue"|"quit"
---@field frame? moonlab.debugger.Frame The call that the user was looking at.
---@field line? integer For "until".

---@class moonlab.debugger.Stop
---@field frames moonlab.debugger.Frame[] Innermost first.
---@field at integer The one that the user is looking at.
---@field scope moonlab.debugger.Scope
---@field listed? integer The last line that `list` has shown.
---@field displays string[]
local Stop = {}
Stop.__index = Stop

---What lasts from stop to stop.
local displays, typed_locals, last_command = {}, {}, ""

function M.forget()
  displays, typed_locals, last_command = {}, {}, ""
end

---@param at integer
function Stop:select(at)
  self.at, self.listed, self.scope = at, nil, scopes.new(self.frames, at, typed_locals)
end

---@param code string
---@return any ...
function Stop:evaluate(code)
  explain.sources.typed = code
  return self.scope:compile(code)()
end

---@return string|false|nil line False after Ctrl-C, nil at the end of the input.
function Stop:read()
  if not terminal then
    io.stdout:write(PROMPT)
    io.stdout:flush()
    return io.stdin:read("l")
  end
  io.stdout:flush()
  local line = terminal.read_line(PROMPT, function(begun, word)
    return require("moonlab.prompt.complete")(self.scope, begun, word)
  end)
  if line and line:find("%S") then
    terminal.remember(line)
  end
  return line
end

---@param line string
---@return moonlab.debugger.Move?
function Stop:obey(line)
  line = line == "" and last_command or line
  local command, argument = commands.find(line)
  if command then
    -- As in pdb, an empty line after `list` shows the lines that follow.
    last_command = command.names[1] == "list" and "list" or line
    return command.run(self, argument)
  end
  last_command = ""
  local results = table.pack(self:evaluate((line:gsub("^!%s*", ""))))
  if results.n > 0 then
    print(values.show(table.unpack(results, 1, results.n)))
  end
  return nil
end

---The message for a mistake in what was typed. It is no new place to look around in.
---@param problem any
---@return string
function Stop:explain(problem)
  local last, variables = explain.last, {}
  for name in next, self.scope.locals do
    variables[name] = self.scope:lookup(name)
  end
  local message = tostring(explain.error(problem, 2, variables))
  explain.last = last
  return (message:gsub("^typed:1: ([^\n]*)\n    [^\n]*", "%1"):gsub("^typed:1: ", ""))
end

---Runs a body as xpcall does. On a terminal, Ctrl-C ends just that body.
---@param body function
---@param handler function
---@return boolean ok
---@return any result
function M.protect(body, handler)
  if terminal then
    return terminal.protect(body, handler)
  end
  return errors.try_with(handler, body)
end

---@param frames moonlab.debugger.Frame[] At least one.
---@return moonlab.debugger.Move
function M.converse(frames)
  local stop = setmetatable({ frames = frames, displays = displays }, Stop)
  stop:select(1)
  commands.print_place(stop)
  for _, code in ipairs(displays) do
    print(commands.displayed(stop, code))
  end
  while true do
    local line = stop:read()
    if line == nil then
      print()
      return { kind = "quit" }
    elseif line then
      local ok, outcome = M.protect(function()
        return stop:obey(text.trim(line))
      end, function(problem)
        return stop:explain(problem)
      end)
      if ok and outcome then
        return outcome
      elseif not ok then
        print("*** " .. tostring(outcome))
      end
    end
  end
end

return M
