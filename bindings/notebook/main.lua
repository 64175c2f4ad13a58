-- The program of the process that runs a notebook's cells. It carries out the kernel's orders, and never returns.
local cell = require("moonlab.notebook.cell")
local display = require("moonlab.notebook.display")
local host = require("moonlab.host")
local kernel = require("moonlab.notebook.kernel")
local queries = require("moonlab.notebook.queries")
local typed = require("moonlab.prompt.typed")

local session = require("moonlab.prompt.session").new()

---The order that the kernel waits for an answer to.
---@type table?
local order

---@return table report
local function carry_out()
  ---@cast order table
  kernel.report({ kind = "started" })
  if queries[order.kind] then
    return { answer = queries[order.kind](session, order.code, order.cursor) }
  end
  typed.discard()
  require("moonlab.lesson.session").asks = order.can_ask
  return cell.run(session, order.code, order.count)
end

---@param report table
local function finish(report)
  display.end_cell()
  io.stdout:flush()
  report.kind = "finished"
  kernel.report(report)
  order = nil
end

local function take_order()
  local received = kernel.receive()
  if received.order > kernel.order then
    order, kernel.order = received, received.order
    finish(carry_out())
  end
end

io.stdout:setvbuf("no")
display.install()
typed.install(function()
  return kernel.is_connected() and kernel.ask({ kind = "input" }, "line").line or nil
end)

-- An interrupt can come at any point, also just after the cell that it was meant for.
while true do
  local ok, problem, interrupted = host.protect(take_order, tostring)
  while order and not ok do
    ok = host.protect(finish, tostring, { problem = problem, problem_name = interrupted and "Interrupted" or "Error" })
  end
end
