-- What a check of an assignment found, in words for its author.
local text = require("moonlab.support.text")

local M = {}

local SEEDS_SHOWN = 5
local ADVICE = [[
If a slip changes what the brief asks for, give a public question an input on which it goes wrong.
If it does not, add it to the list in harmless.lua, with the reason:
  { code = %q, slips = { %q }, reason = "" },]]

---@param words string
---@return string
local function indented(words)
  return "    " .. words:gsub("\n", "\n    ")
end

---@param answer moonlab.grade.Answer
---@param losses moonlab.grade.Loss[] Those of one question are together.
---@param faults string[]
local function judge_right(answer, losses, faults)
  local first = 1
  while losses[first] do
    local entry, seeds, count = losses[first].entry, {}, 0
    while losses[first] and losses[first].entry.name == entry.name do
      if losses[first].seed and #seeds < SEEDS_SHOWN then
        table.insert(seeds, tostring(losses[first].seed))
      end
      first, count = first + 1, count + 1
    end
    local more = count > SEEDS_SHOWN and (" and %d more"):format(count - SEEDS_SHOWN) or ""
    local when = seeds[1] and (", with --seed %s%s"):format(table.concat(seeds, ", "), more) or ""
    local fault = '%s should be right, but loses marks in "%s"%s:\n%s'
    table.insert(faults, fault:format(answer.name, entry.name, when, indented(entry.feedback)))
  end
end

---@param answer moonlab.grade.Answer
---@param losses moonlab.grade.Loss[]
---@return string? fault
local function judge_mistake(answer, losses)
  if not losses[1] then
    return ("%s loses nothing in the public questions. Give one an input on which it goes wrong."):format(answer.name)
  end
  local said = {}
  for _, loss in ipairs(losses) do
    for _, mistake in ipairs(loss.entry.mistakes) do
      local is_expected = false
      for _, diagnosis in ipairs(answer.diagnoses) do
        if mistake:find(diagnosis, 1, true) then
          is_expected, said[diagnosis] = true, true
        end
      end
      if not is_expected then
        local fault = '%s is told by "%s" that %s.\n    If that is true of it, add the line "-- Diagnosis: %s".'
        return fault:format(answer.name, loss.entry.name, mistake, mistake)
      end
    end
  end
  for _, diagnosis in ipairs(answer.diagnoses) do
    if not said[diagnosis] then
      return ('%s loses marks, but no public question says "%s".'):format(answer.name, diagnosis)
    end
  end
  return nil
end

---@param trial moonlab.grade.Trial
---@param outcome string
---@return string
local function describe(trial, outcome)
  local place = ("solution.lua:%d%s"):format(trial.line, trial.within and ", in " .. trial.within.name or "")
  local shown = trial.after ~= "" and trial.after or trial.before
  return ("%s: %s. %s\n%s"):format(place, trial.words, outcome, indented(shown))
end

---@param loss moonlab.grade.Loss
---@return string
local function caught_by(loss)
  local named = loss.entry.mistakes[1] and ", which says that " .. text.series(loss.entry.mistakes, "and") or ""
  return ('It is caught by "%s"%s.'):format(loss.entry.name, named)
end

---@param findings moonlab.grade.Findings
---@param faults string[]
---@param remarks string[]? For the slips that are no fault.
---@return string summary
local function judge_slips(findings, faults, remarks)
  local trials, used, first_missed = assert(findings.trials), {}, nil
  local public, hidden, harmless, in_bulk, missed = 0, 0, 0, 0, 0
  for _, trial in ipairs(trials) do
    local loss, record, remark = trial.loss, trial.record, nil
    if trial.escape then
      local outcome = "It loses nothing."
      if loss then
        outcome = ('It loses marks in "%s" with --seed %d, but none with --seed %d.'):format(
          loss.entry.name,
          loss.seed,
          trial.escape
        )
      end
      missed, first_missed = missed + 1, first_missed or trial
      table.insert(faults, describe(trial, outcome))
    elseif record and not loss then
      harmless, used[record], remark = harmless + 1, true, "It is harmless: " .. record.reason
      in_bulk = in_bulk + ((record.code or record.slips) and 0 or 1)
    elseif loss and loss.seed then
      hidden, remark = hidden + 1, caught_by(loss)
    elseif loss then
      public, remark = public + 1, caught_by(loss)
    end
    if remarks and remark then
      table.insert(remarks, describe(trial, remark))
    end
  end
  if first_missed then
    table.insert(faults, ADVICE:format(first_missed.before, first_missed.words))
  end
  for i, record in ipairs(findings.master.harmless) do
    if #trials == findings.made and not used[record] then
      local fault = "harmless.lua, entry %d (%s): no slip that loses nothing fits it. Correct it, or take it out."
      table.insert(faults, fault:format(i, record.code or record.within))
    end
  end
  local tried = #trials < findings.made and ("%d tried of "):format(#trials) or ""
  local summary = "Slips: %s%d made; %d caught in public, %d only by hidden questions, %d harmless, %d missed."
  summary = summary:format(tried, findings.made, public, hidden, harmless, missed)
  local caution = "\n  Of the harmless, %d had only a whole function's excuse. --all shows them."
  return in_bulk > 0 and summary .. caution:format(in_bulk) or summary
end

---@param findings moonlab.grade.Findings
---@param lists_all boolean?
---@return string report
---@return boolean is_clean
function M.of(findings, lists_all)
  local master, parts, faults, full, caught = findings.master, {}, {}, 0, 0
  for _, answer in ipairs(master.right) do
    judge_right(answer, findings.losses[answer], faults)
    full = full + (findings.losses[answer][1] and 0 or 1)
  end
  for _, answer in ipairs(master.mistakes) do
    local fault = judge_mistake(answer, findings.losses[answer])
    if fault then
      table.insert(faults, fault)
    else
      caught = caught + 1
    end
  end
  local slips = "Slips: none tried."
  if findings.losses[master.right[1]][1] then
    slips = "Slips: none tried, since the solution itself loses marks."
  elseif findings.trials then
    slips = judge_slips(findings, faults, lists_all and parts or nil)
  end
  table.move(faults, 1, #faults, #parts + 1, parts)
  local seeds = text.count(#findings.seeds, "seed")
  local summary = {
    findings.title,
    ("Right answers: %d of %d get full marks under %s."):format(full, #master.right, seeds),
    ("Classic mistakes: %d of %d are caught in public, and not misnamed."):format(caught, #master.mistakes),
    slips,
  }
  table.insert(parts, table.concat(summary, "\n  "))
  return table.concat(parts, "\n\n"), #faults == 0
end

return M
