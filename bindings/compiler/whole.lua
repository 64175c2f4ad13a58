-- moonlab.compile: a whole function, with its arguments and outer variables copied in before a call and back after it.
-- A call that fails has changed nothing but the output, so the interpreter makes it again.
local core = require("moonlab.native.core")
local schedule = require("moonlab.compiler.schedule")

local M = {}

-- The first few builds are made at once. Each later one waits until many times its cost has gone by.
local FREE_BUILDS, TIMES_THE_BUILD, MOST_TRIES = 6, 10, 12
-- Compiled code is taken to be this many times as fast, to tell whether a call has paid for the copying.
local GAIN = 8
-- Calls that do not pay run up a debt, in seconds. Past its limit, calls are interpreted for many times that long.
local MOST_DEBT, MOST_CREDIT, TIMES_THE_DEBT, LONGEST_PAUSE = 0.005, 1, 30, 10
-- An argument this many times as large as any before is tried all the same.
local GROWTH = 1.5

---@class moonlab.compiler.Whole
---@field body function
---@field family string
---@field why? string The latest call was interpreted, for this reason.
---@field builds integer
---@field next_build number By the clock.
---@field next_try number Likewise.
---@field debt number Seconds.
---@field sizes number[] Of the largest argument that has been tried in each place.

---@type table<function, moonlab.compiler.Whole>
local wholes = setmetatable({}, { __mode = "k" })

---While the interpreter makes a call again, the compiled functions that it calls are interpreted too.
local replays = 0

local function is_code(value)
  return type(value) == "function" or type(value) == "userdata" or type(value) == "thread"
end

---A function, a model, or a game or other table of functions is part of the code. All else is data.
local function is_constant(value)
  if type(value) ~= "table" then
    return is_code(value)
  elseif rawget(value, 1) ~= nil then -- a list may be long, so its first item speaks for it
    return is_code(rawget(value, 1))
  end
  for _, field in next, value do
    if is_code(field) then
      return true
    end
  end
  return false
end

---@param whole moonlab.compiler.Whole
---@param ... any
---@return moonlab.compiler.Job
local function job_for(whole, ...)
  local arguments = table.pack(...)
  local root = { body = whole.body, arguments = arguments }
  for i = 1, arguments.n do
    root[i] = is_constant(arguments[i])
  end
  return schedule.job(true, whole.family, {}, root)
end

---@param whole moonlab.compiler.Whole
---@param job moonlab.compiler.Job
---@return userdata? loaded
---@return any objects_or_why
local function get_build(whole, job)
  local loaded, more = schedule.find(job)
  local started = core.clock()
  if not loaded and not more and (whole.builds < FREE_BUILDS or started >= whole.next_build) then
    loaded, more = schedule.build_now(job)
    whole.builds = whole.builds + 1
    whole.next_build = core.clock() + (core.clock() - started) * TIMES_THE_BUILD
    return loaded, more
  end
  return loaded, more or whole.why or "its arguments or constants keep changing"
end

---@param whole moonlab.compiler.Whole
---@param wasted number Seconds.
local function add_debt(whole, wasted)
  whole.debt = math.max(whole.debt + wasted, -MOST_CREDIT)
  if whole.debt > MOST_DEBT then
    whole.next_try, whole.debt = core.clock() + math.min(whole.debt * TIMES_THE_DEBT, LONGEST_PAUSE), 0
  end
end

---@param whole moonlab.compiler.Whole
---@param job moonlab.compiler.Job
---@return table? results
---@return moonlab.compiler.Failure? failure
local function run_compiled(whole, job)
  local failure, readings
  for _ = 1, MOST_TRIES do
    local started, builds = core.clock(), whole.builds
    local loaded, objects = get_build(whole, job)
    if whole.builds ~= builds then
      started = core.clock() -- the time of a build is no debt
    end
    if not loaded then
      whole.why = objects
      add_debt(whole, core.clock() - started)
      return nil, failure
    end
    objects.readings, whole.why = readings, nil -- Ctrl-C does not come back here
    local outcome = require("moonlab.native.compiler").run(loaded, objects, failure and failure.outputs or 0)
    if outcome.results then
      add_debt(whole, core.clock() - started - outcome.seconds * GAIN)
      return outcome.results
    end
    readings = objects.readings
    failure = { outputs = outcome.outputs, readings = readings, facts = job.build.facts, objects = objects }
    whole.why = outcome.why or outcome.failure == "memory" and "there is not enough memory for compiled code"
      or "the function raised an error, or did something that only the interpreter does"
    add_debt(whole, core.clock() - started)
    if outcome.failure ~= "gaps" and outcome.failure ~= "data mismatch" then
      break
    end
    schedule.revise(job, outcome.failure)
  end
  return nil, failure
end

local END_OF_REPLAY = setmetatable({}, {
  __close = function() replays = replays - 1 end,
})

---It is reached by tail calls alone. The arguments are the job's, among which `print` gets its stand-in too.
local function replay(whole, failure, arguments)
  local replaying = require("moonlab.compiler.replay")
  replays = replays + 1
  local _ <close> = END_OF_REPLAY
  local _ <close> = replaying.skip_output(failure)
  return replaying.call_as(debug.getinfo(2, "Sl"), whole.body, arguments)
end

---Compiled code holds the results in fields named "1", "2" and so on, so that each has a type of its own.
local RESULT_NAMES = setmetatable({}, { __index = function(_, i) return tostring(i) end })

---@param argument any
---@return number
local function size_of(argument)
  if type(argument) == "table" or type(argument) == "string" then
    return rawlen(argument)
  end
  return type(argument) == "number" and argument or 0
end

---A call cannot change over once it has begun. So one with a much larger argument is tried, whatever small ones cost.
---@param whole moonlab.compiler.Whole
---@param ... any
---@return boolean
local function has_grown(whole, ...)
  local sizes, grown = whole.sizes, false
  for i = 1, select("#", ...) do
    local size = size_of((select(i, ...)))
    if size > (sizes[i] or 0) * GROWTH then
      sizes[i], grown = size, true
    end
  end
  return grown
end

local function call(whole, ...)
  if replays > 0 then
    return whole.body(...)
  elseif not has_grown(whole, ...) and core.clock() < whole.next_try then
    whole.why = whole.why or "each call does too little to pay for copying its arguments and outer variables"
    return whole.body(...)
  end
  local job = job_for(whole, ...)
  local results, failure = run_compiled(whole, job)
  if results then
    for i = 1, results.n do
      results[i] = results[RESULT_NAMES[i]]
    end
    return table.unpack(results, 1, results.n)
  elseif failure then
    return replay(whole, failure, job.root.arguments)
  end
  return whole.body(...)
end

---@param body function
---@return function
function M.wrap(body)
  if wholes[body] then
    return body
  end
  local place = debug.getinfo(body, "S")
  local whole = {
    body = body, family = place.short_src .. ":" .. place.linedefined, why = "it has not been called yet", builds = 0,
    next_build = 0, next_try = 0, debt = 0, sizes = {},
  }
  local function compiled(...)
    return call(whole, ...)
  end
  wholes[compiled] = whole
  return compiled
end

---@param compiled any
---@return moonlab.compiler.Whole? whole Nil for anything but a function from `wrap`.
function M.of(compiled)
  return wholes[compiled]
end

return M
