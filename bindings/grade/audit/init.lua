-- `moonlab assignment check`: tests an assignment's questions on right answers, classic mistakes and small slips.
local files = require("moonlab.support.files")
local marking = require("moonlab.grade.marking")
local masters = require("moonlab.grade.audit.master")
local options = require("moonlab.support.options")
local progress = require("moonlab.support.progress")
local refuse = require("moonlab.support.arguments").refuse
local system = require("moonlab.native.system")

local M = {}

local DEFAULT_SEEDS = 20
-- A slip that loses nothing under so many seeds is not tried under more.
local SEEDS_TO_GIVE_UP = 5
-- A slip is taken to loop for ever once it has had this much more time than the solution.
local TIME_FACTOR, TIME_SLACK = 10, 0.05

---@class moonlab.grade.Loss
---@field entry moonlab.grade.Entry
---@field seed? integer For a hidden question.

---@class moonlab.grade.Trial: moonlab.grade.Slip
---@field record? moonlab.grade.Harmless
---@field loss? moonlab.grade.Loss The first.
---@field escape? integer The first seed under which it lost nothing.

---@class moonlab.grade.Findings
---@field title string
---@field master moonlab.grade.Master
---@field seeds integer[]
---@field losses table<moonlab.grade.Answer, moonlab.grade.Loss[]> Of the right answers and the mistakes.
---@field trials? moonlab.grade.Trial[] Nil when none were asked for, or the solution itself loses marks.
---@field made? integer All the slips, of which the trials may be a sample.

---@class moonlab.grade.Audit
---@field assignment moonlab.grade.Assignment
---@field master moonlab.grade.Master
---@field settings moonlab.grade.Settings

---@param audit moonlab.grade.Audit
---@param question moonlab.grade.Question
---@param answers { source: string, seed: integer? }[]
---@return table<integer, moonlab.grade.Loss> losses By the answer's place.
local function ask(audit, question, answers)
  local alone, losses = { submission = audit.assignment.submission, questions = { question } }, {}
  local bar <close> = progress.new(#answers, question.name)
  local settings = options.merge(audit.settings, {
    on_progress = function(done)
      bar:show(done)
    end,
  })
  for i, result in ipairs(marking.mark_sources(alone, answers, settings)) do
    if result.unmarked then
      refuse("a question could not be marked, so the check proves nothing. %s", result.unmarked)
    elseif not result.questions[1].passed then
      losses[i] = { entry = result.questions[1], seed = question.hidden and answers[i].seed or nil }
    end
  end
  return losses
end

---Marks each answer on the public questions, and on the hidden ones under each seed.
---@param audit moonlab.grade.Audit
---@param answers moonlab.grade.Answer[]
---@param seeds integer[]
---@param losses table<moonlab.grade.Answer, moonlab.grade.Loss[]> It is filled in.
local function mark_answers(audit, answers, seeds, losses)
  for _, question in ipairs(audit.assignment.questions) do
    local runs = {}
    for _, answer in ipairs(answers) do
      losses[answer] = losses[answer] or {}
      for _, seed in ipairs(question.hidden and seeds or { 0 }) do
        table.insert(runs, { source = answer.source, solution = audit.master.solution, seed = seed, answer = answer })
      end
    end
    local lost = ask(audit, question, runs)
    for i, run in ipairs(runs) do
      if lost[i] then
        table.insert(losses[run.answer], lost[i])
      end
    end
  end
end

---A mistake that does not even load would lose marks, and so seem to be caught.
---@param audit moonlab.grade.Audit
local function require_mistakes_to_load(audit)
  local runs, loading = {}, options.merge(audit.assignment.questions[1], { check = function() end })
  for i, mistake in ipairs(audit.master.mistakes) do
    runs[i] = { source = mistake.source, solution = audit.master.solution }
  end
  for i, loss in pairs(ask(audit, loading, runs)) do
    refuse("%s does not load, so it tests no question.\n%s", audit.master.mistakes[i].name, loss.entry.feedback)
  end
end

---The public or the hidden questions, quickest first, each with little more time than the solution needs.
---@param questions moonlab.grade.Question[]
---@param probes table<string, moonlab.grade.Probe>
---@param hidden boolean
---@return moonlab.grade.Question[]
local function with_short_limits(questions, probes, hidden)
  local chosen = {}
  for place, question in ipairs(questions) do
    if question.hidden == hidden then
      local needs = probes[question.name] and probes[question.name].seconds or question.seconds
      local seconds = math.min(question.seconds, TIME_FACTOR * needs + TIME_SLACK)
      table.insert(chosen, options.merge(question, { seconds = seconds, place = place, is_slow = needs > TIME_SLACK }))
    end
  end
  table.sort(chosen, function(a, b)
    if a.is_slow ~= b.is_slow then
      return b.is_slow
    end
    return a.place < b.place
  end)
  return chosen
end

---Asks each slip the questions that call its function, until it loses a mark.
---@param audit moonlab.grade.Audit
---@param trials moonlab.grade.Trial[]
---@param probes table<string, moonlab.grade.Probe>
---@param seed integer? Without one, the questions are the public ones.
---@return table<moonlab.grade.Trial, moonlab.grade.Loss>
local function first_losses(audit, trials, probes, seed)
  local losses = {}
  for _, question in ipairs(with_short_limits(audit.assignment.questions, probes, seed ~= nil)) do
    local runs, probe = {}, probes[question.name]
    for _, trial in ipairs(trials) do
      if not losses[trial] and (not (probe and trial.within) or probe.calls[trial.within.number]) then
        table.insert(runs, { source = trial.source, seed = seed, trial = trial })
      end
    end
    for i, loss in pairs(ask(audit, question, runs)) do
      losses[runs[i].trial] = loss
    end
  end
  return losses
end

---What a public question catches is caught under every seed, so only the rest meet the hidden questions.
---@param audit moonlab.grade.Audit
---@param trials moonlab.grade.Trial[]
---@param probes table<string, moonlab.grade.Probe>
---@param seeds integer[]
local function try_slips(audit, trials, probes, seeds)
  local in_public, open = first_losses(audit, trials, probes), {}
  for _, trial in ipairs(trials) do
    trial.loss, trial.record = in_public[trial], masters.record_for(audit.master, trial)
    if not (trial.loss or trial.record) then
      table.insert(open, trial)
    end
  end
  for tried, seed in ipairs(seeds) do
    local losses, still_open = first_losses(audit, open, probes, seed), {}
    for _, trial in ipairs(open) do
      trial.loss = trial.loss or losses[trial]
      if not losses[trial] then
        trial.escape = trial.escape or seed
      end
      if not trial.escape or (not trial.loss and tried < SEEDS_TO_GIVE_UP) then
        table.insert(still_open, trial)
      end
    end
    open = still_open
  end
end

---The arguments of each function's first call, by the first question that calls it.
---@param questions moonlab.grade.Question[]
---@param probes table<string, moonlab.grade.Probe>
---@return table<integer, table<string, string>>
local function first_calls(questions, probes)
  local calls = {}
  for _, question in ipairs(questions) do
    for number, given in pairs(probes[question.name] and probes[question.name].calls or {}) do
      calls[number] = calls[number] or given
    end
  end
  return calls
end

---@param slips moonlab.grade.Slip[]
---@param count integer
---@return any[] sample The same each time, in the order of the source.
local function sample_of(slips, count)
  local hashes, sorted, sample = {}, {}, {}
  for i, slip in ipairs(slips) do
    hashes[i] = system.hash(i .. slip.source)
    sorted[i] = hashes[i]
  end
  table.sort(sorted)
  for i, slip in ipairs(slips) do
    if count >= #slips or hashes[i] < sorted[count + 1] then
      table.insert(sample, slip)
    end
  end
  return sample
end

---@param assignment moonlab.grade.Assignment
---@param given { seeds: integer?, slips: integer?, jobs: integer?, unconfined: boolean? }
---@return moonlab.grade.Findings
function M.run(assignment, given)
  local master, seeds, losses = masters.read(files.folder_of(assignment.path)), { assignment.seed }, {}
  for seed = 1, (given.seeds or DEFAULT_SEEDS) - #seeds do
    table.insert(seeds, seed)
  end
  local settings = { filter = require("moonlab.grade.runner.confined").filter(given.unconfined), jobs = given.jobs }
  local audit = { assignment = assignment, master = master, settings = settings }
  local findings = { title = assignment.title, master = master, seeds = seeds, losses = losses }
  require_mistakes_to_load(audit)
  mark_answers(audit, master.right, seeds, losses)
  mark_answers(audit, master.mistakes, {}, losses)
  if given.slips ~= 0 and not losses[master.right[1]][1] then
    local outline = require("moonlab.grade.audit.outline").of(master.solution)
    local probes = require("moonlab.grade.audit.probe").run(assignment, outline, settings)
    local slips = require("moonlab.grade.audit.slips").of(outline, first_calls(assignment.questions, probes))
    findings.made, findings.trials = #slips, sample_of(slips, given.slips or #slips)
    try_slips(audit, findings.trials, probes, seeds)
  end
  return findings
end

return M
