-- Marking a class: each question of each submission is a job of the pool, with a process of its own.
local core = require("moonlab.native.core")
local pools = require("moonlab.process.pool")
local questions = require("moonlab.grade.question")
local results = require("moonlab.grade.results")

local M = {}

-- A check's own time is not charged to the student, but a submission can keep a check busy.
local CHECK_SECONDS, CHECK_FACTOR = 60, 10
local ATTEMPTS, TICK = 2, 0.2

---@class moonlab.grade.Settings
---@field filter? string The seccomp program; without it, nothing is confined.
---@field seed? integer Of the hidden questions.
---@field jobs? integer By default the cores.
---@field in_process? boolean Only for a student's own public questions. It is so wherever there are no processes.
---@field sources? moonlab.sweep.Sources With it, each mark says which files its check read.
---@field on_marked? fun(submission: moonlab.grade.Submission) All its questions have been run.
---@field on_progress? fun(done: integer, total: integer) Of the questions that had to be run.

---@param reason string
---@return moonlab.grade.Mark
local function not_marked(reason)
  return { share = 0, summary = {}, detail = {}, mistakes = {}, lost = reason }
end

---@param question moonlab.grade.Question
---@param submission moonlab.grade.Submission
---@return moonlab.grade.Mark
local function mark_in_process(question, submission)
  if question.hidden then
    return not_marked("a hidden question needs a process of its own.")
  end
  local _ <close> = require("moonlab.support.generator").borrow()
  local runner <close> = require("moonlab.grade.runner.in_process").new(submission.files, question)
  return questions.mark(question, submission.main, runner)
end

---@param question moonlab.grade.Question
---@param submission moonlab.grade.Submission
---@param settings moonlab.grade.Settings
---@param attempt integer
---@return table job
local function job_for(question, submission, settings, attempt)
  local confined = require("moonlab.grade.runner.confined")
  local fitted = confined.fit_to_machine(question)
  local function run(parent)
    core.threads(1)
    local runner <close> = confined.new(submission.files, fitted, settings.filter)
    local sources = settings.sources
    if sources then
      sources:start_watching()
    end
    local mark = questions.mark(fitted, submission.main, runner, submission.seed or settings.seed)
    mark.read = sources and sources:stop_watching()
    parent:send(mark)
  end
  -- A loaded machine gets longer the second time.
  local seconds = attempt ^ 2 * (CHECK_SECONDS + CHECK_FACTOR * question.seconds)
  local job = { run = run, seconds = seconds, reserve = fitted.megabytes }
  job.question, job.submission, job.attempt = question, submission, attempt
  return job
end

---@param job moonlab.process.Job It has ended, and sent no mark.
---@return moonlab.grade.Mark
local function lost_mark(job)
  if job.error_type == "timeout" then
    return not_marked("the check took too long.")
  elseif job.problem then
    return not_marked("the check could not run: " .. job.problem:match("[^\n]*"))
  end
  return not_marked(("the check %s."):format(pools.describe_ending(job)))
end

---@param tasks { question: moonlab.grade.Question, submission: moonlab.grade.Submission }[]
---@param settings moonlab.grade.Settings
---@param record fun(task: table?, mark: moonlab.grade.Mark?) It is also called, with nothing, while time passes.
local function run_in_pool(tasks, settings, record)
  -- The extra place is for a job that has sent its mark, whose processes end while the next job's start.
  local most = settings.jobs or core.threads()
  local pool <close> = pools.new("moonlab grade", most + 1)
  local started, busy = 0, 0
  while started < #tasks or not pool:is_idle() do
    while started < #tasks and busy < most do
      started, busy = started + 1, busy + 1
      pool:add(job_for(tasks[started].question, tasks[started].submission, settings, 1))
    end
    ---@type any, table?
    local job, sent = pool:next(TICK)
    if not job or job.mark then
      record()
    else
      job.mark = sent and sent[1] or lost_mark(job)
      if job.mark.lost and job.attempt < ATTEMPTS then
        pool:add(job_for(job.question, job.submission, settings, job.attempt + 1))
      else
        busy = busy - 1
        record(job, job.mark)
      end
    end
  end
end

---Fills in each submission's `marks`, for the questions that have none. What the machine cut short is run again.
---@param asked moonlab.grade.Question[]
---@param class moonlab.grade.Submission[]
---@param settings moonlab.grade.Settings
function M.run(asked, class, settings)
  -- A check's process ends before a compiler that it started could.
  require("moonlab.rules").disable("checks run interpreted")
  local tasks, left, done = {}, {}, 0
  for _, submission in ipairs(class) do
    for _, question in ipairs(asked) do
      if not submission.fault and not submission.marks[question.name] then
        table.insert(tasks, { question = question, submission = submission })
        left[submission] = (left[submission] or 0) + 1
      end
    end
  end

  local function record(task, mark)
    if task then
      local submission = task.submission
      submission.marks[task.question.name], left[submission], done = mark, left[submission] - 1, done + 1
      if left[submission] == 0 and settings.on_marked then
        settings.on_marked(submission)
      end
    end
    if settings.on_progress then
      settings.on_progress(done, #tasks)
    end
  end

  if pools.available and not settings.in_process then
    return run_in_pool(tasks, settings, record)
  end
  assert(#class == 1, "a class is never marked in the grader's own process")
  for _, task in ipairs(tasks) do
    record(task, mark_in_process(task.question, task.submission))
  end
end

---Marks texts, each as the whole of a submission, with full feedback on the hidden questions too.
---@param assignment { questions: moonlab.grade.Question[], submission: string? }
---@param answers { source: string, seed: integer?, solution: string? }[] A text may require its `solution`.
---@param settings moonlab.grade.Settings
---@return moonlab.grade.Result[]
function M.mark_sources(assignment, answers, settings)
  local main, class, marked = assignment.submission, {}, {}
  if not main or main == "solution.lua" then
    main = "answer.lua"
  end
  for i, answer in ipairs(answers) do
    local sources = { ["solution.lua"] = answer.solution }
    sources[main] = answer.source
    class[i] = { name = tostring(i), main = main, files = sources, seed = answer.seed, marks = {}, notes = {} }
  end
  M.run(assignment.questions, class, settings)
  for i, submission in ipairs(class) do
    marked[i] = results.of(assignment.questions, submission, true)
  end
  return marked
end

return M
