-- The debugger: when a script stops, and how it goes on. stop.lua holds the conversation at a stop.
local breakpoints = require("moonlab.debugger.breakpoints")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local explain = require("moonlab.explain")
local frames_of = require("moonlab.explain.frames").of
local host = require("moonlab.debugger.host")
local native = require("moonlab.native.debugger")
local schedule = require("moonlab.compiler.schedule")
local scopes = require("moonlab.debugger.scope")
local show = require("moonlab.support.show")
local stops = require("moonlab.debugger.stop")
local worker = require("moonlab.process.worker")

local M = {}

local QUIT = "the run was ended in the debugger."
local CANNOT_WAIT = "a browser cannot wait inside a function that an engine, a sort or a require calls,\n"
  .. "so the run ends at this breakpoint. Its variables are kept: moonlab.debug() looks at them."
local IN_A_WORKER = "%s:%d: the debugger cannot stop in a worker or a sweep's job. Use workers = 1, or run it alone.\n"

---What the hook looks out for.
---@class moonlab.debugger.Plan
---@field lines table<integer, true> The numbers of the lines that have a breakpoint, in any file.
---@field every? boolean Every line of the user's is a step.
---@field thread? thread With `depth`: a line is a step when this thread is no deeper than that.
---@field depth? integer
---@field on_line fun(is_step: boolean, can_yield: boolean): boolean Gives whether to suspend the coroutine.
---@field on_return fun(...: any) Gets the results of a call that is no deeper than `depth`.

---While the user is at the prompt, what they run does not stop.
local is_stopped = false
local has_greeted, has_warned, has_quit = false, false, false

---@param plan moonlab.debugger.Plan|function|nil
---@param thread? thread
local function follow(plan, thread)
  schedule.watched = plan ~= nil
  native.follow(plan, thread)
end

-- An engine with a time limit takes a long call of a rule for an endless loop, unless the coroutine has a hook. So
-- the hook stays during a stop, and for long enough after it that the rule can return.
local NO_STOPS = { lines = {} }
local SECONDS_TO_RETURN = 0.25

---@param thread thread?
local function let_go(thread)
  local ends = core.clock() + SECONDS_TO_RETURN
  follow(nil)
  native.follow(function()
    if core.clock() > ends then
      native.follow(nil)
    end
  end, thread)
end

---The user's calls on the running coroutine, and then those on the main one.
---@return moonlab.debugger.Frame[]
local function live_frames()
  local running, is_main = coroutine.running()
  local frames, threads = {}, { running }
  if not is_main then
    table.insert(threads, debug.getregistry()[1]) -- Lua keeps the main coroutine there.
  end
  for _, thread in ipairs(threads) do
    -- On this thread, levels count from two calls deeper: frames_of, and debug.getinfo in it.
    local depth = native.depth(thread) + (thread == running and 2 or 0)
    for _, frame in ipairs(frames_of(thread, 0)) do
      ---@cast frame moonlab.debugger.Frame
      frame.thread, frame.depth = thread, depth - frame.level
      table.insert(frames, frame)
    end
  end
  return frames
end

---Runs a body in a coroutine of its own. Lua calls no hook inside a hook, so Ctrl-C would not reach it otherwise,
---and the stack that is being looked at stays as it is.
---@param body function
---@param ... any
---@return any
local function run_apart(body, ...)
  is_stopped = true
  native.follow(NO_STOPS, (coroutine.running()))
  local ok, outcome = coroutine.resume(coroutine.create(body), ...)
  is_stopped = false
  if not ok then
    error(outcome, 0)
  end
  return outcome
end

---@param breakpoint moonlab.debugger.Breakpoint
---@param frames moonlab.debugger.Frame[]
---@return boolean
local function is_due(breakpoint, frames)
  local ok, holds = errors.catch(scopes.new(frames, 1, {}):compile(breakpoint.condition or "true"))
  if not ok then
    print("*** The breakpoint's test failed: " .. tostring(holds):gsub("^typed:1: ", ""))
  end
  return holds and true or false
end

---@param candidates moonlab.debugger.Breakpoint[]
---@param frames moonlab.debugger.Frame[]
---@return boolean stops
local function hit(candidates, frames)
  local any = false
  for _, breakpoint in ipairs(candidates) do
    if is_due(breakpoint, frames) then
      breakpoint.hits = breakpoint.hits + 1
      if breakpoint.ignored == 1 then
        breakpoint.ignored = nil
      elseif breakpoint.ignored then
        breakpoint.ignored = breakpoint.ignored - 1
      else
        any = true
        if breakpoint.once then
          breakpoints.remove(breakpoint)
        end
      end
    end
  end
  return any
end

local function quit()
  M.finish()
  has_quit = true
  errors.throw("interrupt", QUIT)
end

---Whether a line that the hook offers ends the move.
---@param move moonlab.debugger.Move
---@param place debuginfo
---@param depth integer
---@return boolean
local function ends_move(move, place, depth)
  local frame = move.frame --[[@as moonlab.debugger.Frame]]
  if depth < frame.depth then
    return true
  end
  -- A call after `return` takes the place of its caller, but is still a call to step over.
  return place.func == frame.func and (move.kind == "next" or move.kind == "until" and place.currentline >= move.line)
end

---A prompt's session adds lines after what was typed, to keep its locals.
---@param place debuginfo
---@return boolean
local function is_added(place)
  local lines = explain.source_lines(place.short_src, place --[[@as moonlab.Frame]])
  return lines[1] ~= nil and place.currentline > #lines
end

local stop_at

---@param move moonlab.debugger.Move
---@return moonlab.debugger.Plan?
local function plan_for(move)
  local plan = { lines = {}, every = move.kind == "step" }
  for _, breakpoint in ipairs(breakpoints.all) do
    if not breakpoint.is_disabled then
      plan.lines[breakpoint.line] = true
    end
  end
  if move.kind ~= "continue" and move.frame then
    plan.thread, plan.depth = move.frame.thread, move.frame.depth
  elseif not (plan.every or next(plan.lines)) then
    return nil
  end

  function plan.on_return(...)
    local returning = debug.getinfo(2, "S")
    if returning.what == "Lua" and native.depth(coroutine.running()) - 1 == plan.depth then
      local results = table.pack(...)
      for i = 1, results.n do
        results[i] = show.brief(results[i])
      end
      print("returned " .. (results.n > 0 and table.concat(results, ", ") or "nothing"))
    end
    plan.every, plan.thread = true, nil
  end

  function plan.on_line(is_step, can_yield)
    local place, thread = debug.getinfo(2, "Slf"), coroutine.running()
    local can_wait = can_yield or not host.waits_by_yielding
    local is_end = is_step and can_wait and (plan.every or ends_move(move, place, native.depth(thread) - 1))
    is_end = is_end and not is_added(place)
    local candidates = breakpoints.at(place)
    if not (is_end or candidates[1]) then
      return false
    end
    local frames = live_frames()
    local is_hit = candidates[1] and run_apart(hit, candidates, frames)
    if not (is_hit or is_end) then
      follow(plan, thread)
    elseif host.waits_by_yielding and can_wait then
      function host.pending()
        host.pending = nil
        if not stop_at(frames) then
          follow(function()
            if coroutine.running() == thread then
              quit()
            end
          end, thread)
        end
      end
    elseif not stop_at(frames, can_wait) then
      quit()
    end
    return host.pending ~= nil
  end
  return plan
end

---@param frames moonlab.debugger.Frame[]
---@param can_wait? boolean
---@return boolean goes_on
function stop_at(frames, can_wait)
  if worker.is_inside then
    if not has_warned then
      has_warned = true
      io.stderr:write(IN_A_WORKER:format(frames[1].short_src, frames[1].currentline))
    end
    follow(nil)
    return true
  elseif can_wait == false then
    M.finish()
    errors.raise(CANNOT_WAIT)
  elseif not has_greeted then
    has_greeted = true
    print("Stopped. n runs a line, c continues, q quits, h lists the commands, and anything else is Lua.")
  end
  local move = run_apart(stops.converse, frames)
  local plan = plan_for(move)
  if move.kind == "quit" then
    return false
  elseif plan then
    follow(plan, frames[1].thread)
  else
    let_go(frames[1].thread)
  end
  return true
end

function M.pause()
  if is_stopped then
    return
  end
  local frames = live_frames()
  if not frames[1] then
    print("There is nothing to stop here. Put moonlab.pause() on a line of a script or a function.")
  elseif not stop_at(frames, coroutine.isyieldable() or not host.waits_by_yielding) then
    quit()
  end
end

---Looks around where the latest error happened.
function M.after_error()
  local last = explain.last or errors.raise("moonlab.debug: there has been no error to look at.")
  if not is_stopped then
    print("The calls are as they were at the error. h lists the commands, q leaves, and anything else is Lua.")
    run_apart(stops.converse, last.frames)
    M.finish()
  end
end

function M.finish()
  follow(nil)
  breakpoints.clear_all()
  stops.forget()
end

---Runs a script, stopping at its first line, and after an error where that happened.
---@param chunk function
---@param ... string
---@return boolean ok
function M.run(chunk, ...)
  local arguments = table.pack(...)
  has_quit, explain.last = false, nil
  local ok, problem = stops.protect(function()
    follow(plan_for({ kind = "step" }), (coroutine.running()))
    chunk(table.unpack(arguments, 1, arguments.n))
  end, function(raised)
    follow(nil)
    return explain.error(raised, 2)
  end)
  M.finish()
  if ok then
    print("The script has ended.")
  elseif not has_quit then
    print(problem)
    if explain.last then
      M.after_error()
    end
  end
  return ok or has_quit
end

return M
