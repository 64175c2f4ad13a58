-- A job of the pool, seen from inside its own process.
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local message = require("moonlab.process.message")

local M = {}

---Whether this process is a job's.
M.is_inside = false

-- Stock Lua has no host, and its own memory has no ceiling.
local host = package.loaded["moonlab.host"]

---What the pool gives to one job.
---@class moonlab.process.Share
---@field threads integer
---@field bytes? integer What it may allocate. A job that runs alone has the program's own ceilings.

---The job's line to the process that started it.
---@class moonlab.process.Parent
---@field package channel any
---@field package refusals? integer How many there had been, if the share is what limits the job.
---@field package ceiling? integer Of the engines, as the share set it.
local Parent = {}
Parent.__index = Parent

---@return integer
local function count_refusals()
  return select(3, core.memory()) + (host and host.limit_heap() or 0)
end

---A job can outgrow its share and raise no error: a search just ends with "limit".
---@package
---@return boolean
function Parent:has_outgrown_share()
  return self.refusals ~= nil and count_refusals() > self.refusals and select(2, core.memory()) == self.ceiling
end

---@package
---@param ... any What has happened, and its details.
function Parent:report(...)
  self.channel:send((message.encode(table.pack(...))))
end

---Sends values, which `pool:next` gives to its caller.
---@param ... any
function Parent:send(...)
  if self:has_outgrown_share() then
    errors.throw("memory", "not enough memory")
  end
  self:report("message", table.pack(...))
end

---Waits for the values of a `pool:send`.
---@return any ... Nothing when the parent has gone.
function Parent:receive()
  local bytes = self.channel:receive()
  if bytes then
    local values = message.decode(bytes)
    return table.unpack(values, 1, values.n)
  end
end

---Lua and the engines each have a ceiling, so each gets half of the share, above what came from the parent.
---@package
---@param share_bytes integer?
---@param megabytes number? The job's own limit.
function Parent:limit_memory(share_bytes, megabytes)
  local own = megabytes and math.ceil(math.min(megabytes, 1e9) * 2 ^ 20)
  local engines, heap = own, own
  if share_bytes and not (own and own <= share_bytes) then
    engines = math.min(own or math.maxinteger, core.memory() + share_bytes // 2)
    heap = math.min(own or math.maxinteger, math.ceil(collectgarbage("count") * 1024) + share_bytes // 2)
    self.refusals, self.ceiling = count_refusals(), engines
  end
  if engines then
    core.memory(engines)
  end
  if heap and host then
    host.limit_heap(heap)
  end
end

---@param problem any
---@return string
local function as_text(problem)
  return type(problem) == "string" and problem or require("moonlab.support.show").brief(problem)
end

---Runs the job, and tells the parent how it went.
---@param job moonlab.process.Job
---@param share moonlab.process.Share
---@param channel any
function M.work(job, share, channel)
  local parent = setmetatable({ channel = channel }, Parent)
  M.is_inside = true
  core.threads(share.threads)
  parent:limit_memory(share.bytes, job.megabytes)
  local ok, outcome, error_type = errors.try_with(job.explain or as_text, function()
    return table.pack(job.run(parent))
  end)
  debug.sethook() -- after Ctrl-C, the program's hook would raise it again
  local needs_more = parent:has_outgrown_share() or (error_type == "memory" and parent.refusals ~= nil)
  if host then
    host.limit_heap(math.maxinteger)
  end
  if needs_more then
    return parent:report("outgrown")
  elseif ok then
    ok, outcome, error_type = errors.try(parent.report, parent, "returned", outcome)
  end
  if not ok then
    parent:report("raised", outcome, error_type)
  end
end

return M
