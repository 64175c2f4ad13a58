-- Makes spoilt calls in forked children, under a cap on memory and time, and lists what went wrong.
local core = require("moonlab.native.core")
local hostile = require("lua.robustness.hostile")
local process = require("moonlab.native.process")
local system = require("moonlab.native.system")
local wording = require("support.wording")

local M = {}

local SANITIZED = (os.getenv("MOONLAB_SANITIZE") or "") ~= ""
local MEMORY, ADDRESS_SPACE, OUTPUT = 256 << 20, 4 << 30, 64 << 20
-- Processor seconds. A huge request may run on, but then it must stop at Ctrl-C.
local LONG, DEAF = SANITIZED and 0.4 or 0.15, 5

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

local function attempt(subject, case)
  local arguments = case.build()
  local _, problem = coroutine.resume(coroutine.create(function()
    local result = subject.call(table.unpack(arguments, 1, arguments.n))
    if subject.is_public and debug.getmetatable(result) and not rawequal(result, arguments[1]) then
      tostring(result)
    end
  end))
  return subject.is_public and type(problem) == "string" and fault_in(problem) or ""
end

local function serve(parent, subject, cases, first)
  if not SANITIZED then
    process.limit("memory", ADDRESS_SPACE)
  end
  process.limit("file_size", OUTPUT)
  moonlab.memory(MEMORY)
  for i = first, #cases do
    parent:send(attempt(subject, cases[i]):sub(1, 300))
    core.fail_allocation(0)
  end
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
local function run_child(subject, cases, first, note)
  local child <close> = process.fork(function(parent)
    serve(parent, subject, cases, first)
  end, { capture = "apart" })
  local at, message, trouble = first, "", nil
  while at <= #cases and not trouble do
    message, trouble = await(child, LONG)
    note(message ~= "" and message and "wording", cases[at], message)
    at = at + 1
  end
  if trouble == "long" then
    child:interrupt()
    note(select(2, await(child, DEAF)) == "long" and "deaf" or "long", cases[at - 1], "")
    return at
  end
  local ending, _, printed = child:wait(), child:output()
  note(ending.code ~= 0 and "crash", cases[at - 1], (ending.cause or "") .. printed:sub(-3000))
  return at
end

-- Calls `report(kind, text)` for each call that went wrong, out of `count` drawn for the subject.
-- The kinds are "crash" (a leak too), "deaf", "wording" and "long"; the last is no fault in itself.
function M.run(subject, count, seed, report)
  local cases = hostile.cases(subject, count, core.generator(seed, tonumber(system.hash(subject.name):sub(1, 8), 16)))
  local function note(kind, case, detail)
    if kind then
      report(kind, ("%s, %s: %s"):format(subject.name, case.name, detail))
    end
  end
  local at = 1
  while at <= #cases do
    at = run_child(subject, cases, at, note)
  end
  return #cases
end

return M
