-- The commands of the debugger's prompt, which are those of Python's pdb.
local breakpoints = require("moonlab.debugger.breakpoints")
local errors = require("moonlab.support.errors")
local explain = require("moonlab.explain")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")

local M = {}

local LINES_AROUND, MOST_CALLS_SHOWN = 5, 30

---@class moonlab.debugger.Command
---@field names string[] The full one first.
---@field takes? string
---@field help string
---@field run fun(stop: moonlab.debugger.Stop, argument: string?): moonlab.debugger.Move?

---@param frame moonlab.Frame
---@return string
local function title_of(frame)
  -- Lua has no name for a rule, whose caller is an engine, so the name is read from its first line.
  local head = explain.source_lines(frame.short_src, frame)[frame.linedefined]
  local within = head and (head:match("function%s+([%w_.:]+)") or head:match("([%w_.]+)%s*=%s*function"))
  if frame.what == "main" or (head and frame.linedefined == 1 and frame.isvararg and not head:find("%.%.%.")) then
    within = "the main chunk" -- which a prompt's session wraps in a function
  end
  within = within or frame.name or "a function"
  return ("%s:%d in %s"):format(frame.short_src, frame.currentline, within)
end

---@param stop moonlab.debugger.Stop
function M.print_place(stop)
  local frame = stop.frames[stop.at]
  local line = explain.source_lines(frame.short_src, frame)[frame.currentline]
  print("> " .. title_of(frame) .. (line and "\n-> " .. text.cut(text.trim(line), 200) or ""))
end

---@param stop moonlab.debugger.Stop
---@param code string
---@return string
function M.displayed(stop, code)
  local ok, value = errors.catch(function()
    return stop.scope:compile(code)()
  end)
  return ("%s = %s"):format(code, ok and show.brief(value) or "(not known here)")
end

---@param argument string?
---@param otherwise integer?
---@return integer
local function number_in(argument, otherwise)
  local number = otherwise
  if argument then
    number = math.tointeger(tonumber(argument))
  end
  if number and number > 0 and number < 1e9 then
    return number
  end
  return errors.raise("give a whole number above 0.")
end

---@param stop moonlab.debugger.Stop
---@param first integer
---@param last integer
local function print_lines(stop, first, last)
  local frame = stop.frames[stop.at]
  local lines, marked = explain.source_lines(frame.short_src, frame), breakpoints.lines_in(frame)
  for number = math.max(first, 1), math.min(last, #lines) do
    local arrow = number == frame.currentline and "->" or "  "
    print(("%4d %s%s %s"):format(number, marked[number] and "B" or " ", arrow, lines[number]))
  end
  if first > #lines then
    print("(no more lines)")
  end
  stop.listed = last
end

---@param stop moonlab.debugger.Stop
---@param argument string?
local function list(stop, argument)
  local first, last = (argument or ""):match("^(%d+)%s*,%s*(%d+)$")
  if first then
    return print_lines(stop, number_in(first), number_in(last))
  end
  local middle = stop.frames[stop.at].currentline
  if argument ~= "." then
    middle = number_in(argument, stop.listed and stop.listed + LINES_AROUND + 1 or middle)
  end
  return print_lines(stop, middle - LINES_AROUND, middle + LINES_AROUND)
end

---@param stop moonlab.debugger.Stop
local function list_function(stop)
  local frame = stop.frames[stop.at]
  print_lines(stop, frame.linedefined, frame.what == "main" and 1 << 30 or frame.lastlinedefined)
end

---@param stop moonlab.debugger.Stop
local function where(stop)
  local outermost = math.min(#stop.frames, stop.at + MOST_CALLS_SHOWN)
  if outermost < #stop.frames then
    print("  ...")
  end
  for i = outermost, 1, -1 do
    print((i == stop.at and "> " or "  ") .. title_of(stop.frames[i]))
  end
end

---@param direction 1|-1
---@return fun(stop: moonlab.debugger.Stop, argument: string?)
local function climb(direction)
  return function(stop, argument)
    if not stop.frames[stop.at + direction] then
      errors.raise("this is the %s call.", direction == 1 and "outermost" or "innermost")
    end
    stop:select(math.max(1, math.min(#stop.frames, stop.at + direction * number_in(argument, 1))))
    M.print_place(stop)
  end
end

---@param only_parameters boolean
---@return fun(stop: moonlab.debugger.Stop)
local function variables(only_parameters)
  return function(stop)
    local frame, count = stop.frames[stop.at], 0
    for _, variable in ipairs(frame.declared) do
      local is_parameter = not variable.is_upvalue and variable.index <= frame.nparams
      if (is_parameter or not only_parameters) and stop.scope.locals[variable.name].variable == variable then
        print(M.displayed(stop, variable.name))
        count = count + 1
      end
    end
    if count == 0 then
      print("(none)")
    end
  end
end

---@param once boolean
---@return fun(stop: moonlab.debugger.Stop, argument: string?)
local function set_breakpoint(once)
  return function(stop, argument)
    if argument then
      local breakpoint = breakpoints.add(argument, stop.frames[stop.at], stop.scope)
      breakpoint.once = once
      return print(breakpoints.describe(breakpoint))
    end
    for _, breakpoint in ipairs(breakpoints.all) do
      print(("%s (hit %s)"):format(breakpoints.describe(breakpoint), text.count(breakpoint.hits, "time")))
    end
    if not breakpoints.all[1] then
      print("There are no breakpoints.")
    end
  end
end

---@param argument string? Their numbers.
---@return moonlab.debugger.Breakpoint[]
local function breakpoints_in(argument)
  local found = {}
  for word in (argument or errors.raise("give a breakpoint's number. `break` lists them.")):gmatch("[^%s,]+") do
    table.insert(found, breakpoints.find(word))
  end
  return found
end

---@param argument string?
local function clear(_, argument)
  if not argument then
    breakpoints.clear_all()
    return print("All breakpoints are cleared.")
  end
  for _, breakpoint in ipairs(argument:find(":") and { breakpoints.find(argument) } or breakpoints_in(argument)) do
    breakpoints.remove(breakpoint)
    print(breakpoints.describe(breakpoint) .. " is cleared.")
  end
end

---@param is_disabled boolean
---@return fun(stop: moonlab.debugger.Stop, argument: string?)
local function switch(is_disabled)
  return function(_, argument)
    for _, breakpoint in ipairs(breakpoints_in(argument)) do
      breakpoint.is_disabled = is_disabled
      print(breakpoints.describe(breakpoint))
    end
  end
end

---@param argument string?
---@return moonlab.debugger.Breakpoint breakpoint The one that its first word names.
---@return string? rest
local function breakpoint_and_rest(argument)
  local word, rest = (argument or ""):match("^([^%s,]+)[%s,]*(.*)$")
  return breakpoints_in(word)[1], rest ~= "" and rest or nil
end

---@param stop moonlab.debugger.Stop
---@param argument string?
local function condition(stop, argument)
  local breakpoint, test = breakpoint_and_rest(argument)
  if test then
    stop.scope:compile(test)
  end
  breakpoint.condition = test
  print(breakpoints.describe(breakpoint))
end

---@param argument string?
local function ignore(_, argument)
  local breakpoint, count = breakpoint_and_rest(argument)
  if count and count ~= "0" then
    breakpoint.ignored = number_in(count)
  else
    breakpoint.ignored = nil
  end
  print(breakpoints.describe(breakpoint))
end

---@param width integer? Nil for as much as suits a screen.
---@return fun(stop: moonlab.debugger.Stop, argument: string?)
local function printer(width)
  return function(stop, argument)
    local values = table.pack(stop:evaluate(argument or errors.raise("give an expression, as in: p state")))
    for i = 1, values.n do
      values[i] = width and show.whole(values[i], width) or show.screen(values[i], 80)
    end
    print(table.concat(values, "\t"))
  end
end

---@param stop moonlab.debugger.Stop
---@param argument string?
local function display(stop, argument)
  if argument then
    stop.scope:compile(argument)
    table.insert(stop.displays, argument)
  end
  for _, code in ipairs(argument and { argument } or stop.displays) do
    print(M.displayed(stop, code))
  end
end

---@param stop moonlab.debugger.Stop
---@param argument string?
local function undisplay(stop, argument)
  for i = #stop.displays, 1, -1 do
    if not argument or stop.displays[i] == argument then
      table.remove(stop.displays, i)
    end
  end
end

---@param kind string
---@return fun(stop: moonlab.debugger.Stop, argument: string?): moonlab.debugger.Move
local function move(kind)
  return function(stop, argument)
    local frame = stop.frames[stop.at]
    if kind == "until" then
      return { kind = kind, frame = frame, line = number_in(argument, frame.currentline + 1) }
    end
    return { kind = kind, frame = frame }
  end
end

local function help()
  for _, command in ipairs(M.all) do
    local usage = table.concat(command.names, ", ") .. " " .. (command.takes or "")
    print("  " .. text.pad(usage, 30) .. command.help)
  end
  print("Anything else is Lua, over the variables of this call. For a variable with a command's name, write: p n")
end

---@param names string
---@param takes string?
---@param run function
---@param description string
---@return moonlab.debugger.Command
local function command(names, takes, run, description)
  local words = {}
  for word in names:gmatch("%S+") do
    table.insert(words, word)
  end
  return { names = words, takes = takes, run = run, help = description }
end

---@type moonlab.debugger.Command[]
M.all = {
  command("next n", nil, move("next"), "run this line"),
  command("step s", nil, move("step"), "the same, but stop inside a function of yours that it calls"),
  command("return r", nil, move("return"), "run until this function returns"),
  command("until unt", "[LINE]", move("until"), "run until a later line, as to leave a loop"),
  command("continue cont c", nil, move("continue"), "run until a breakpoint"),
  command("break b", "[PLACE [, TEST]]", set_breakpoint(false), "stop at LINE, FILE:LINE or a function; or list those"),
  command("tbreak", "PLACE [, TEST]", set_breakpoint(true), "stop there once"),
  command("clear cl", "[NUMBER...]", clear, "remove breakpoints, or all"),
  command("disable", "NUMBER...", switch(true), "keep breakpoints, but do not stop at them"),
  command("enable", "NUMBER...", switch(false), "stop at them again"),
  command("condition", "NUMBER [TEST]", condition, "change a breakpoint's test, or remove it"),
  command("ignore", "NUMBER [COUNT]", ignore, "let a breakpoint pass that many times"),
  command("list l", "[LINE | FIRST, LAST]", list, "show the lines around this one"),
  command("longlist ll", nil, list_function, "show this function"),
  command("where w bt", nil, where, "show the calls that led here"),
  command("up u", "[COUNT]", climb(1), "look at the caller"),
  command("down d", "[COUNT]", climb(-1), "come back from there"),
  command("args a", nil, variables(true), "show this function's arguments"),
  command("locals", nil, variables(false), "show all its variables"),
  command("p", "EXPRESSION", printer(nil), "show a value"),
  command("pp", "EXPRESSION", printer(80), "show all of a long value"),
  command("display", "[EXPRESSION]", display, "show a value at every stop"),
  command("undisplay", "[EXPRESSION]", undisplay, "stop showing it, or all"),
  command("quit q exit", nil, move("quit"), "end the run"),
  command("help h", nil, help, "show this list"),
}

---The command that a line gives. `n + 1` and `r.cost` are Lua, though `n` and `r` are commands.
---@param line string Trimmed.
---@return moonlab.debugger.Command?
---@return string? argument
function M.find(line)
  local word, argument = line:match("^(%l+)%s+(.+)$")
  local is_lua = argument and argument ~= "." and (argument:find("^[=+*/%%^<>~,.]") or argument:find("^%-%s"))
  for _, known in ipairs(M.all) do
    for _, name in ipairs(known.names) do
      if name == line or (name == word and known.takes and not is_lua) then
        return known, argument
      end
    end
  end
  return nil
end

return M
