-- What a run tells its user: how far it is, and at the end all that needs a look.
local core = require("moonlab.native.core")
local progress = require("moonlab.support.progress")
local reports = require("moonlab.grade.reports")
local results = require("moonlab.grade.results")
local system = require("moonlab.native.system")
local text = require("moonlab.support.text")

local M = {}

local SECONDS_BETWEEN_LINES = 10

---A bar on a terminal, and in a log a line now and then. Keep it in a <close> variable.
---@return { show: fun(done: integer, total: integer) }
function M.progress()
  local bar, is_log, due = nil, not system.terminal(2), core.clock() + SECONDS_BETWEEN_LINES
  local function show(done, total)
    bar = bar or progress.new(total, "questions")
    bar:show(done)
    if is_log and core.clock() > due then
      due = core.clock() + SECONDS_BETWEEN_LINES
      io.stderr:write(("%d of %d questions\n"):format(done, total))
    end
  end
  return setmetatable({ show = show }, {
    __close = function()
      local _ <close> = bar
    end,
  })
end

---@param heading string
---@param lines string[]
local function print_list(heading, lines)
  if lines[1] then
    print(("\n%s\n  %s"):format(heading, table.concat(lines, "\n  ")))
  end
end

---@class moonlab.grade.Summary
---@field title string
---@field own moonlab.grade.Result[] Of this run's submissions.
---@field class moonlab.grade.Result[]
---@field unchanged integer Those of this run whose marks were all kept.
---@field passed_over string[]
---@field remarks string[]
---@field has_feedback_files boolean

---@param summary moonlab.grade.Summary
function M.print(summary)
  local own, is_class = summary.own, #summary.class > 1 or summary.has_feedback_files
  if not summary.has_feedback_files then
    for _, result in ipairs(own) do
      print(reports.feedback(summary.title, result) .. (#own > 1 and "\n" or ""))
    end
  end
  if #own > 1 or summary.has_feedback_files then
    print(text.table(reports.table(own)))
  end
  local unmarked, notes = {}, {}
  for _, result in ipairs(summary.class) do
    if result.unmarked then
      table.insert(unmarked, ("%s: %s"):format(result.name, result.unmarked))
    end
    if result.notes[1] then
      table.insert(notes, ("%s: %s"):format(result.name, table.concat(result.notes, " ")))
    end
  end
  if is_class then
    print_list("Not marked:", unmarked)
  end
  print_list("Passed over:", summary.passed_over)
  print_list("Notes:", notes)
  if is_class then
    local total = text.count(#summary.class, "submission")
    local kept = summary.unchanged + #summary.class - #own
    local since = kept > 0 and (", %d of them in an earlier run"):format(kept) or ""
    print(("\n%s: %d marked and %d not%s."):format(total, #summary.class - #unmarked, #unmarked, since))
  end
  if #own == 1 and own[1].unmarked and own[1].submission.is_ambiguous then
    print("Name the file to mark. If these are several students, name each of them, as with class/*.")
  end
  for _, remark in ipairs(summary.remarks) do
    print(results.printable(remark))
  end
end

---Tells the lecturer of the checks that failed, which may be no fault of the students'.
---@param own moonlab.grade.Result[]
---@return boolean complete Whether every check came to a verdict.
function M.warn_of_checks(own)
  local complete = true
  for _, result in ipairs(own) do
    for _, entry in ipairs(result.questions) do
      local is_lost = not entry.score and (result.submission.marks[entry.name] or {}).lost
      complete = complete and not is_lost
      if is_lost or (entry.doubtful and (entry.hidden or #own > 1)) then
        local trouble = is_lost and "not marked" or "the check itself raised an error, which --reveal shows"
        io.stderr:write(('moonlab: %s, "%s": %s.\n'):format(result.name, entry.name, trouble))
      end
    end
  end
  return complete
end

return M
