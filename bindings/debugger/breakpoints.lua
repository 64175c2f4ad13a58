-- The lines to stop at.
local code = require("moonlab.explain.code")
local errors = require("moonlab.support.errors")
local explain = require("moonlab.explain")
local files = require("moonlab.support.files")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.debugger.Breakpoint
---@field number integer
---@field name string Of its file, for people.
---@field file string Its file's real path, or the name of code that has none.
---@field line integer
---@field defined? integer Only the function that begins at this line stops.
---@field condition? string
---@field once? boolean
---@field is_disabled? boolean
---@field ignored? integer How many more hits pass without a stop.
---@field hits integer

---@type moonlab.debugger.Breakpoint[]
M.all = {}

local count = 0

function M.clear_all()
  M.all, count = {}, 0
end

---@param breakpoint moonlab.debugger.Breakpoint
function M.remove(breakpoint)
  for i, other in ipairs(M.all) do
    if other == breakpoint then
      table.remove(M.all, i)
    end
  end
end

---@param wanted string Its number, or FILE:LINE.
---@return moonlab.debugger.Breakpoint
function M.find(wanted)
  for _, breakpoint in ipairs(M.all) do
    if breakpoint.number == tonumber(wanted) or breakpoint.name .. ":" .. breakpoint.line == wanted then
      return breakpoint
    end
  end
  return errors.raise("there is no breakpoint %s. `break` lists them.", wanted)
end

local real_paths = {}

---@param place debuginfo
---@return string
local function file_of(place)
  if not real_paths[place.source] then
    local path = place.source:match("^@(.*)")
    real_paths[place.source] = path and system.real_path(path) or place.short_src
  end
  return real_paths[place.source]
end

---Whether Lua never stops at this line when it runs the block that the line belongs to.
---@param line string
---@return boolean
local function is_idle(line)
  local bare = code.bare(line)
  local words = bare:gsub("%f[%w_]end%f[^%w_]", ""):gsub("^%s*else%s*$", ""):gsub("^%s*repeat%s*$", "")
  return not words:find("[^%s,)}]") or bare:find("%f[%w_]function[%s%w_.:]*%b()%s*$") ~= nil
end

---@param place debuginfo
---@param line integer
---@return moonlab.debugger.Breakpoint
local function at_line(place, line)
  local lines = explain.source_lines(place.short_src, place --[[@as moonlab.Frame]])
  local first = line
  while lines[line] and is_idle(lines[line]) do
    line = line + 1
  end
  if not lines[line] then
    errors.raise("%s has no code at line %d or after it.", place.short_src, first)
  end
  return { name = place.short_src, file = file_of(place), line = line, number = 0, hits = 0 }
end

---@param func function
---@return moonlab.debugger.Breakpoint
local function at_function(func)
  local place, first = debug.getinfo(func, "SL"), math.maxinteger
  if place.what == "C" or errors.is_library(place.source) then
    errors.raise("that function is moonlab's or Lua's own. The debugger stops only in yours.")
  end
  for line in next, place.activelines do
    first = math.min(first, line)
  end
  local breakpoint = { name = place.short_src, file = file_of(place), line = first, number = 0, hits = 0 }
  breakpoint.defined = place.linedefined
  return breakpoint
end

---For a function that the script has not reached yet.
---@param name string
---@param frame moonlab.Frame
---@return moonlab.debugger.Breakpoint
local function at_definition(name, frame)
  local pattern = name:match("[%w_]+$")
  for number, line in ipairs(pattern and explain.source_lines(frame.short_src, frame) or {}) do
    local bare = code.bare(line)
    local is_named = bare:find("function%s[%s%w_.:]*%f[%w_]" .. pattern .. "%s*%(")
    if is_named or bare:find("%f[%w_]" .. pattern .. "%s*=%s*function") then
      local breakpoint = at_line(frame, number)
      breakpoint.defined = number
      return breakpoint
    end
  end
  return errors.raise("%s is no line and no function. Write: break 12, break other.lua:12 or break NAME", name)
end

---@param name string
---@param frame moonlab.Frame
---@return table place With the `source` and the `short_src` that its functions would have.
local function file_named(name, frame)
  for _, path in ipairs({ name, files.folder_of(file_of(frame)) .. "/" .. name }) do
    if files.kind(path) == "file" then
      return { source = "@" .. path, short_src = name }
    end
  end
  if name ~= frame.short_src then
    errors.raise("there is no file %s.", name)
  end
  return frame
end

---@param wanted string LINE, FILE:LINE or a function, and perhaps a comma and a condition.
---@param frame moonlab.Frame Where the user is.
---@param scope moonlab.debugger.Scope
---@return moonlab.debugger.Breakpoint
function M.add(wanted, frame, scope)
  local where, condition = wanted:match("^([^,]-)%s*,%s*(.+)$")
  where = where or wanted
  if condition then
    scope:compile(condition)
  end
  local name, digits = where:match("^(.+):(%d+)$")
  local line = math.tointeger(tonumber(digits or where))
  local breakpoint
  if line then
    breakpoint = at_line(name and file_named(name, frame) or frame, line)
  else
    local ok, func = errors.catch(function()
      return scope:compile((where:gsub(":", ".")))()
    end)
    local body = require("moonlab.support.kinds").body_of(func or false)
    if ok and type(body) == "function" then
      breakpoint = at_function(body)
    else
      breakpoint = at_definition(where, frame)
    end
  end
  count = count + 1
  breakpoint.number, breakpoint.condition = count, condition
  table.insert(M.all, breakpoint)
  return breakpoint
end

---@param place debuginfo With its source and its current line.
---@return moonlab.debugger.Breakpoint[]
function M.at(place)
  local found = {}
  for _, breakpoint in ipairs(M.all) do
    local is_its_function = not breakpoint.defined or breakpoint.defined == place.linedefined
    local is_here = breakpoint.line == place.currentline and breakpoint.file == file_of(place) and is_its_function
    if is_here and not breakpoint.is_disabled then
      table.insert(found, breakpoint)
    end
  end
  return found
end

---@param frame debuginfo
---@return table<integer, true> lines Those of its file that have a breakpoint.
function M.lines_in(frame)
  local lines = {}
  for _, breakpoint in ipairs(M.all) do
    if breakpoint.file == file_of(frame) then
      lines[breakpoint.line] = true
    end
  end
  return lines
end

---@param breakpoint moonlab.debugger.Breakpoint
---@return string
function M.describe(breakpoint)
  local condition = breakpoint.condition and ", if " .. breakpoint.condition or ""
  local ignored = breakpoint.ignored and ", ignoring " .. text.count(breakpoint.ignored, "more hit") or ""
  local remarks = condition .. ignored .. (breakpoint.is_disabled and ", disabled" or "")
  return ("Breakpoint %d at %s:%d%s"):format(breakpoint.number, breakpoint.name, breakpoint.line, remarks)
end

return M
