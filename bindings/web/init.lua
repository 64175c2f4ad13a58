-- The page's side of the program. It carries out the orders of src/web/runtime/messages.d.ts.
require("moonlab.cli.globals").install()

local input = require("moonlab.web.input")
local json = require("moonlab.native.json")

---@param serve moonlab.web.Serve
---@return fun(order: string): string obey Both the order and its report are JSON.
return function(serve)
  local session = require("moonlab.prompt.session").new()
  local jobs, queries = require("moonlab.web.jobs")(session, serve), require("moonlab.web.queries")(session)
  input.install()
  require("moonlab.web.pictures").install(serve)

  local running

  ---@param ... any
  ---@return table report
  local function carry_on(...)
    local ok, outcome = input.resume(running, ...)
    if outcome == input.WAITING then
      return { kind = "waiting" }
    elseif ok then
      return { kind = "done", outcome = outcome }
    end
    serve("error", tostring(outcome))
    return { kind = "done", outcome = "failed" }
  end

  ---@param order table
  ---@return string report
  local function answer(order)
    return json.encode({ kind = "answer", id = order.id, answer = queries[order.query.kind](order.query) })
  end

  return function(encoded)
    local order = json.decode(encoded)
    if order.kind == "query" then
      local ok, report = pcall(answer, order)
      return ok and report or json.encode({ kind = "answer", id = order.id })
    elseif order.kind == "job" then
      require("moonlab.prompt.typed").discard()
      running = input.job(jobs[order.job.kind])
      return json.encode(carry_on(order.job))
    end
    return json.encode(carry_on(order))
  end
end
