-- Marking one question of one submission, in a trusted process that is forked for it.
local checker = require("moonlab.grade.checker")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")
local brief = require("moonlab.support.show").brief

local M = {}

local MOST_FAILURES, LONGEST_DETAIL, OUTPUT_SHOWN = 3, 2000, 1000

---@class moonlab.grade.Mark
---@field share number From 0 to 1.
---@field summary string[] What may be said of a hidden question: no word of it comes from the submission.
---@field detail string[]
---@field mistakes string[]
---@field doubtful? boolean The check itself raised an error, which may be its own fault.
---@field lost? boolean The check's process died.

---The submission's functions. Asking for one that it lacks fails the question.
---@param returned any
---@param main string
---@return table
local function student_of(returned, main)
  if type(returned) ~= "table" then
    checker.fail(
      ("%s returns %s. End it with a table of your functions: return { name = name }"):format(main, brief(returned))
    )
  elseif getmetatable(returned) then
    return returned
  end
  return setmetatable(returned, {
    __index = function(_, name)
      local slip = errors.nearest(name, errors.names(returned))
      checker.fail(
        ('The table that %s returns has no "%s".%s'):format(main, name, slip and (' Rename "%s".'):format(slip) or "")
      )
    end,
  })
end

---Such as `alice.lua:3: double(4) returned 9`.
---@param link moonlab.grade.Link
---@param student table?
---@return string?
local function last_call(link, student)
  local call = link.last_call
  for name, value in next, call and student or {} do
    if call and rawequal(value, call.callee) then
      local function listed(values)
        local shown = {}
        for i = 3, values.n do
          shown[i - 2] = brief(values[i])
        end
        return table.concat(shown, ", ")
      end
      local answer = call.answer and " returned " .. (call.answer.n > 2 and listed(call.answer) or "nothing") or ""
      return ("%s: %s(%s)%s"):format(link.places[value] or "?", tostring(name), listed(call.request), answer)
    end
  end
  return nil
end

---@param problem any
---@param question moonlab.grade.Question
---@return string summary
---@return string detail
---@return boolean? doubtful
local function explain(problem, question)
  local kind, message = kinds.of(problem), tostring(problem)
  if kind == "grade.Stop" then
    return problem.reason:gsub("^%l", string.upper), message
  elseif kind == "grade.RemoteError" and problem.type == "memory" then
    local reason = ("Out of memory: the limit is %s MB."):format(text.number(question.megabytes))
    return reason, reason
  elseif kind == "grade.RemoteError" then
    return "Your code raised an error.", message
  elseif kind == "grade.Failure" then
    return "The answer is not right.", message
  end
  local summary = "The check could not use your answer."
  return summary, summary .. "\n" .. message, true
end

---@param question moonlab.grade.Question
---@param submission moonlab.grade.Submission
---@param cell moonlab.grade.Cell
---@param seed integer? For a hidden question.
---@return moonlab.grade.Mark
function M.mark(question, submission, cell, seed)
  local mark, student = { summary = {}, detail = {}, mistakes = {} }, nil
  local tally, named, told = { notes = mark.detail }, {}, {}

  function tally.on_failure(problem)
    local summary, detail, doubtful = explain(problem, question)
    local mistake = kinds.of(problem) == "grade.Failure" and problem.mistake
    if mistake and not named[mistake] then
      named[mistake], mark.mistakes[#mark.mistakes + 1] = true, mistake
    end
    if #mark.summary < MOST_FAILURES and not told[detail] then
      table.insert(mark.summary, summary)
      mark.detail[#mark.detail + 1] = last_call(cell.link, student)
      table.insert(mark.detail, text.cut(detail, LONGEST_DETAIL))
    end
    told[detail], mark.doubtful = true, mark.doubtful or doubtful
  end

  -- Public questions draw the same inputs for everyone, the students at home too.
  core.randomseed(tonumber(system.hash(question.name .. ":" .. (question.hidden and seed or "")):sub(1, 16), 16))
  local ok, problem = pcall(function()
    student = student_of(cell.run(submission.main, (submission.main:gsub("%.lua$", ""))), submission.main)
    question.check(student, checker.new(cell.link, tally))
  end)
  if not ok or cell.stop then
    tally.on_failure(cell.stop or problem)
  end
  mark.share = tally.earned or (#mark.summary == 0 and 1 or 0)
  if mark.share > 1 - 1e-9 then
    -- With nothing left to earn, what failed afterwards was a condition on all of it.
    mark.share = ok and not cell.stop and 1 or 0
  end
  mark.summary[1] = mark.summary[1] or (mark.share < 1 and "The answer does not earn all the points." or nil)
  local output = mark.share < 1 and text.trim(cell:output()) or ""
  mark.detail[#mark.detail + 1] = output ~= "" and "Your output:\n" .. text.cut(output, OUTPUT_SHOWN) or nil
  return mark
end

return M
