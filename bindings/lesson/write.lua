-- A small function for the reader to write: `lesson.write`.
local colour = require("moonlab.support.colour")
local errors = require("moonlab.support.errors")
local explain = require("moonlab.explain")
local options = require("moonlab.support.options")
local reader = require("moonlab.lesson.reader")
local session = require("moonlab.lesson.session")
local text = require("moonlab.support.text")

---@class moonlab.lesson.Task
---@field task string What the function is to do.
---@field name string The function's name.
---@field solution string Lua that defines it, shown to a reader who gives up.
---@field check fun(written: function): any, string? Whether a function is right and, if not, what is wrong.
---@field given? table<string, any> Values of the lesson that the function may use by name.
---@field why? string The explanation, which follows the solution.
---@field attempt? function|string The reader's function, or its source, given in the script and not typed.

local QUIT = { q = true, quit = true }

local OPTIONS = {
  task = options.string(),
  name = options.custom('a name, such as "h"', function(name)
    return type(name) == "string" and name:find("^[%a_][%w_]*$")
  end),
  solution = options.string(),
  check = options.func(),
  given = options.table({}),
  why = options.string(),
  attempt = options.either(options.func(), options.string()),
}

-- A notebook's check can be run again, and the reader's variable may by then hold the solution that stood in for it.
-- So a wrong attempt is kept here under both.
local wrong_attempts = setmetatable({}, { __mode = "k" })

---Compiles `function h() ... end`, with or without `local` or the name. Its globals are its own.
---@param task moonlab.lesson.Task
---@param source string
---@return function? chunk It gives the function.
---@return string? problem
---@return boolean? unfinished More lines may complete it.
local function compile(task, source)
  local globals = setmetatable(options.merge(task.given), { __index = _G })
  local label = "=your " .. task.name
  explain.sources[label:sub(2)] = source
  local whole = source:find("^%s*function%s*%(") and "return " .. source or source
  local chunk, problem = load(whole, label, "t", globals)
  if not chunk then
    ---@cast problem string
    return nil, problem, problem:find("<eof>$") ~= nil
  end
  return load(("%s\nreturn %s"):format(whole, task.name), label, "t", globals) or chunk
end

---As `errors.catch`, with the line and the hint that the error would get in a script.
---@param body function
---@return boolean ok
---@return any ... The results, or the explanation.
local function catch_explained(body)
  local ok, first, second = errors.try_with(function(problem)
    return explain.error(problem, 2)
  end, body)
  if ok then
    return true, first, second
  elseif second == "interrupt" then
    errors.throw("interrupt", first)
  end
  return false, "It stopped with an error:\n" .. tostring(first):gsub("\nstack traceback:.*", "")
end

---Prints what is wrong. The lines of an explained error stay as they are.
---@param complaint string?
local function complain(complaint)
  local first, rest = tostring(complaint):match("^([^\n]*)(.*)$")
  reader.tell("Not yet. " .. first)
  if rest ~= "" then
    print(rest:sub(2))
  end
end

---Runs the task's check. A forgotten `return` is named, since the check would only stumble over the nil.
---@param task moonlab.lesson.Task
---@param written function
---@return function? right
---@return string? complaint
local function check(task, written)
  local calls, results = 0, 0
  local ok, right, fault = catch_explained(function()
    return task.check(function(...)
      local returned = table.pack(written(...))
      calls, results = calls + 1, results + returned.n
      return table.unpack(returned, 1, returned.n)
    end)
  end)
  if ok and right then
    return written
  elseif calls > 0 and results == 0 then
    return nil, ("%s gives nothing back. Put `return` before its result."):format(task.name)
  elseif not ok then
    return nil, right -- what `catch_explained` says of the error
  end
  return nil, fault or "It gives a wrong result."
end

---@param task moonlab.lesson.Task
---@param attempt function|string
---@return function? right The function, if it passes the check.
---@return string? complaint
local function try(task, attempt)
  if type(attempt) == "function" then
    return check(task, attempt)
  end
  local chunk, problem = compile(task, attempt)
  local ok, defined = catch_explained(chunk or function()
    error(problem, 0)
  end)
  if not ok then
    return nil, defined
  elseif type(defined) ~= "function" then
    return nil, ("That does not define a function named %s."):format(task.name)
  end
  return check(task, defined)
end

---Reads lines until they are whole Lua, or hold a mistake, or an empty line ends them.
---@param task moonlab.lesson.Task
---@return string source Empty when the reader gives up.
local function read_source(task)
  local lines = {}
  repeat
    local line = reader.read(#lines == 0 and "Your function (Enter shows ours): " or ">> ") or ""
    table.insert(lines, line)
    local unfinished = select(3, compile(task, table.concat(lines, "\n")))
  until not unfinished or not line:find("%S") or QUIT[text.trim(line)]
  return text.trim(table.concat(lines, "\n"))
end

---@param task moonlab.lesson.Task
---@return function? right
local function listen(task)
  local heading = task.solution:match("function%s+" .. task.name .. "%s*%b()")
  if heading then
    reader.tell(("Type it on one line or several, from `%s` to `end`."):format(heading))
  end
  while true do
    local source = read_source(task)
    if QUIT[source] then
      reader.quit()
      return nil
    elseif source == "" then
      return nil
    end
    local written, complaint = try(task, source)
    if written then
      return written
    end
    complain(complaint)
  end
end

---Prints source that may have been indented to suit the lesson's own script.
---@param source string
local function print_source(source)
  local lines = text.lines((source:gsub("^%s*\n", ""):gsub("%s+$", "")))
  local margin = #lines[#lines]:match("^ *")
  for _, line in ipairs(lines) do
    print("  " .. line:sub(math.min(margin, #line:match("^ *")) + 1))
  end
end

---@param given moonlab.lesson.Task
---@return function
return function(given)
  local task = options.check("lesson.write", given, OPTIONS) --[[@as moonlab.lesson.Task]]
  for _, name in ipairs({ "task", "name", "solution", "check" }) do
    options.argument("lesson.write", name, task[name], OPTIONS[name])
  end
  local solution, fault = try(task, task.solution)
  if not solution then
    return errors.raise("lesson.write: the solution does not pass its own check. %s", fault)
  end
  reader.tell("Task: " .. task.task)
  local written, complaint
  local failed_before = wrong_attempts[task.attempt]
  local attempt = failed_before or task.attempt
  if attempt then
    written, complaint = try(task, attempt)
    if not written then
      wrong_attempts[attempt], wrong_attempts[solution] = attempt, attempt
      complain(complaint)
      if reader.can_answer() and not failed_before then
        local remedy = session.asks and "Run this check again, with no change," or "Take `attempt` out"
        reader.tell(("The lesson goes on with its own function. %s to see that."):format(remedy))
        print()
        return solution
      end
    end
  elseif reader.can_answer() then
    written = listen(task)
  end
  if written then
    print(colour.paint("green", "Right.") .. " Here is ours, to compare:")
  else
    print(colour.paint("bold", "A solution:"))
  end
  print_source(task.solution)
  if task.why then
    reader.tell(task.why)
  end
  print()
  return written or solution
end
