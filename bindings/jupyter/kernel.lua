-- The kernel: it takes Jupyter's requests one at a time, and has the runner carry them out.
local connections = require("moonlab.jupyter.connection")
local core = require("moonlab.native.core")
local outputs = require("moonlab.jupyter.output")
local process = require("moonlab.native.process")
local runners = require("moonlab.jupyter.runner")
local text = require("moonlab.support.text")

local M = {}

local object = connections.object

local LONGEST_WAIT = 1

-- What a client sends in place of a line, at the end of the input.
local END_OF_INPUT = "\4"

local ENDED = "The cells' process has ended (%s), and their variables with it. Run the earlier cells again."

---@class moonlab.jupyter.Kernel
---@field connection moonlab.jupyter.Connection
---@field output moonlab.jupyter.Output
---@field runner moonlab.jupyter.Runner
---@field cell? moonlab.jupyter.Message The last cell that was run. Output belongs to it.
---@field set_aside moonlab.jupyter.Message[] Requests that were waiting when a cell failed.
---@field count integer Of the cells so far.
---@field orders integer Of the orders to the runner so far.
---@field stage "idle"|"ordered"|"running"|"asking" Of the last of them.
---@field interrupt_wanted boolean
---@field starter? integer The Jupyter process that started the kernel.
local Kernel = {}
Kernel.__index = Kernel

---@param message_type string
---@param content table
function Kernel:show(message_type, content)
  if not (self.cell and self.cell.content.silent) then
    self.connection:send("iopub", self.cell, message_type, content)
  end
end

function Kernel:leave()
  if self.stage ~= "idle" then
    self.runner:interrupt()
  end
  self.runner:stop()
  os.exit(0, true)
end

---Requests that are answered at once, also while a cell runs.
---@type table<string, fun(kernel: moonlab.jupyter.Kernel, content: table): table>
local AT_ONCE = {}

function AT_ONCE.kernel_info_request()
  return {
    protocol_version = connections.PROTOCOL,
    implementation = "moonlab",
    implementation_version = core.version,
    banner = ("moonlab %s (%s). Type help() for an overview."):format(core.version, _VERSION),
    language_info = { name = "lua", version = "5.4", mimetype = "text/x-lua", file_extension = ".lua" },
    help_links = {},
    debugger = false,
  }
end

function AT_ONCE.interrupt_request(kernel)
  kernel.interrupt_wanted = kernel.stage ~= "idle"
  return {}
end

function AT_ONCE.shutdown_request(_, content)
  return { restart = content.restart == true }
end

function AT_ONCE.comm_info_request()
  return { comms = object() }
end

function AT_ONCE.history_request()
  return { history = {} }
end

---@param request moonlab.jupyter.Message
---@param handler? fun(kernel: moonlab.jupyter.Kernel, content: table, request: moonlab.jupyter.Message): table
function Kernel:answer(request, handler)
  self.connection:send("iopub", request, "status", { execution_state = "busy" })
  if handler then
    self.connection:reply(request, handler(self, request.content, request))
  end
  self.connection:send("iopub", request, "status", { execution_state = "idle" })
  if request.type == "shutdown_request" then
    self:leave()
  end
end

---Waits a little, and does what cannot wait for the end of a cell.
---@param channel moonlab.jupyter.Channel? Another that ends the wait.
function Kernel:wait(channel)
  local seconds = math.min(self.output:until_due(), LONGEST_WAIT)
  self.connection:wait({ "control", channel }, self.runner:descriptors(), seconds)
  if self.output:until_due() <= 0 then
    self.output:flush(true)
  end
  local request = self.connection:receive("control")
  if request then
    self:answer(request, AT_ONCE[request.type])
  elseif self.starter and self.starter ~= process.parent_id() then
    self:leave()
  end
end

function Kernel:ask_for_input()
  local prompt = self.cell.content.allow_stdin and self.output:take_prompt()
  self.output:flush()
  if not prompt then
    return self.runner:send({ kind = "line", order = self.orders })
  end
  while self.connection:receive("stdin") do
    io.stderr:write("moonlab kernel: dropped the answer to a question that was interrupted.\n")
  end
  self.connection:send("stdin", self.cell, "input_request", { prompt = prompt, password = false })
  self.stage = "asking"
end

function Kernel:pass_on_input()
  local reply = self.connection:receive("stdin")
  if reply then
    local line = reply.content.value ~= END_OF_INPUT and tostring(reply.content.value) or nil
    self.runner:send({ kind = "line", order = self.orders, line = line })
    self.stage = "running"
  end
end

---@param report table
---@return table? answer Once the order has been carried out.
function Kernel:take_report(report)
  if report.kind == "ended" then
    self.output:flush()
    return { problem = ENDED:format(report.how), problem_name = "Ended" }
  elseif report.kind == "show" then
    self.output:flush()
    report.content.metadata = object()
    self:show(report.type, report.content)
    -- The runner waits for this, so that what it prints next comes after.
    self.runner:send({ kind = "shown", order = report.order })
  elseif report.order ~= self.orders then
    return nil
  elseif report.kind == "started" then
    self.stage = "running"
  elseif report.kind == "input" then
    self:ask_for_input()
  else
    self.output:flush()
    return report
  end
  return nil
end

---Has the runner carry out an order, and gives its last report.
---@param order table
---@return table
function Kernel:order(order)
  self.orders, self.stage, self.interrupt_wanted = self.orders + 1, "ordered", false
  order.order = self.orders
  self.runner:send(order)
  while true do
    local report = self.runner:receive()
    local answer = report and self:take_report(report)
    if answer then
      self.stage = "idle"
      return answer
    elseif self.interrupt_wanted and self.stage ~= "ordered" then -- before that, the runner would miss it
      self.interrupt_wanted = false
      self.runner:interrupt()
    elseif not report then
      self:wait(self.stage == "asking" and "stdin" or nil)
    end
    if self.stage == "asking" then
      self:pass_on_input()
    end
  end
end

---Requests that the runner answers.
---@type table<string, fun(kernel: moonlab.jupyter.Kernel, content: table, request: moonlab.jupyter.Message): table>
local IN_TURN = {}

---@param kind string
---@return fun(kernel: moonlab.jupyter.Kernel, content: table): table
local function query(kind)
  return function(kernel, content)
    local cursor = math.tointeger(content.cursor_pos)
    local report = kernel:order({ kind = kind, code = tostring(content.code), cursor = cursor })
    if not report.answer then
      return { status = "error", ename = report.problem_name, evalue = report.problem, traceback = {} }
    end
    if kind ~= "is_complete" then
      report.answer.metadata = object()
    end
    if kind == "inspect" then
      report.answer.data = object(report.answer.data)
    end
    return report.answer
  end
end

IN_TURN.complete_request = query("complete")
IN_TURN.inspect_request = query("inspect")
IN_TURN.is_complete_request = query("is_complete")

function IN_TURN.execute_request(kernel, content, request)
  kernel.cell = request
  if not content.silent and content.store_history ~= false then
    kernel.count = kernel.count + 1
  end
  local code, count = tostring(content.code), kernel.count
  kernel:show("execute_input", { code = code, execution_count = count })
  local report = kernel:order({ kind = "execute", code = code, count = count, can_ask = content.allow_stdin == true })
  if not report.problem then
    local page = report.answer.page and { source = "page", data = { ["text/plain"] = report.answer.page }, start = 0 }
    return { execution_count = count, user_expressions = object(), payload = { page } }
  end
  local lines = text.lines(report.problem)
  local failure = { ename = report.problem_name, evalue = lines[1] or "", traceback = lines }
  kernel:show("error", failure)
  failure.status, failure.execution_count = "error", count
  kernel:set_aside_waiting(content)
  return failure
end

---After an error, the cells that were already waiting are not run, since they count on the one that failed.
---@param failed table The content of its request.
function Kernel:set_aside_waiting(failed)
  if failed.stop_on_error == false or failed.silent then
    return
  end
  local request = self.connection:receive("shell")
  while request do
    table.insert(self.set_aside, request)
    request = self.connection:receive("shell")
  end
end

---The reply has no count, which JupyterLab would write beside the cell as if that had run.
---@return table
local function abort()
  return { status = "aborted" }
end

function Kernel:take_turn()
  local waiting = table.remove(self.set_aside, 1)
  local request = waiting or self.connection:receive("shell")
  if waiting and waiting.type == "execute_request" then
    return self:answer(waiting, abort)
  elseif request then
    return self:answer(request, IN_TURN[request.type] or AT_ONCE[request.type])
  end
  local report = self.runner:receive()
  local ending = report and report.kind == "ended" and self:take_report(report)
  if ending then
    self:show("stream", { name = "stderr", text = ending.problem .. "\n" })
  elseif not report then
    self:wait("shell")
  end
end

---Serves Jupyter until it says to stop, and then ends the program.
---@param connection_file string
function M.serve(connection_file)
  local kernel = setmetatable({ count = 0, orders = 0, stage = "idle", set_aside = {} }, Kernel)
  kernel.connection = connections.open(connection_file)
  kernel.output = outputs.new(function(stream, printed)
    kernel:show("stream", { name = stream, text = printed })
  end)
  kernel.runner = runners.start(kernel.output)
  kernel.starter = os.getenv("JPY_PARENT_PID") and process.parent_id()
  kernel.connection:send("iopub", nil, "status", { execution_state = "starting" })
  while true do
    kernel:take_turn()
  end
end

return M
