---Rules written in Lua are compiled to machine code while they run. This module shows that work, or stops it.
---@class moonlab.rules
local M = {}

local errors = require("moonlab.support.errors")
local schedule = require("moonlab.compiler.schedule")

---The C that the latest compiled job ran: a whole file, with the rules at its end.
---```lua
---minimax.alphabeta(minimax.load("eleven"), { compile = true })
---local text = require("moonlab.rules").source()
---```
---@return string
function M.source()
  local advice = schedule.disabled or "run a job with compile = true"
  return schedule.source or errors.raise("no rules have been compiled yet: %s", advice)
end

---Keeps all later jobs of this process in the interpreter.
---@param why? string What their results will say.
function M.disable(why)
  schedule.disabled = tostring(why or "compiling is turned off")
end

return M
