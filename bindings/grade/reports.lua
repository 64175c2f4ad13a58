-- Marks as text, JSON and a web page.
local json = require("moonlab.native.json")
local text = require("moonlab.support.text")

local M = {}

---@param marked { score: number?, points: number }
---@return string
local function out_of(marked)
  return (marked.score and ("%.6g"):format(marked.score) or "-") .. ("/%.6g"):format(marked.points)
end

---@param entry moonlab.grade.Entry
---@return string
local function verdict_of(entry)
  if not entry.score then
    return "----"
  elseif entry.passed then
    return "pass"
  end
  return entry.score > 0 and "part" or "FAIL"
end

---What a student is told beside the questions.
---@param result moonlab.grade.Result
---@return string[]
local function remarks_on(result)
  local lines = {}
  if result.unmarked then
    table.insert(lines, "Not marked: " .. result.unmarked)
  end
  if result.adjustment then
    table.insert(lines, ("Adjustment: %+.6g"):format(result.adjustment))
  end
  if result.score and result.score ~= result.computed then
    table.insert(lines, "The total is set by hand.")
  end
  if result.comment then
    table.insert(lines, "Comment: " .. result.comment)
  end
  return lines
end

---One student's feedback.
---@param title string
---@param result moonlab.grade.Result
---@return string
function M.feedback(title, result)
  local lines = { ("%s: %s, %s"):format(title, result.name, result.score and out_of(result) or "not marked") }
  local previous
  for _, entry in ipairs(result.questions) do
    if entry.score or not result.submission.fault then
      local label = entry.name .. (entry.hidden and " (hidden)" or "")
      table.insert(lines, ("  %s  %s  %s"):format(verdict_of(entry), out_of(entry), label))
    end
    if entry.feedback == previous and previous:find("\n") then -- as when the file does not load
      table.insert(lines, "        The same as above.")
    elseif entry.feedback ~= "" then
      table.insert(lines, "        " .. entry.feedback:gsub("\n", "\n        "))
    end
    previous = entry.feedback
  end
  for _, remark in ipairs(remarks_on(result)) do
    table.insert(lines, "  " .. remark)
  end
  return table.concat(lines, "\n")
end

---What the lecturer is told of a student.
---@param result moonlab.grade.Result
---@return string
function M.note(result)
  local reason = result.unmarked and "Not marked: " .. result.unmarked or ""
  return text.trim(reason .. " " .. table.concat(result.notes, " "))
end

---@param results moonlab.grade.Result[]
---@return string[] header
---@return any[][] rows What is not marked is left blank.
function M.table(results)
  local header, rows = { "student" }, {}
  for i, result in ipairs(results) do
    rows[i] = { result.name }
    for place, entry in ipairs(result.questions) do
      header[place + 1], rows[i][place + 1] = entry.name, entry.score
    end
    rows[i][#result.questions + 2], rows[i][#result.questions + 3] = result.score, result.points
  end
  return table.move({ "total", "possible" }, 1, 2, #header + 1, header), rows
end

---Gradescope's results.json. "text" keeps it from reading a student's words as HTML.
---@param result moonlab.grade.Result
---@return table
local function gradescope(result)
  local tests, remarks = {}, remarks_on(result)
  for place, entry in ipairs(result.questions) do
    tests[place] = {
      name = entry.name,
      number = tostring(place),
      score = entry.score,
      max_score = entry.points,
      output = entry.feedback,
      output_format = "text",
      visibility = entry.hidden and "after_published" or "visible",
      extra_data = { mistakes = entry.mistakes },
    }
  end
  local extra = { student = result.name, max_score = result.points, not_marked = result.unmarked }
  extra.late, extra.notes = result.submission.late or nil, result.notes[1] and result.notes
  local output = remarks[1] and table.concat(remarks, "\n")
  return { score = result.score, tests = tests, output = output, output_format = output and "text", extra_data = extra }
end

---For one submission, results.json; for several, a list of such.
---@param results moonlab.grade.Result[]
---@return string
function M.json(results)
  local list = {}
  for i, result in ipairs(results) do
    list[i] = gradescope(result)
  end
  if #list == 1 and not list[1].score then
    -- Gradescope allows a result to have no score only if each of its tests has one.
    list[1].extra_data.tests, list[1].tests = list[1].tests, {}
  end
  return json.encode(#list == 1 and list[1] or list, 2) .. "\n"
end

---@param results moonlab.grade.Result[]
---@param title string
---@return string
function M.html(results, title)
  local html = require("moonlab.plot.html")
  local header, rows = M.table(results)
  table.insert(header, "note")
  local parts = { "" }
  for i, result in ipairs(results) do
    rows[i][#header] = M.note(result)
    local feedback = text.markup(M.feedback(title, result))
    table.insert(parts, ("<h2>%s</h2><pre>%s</pre>"):format(text.markup(result.name), feedback))
  end
  parts[1] = html.table(header, rows)
  return html.page(title, table.concat(parts, "\n"))
end

return M
