-- The program on a real terminal, in a tmux server of the test's own.
local helper = require("support.helper")
local programs = require("moonlab.process.programs")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local PATIENCE = 30

local Terminal = {}
Terminal.__index = Terminal

function Terminal:tmux(...)
  local run = programs.run({ "tmux", "-u", "-f", "/dev/null", "-S", self.socket, ... })
  assert(run.code == 0, run.errors)
  return run.output
end

function Terminal:__close()
  self:tmux("kill-server")
end

-- Keys by tmux's names, such as "Tab" and "C-c".
function Terminal:press(...)
  self:tmux("send-keys", ...)
end

function Terminal:type(words)
  self:press("-l", words)
end

function Terminal:enter(line)
  self:type(line .. "\r")
end

function Terminal:paste(block)
  self:tmux("set-buffer", block, ";", "paste-buffer", "-p")
end

-- Waits until the screen matches the pattern, and gives the screen.
function Terminal:await(pattern)
  local deadline = moonlab.clock() + PATIENCE
  while true do
    local screen = self:tmux("capture-pane", "-p", "-J"):gsub(" +\n", "\n")
    if screen:find(pattern) then
      return screen
    end
    assert(moonlab.clock() < deadline, ("no %q on the screen:\n%s"):format(pattern, screen))
    system.sleep(0.01)
  end
end

-- Starts moonlab with these words and settings. When it ends, the screen shows "ended with CODE".
return function(words, settings)
  local folder = helper.folder()
  local command = { "env", "XDG_STATE_HOME=" .. folder, table.unpack(settings or {}) }
  table.move({ helper.program, table.unpack(words) }, 1, #words + 1, #command + 1, command)
  for i, word in ipairs(command) do
    command[i] = text.shell_word(word)
  end
  local terminal = setmetatable({ socket = folder .. "/socket" }, Terminal)
  local script = "trap : INT; " .. table.concat(command, " ") .. '; echo "ended with $?"; exec cat'
  terminal:tmux("new-session", "-d", "-x", "100", "-y", "60", "sh", "-c", script)
  return terminal
end
