-- Marks as text, CSV, JSON and a web page.
local json = require("moonlab.native.json")
local text = require("moonlab.support.text")

local M = {}

---@param marked { score: number, points: number }
---@return string
local function out_of(marked)
  return ("%.6g/%.6g"):format(marked.score, marked.points)
end

---One student's feedback.
---@param title string
---@param marked moonlab.grade.Marked
---@return string
function M.feedback(title, marked)
  local lines = { ("%s: %s, %s"):format(title, marked.name, out_of(marked)) }
  for _, entry in ipairs(marked.questions) do
    local verdict = entry.passed and "pass" or (entry.score > 0 and "part" or "FAIL")
    lines[#lines + 1] = ("  %s  %s  %s%s"):format(
      verdict,
      out_of(entry),
      entry.name,
      entry.hidden and " (hidden)" or ""
    )
    lines[#lines + 1] = entry.feedback ~= "" and "        " .. entry.feedback:gsub("\n", "\n        ") or nil
  end
  return table.concat(lines, "\n")
end

---@param results moonlab.grade.Marked[]
---@return string[] header
---@return any[][] rows
function M.gradebook(results)
  local header, rows = { "student" }, {}
  for i, marked in ipairs(results) do
    rows[i] = { marked.name }
    for place, entry in ipairs(marked.questions) do
      header[place + 1], rows[i][place + 1] = entry.name, entry.score
    end
    table.move({ marked.score, marked.points }, 1, 2, #rows[i] + 1, rows[i])
  end
  return table.move({ "total", "possible" }, 1, 2, #header + 1, header), rows
end

---@param results moonlab.grade.Marked[]
---@return string
function M.csv(results)
  local header, rows = M.gradebook(results)
  table.insert(rows, 1, header)
  return require("moonlab.data.csv").format(rows)
end

---Gradescope's results.json. "text" keeps it from reading a student's words as HTML.
---@param marked moonlab.grade.Marked
---@return table
local function gradescope(marked)
  local tests = {}
  for place, entry in ipairs(marked.questions) do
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
  return { score = marked.score, tests = tests, extra_data = { student = marked.name, max_score = marked.points } }
end

---For one submission, results.json; for several, a list of such.
---@param results moonlab.grade.Marked[]
---@return string
function M.json(results)
  local list = {}
  for i, marked in ipairs(results) do
    list[i] = gradescope(marked)
  end
  return json.encode(#list == 1 and list[1] or list, 2) .. "\n"
end

---@param results moonlab.grade.Marked[]
---@param title string
---@return string
function M.html(results, title)
  local html = require("moonlab.plot.html")
  local parts = { html.table(M.gradebook(results)) }
  for _, marked in ipairs(results) do
    parts[#parts + 1] = ("<h2>%s</h2><pre>%s</pre>"):format(
      text.markup(marked.name),
      text.markup(M.feedback(title, marked))
    )
  end
  return html.page(title, table.concat(parts, "\n"))
end

return M
