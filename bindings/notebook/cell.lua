-- Running one cell. It is one chunk, whose locals live on, and whose last expression is its result.
local debugger = require("moonlab.debugger.host")
local display = require("moonlab.notebook.display")
local explain = require("moonlab.explain")
local host = require("moonlab.host")
local inspect = require("moonlab.prompt.inspect")
local with_result = require("moonlab.notebook.result")

local M = {}

---@param session moonlab.Session
---@param code string
---@param count integer Its number.
---@return table report
function M.run(session, code, count)
  local topic = code:match("^%s*([%a_][%w_.:]*)%?+%s*$") or code:match("^%s*%?+%s*([%a_][%w_.:]*)%s*$")
  if topic then
    return { answer = { page = inspect.help(session, topic) or require("moonlab.help").text(topic) } }
  end
  local name = ("In[%d]"):format(count)
  explain.sources[name] = code
  local chunk, reason = session:compile(with_result(code), "=" .. name)
  local ok, problem, interrupted = host.protect(function()
    display.result(count, (chunk or error(reason, 0))())
  end, function(raised)
    session:keep_locals_of(chunk)
    return explain.error(raised, 2)
  end)
  debugger.end_entry()
  if ok then
    return { answer = {} }
  end
  return { problem = tostring(problem), problem_name = interrupted and "Interrupted" or "Error" }
end

return M
