-- Marking a class: each question of each submission is a task, and several run at once.
local cells = require("moonlab.grade.cell")
local core = require("moonlab.native.core")
local process = require("moonlab.native.process")
local progress = require("moonlab.support.progress")
local questions = require("moonlab.grade.question")
local submissions = require("moonlab.grade.submission")
local text = require("moonlab.support.text")
local wire = require("moonlab.grade.wire")

local M = {}

-- A check's own time is not charged to the student, but a submission can keep a check busy.
local CHECK_SECONDS, CHECK_FACTOR, TICK = 60, 10, 0.2
local NOT_MARKED = "Not marked: the check of your answer %s."

---@class moonlab.grade.Entry
---@field name string
---@field score number
---@field points number
---@field passed boolean
---@field hidden boolean
---@field feedback string
---@field mistakes string[]
---@field doubtful? boolean
---@field lost? boolean

---@class moonlab.grade.Marked
---@field name string
---@field score number
---@field points number
---@field questions moonlab.grade.Entry[]

---Text that a terminal shows and does not obey.
---@param words string
---@return string
function M.harmless(words)
  return (text.valid(words):gsub("[\0-\8\11-\31\127]", "?"):gsub("\xC2[\x80-\x9F]", "?"))
end

---@param question moonlab.grade.Question
---@param mark moonlab.grade.Mark
---@param reveal boolean?
---@return moonlab.grade.Entry
local function entry_for(question, mark, reveal)
  local lines = question.hidden and not reveal and { mark.summary[1] } or mark.detail
  local mistakes = {}
  for i, mistake in ipairs(mark.mistakes) do
    mistakes[i] = M.harmless(mistake)
    lines[#lines + 1] = "This looks like a known mistake: " .. mistake .. "."
  end
  local score = math.floor(question.points * mark.share * 1e4 + 0.5) / 1e4
  return {
    name = question.name,
    score = math.tointeger(score) or score,
    points = question.points,
    passed = mark.share == 1,
    hidden = question.hidden,
    feedback = M.harmless(table.concat(lines, "\n")),
    mistakes = mistakes,
    doubtful = mark.doubtful,
    lost = mark.lost,
  }
end

---@param reason string
---@param lost? boolean
---@return moonlab.grade.Mark
local function nothing(reason, lost)
  return { share = 0, summary = { reason }, detail = { reason }, mistakes = {}, lost = lost }
end

---@param question moonlab.grade.Question
---@param submission moonlab.grade.Submission
---@param settings table
---@return any child
local function start(question, submission, settings)
  return process.fork(function(parent)
    core.threads(1)
    local cell <close> = cells.new(submission.files, question, settings.filter)
    parent:send((wire.encode(table.pack(questions.mark(question, submission, cell, settings.seed)))))
  end, {})
end

---@param assignment moonlab.grade.Assignment
---@param class moonlab.grade.Submission[]
---@param settings { filter: string?, seed: integer?, jobs: integer, reveal: boolean? }
---@return moonlab.grade.Marked[]
function M.run(assignment, class, settings)
  local results, running, done, each = {}, {}, 0, #assignment.questions
  local bar <close> = progress.new(#class * each, "questions")
  -- A check's process ends before a compiler that it started could.
  require("moonlab.rules").disable("checks run interpreted")

  local function record(task, mark)
    local marked, place = results[task // each + 1], task % each + 1
    marked.questions[place], done = entry_for(assignment.questions[place], mark, settings.reveal), done + 1
  end

  -- A process that has given its mark winds up while the next one starts.
  local leaving
  local function see_off(next_to_leave)
    local child <close> = leaving
    leaving = next_to_leave
    return child and child:wait(TICK)
  end

  local function collect(most_running)
    while #running > most_running do
      local children = {}
      for i, job in ipairs(running) do
        children[i] = job.child
      end
      process.ready(children, TICK)
      for i = #running, 1, -1 do
        local message, trouble = running[i].child:receive(0)
        if message or trouble == "closed" or core.clock() > running[i].deadline then
          local job = table.remove(running, i)
          see_off(job.child)
          local reason = trouble == "closed" and "failed" or "took too long"
          record(job.task, message and wire.decode(message)[1] or nothing(NOT_MARKED:format(reason), true))
        end
      end
      bar:show(done)
    end
  end

  for index, submission in ipairs(class) do
    results[index] = { name = submission.name, points = assignment.points, questions = {}, score = 0 }
    submissions.read(submission, assignment.submission)
    for place, question in ipairs(assignment.questions) do
      local task = (index - 1) * each + place - 1
      if submission.fault then
        record(task, nothing(submission.fault))
      else
        collect(settings.jobs - 1)
        local deadline = core.clock() + CHECK_SECONDS + CHECK_FACTOR * question.seconds
        running[#running + 1] = { task = task, child = start(question, submission, settings), deadline = deadline }
      end
    end
    submission.files = {}
  end
  collect(0)
  see_off(nil)
  for _, marked in ipairs(results) do
    for _, entry in ipairs(marked.questions) do
      marked.score = marked.score + entry.score
    end
    marked.score = tonumber(("%.10g"):format(marked.score))
  end
  return results
end

return M
