-- A student's marks as they are reported: the checks' verdicts, with what the lecturer has set by hand.
local text = require("moonlab.support.text")

local M = {}

---@class moonlab.grade.Entry
---@field name string
---@field score? number Nil when it is not marked.
---@field points number
---@field passed boolean
---@field hidden boolean
---@field feedback string
---@field mistakes string[]
---@field doubtful? boolean

---@class moonlab.grade.Result
---@field name string
---@field submission moonlab.grade.Submission
---@field score? number Nil when it is not marked.
---@field unmarked? string Why.
---@field computed? number The score, but for a total that was set by hand.
---@field points number
---@field questions moonlab.grade.Entry[]
---@field adjustment? number
---@field comment? string
---@field notes string[] For the lecturer.

---@class moonlab.grade.ByHand
---@field questions? table<string, number>
---@field total? number|string A word, such as "excused", leaves it not marked.
---@field adjustment? number
---@field comment? string

---Text that a terminal shows and does not obey.
---@param words string
---@return string
function M.printable(words)
  return (text.valid(words):gsub("[\0-\8\11-\31\127]", "?"):gsub("\xC2[\x80-\x9F]", "?"))
end

---To four places, so that 0.1 and 0.2 make 0.3.
---@param value number
---@return number
function M.rounded(value)
  local rounded = math.floor(value * 1e4 + 0.5) / 1e4
  return math.tointeger(rounded) or rounded
end

---@param submission moonlab.grade.Submission
---@param question moonlab.grade.Question
---@return string
local function why_unmarked(submission, question)
  local mark = submission.marks[question.name]
  return mark and mark.lost or "it has not been run."
end

---@param question moonlab.grade.Question
---@param submission moonlab.grade.Submission
---@param reveal boolean?
---@return moonlab.grade.Entry
local function entry_for(question, submission, reveal)
  local mark = submission.marks[question.name]
  local entry = { name = question.name, points = M.rounded(question.points), hidden = question.hidden }
  entry.passed, entry.mistakes, entry.feedback = false, {}, ""
  if not mark or mark.lost then
    entry.feedback = submission.fault and "" or "Not marked: " .. why_unmarked(submission, question)
    return entry
  end
  local lines = { mark.summary[1] }
  if reveal or not question.hidden then
    lines = { table.unpack(mark.detail) }
  end
  for i, mistake in ipairs(mark.mistakes) do
    entry.mistakes[i] = M.printable(mistake)
    table.insert(lines, "This looks like a known mistake: " .. mistake .. ".")
  end
  entry.score, entry.passed = M.rounded(question.points * mark.share), mark.share == 1
  entry.feedback, entry.doubtful = M.printable(table.concat(lines, "\n")), mark.doubtful
  return entry
end

---@param result moonlab.grade.Result
---@param total number|string
function M.set_total(result, total)
  if type(total) == "number" then
    result.score, result.unmarked = M.rounded(total), nil
    table.insert(result.notes, "The total is set by hand.")
  else
    result.score, result.unmarked = nil, M.printable(("The total is set by hand to %s."):format(total))
  end
end

---@param questions moonlab.grade.Question[]
---@param submission moonlab.grade.Submission
---@param reveal boolean? Hidden questions give their full feedback.
---@param by_hand moonlab.grade.ByHand?
---@return moonlab.grade.Result
function M.of(questions, submission, reveal, by_hand)
  by_hand = by_hand or {}
  local result = { name = submission.name, submission = submission, questions = {}, notes = {} }
  if submission.late then
    table.insert(result.notes, "Late.")
  end
  if submission.is_outdated then
    table.insert(result.notes, "The assignment or its seed has changed since this was marked.")
  end
  for _, note in ipairs(submission.notes) do
    table.insert(result.notes, M.printable(note))
  end
  local score, points, unmarked = by_hand.adjustment or 0, 0, nil
  for place, question in ipairs(questions) do
    local entry, set = entry_for(question, submission, reveal), (by_hand.questions or {})[question.name]
    if set then
      entry.score, entry.passed = set, set >= question.points
      entry.feedback = text.trim(entry.feedback .. "\nThis mark is set by hand.")
      table.insert(result.notes, ('"%s" is set by hand.'):format(question.name))
    elseif not entry.score then
      unmarked = unmarked or submission.fault or ('"%s": %s'):format(entry.name, why_unmarked(submission, question))
    end
    result.questions[place], score, points = entry, score + (entry.score or 0), points + question.points
  end
  result.points, result.unmarked = M.rounded(points), unmarked and M.printable(unmarked)
  -- Thirds of a point, each rounded, must still add up to full marks.
  local is_full = math.abs(score - points) <= 5e-5 * #questions
  result.score = not unmarked and M.rounded(is_full and points or score) or nil
  result.computed, result.adjustment = result.score, by_hand.adjustment
  result.comment = by_hand.comment and M.printable(by_hand.comment)
  if by_hand.total then
    M.set_total(result, by_hand.total)
  end
  return result
end

return M
