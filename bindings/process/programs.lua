-- Running other programs, never through a shell.
local process = require("moonlab.native.process")
local system = require("moonlab.native.system")

local M = {}

---The path of the running program.
---@return string
function M.moonlab()
  return system.program() or "moonlab"
end

---@class moonlab.ProgramRun
---@field code? integer 127 when the program could not be started.
---@field signal? integer Set when it was killed, as when its time ran out.
---@field output string
---@field errors string

---Runs a program to its end.
---@param words string[]
---@param options? { input?: string, folder?: string, environment?: string[], seconds?: number }
---@return moonlab.ProgramRun
function M.run(words, options)
  options = options or {}
  local child <close> = process.spawn(words, {
    capture = "apart",
    input = options.input,
    folder = options.folder,
    environment = options.environment,
  })
  local run = child:wait(options.seconds) or child:kill()
  run.output, run.errors = child:output()
  return run
end

return M
