-- Bandits: learning which of several arms pays best, while pulling them.
local core = require("moonlab.native.core")
local declare = require("moonlab.support.declare")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local native = require("moonlab.native.rl")
local options = require("moonlab.support.options")
local schedules = require("moonlab.rl.schedule")
local show = require("moonlab.support.show")
local text = require("moonlab.support.text")
local worlds = require("moonlab.rl.world")

local USUAL_PULLS, MOST_ROWS = 1000, 20

---An arm is the chance that it pays 1 and not 0, or a normal law, or a function that gives the reward of a pull.
---@alias moonlab.rl.Arm number|{ mean: number, deviation?: number }|fun(pull: integer): number

---@class moonlab.rl.ArmRecord
---@field pulls integer
---@field estimate number What the player takes its mean to be.
---@field mean? number The true one, unless the arm is a function.

---Means over all runs. In a run of more than 2,000 pulls, a record stands for several.
---@class moonlab.rl.PullRecord
---@field pull integer The last that it stands for.
---@field reward number Of one pull.
---@field best? number The share of its pulls that took the best arm.
---@field regret? number The sum so far.

---@class moonlab.rl.Pull
---@field kind "pull"
---@field pull integer Its number, from 1.
---@field arm integer
---@field reward number
---@field count integer The arm's pulls so far.
---@field before number The arm's estimate.
---@field after number The estimate once this reward has counted.

---@class moonlab.rl.Bandit: moonlab.Outcome
---@field method "epsilon"|"ucb"|"thompson"|"gradient"
---@field reason "pulls"|"callback"|"seconds" What ended it.
---@field runs integer
---@field pulls integer In one run.
---@field reward number The mean of a pull, over all runs.
---@field regret? number How much more the best arm would be expected to pay in a run. It needs every arm's mean.
---@field arms moonlab.rl.ArmRecord[] At the end of the last run.
---@field best? integer The arm that the last run pulled most.
---@field history moonlab.rl.PullRecord[]
---@field trace? moonlab.rl.Pull[] Of the first run.
local Bandit = kinds.define("rl.Bandit", function(bandit)
  local last_pulls = 0
  for _, arm in ipairs(bandit.arms) do
    last_pulls = last_pulls + arm.pulls
  end
  local runs = bandit.runs > 1 and (" in each of %s runs"):format(text.number(bandit.runs)) or ""
  if last_pulls < bandit.pulls then
    runs = ("%s but the last, which had %s"):format(runs, text.number(last_pulls))
  end
  local headline = ('rl.bandit, by "%s", %s %s%s. A pull paid %s on average%s.'):format(
    bandit.method,
    bandit.reason == "seconds" and "ran out of time after" or "made",
    text.count(bandit.pulls, "pull"),
    runs,
    text.number(bandit.reward),
    bandit.regret and ", and the regret was " .. text.number(bandit.regret) or ""
  )
  return ("%s%s\n%s"):format(headline, bandit.runs > 1 and "\nThe last run:" or "", bandit:arm_table(MOST_ROWS))
end)

---@package
---@param most integer
---@return string
function Bandit:arm_table(most)
  local rows = {}
  for i = 1, math.min(#self.arms, most) do
    rows[i] = { i, self.arms[i].pulls, self.arms[i].estimate, self.arms[i].mean }
  end
  local more = #self.arms > most and ("\n... %s more"):format(text.number(#self.arms - most)) or ""
  return text.table({ "arm", "pulls", "estimate", "true mean" }, rows) .. more
end

---The trace as a worked solution; with no trace, each arm's pulls and estimate.
---@return string
function Bandit:table()
  if not self.trace then
    return self:arm_table(#self.arms)
  end
  local rows = {}
  for i, event in ipairs(self.trace) do
    rows[i] = { event.pull, event.arm, event.reward, event.count, event.before, event.after }
  end
  return text.table({ "pull", "arm", "reward", "its pulls", "estimate before", "after" }, rows)
end

local CHANCE = options.number(0, 1)
local NORMAL = { mean = options.number(-1e100, 1e100), deviation = options.number(0, 1e100, 1) }

---A comparison may draw thousands of arms, so the usual case is told apart without `options.check`.
---@param arm table It has a mean.
---@return boolean
local function is_normal_law(arm)
  for name, value in next, arm do
    if not (NORMAL[name] and NORMAL[name].accepts(value)) then
      return false
    end
  end
  return true
end

---@param given any
---@return moonlab.rl.Arm[]
local function checked_arms(given)
  if not options.is_list(given) or #given == 0 then
    local format = "rl.bandit: the arms must be a list such as { 0.2, 0.5 }, or a function that gives one, got %s."
    errors.raise(format, show.brief(given))
  end
  local arms = {}
  for i, arm in ipairs(given) do
    if type(arm) == "table" and arm.mean ~= nil then
      if not is_normal_law(arm) then
        options.check("rl.bandit: arm " .. i, arm, NORMAL) -- this raises, and names the fault
      end
    elseif type(arm) ~= "function" and not CHANCE.accepts(arm) then
      errors.raise(
        "rl.bandit: arm %d is %s. An arm is the chance, from 0 to 1, that it pays 1;\n"
          .. "or { mean = 5, deviation = 1 }; or a function that returns a reward.",
        i,
        show.brief(arm)
      )
    end
    arms[i] = arm
  end
  return arms
end

-- The options that only some methods read, with their defaults there. False stands for no default.
local OWN_OPTIONS = {
  epsilon = { epsilon = 0.1, initial = 0, rate = false },
  ucb = { confidence = math.sqrt(2), initial = 0, rate = false },
  thompson = {},
  gradient = { rate = 0.1 },
}

---@param settings table
local function fill_own_options(settings)
  for _, name in ipairs({ "confidence", "epsilon", "initial", "rate" }) do
    local usual = OWN_OPTIONS[settings.method][name]
    if usual == nil and settings[name] ~= nil then
      errors.raise('rl.bandit: the method "%s" has no use for %s. Leave it out.', settings.method, name)
    end
    if usual and settings[name] == nil then
      settings[name] = usual
    end
  end
end

---Turns the engine's sums into the history, and the means of the whole.
---@param result table
---@param sums { pulls: integer, best_pulls: integer, reward: number, regret: number }[]
---@param stretch integer
local function add_history(result, sums, stretch)
  local pulls, reward, regret, last_pull = 0, 0, 0, 0
  result.history = {}
  for i, sum in ipairs(sums) do
    local record = { pull = math.min(i * stretch, result.pulls), reward = sum.reward / sum.pulls }
    regret = regret + sum.regret / sum.pulls * (record.pull - last_pull)
    pulls, reward, last_pull = pulls + sum.pulls, reward + sum.reward, record.pull
    if regret == regret then -- it is NaN when some arm's mean is unknown
      record.regret, record.best = regret, sum.best_pulls / sum.pulls
    end
    result.history[i], result.regret = record, record.regret
  end
  result.reward = reward / math.max(pulls, 1)
end

---@param arms moonlab.rl.Arm[]|fun(run: integer): moonlab.rl.Arm[]
---@param settings table
---@return moonlab.rl.Bandit
local function play(arms, settings)
  local fixed = type(arms) ~= "function" and checked_arms(arms)
  function settings.draw_arms(run)
    return fixed or checked_arms(arms(run))
  end
  fill_own_options(settings)
  local turns = math.tointeger(settings.pulls) or USUAL_PULLS
  settings.epsilon = schedules.for_engine("epsilon", settings.epsilon, turns)
  settings.rate = schedules.for_engine("rate", settings.rate, turns)
  settings.pulls = math.tointeger(settings.pulls) or math.maxinteger
  settings.runs = math.tointeger(settings.runs) or math.maxinteger
  settings.seed, settings.events = settings.seed or core.random(0), settings.trace and {} or nil
  local _ <close> = worlds.seeded(settings.seed)

  local result, sums, stretch = native.bandit(settings)
  result.method, result.trace = settings.method, settings.events
  if result.timed_out then
    result.status, result.reason = "limit", "seconds"
  else
    result.status, result.reason = "done", result.was_stopped and "callback" or "pulls"
  end
  result.timed_out, result.was_stopped = nil, nil
  add_history(result, sums, stretch)
  for i, arm in ipairs(result.arms) do
    if not result.best or arm.pulls > result.arms[result.best].pulls then
      result.best = i
    end
  end
  return setmetatable(result, Bandit)
end

declare.algorithm({
  name = "rl.bandit",
  help = "Pulls the arms of a bandit, and weighs trying them all against keeping to the best so far.",
  example = 'print(rl.bandit({ 0.2, 0.5, 0.7 }, { method = "ucb", pulls = 5000 }))',
  takes = {
    { "arms", "moonlab.rl.Arm[]|fun(run: integer): moonlab.rl.Arm[]", "A function gives new arms for each run." },
  },
  options = {
    method = options.choice({ "epsilon", "ucb", "thompson", "gradient" }, "epsilon"):describe("How it picks an arm."),
    pulls = options.cap(1, USUAL_PULLS):describe("In one run."),
    runs = options.cap(1, 1):describe("How many fresh players to average over."),
    epsilon = schedules.option('For "epsilon": the chance of a random arm; 0.1 by default.'),
    confidence = options.number(0, 1e100):describe('For "ucb": the weight of doubt; √2 by default.'),
    rate = schedules.option('How far an estimate moves; by default it is the mean. For "gradient", 0.1 by default.'),
    initial = options.number(-1e100, 1e100):describe("The estimate of an arm that was never pulled; 0 by default."),
    callback = options.func():describe(
      "Sees each pull, and returns true to stop.",
      "fun(pull: { run: integer, pull: integer, arm: integer, reward: number }): boolean?"
    ),
    trace = options.boolean(false):describe("Keep each pull of the first run in `trace`."),
    seed = options.seed,
  },
  gives = "moonlab.rl.Bandit",
  run = play,
})
