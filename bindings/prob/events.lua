-- What the long calls share: the options that show their work, and the way from an engine's events to a trace.
local errors = require("moonlab.support.errors")
local options = require("moonlab.support.options")

local M = {}

local MOST_EVENTS = 10000

M.OPTIONS = {
  trace = options.boolean(false):describe("Keep the first 10,000 events, for `result:table()` and a stepping page."),
  callback = options.func():describe("Gets each event, and returns true to stop.", "fun(event: table): boolean?"),
}

---@param chosen { trace?: boolean, callback?: function }
---@param translate fun(event: table) Puts an event into the user's terms.
---@return function? listener For the engine.
---@return table[]? trace It has `cut = true` when events were left out.
function M.listener(chosen, translate)
  if not (chosen.trace or chosen.callback) then
    return nil, nil
  end
  local trace = chosen.trace and {} or nil
  return function(event)
    translate(event)
    if trace and #trace < MOST_EVENTS then
      table.insert(trace, event)
    elseif trace then
      trace.cut = true
    end
    if chosen.callback then
      return chosen.callback(event) == true and "stop"
    end
    return trace and trace.cut and "enough"
  end,
    trace
end

---Gives a result its kind, and tells how the engine ended.
---@param result table
---@param kind table
---@param outcome { reason?: string }
---@return any result
function M.finish(result, kind, outcome)
  result.reason = outcome.reason
  result.status = outcome.reason and outcome.reason ~= "callback" and "limit" or "done"
  return setmetatable(result, kind)
end

local ENDINGS = { seconds = "the time ran out", callback = "the callback stopped it" }

---@param result { reason?: string }
---@return string? words Why it ended early.
function M.ending(result)
  return ENDINGS[result.reason]
end

---@param result { trace?: table[] }
---@return table trace A list, with `cut` when events were left out.
function M.trace_of(result)
  return result.trace or errors.raise("table: this result has no trace. Make the call again with { trace = true }.")
end

return M
