-- Turns an uncaught error into the user's line, the mistake and a next step.
local errors = require("moonlab.support.errors")
local frames_of = require("moonlab.explain.frames").of
local hints = require("moonlab.explain.hints")
local kinds = require("moonlab.support.kinds")
local syntax = require("moonlab.explain.syntax")
local text = require("moonlab.support.text")

local M = {}

---Code that has no file, by the name that its errors show.
---@type table<string, string>
M.sources = {}

---The latest error that had a place in the user's code, for the debugger to look around in.
---@type { message: string, frames: moonlab.Frame[] }?
M.last = nil

local FRAMES_SHOWN = 8

local ENTRIES_KEPT, DUMP_HEADER = 500, 40

---The entries of a prompt all have one name, so a function's entry is found by its bytecode. The latest is first.
---@type { name: string, code: string, bytecode: string }[]
local entries = {}

---@param name string
---@param code string
---@param chunk function?
function M.remember(name, code, chunk)
  if chunk and code:find("function", 1, true) then
    table.insert(entries, 1, { name = name, code = code, bytecode = string.dump(chunk, true) })
    entries[ENTRIES_KEPT + 1] = nil
  end
end

---@param name string
---@param frame moonlab.Frame?
---@return string?
local function entry_of(name, frame)
  if not (entries[1] and frame and frame.func and frame.short_src == name) then
    return nil
  end
  local bytecode = string.dump(frame.func, true):sub(DUMP_HEADER)
  for _, entry in ipairs(entries) do
    if entry.name == name and entry.bytecode:find(bytecode, 1, true) then
      return entry.code
    end
  end
  return nil
end

---The lines of the code that an error or a frame names. There are none when it cannot be found.
---@param name string
---@param frame moonlab.Frame?
---@return string[]
function M.source_lines(name, frame)
  local source = entry_of(name, frame) or M.sources[name]
  local path = frame and frame.short_src == name and frame.source:match("^@(.*)") or name
  local facts = not source and require("moonlab.native.system").stat(path)
  if facts and facts.kind == "file" then
    local file <close> = io.open(path, "rb")
    source = file and file:read("a")
  end
  return source and text.lines(source) or {}
end

---@param frames moonlab.Frame[]
---@return string
local function traceback(frames)
  local lines = { "stack traceback:" }
  local previous
  for i, frame in ipairs(frames) do
    local within = frame.name and "function '" .. frame.name .. "'" or "a function"
    if frame.what == "main" or (i == #frames and M.sources[frame.short_src]) then
      within = "main chunk"
    end
    local line = ("\t%s:%d: in %s"):format(frame.short_src, frame.currentline, within)
    if line == previous then
      lines[#lines] = line .. ", which called itself"
    elseif #lines > FRAMES_SHOWN then
      table.insert(lines, "\t...")
      break
    else
      table.insert(lines, line)
    end
    previous = line
  end
  return table.concat(lines, "\n")
end

---@param problem any
---@return string
local function as_text(problem)
  local metatable = debug.getmetatable(problem)
  if type(problem) == "string" or (metatable and rawget(metatable, "__tostring")) then
    return tostring(problem)
  end
  return require("moonlab.support.show").brief(problem)
end

---@param lines string[]
---@param number integer
---@param variables table<string, any>
---@return moonlab.explain.Place
local function place_in(lines, number, variables)
  local above = syntax.line_above(lines, number)
  return { line = lines[number] or "", above = above, lines = lines, number = number, variables = variables }
end

---@param message string
---@param lines string[] Of the code that the message names.
---@param number integer
---@param frames moonlab.Frame[]
---@param variables table<string, any>
---@return string?
local function hint_for(message, lines, number, frames, variables)
  if message:find("^[^\n]* near ['<]") then
    return syntax.hint(message, lines, number)
  end
  local places = { place_in(lines, number, variables) }
  for i = 1, math.min(#frames, FRAMES_SHOWN) do
    local frame = frames[i]
    table.insert(places, place_in(M.source_lines(frame.short_src, frame), frame.currentline, frame.variables))
  end
  return hints.for_error(message, places)
end

---@param line string
---@param message string
---@return boolean
local function is_worth_quoting(line, message)
  local only_raises = line:find('^%s*error%("[^"]*"%)%s*$') -- It would say the same words again.
  return line:find("%S") ~= nil and not only_raises and not message:find("\n")
end

---A message handler's work. A refusal of the command line passes through as it is.
---@param problem any
---@param level integer Where the error was raised, as the caller would give it to debug.getinfo.
---@param scope? table<string, any> The variables of code that was typed in the debugger.
---@return any
function M.error(problem, level, scope)
  if kinds.of(problem) == "moonlab.Refusal" then
    return problem
  end
  local error_type = errors.type_of(problem, level)
  local message, frames = as_text(problem), frames_of((coroutine.running()), level + 1)
  local frame = frames[1]
  local lacks_place = type(problem) ~= "string" or message:find("^attempt to ") -- as from a function in C
  if frame and (lacks_place or error_type == "interrupt" or error_type == "internal") then
    message = ("%s:%d: %s"):format(frame.short_src, frame.currentline, message)
  end
  -- coroutine.wrap puts its caller's line before that of the mistake.
  message = message:gsub("^[^%s:]+:%d+: ([^%s:[]+:%d+: attempt to)", "%1")
  local name, number = message:match("^([^\n]-):(%d+): ")
  local lines, parts = name and M.source_lines(name, frame) or {}, { message }
  number = math.tointeger(tonumber(number)) or 0
  local variables = scope or frame and frame.variables or {}
  local line, hint = lines[number], hint_for(message, lines, number, frames, variables)
  if frame and error_type == "memory" then
    M.last = nil -- The variables must be let go.
  elseif frame then
    M.last = { message = message, frames = frames }
  end
  local method = message:match("write x:([%w_]+)%(")
  local owner = method and line and line:match("([%a_][%w_.]*)%." .. method .. "%f[^%w_]")
  if owner then
    parts[1] = message:gsub("write x:", "write " .. owner .. ":", 1)
  end
  if line and is_worth_quoting(line, message) and name ~= "stdin" and name ~= "(command line)" then
    table.insert(parts, "    " .. text.cut(text.trim(line), 160))
  end
  if hint then
    table.insert(parts, hint)
  end
  if #frames > 1 then
    table.insert(parts, traceback(frames))
  end
  return table.concat(parts, "\n")
end

return M
