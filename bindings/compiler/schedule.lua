-- Decides when rules are compiled, and remembers the builds of this process. rules/native/switching.c calls it.
local errors = require("moonlab.support.errors")

local M = {}

-- The compiler starts once the interpreter has spent this long on the rules. While the interpreter has them, the facts
-- of their builds are checked only after it has run many times as long as a check takes. So neither costs a tenth.
local WORTH_COMPILING, SECONDS_PER_HEAP_KB = 0.05, 8e-6
local SECONDS_PER_FACT, TIMES_THE_CHECK, LOOK_AGAIN = 3e-8, 30, 0.005
local MOST_BUILDS, MOST_FAMILIES, MOST_TRIES, MOST_SAMPLES = 8, 64, 12, 40
local TOO_SHORT = "the job was over before compiling could pay"

---@class moonlab.compiler.Build: moonlab.compiler.Outcome
---@field loaded? userdata
---@field samples any[]
---@field cautious? boolean
---@field logs? boolean
---@field outdated? boolean It failed in a way that a build from its samples will not.

---The builds for the rules written at certain lines, which differ in their constants.
---@class moonlab.compiler.Family
---@field name integer|string
---@field builds moonlab.compiler.Build[] The latest first.
---@field spent number Seconds in the interpreter since the compiler last started.
---@field unchecked number Seconds in the interpreter since facts were last checked.
---@field unused integer Builds in a row that no job took up.
---@field misfits integer How often the script's data has not fitted a build.
---@field pending? moonlab.compiler.Background

---@class moonlab.compiler.Job
---@field root table As an order has it.
---@field samples any[]
---@field waits boolean
---@field family moonlab.compiler.Family
---@field build? moonlab.compiler.Build That it last matched.
---@field checked? moonlab.compiler.Build|false The latest build when it last looked, if it has.
---@field rejected? table<moonlab.compiler.Build, true> Its data does not fit these.
---@field misfitted? moonlab.compiler.Build The latest of those.
---@field tries integer

---@type string? Why nothing is compiled in this process.
M.disabled = os.getenv("MOONLAB_COMPILE") == "off" and "MOONLAB_COMPILE is off" or nil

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
    families[key] = { name = key, builds = {}, spent = 0, unchecked = 0, unused = 0, misfits = 0 }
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
  build.samples, build.cautious, build.logs = order.samples, order.cautious, order.logs
  family.misfits = order.misfits
  if build.path then
    local loaded, reason = require("moonlab.native.compiler").load(build.path)
    build.loaded, build.why = loaded, not loaded and "the compiled rules cannot be loaded: " .. reason or nil
    M.builds = M.builds + 1
  end
  if build.scratch then
    require("moonlab.native.system").remove_tree(build.scratch)
  end
  table.insert(family.builds, 1, build)
  family.builds[MOST_BUILDS + 1], family.unused = nil, family.unused + 1
end

local function order_for(job)
  local revised = job.build and job.build.outdated and job.build or job.rejected and job.misfitted or { samples = {} }
  local samples = table.move(revised.samples, 1, #revised.samples, 1, {})
  table.move(job.samples, 1, #job.samples, #samples + 1, samples)
  return {
    root = job.root, samples = samples, cautious = revised.cautious, logs = revised.logs, earlier = job.family.builds,
    misfits = job.family.misfits + (job.rejected and 1 or 0), family_name = job.family.name,
  }
end

---@return any[]? objects
local function find_build(job)
  job.build, job.checked = nil, job.family.builds[1] or false
  for _, build in ipairs(job.family.builds) do
    local objects = not (job.rejected and job.rejected[build]) and match(build, job)
    if objects then
      job.build = build
      return not build.outdated and objects or nil
    end
  end
end

local function take_up(job, objects)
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
    return take_up(job, objects)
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

local function look_in_passing(job, interpreted, has_credit)
  if M.disabled then
    return nil, M.disabled
  end
  local family = job.family
  family.spent, family.unchecked = family.spent + interpreted, family.unchecked + interpreted
  local state = family.pending and family.pending:poll()
  if state and state ~= "running" then
    if state ~= "lost" then
      add_build(family, state --[[@as moonlab.compiler.Outcome]], family.pending.order)
    end
    family.pending = nil
  end
  if job.checked ~= (family.builds[1] or false) then
    local too_soon = has_credit and 0 or check_seconds(family) * TIMES_THE_CHECK - family.unchecked
    if too_soon > 0 and not job.build then
      return nil, TOO_SHORT, too_soon
    end
    family.unchecked = 0
    local objects = find_build(job)
    if objects then
      return take_up(job, objects)
    end
  end
  local due = (WORTH_COMPILING + collectgarbage("count") * SECONDS_PER_HEAP_KB) * 2 ^ family.unused
  if not (family.pending or M.leaves_building_to_parent) and family.spent >= due then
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
    return look_in_passing(job, interpreted, has_credit)
  end
  local is_first, build, more = not (job.build or job.rejected), wait_for_build(job)
  if is_first and not build and not job.root.is_optional then
    errors.raise("the rules cannot be compiled: %s", more)
  end
  return build, more
end

---The job's build has failed in a way that another need not.
---@param job moonlab.compiler.Job
---@param fault "gaps"|"effects"|"state"|"misfit" The last is of the script's data.
---@param state? any That did not fit.
function M.revise(job, fault, state)
  local build = job.build --[[@as moonlab.compiler.Build]]
  if fault == "misfit" then
    if build.recalled_from then -- the script's data has changed its form since that run
      os.remove(build.recalled_from)
    end
    job.rejected, job.misfitted, job.build = job.rejected or {}, build, nil
    job.rejected[build] = true
    return
  end
  build.outdated, build.cautious, build.logs = true, build.cautious or fault == "gaps", build.logs or fault == "effects"
  build.samples[#build.samples + 1] = state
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
