-- Compiles in a copy of this process, while the job goes on in the interpreter.
local errors = require("moonlab.support.errors")
local native = require("moonlab.native.compiler")
local pools = require("moonlab.process.pool")
local system = require("moonlab.native.system")

local M = {}

---@class moonlab.compiler.Background
---@field order moonlab.compiler.Order
---@field pool moonlab.process.Pool
---@field parent integer
local Background = {}
Background.__index = Background

---@param order moonlab.compiler.Order
---@return moonlab.compiler.Background? started
---@return string? why
function M.start(order)
  local function work()
    -- The user's finalisers must not run a second time here, nor their hooks at all.
    collectgarbage("stop")
    debug.sethook()
    native.lower_priority()
    return require("moonlab.compiler.compile").compile(order)
  end
  local ok, pool = errors.catch(function()
    local pool = pools.new("the compiler", 1)
    pool:add({ run = work, capture = true })
    return pool
  end)
  if not ok then
    return nil, "no process can be started for the compiler"
  end
  return setmetatable({ order = order, pool = pool, parent = system.pid() }, Background), nil
end

---@return moonlab.compiler.Outcome|"running"|"lost" outcome It is lost to a process that was forked meanwhile.
function Background:poll()
  if system.pid() ~= self.parent or self.pool:is_idle() then
    return "lost"
  end
  local job = self.pool:next(0)
  if not job then
    return "running"
  elseif not job.values then
    return { facts = { n = 0 }, why = "the compiler stopped: " .. (job.problem or job.output or ""):match("[^\n]*") }
  end
  return job.values[1]
end

return M
