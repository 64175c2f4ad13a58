-- Turns an uncaught error into the user's line, the mistake and a next step.
local errors = require("moonlab.support.errors")
local hints = require("moonlab.explain.hints")
local kinds = require("moonlab.support.kinds")
local text = require("moonlab.support.text")

local M = {}

---Code that has no file, by the name that its errors show.
---@type table<string, string>
M.sources = {}

local FRAMES_SHOWN, DEEPEST_LOOK = 8, 400

---@class moonlab.Frame: debuginfo
---@field variables table<string, any> Its locals and upvalues.

---@param level integer As the caller would give it to debug.getlocal.
---@param func function
---@return table<string, any>
local function variables_at(level, func)
  local variables = {}
  for _, source in ipairs({ { debug.getupvalue, func }, { debug.getlocal, level + 1 } }) do
    for i = 1, math.maxinteger do
      local name, value = source[1](source[2], i)
      if not name then
        break
      end
      variables[name] = value
    end
  end
  return variables
end

---The user's own frames, innermost first.
---@param level integer
---@return moonlab.Frame[]
local function user_frames(level)
  local frames = {}
  for at = level + 1, level + DEEPEST_LOOK do
    local frame = debug.getinfo(at, "Slnf") --[[@as moonlab.Frame?]]
    if not frame or #frames > FRAMES_SHOWN then
      break
    elseif frame.currentline > 0 and not errors.is_library(frame.source) then
      frame.variables = #frames == 0 and variables_at(at, frame.func) or {}
      frames[#frames + 1] = frame
    end
  end
  return frames
end

---@param name string
---@param number integer
---@param frame moonlab.Frame?
---@return string?
local function source_line(name, number, frame)
  local source = M.sources[name]
  local path = frame and frame.short_src == name and frame.source:match("^@(.*)") or name
  local facts = not source and require("moonlab.native.system").stat(path)
  if facts and facts.kind == "file" then
    local file <close> = io.open(path, "rb")
    source = file and file:read("a")
  end
  return source and text.lines(source)[number]
end

---@param frames moonlab.Frame[]
---@return string?
local function traceback(frames)
  local lines = { "stack traceback:" }
  for i, frame in ipairs(frames) do
    local within = frame.name and "function '" .. frame.name .. "'" or "a function"
    within = (frame.what == "main" or (i == #frames and M.sources[frame.short_src])) and "main chunk" or within
    lines[i + 1] = i > FRAMES_SHOWN and "\t..." or ("\t%s:%d: in %s"):format(frame.short_src, frame.currentline, within)
  end
  return #frames > 1 and table.concat(lines, "\n") or nil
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

---A message handler's work. A refusal of the command line passes through as it is.
---@param problem any
---@param level integer Where the error was raised, as the caller would give it to debug.getinfo.
---@return any
function M.error(problem, level)
  if kinds.of(problem) == "moonlab.Refusal" then
    return problem
  end
  local error_type = errors.type_of(problem, level)
  local message, frames = as_text(problem), user_frames(level)
  local frame = frames[1]
  if frame and (type(problem) ~= "string" or error_type == "interrupt" or error_type == "internal") then
    message = ("%s:%d: %s"):format(frame.short_src, frame.currentline, message)
  end
  -- coroutine.wrap puts its caller's line before that of the mistake.
  message = message:gsub("^[^%s:]+:%d+: ([^%s:[]+:%d+: attempt to)", "%1")
  local name, number = message:match("^([^\n]-):(%d+): ")
  local line = name and source_line(name, math.tointeger(tonumber(number)) or 0, frame)
  local parts = { message }
  local hint = hints.for_error(message, line or "", frame and frame.variables or {})
  if line and line:find("%S") and not message:find("\n") and name ~= "stdin" then
    parts[#parts + 1] = "    " .. text.cut(text.trim(line), 160)
  end
  parts[#parts + 1] = hint
  parts[#parts + 1] = traceback(frames)
  return table.concat(parts, "\n")
end

return M
