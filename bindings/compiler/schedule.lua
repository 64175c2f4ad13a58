-- Decides when rules are compiled, and remembers the builds of this process. rules/native/switching.c calls it.
local errors = require("moonlab.support.errors")

local M = {}

-- The compiler starts once the interpreter has spent this long on the rules, and longer where a large heap makes the
-- fork slow.
local WORTH_COMPILING, SECONDS_PER_HEAP_KB = 0.05, 8e-6
-- Checking a build's facts takes time too. So between two checks, the interpreter runs for many times that long.
local SECONDS_PER_FACT, TIMES_THE_CHECK = 3e-8, 30
local LOOK_AGAIN = 0.005 -- seconds
local MOST_BUILDS, MOST_FAMILIES, MOST_TRIES, MOST_SAMPLES = 8, 64, 12, 40
local TOO_SHORT = "the job was over before compiling could pay"

---Why a compiled call was given up: see mlb_failure in native/machine.h.
---@alias moonlab.compiler.FailureName
---| "declined"|"arena full"|"gaps"|"state mismatch"|"needs log"|"data mismatch"|"memory"

---@class moonlab.compiler.Build: moonlab.compiler.Outcome
---@field loaded? userdata
---@field samples any[]
---@field expects_gaps? boolean
---@field logs? boolean
---@field outdated? boolean It failed in a way that a build from its samples will not.

---The builds for the rules written at certain lines, which differ in their constants.
---@class moonlab.compiler.Family
---@field name integer|string
---@field builds moonlab.compiler.Build[] The latest first.
---@field spent number Seconds in the interpreter since the compiler last started.
---@field unchecked number Seconds in the interpreter since facts were last checked.
---@field unused integer Builds in a row that no job took up.
---@field mismatches integer How often the script's data has not fitted a build.
---@field pending? moonlab.compiler.Background

---@class moonlab.compiler.Job
---@field root table As an order has it.
---@field samples any[]
---@field waits boolean
---@field family moonlab.compiler.Family
---@field build? moonlab.compiler.Build That it last matched.
---@field checked? moonlab.compiler.Build|false The latest build when it last looked, if it has.
---@field rejected? table<moonlab.compiler.Build, true> Its data does not fit these.
---@field last_rejected? moonlab.compiler.Build
---@field tries integer

---@type string? Why nothing is compiled in this process.
M.disabled = nil
if os.getenv("MOONLAB_COMPILE") == "off" then
  M.disabled = "MOONLAB_COMPILE is off"
end

-- The browser's build has no C compiler to run, so it interprets even the rules that ask to be compiled.
local has_processes = require("moonlab.native.process").available
if not has_processes then
  M.disabled = "only the installed moonlab compiles rules"
end

---@type string? Of the build that was last taken up.
M.source = nil

---How many builds this process has loaded.
M.builds = 0

---Set in a worker, which takes up the builds that it was copied with and starts none in the background.
M.leaves_building_to_parent = false

---Set while the debugger has a breakpoint or a step to look out for, which it sees only in the interpreter.
M.watched = false

local families, family_count = {}, 0

local function family_of(key)
  if not families[key] then
    if family_count == MOST_FAMILIES then
      families, family_count = {}, 0
    end
    families[key] = { name = key, builds = {}, spent = 0, unchecked = 0, unused = 0, mismatches = 0 }
    family_count = family_count + 1
  end
  return families[key]
end

---@param waits boolean
---@param family integer|string Tells rules apart by where they were written.
---@param samples any[]
---@param root table
---@return moonlab.compiler.Job
function M.job(waits, family, samples, root)
  root.strings, root.loaded = debug.getmetatable(""), package.loaded
  return { root = root, samples = samples, waits = waits and has_processes, family = family_of(family), tries = 0 }
end

local world

local function match(build, job)
  world = world or require("moonlab.compiler.read.world")
  return world.match(build.facts, job.root)
end

---@param outcome moonlab.compiler.Outcome
---@param order moonlab.compiler.Order
local function add_build(family, outcome, order)
  local build = outcome --[[@as moonlab.compiler.Build]]
  build.samples, build.expects_gaps, build.logs = order.samples, order.expects_gaps, order.logs
  family.mismatches = order.mismatches
  if build.path then
    local loaded, reason = require("moonlab.native.compiler").load(build.path)
    build.loaded = loaded
    if not loaded then
      build.why = "the compiled rules cannot be loaded: " .. reason
    end
    M.builds = M.builds + 1
  end
  if build.scratch then
    require("moonlab.native.system").remove_tree(build.scratch)
  end
  table.insert(family.builds, 1, build)
  family.builds[MOST_BUILDS + 1] = nil
  family.unused = family.unused + 1
end

---A build that replaces one that failed keeps all that was learned from the failures so far.
---@param job moonlab.compiler.Job
---@return moonlab.compiler.Order
local function order_for(job)
  local build, revised = job.build, job.last_rejected or { samples = {} }
  if build and build.outdated then
    revised = build
  end
  local samples = table.move(revised.samples, 1, #revised.samples, 1, {})
  table.move(job.samples, 1, #job.samples, #samples + 1, samples)
  return {
    root = job.root, samples = samples, expects_gaps = revised.expects_gaps, logs = revised.logs,
    earlier = job.family.builds,
    mismatches = job.family.mismatches + (job.rejected and 1 or 0), family_name = job.family.name,
  }
end

---@return any[]? objects
local function find_build(job)
  job.build, job.checked = nil, job.family.builds[1] or false
  for _, build in ipairs(job.family.builds) do
    local objects = not (job.rejected and job.rejected[build]) and match(build, job)
    if objects then
      job.build = build
      if build.outdated then
        return nil
      end
      return objects
    end
  end
end

local function use_build(job, objects)
  local build = job.build
  job.checked = nil
  if not build.loaded then
    return nil, build.why
  end
  job.family.unused, M.source = 0, build.source
  return build.loaded, objects
end

---@param job moonlab.compiler.Job
---@return userdata? build
---@return table|string|nil objects_or_why Nothing when these rules have not been given to the compiler yet.
function M.find(job)
  if M.disabled or M.watched then
    return nil, M.disabled or "the debugger was watching the rules"
  end
  local objects = find_build(job)
  if objects then
    return use_build(job, objects)
  end
end

---Comes after `find`.
---@param job moonlab.compiler.Job
---@return userdata? build
---@return table|string objects_or_why
function M.build_now(job)
  job.tries = job.tries + 1
  if job.tries > MOST_TRIES then
    return nil, "the rules or their constants keep changing"
  end
  local order = order_for(job)
  add_build(job.family, require("moonlab.compiler.compile").compile(order), order)
  local build, more = M.find(job)
  return build, more or "the rules' constants changed while they were compiled"
end

---A refusal is not taken from an earlier job: its cause, such as a missing C compiler, may be gone.
local function wait_for_build(job)
  local build, more = M.find(job)
  if build or M.disabled or more and job.root.is_optional then
    return build, more
  end
  return M.build_now(job)
end

local function check_seconds(family)
  local facts = 0
  for _, build in ipairs(family.builds) do
    facts = facts + build.facts.n // 4
  end
  return facts * SECONDS_PER_FACT
end

---Takes in the build from the background, if that has ended.
---@param family moonlab.compiler.Family
local function poll_background(family)
  local pending = family.pending
  local outcome = pending and pending:poll()
  if pending and outcome ~= "running" then
    if outcome ~= "lost" then
      add_build(family, outcome --[[@as moonlab.compiler.Outcome]], pending.order)
    end
    family.pending = nil
  end
end

---Each build that no job has used doubles the wait for the next.
---@param family moonlab.compiler.Family
---@return boolean
local function is_due_to_compile(family)
  local wait = (WORTH_COMPILING + collectgarbage("count") * SECONDS_PER_HEAP_KB) * 2 ^ family.unused
  return family.spent >= wait and not family.pending and not M.leaves_building_to_parent
end

local function look_without_waiting(job, interpreted, has_credit)
  if M.disabled then
    return nil, M.disabled
  end
  local family = job.family
  family.spent, family.unchecked = family.spent + interpreted, family.unchecked + interpreted
  poll_background(family)
  local has_unchecked_builds = job.checked ~= (family.builds[1] or false)
  if has_unchecked_builds then
    local wait = check_seconds(family) * TIMES_THE_CHECK - family.unchecked
    if wait > 0 and not has_credit and not job.build then
      return nil, TOO_SHORT, wait
    end
    family.unchecked = 0
    local objects = find_build(job)
    if objects then
      return use_build(job, objects)
    end
  end
  if is_due_to_compile(family) then
    local pending, reason = require("moonlab.compiler.background").start(order_for(job))
    family.pending, family.spent = pending, 0
    if not pending then
      return nil, reason
    end
  end
  -- Rules with a side effect outdate the facts of their own refusal, which is still the best explanation.
  local why = family.builds[1] and family.builds[1].why
    or family.pending and "the job was over before the C compiler was"
  return nil, why or TOO_SHORT, LOOK_AGAIN
end

---@param job moonlab.compiler.Job
---@param interpreted number The seconds that the interpreter has spent on such rules since the last look.
---@param has_credit boolean Their builds have lately saved more than it takes to check them.
---@return userdata? build
---@return table|string|nil objects_or_why
---@return number? seconds Until the next look; nil for never.
function M.look(job, interpreted, has_credit)
  if M.watched then
    return nil, "the debugger was watching the rules"
  elseif not job.waits then
    return look_without_waiting(job, interpreted, has_credit)
  end
  local is_first = not (job.build or job.rejected)
  local build, more = wait_for_build(job)
  if is_first and not build and not job.root.is_optional then
    errors.raise("the rules cannot be compiled: %s", more)
  end
  return build, more
end

---The job's build has failed in a way that another need not.
---@param job moonlab.compiler.Job
---@param failure moonlab.compiler.FailureName
---@param state? any That did not fit.
function M.revise(job, failure, state)
  local build = job.build --[[@as moonlab.compiler.Build]]
  if failure == "data mismatch" then
    if build.recalled_from then -- the script's data has changed its form since that run
      os.remove(build.recalled_from)
    end
    job.rejected, job.last_rejected, job.build = job.rejected or {}, build, nil
    job.rejected[build] = true
    return
  end
  build.outdated = true
  if failure == "gaps" then
    build.expects_gaps = true
  elseif failure == "needs log" then
    build.logs = true
  else
    table.insert(build.samples, state)
  end
  if #build.samples > MOST_SAMPLES then
    build.outdated, build.loaded, build.why = false, nil, "the states keep changing their form"
  end
  job.family.spent = math.max(job.family.spent, WORTH_COMPILING)
end

---@param job moonlab.compiler.Job
---@return boolean holds Whether the constants are still those that its build was made for.
function M.holds(job)
  return not M.watched and match(job.build, job) ~= nil
end

return M
