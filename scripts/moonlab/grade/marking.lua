-- Marking a class: each question of each submission is a task, and several run at once.
local core = require("moonlab.native.core")
local json = require("moonlab.native.json")
local process = require("moonlab.native.process")
local progress = require("moonlab.support.progress")
local questions = require("moonlab.grade.question")
local submissions = require("moonlab.grade.submission")
local text = require("moonlab.support.text")

local M = {}

-- A check's own time is not charged to the student, but a submission can keep a check busy.
local CHECK_SECONDS, CHECK_FACTOR, TICK = 60, 10, 0.2

---@class moonlab.grade.Entry
---@field name string
---@field score number
---@field points number
---@field passed boolean
---@field hidden boolean
---@field feedback string
---@field mistakes string[]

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
  for _, mistake in ipairs(mark.mistakes) do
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
    mistakes = mark.mistakes,
  }
end

---@param reason string
---@return moonlab.grade.Mark
local function nothing(reason)
  return { share = 0, summary = { reason }, detail = { reason }, mistakes = {} }
end

---@param question moonlab.grade.Question
---@param submission moonlab.grade.Submission
---@param settings table
---@return any child
local function start(question, submission, settings)
  return process.fork(function(parent)
    core.threads(1)
    parent:send(json.encode(questions.mark(question, submission, settings)))
  end, {})
end

---@param assignment moonlab.grade.Assignment
---@param class moonlab.grade.Submission[]
---@param settings { filter: string?, seed: integer?, jobs: integer, reveal: boolean? }
---@return moonlab.grade.Marked[]
function M.run(assignment, class, settings)
  local results, running, done, each = {}, {}, 0, #assignment.questions
  local bar <close> = progress.new(#class * each, "questions")

  local function record(task, mark)
    local marked, place = results[task // each + 1], task % each + 1
    marked.questions[place], done = entry_for(assignment.questions[place], mark, settings.reveal), done + 1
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
        if trouble == "closed" then -- no fault of the student's, so no mark may stand
          error(("the grader itself failed on %s"):format(class[running[i].task // each + 1].path), 0)
        elseif message or core.clock() > running[i].deadline then
          local job = table.remove(running, i)
          local _ <close> = job.child
          record(job.task, message and json.decode(message) or nothing("The check of your answer took too long."))
        end
      end
      bar:show(done)
    end
  end

  for index, submission in ipairs(class) do
    results[index] = { name = M.harmless(submission.name), points = assignment.points, questions = {}, score = 0 }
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
  for _, marked in ipairs(results) do
    for _, entry in ipairs(marked.questions) do
      marked.score = marked.score + entry.score
    end
    marked.score = tonumber(("%.10g"):format(marked.score))
  end
  return results
end

return M
