-- Makes spoilt calls in forked children, under a cap on memory and time, and lists what went wrong.
local core = require("moonlab.native.core")
local process = require("moonlab.native.process")
local wording = require("support.wording")

local M = {}

local SIGINT = 2
local SANITIZED = (os.getenv("MOONLAB_SANITIZE") or "") ~= ""
local MEMORY, ADDRESS_SPACE, OUTPUT, BATCH = 256 << 20, 4 << 30, 64 << 20, 200
-- Processor seconds. A huge request may run on, but then it must stop at Ctrl-C.
local LONG, DEAF = SANITIZED and 0.4 or 0.15, 20

local function fault_in(problem)
  local message = tostring(problem)
  local at_users_line = message:find("^[^\n:]*robustness/%a+%.lua:%d+: ")
  if message:find("attempt to yield") or (at_users_line and message:find("attempt to")) then
    return nil -- the user's own callback failed
  elseif message:find("not enough memory") then
    return nil -- the cap did its job
  elseif not at_users_line or message:find("%[moonlab%]/[%w_/]+%.lua:%d+:") then
    return message
  end
  return wording.raw(message:gsub("^[^\n]-: bad argument #%d to", ""), "") and message
end

local function attempt(case)
  local subject, arguments = case.subject, case.build()
  local _, problem = coroutine.resume(coroutine.create(function()
    local result = subject.call(table.unpack(arguments, 1, arguments.n))
    if subject.is_public and debug.getmetatable(result) and not rawequal(result, arguments[1]) then
      local _ = tostring(result)
    end
  end))
  return subject.is_public and type(problem) == "string" and fault_in(problem) or ""
end

local function serve(parent, cases, first, last)
  if not SANITIZED then
    process.limit("memory", ADDRESS_SPACE)
  end
  process.limit("file_size", OUTPUT)
  require("moonlab.host").protect(function()
    for i = first, last do
      moonlab.memory(MEMORY) -- these three are among the functions that are called
      moonlab.threads(1)
      core.fail_allocation(0)
      parent:send(attempt(cases[i]):sub(1, 300))
    end
  end, tostring)
  os.exit(0, true) -- so that LeakSanitizer looks
end

-- The child's next message, or nil and "long" or "closed".
local function await(child, seconds)
  local deadline = (child:cpu() or 0) + seconds
  repeat
    local message, trouble = child:receive(0.02)
    if message or trouble == "closed" then
      return message, trouble
    end
  until (child:cpu() or 0) > deadline
  return nil, "long"
end

-- Runs cases from `first` until the child ends, and gives the next one to run.
local function run_child(cases, first, report)
  local last = math.min(first + BATCH - 1, #cases)
  local child <close> = process.fork(function(parent)
    serve(parent, cases, first, last)
  end, { capture = "apart" })
  local at, interrupted = first - 1, false
  repeat
    at = at + 1
    local message, trouble = await(child, LONG)
    if trouble == "long" then
      interrupted = true
      child:interrupt()
      if select(2, await(child, DEAF)) == "long" then
        report("deaf", cases[at], "")
        return at + 1
      end
      report("long", cases[at], "")
    elseif message and message ~= "" then
      report("wording", cases[at], message)
    end
  until trouble or at == last
  local ending, printed = child:wait(), select(2, child:output())
  local caught_leaving = interrupted and (ending.signal == SIGINT or printed:find("interrupted\n$"))
  if ending.code ~= 0 and not caught_leaving then
    report("crash", cases[at], (ending.cause or "") .. printed:sub(-3000))
  end
  return at + 1
end

-- Calls `report(kind, case, detail)` for each case that goes wrong. The kinds are "crash", "deaf", "wording"
-- and "long", which is no fault in itself. A leak is a crash of the last case that its child ran.
function M.run(cases, report)
  local at = 1
  while at <= #cases do
    at = run_child(cases, at, report)
  end
end

return M
