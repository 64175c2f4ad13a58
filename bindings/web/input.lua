-- Typed input in a page. A worker hears the page only while it is idle, and a plain host allows no shared memory.
-- So each job is a coroutine, which a read of standard input suspends until the page has sent a line.
local core = require("moonlab.native.core")
local debugger = require("moonlab.debugger.host")
local errors = require("moonlab.support.errors")

local M = {}

---What a job yields when it waits. It is resumed with the page's order.
M.WAITING = {}
M.resume = coroutine.resume

local yield = coroutine.yield

---@return string?
local function wait_for_line()
  if not coroutine.isyieldable() then
    errors.raise("in a browser, typed input cannot be read in a function that an engine, a sort or a require calls.")
  end
  local order = yield(M.WAITING)
  if order.kind == "interrupt" then
    core.throw("interrupt", "interrupted")
  end
  return type(order.line) == "string" and order.line or nil
end

---A wait inside a script's own coroutine suspends those around it too, and the script never sees it.
---@param thread thread
---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function relay(thread, ok, ...)
  if rawequal(..., M.WAITING) then
    return relay(thread, M.resume(thread, yield(M.WAITING)))
  elseif debugger.pending then
    debugger.pending()
    return relay(thread, M.resume(thread))
  end
  return ok, ...
end

---The job runs one coroutine further in, so that the debugger can suspend it and still wait for a line.
---@param body fun(job: table): string
---@return thread
function M.job(body)
  return coroutine.create(function(job)
    local inner = coroutine.create(body)
    local ok, outcome = relay(inner, M.resume(inner, job))
    local has_ended = coroutine.status(inner) == "dead"
    debugger.end_entry()
    coroutine.close(inner)
    if not ok then
      error(outcome, 0)
    elseif not has_ended then
      error("attempt to yield from outside a coroutine", 0)
    end
    return outcome
  end)
end

---@param thread thread
---@param ok boolean
---@param ... any
---@return any ...
local function results_or_error(thread, ok, ...)
  if ok then
    return ...
  elseif coroutine.status(thread) == "dead" then
    coroutine.close(thread)
  end
  error((...), 2)
end

function M.install()
  require("moonlab.prompt.typed").install(wait_for_line)
  debugger.waits_by_yielding = true
  -- luacheck: ignore 122
  ---@diagnostic disable: duplicate-set-field
  function coroutine.resume(thread, ...)
    return relay(thread, M.resume(thread, ...))
  end
  function coroutine.wrap(body)
    local thread = coroutine.create(body)
    return function(...)
      return results_or_error(thread, relay(thread, M.resume(thread, ...)))
    end
  end
end

return M
