-- The read-evaluate-print loop.
local colour = require("moonlab.support.colour")
local complete = require("moonlab.prompt.complete")
local debugger = require("moonlab.debugger.host")
local explain = require("moonlab.explain")
local files = require("moonlab.support.files")
local host = require("moonlab.host")
local sessions = require("moonlab.prompt.session")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")
local values = require("moonlab.prompt.values")

local M = {}

local CHUNK = "stdin"

---@return string? path
local function open_history()
  local folder = files.user_folder("state")
  if folder and pcall(files.make_folder, folder, tonumber("700", 8)) then
    host.open_history(folder .. "/history")
    return folder .. "/history"
  end
  return nil
end

---@param problem any
---@return any
local function handler(problem)
  return explain.error(problem, 2)
end

local has_offered = false

---Once, at the first error inside a function, whose variables the prompt cannot show.
local function offer_debugger()
  local frames = explain.last and explain.last.frames
  if not has_offered and frames and (frames[2] or frames[1].istailcall) and system.terminal(0) then
    has_offered = true
    print("moonlab.debug() looks at the variables where it happened.")
  end
end

---@param code string
---@param chunk function?
---@param reason string?
---@return boolean ok
local function evaluate(code, chunk, reason)
  if (code == "exit" or code == "quit") and chunk and chunk() == nil then
    print("Ctrl-D leaves.")
    return true
  end
  explain.sources[CHUNK] = code
  local ok, message = host.protect(function()
    values.print((chunk or error(reason, 0))())
  end, handler)
  io.stdout:flush()
  if not ok then
    io.stderr:write(colour.paint("red", tostring(message), 2), "\n")
    offer_debugger()
  end
  return ok
end

---Whether a script would read the next pasted code as more of this statement, as it does ":method()" and "- 1".
---@param session moonlab.Session
---@param code string A whole statement.
---@param lines string[]
---@param last integer Where it ends among them.
---@return boolean
local function carries_on(session, code, lines, last)
  for i = last + 1, #lines do
    local start = lines[i]:match("^%s*([%w_]+)") or lines[i]:match("%S%S?")
    if start and start ~= "--" then
      if start:find("^[%w_]") then
        return start == "and" or start == "or"
      end
      local chunk, _, unfinished = session:compile(code .. "\n" .. lines[i], "=")
      return chunk ~= nil or unfinished == true
    end
  end
  return false
end

---Runs each whole statement of the lines, until one fails.
---@param session moonlab.Session
---@param lines string[]
---@param run fun(code: string, chunk: function?, reason: string?): boolean Runs one, and says whether it worked.
---@return string[] unfinished
function M.run_lines(session, lines, run)
  local first = 1
  for last = 1, #lines do
    local code = table.concat(lines, "\n", first, last)
    local chunk, reason, unfinished = session:compile(code, "=" .. CHUNK)
    if not (unfinished or carries_on(session, code, lines, last)) then
      explain.remember(CHUNK, code, chunk)
      local ok = run(code, chunk, reason)
      debugger.end_entry()
      if not ok then
        return {}
      end
      first = last + 1
    end
  end
  return table.move(lines, first, #lines, 1, {})
end

---@param session moonlab.Session
---@param continuing boolean
---@return string|false|nil entry False after Ctrl-C, nil at the end.
local function read(session, continuing)
  local prompt = tostring(rawget(_G, "_PROMPT") or "> ")
  if continuing then
    prompt = tostring(rawget(_G, "_PROMPT2") or ">> ")
  end
  if not system.terminal(0) then
    io.stdout:write(prompt):flush()
    return io.stdin:read("l")
  elseif colour.wanted() then
    prompt = "\1\27[1;36m\2" .. prompt .. "\1\27[0m\2"
  end
  return host.read_line(prompt, function(line, word)
    return complete(session, line, word)
  end)
end

function M.run()
  local session, waiting, typed, history = sessions.new(), {}, {}, nil
  if system.terminal(0) then
    host.use_locale()
    history = open_history()
    print("Type help() for an overview. Tab completes names, Ctrl-C stops a run, Ctrl-D leaves.")
  end
  ---@return boolean? continuing Whether a statement waits for more lines. Nil at the end of the input.
  local function turn()
    local entry = read(session, #waiting > 0)
    if not entry then
      return entry --[[@as false?]]
    end
    typed[#typed + 1] = entry
    local lines = text.lines(entry)
    table.move(lines, 1, #lines, #waiting + 1, waiting)
    local whole = table.concat(typed, "\n")
    if whole:find("%S") and not session:is_unfinished(table.concat(waiting, "\n")) then
      host.remember(whole, history)
      typed = {}
    end
    waiting = M.run_lines(session, waiting, evaluate)
    return #waiting > 0
  end
  while true do
    -- Ctrl-C may come between two statements too.
    local ok, continuing, interrupted = host.protect(turn, tostring)
    if continuing == nil then
      break
    elseif not (ok or interrupted) then
      error(continuing, 0)
    elseif interrupted or not continuing then
      waiting, typed = {}, {}
    end
  end
  if #waiting > 0 then
    local code = table.concat(waiting, "\n")
    evaluate(code, session:compile(code, "=" .. CHUNK))
  end
  print()
end

return M
