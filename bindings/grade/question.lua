-- Marking one question of one submission, which a runner has started.
local checker = require("moonlab.grade.checker")
local core = require("moonlab.native.core")
local errors = require("moonlab.support.errors")
local kinds = require("moonlab.support.kinds")
local runners = require("moonlab.grade.runner")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")
local brief = require("moonlab.support.show").brief

local M = {}

local MOST_FAILURES, LONGEST_DETAIL, OUTPUT_SHOWN = 3, 2000, 1000

---@class moonlab.grade.Mark
---@field share number From 0 to 1.
---@field summary string[] What may be said of a hidden question: it tells nothing of the inputs.
---@field detail string[]
---@field mistakes string[]
---@field stamp? string Of the assignment and the seed that it was marked with.
---@field read? table<string, string> The hashes of the files that the check read.
---@field doubtful? boolean The check itself raised an error, which may be its own fault.
---@field lost? string Why it could not be marked, through no known fault of the submission's.

---Runs the main file. It has been given no input yet, so even a hidden question may tell all about a failure here.
---@param runner moonlab.grade.Runner
---@param main string
---@return table student The submission's functions. Asking for one that it lacks fails the question.
local function load_student(runner, main)
  local loaded, returned = pcall(runner.run, main, (main:gsub("%.lua$", "")))
  local fault
  if not loaded and (kinds.of(returned) ~= "grade.RemoteError" or returned.type == "memory") then
    error(returned, 0)
  elseif not loaded then
    fault = text.cut(tostring(returned), LONGEST_DETAIL)
  elseif type(returned) ~= "table" then
    local advice = "Its last line must return the table of your functions, as in: return M"
    fault = ("%s returns %s. %s"):format(main, brief(returned), advice)
  elseif getmetatable(returned) then
    return returned
  end
  if fault then
    checker.fail(fault, nil, fault)
  end
  return setmetatable(returned, {
    __index = function(_, name)
      local missing = ('The table that %s returns has no "%s": it is missing.'):format(main, name)
      local slip = errors.nearest(name, errors.names(returned))
      local advice = slip and ('Rename "%s".'):format(slip) or ("If that table is M, write: function M.%s"):format(name)
      checker.fail(missing .. " " .. advice, nil, missing)
    end,
  })
end

---@param message table A request or an answer. Its values begin at 3.
---@return string
local function values_in(message)
  local shown = {}
  for i = 3, message.n do
    table.insert(shown, brief(message[i]))
  end
  return table.concat(shown, ", ")
end

---Such as `alice.lua:3: double(4) returned 9`.
---@param link moonlab.grade.Link
---@param student table?
---@return string?
local function last_call(link, student)
  local call = link.last_call
  if not (call and student) then
    return nil
  end
  for name, value in next, student do
    if rawequal(value, call.callee) then
      local shown = ("%s: %s(%s)"):format(link.places[value] or "?", tostring(name), values_in(call.request))
      if not call.answer then
        return shown
      end
      local returned = values_in(call.answer)
      return shown .. " returned " .. (returned == "" and "nothing" or returned)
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
    local reason = assert(runners.past(question, "megabytes")):gsub("^%l", string.upper)
    return reason, reason
  elseif kind == "grade.RemoteError" then
    return "Your code raised an error.", message
  elseif kind == "grade.Failure" then
    return problem.summary or "The answer is not right.", message
  end
  local summary = "The check could not use your answer."
  return summary, summary .. "\n" .. message, true
end

---@param question moonlab.grade.Question
---@param main string The file to run.
---@param runner moonlab.grade.Runner
---@param seed integer? For a hidden question.
---@return moonlab.grade.Mark
function M.mark(question, main, runner, seed)
  local mark, student = { summary = {}, detail = {}, mistakes = {} }, nil
  local tally, named, told = { notes = mark.detail }, {}, {}

  function tally.on_failure(problem)
    local summary, detail, doubtful = explain(problem, question)
    local mistake = kinds.of(problem) == "grade.Failure" and problem.mistake
    if mistake and not named[mistake] then
      named[mistake] = true
      table.insert(mark.mistakes, mistake)
    end
    if #mark.summary < MOST_FAILURES and not told[detail] then
      local call = last_call(runner.link, student)
      if call then
        table.insert(mark.detail, call)
      end
      table.insert(mark.summary, summary)
      table.insert(mark.detail, text.cut(detail, LONGEST_DETAIL))
    end
    told[detail], mark.doubtful = true, mark.doubtful or doubtful
  end

  -- Public questions draw the same inputs for everyone, the students at home too.
  core.randomseed(tonumber(system.hash(question.name .. ":" .. (question.hidden and seed or "")):sub(1, 16), 16))
  local ok, problem = pcall(function()
    student = load_student(runner, main)
    question.check(student, checker.new(runner.link, tally))
  end)
  local stop = runner.stop
  if not ok or stop then
    tally.on_failure(stop or problem)
  end
  mark.share = tally.earned or (#mark.summary == 0 and 1 or 0)
  if mark.share > 1 - 1e-9 then
    -- With nothing left to earn, what failed afterwards was a condition on all of it.
    mark.share = ok and not stop and 1 or 0
  end
  if stop and stop.blameless then
    mark.lost = stop.reason
  end
  if mark.share < 1 then
    mark.summary[1] = mark.summary[1] or "The answer does not earn all the points."
    local output = text.trim(runner:output())
    if output ~= "" then
      table.insert(mark.detail, "Your output:\n" .. text.cut(output, OUTPUT_SHOWN))
    end
  end
  return mark
end

return M
