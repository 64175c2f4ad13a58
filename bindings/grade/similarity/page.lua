-- The similarity report: the most alike pairs, with their shared passages side by side.
local files = require("moonlab.support.files")
local html = require("moonlab.plot.html")
local similarity = require("moonlab.grade.similarity")
local text = require("moonlab.support.text")

local M = {}

local MOST_PAIRS, MOST_LINES, LONGEST_LINE, MUCH_OF_THE_SOLUTION = 50, 600, 400, 0.5
local SOLUTION = "(the solution)"

local INTRODUCTION = [[
<style>
.passage { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; border-top: 1px solid #e4e4e4; }
.passage pre { min-width: 0; font-size: 13px; overflow-wrap: anywhere; tab-size: 2; }
</style>
<p>This is evidence for a person to read, and it changes no mark. Short, right answers are often alike by chance.</p>
<p class="note">Names, strings, comments and layout are ignored, and so is the starter. Each share is of that
program's own code. "Rare" is the part of what they share that at most one other program has. Pairs rank by how much
they share, and by how rare it is.</p>]]

local HEADER = "<tr><th>Rank</th><th>Student</th><th>Shared</th><th>With</th><th>Shared</th><th>Rare</th></tr>\n"
local ROW = '<tr><td class="number"><a href="#pair%d">%d</a></td>' .. ("<td>%s</td>"):rep(5) .. "</tr>"

---@param part number
---@param whole number
---@return string
local function percent(part, whole)
  return ("%d%%"):format(100 * part // whole)
end

---@param program moonlab.grade.Program
---@param span integer[]
---@param most integer Lines.
---@return string
local function excerpt(program, span, most)
  local lines, path = {}, nil
  for place = span[1], math.min(span[2], span[1] + most) do
    local line = program.lines[place]
    if line.path ~= path then
      path = line.path
      table.insert(lines, ("<b>%s: %s</b>"):format(text.markup(program.name), text.markup(path)))
    end
    table.insert(lines, ("%4d  %s"):format(line.number, text.markup(text.cut(line.text, LONGEST_LINE))))
  end
  if span[2] > span[1] + most then
    table.insert(lines, "      …")
  end
  return "<pre>" .. table.concat(lines, "\n") .. "</pre>"
end

---@param pair moonlab.grade.Pair
---@param rank integer
---@return string
local function section(pair, rank)
  local names = text.markup(("%s and %s"):format(pair.first.name, pair.second.name))
  local parts, room = { ('<h2 id="pair%d">%d. %s</h2>'):format(rank, rank, names) }, MOST_LINES
  for _, passage in ipairs(similarity.passages(pair.first, pair.second)) do
    if room <= 0 then
      table.insert(parts, '<p class="note">They share more than is shown.</p>')
      break
    end
    local sides = excerpt(pair.first, passage.first, room) .. excerpt(pair.second, passage.second, room)
    table.insert(parts, '<div class="passage">' .. sides .. "</div>")
    room = room - (passage.first[2] - passage.first[1] + 1)
  end
  return table.concat(parts, "\n")
end

---@param assignment moonlab.grade.Assignment
---@param class moonlab.grade.Submission[]
---@return moonlab.grade.Program[] programs The solution is the last, if there is one.
---@return string[] unread The names of those with no code to compare.
local function programs_of(assignment, class)
  local master, handout = files.folder_of(assignment.path), { { given = files.read(assignment.path) } }
  for _, name in ipairs({ "starter.lua", table.unpack(assignment.handout) }) do
    if name:find("%.lua$") and files.kind(master .. "/" .. name) == "file" then
      table.insert(handout, { given = files.read(master .. "/" .. name) })
    end
  end
  local given, programs, unread = similarity.given(handout), {}, {}
  for _, submission in ipairs(class) do
    local sources = submission.is_ambiguous and submission.sources or not submission.fault and submission.files
    if not sources then
      table.insert(unread, submission.name)
    else
      table.insert(programs, similarity.program(submission.name, sources, given))
    end
  end
  if files.kind(master .. "/solution.lua") == "file" then
    local source = files.read(master .. "/solution.lua")
    table.insert(programs, similarity.program(SOLUTION, { ["solution.lua"] = source }, given))
  end
  return programs, unread
end

---The first pairs, and every student who has much of the solution: many may have, which makes it common.
---@param ranked moonlab.grade.Pair[]
---@return { pair: moonlab.grade.Pair, rank: integer }[]
local function worth_showing(ranked)
  local shown = {}
  for rank, pair in ipairs(ranked) do
    local smaller = math.min(pair.first.size, pair.second.size)
    if rank <= MOST_PAIRS or pair.second.name == SOLUTION and pair.shared >= MUCH_OF_THE_SOLUTION * smaller then
      table.insert(shown, { pair = pair, rank = rank })
    end
  end
  return shown
end

---@param assignment moonlab.grade.Assignment
---@param class moonlab.grade.Submission[]
---@return string page
---@return string remark For the terminal.
function M.make(assignment, class)
  local programs, unread = programs_of(assignment, class)
  local ranked, rows, sections = similarity.rank(programs), {}, {}
  for i, shown in ipairs(worth_showing(ranked)) do
    local pair = shown.pair
    local first, second = text.markup(pair.first.name), text.markup(pair.second.name)
    local shares = { percent(pair.shared, pair.first.size), percent(pair.shared, pair.second.size) }
    rows[i] = ROW:format(shown.rank, shown.rank, first, shares[1], second, shares[2], percent(pair.rare, pair.shared))
    sections[i] = section(pair, shown.rank)
  end
  local remark, parts = "No two programs share a passage.", { INTRODUCTION }
  if ranked[1] then
    remark = ("The most alike are %s and %s."):format(ranked[1].first.name, ranked[1].second.name)
    table.insert(parts, "<table>" .. HEADER .. table.concat(rows, "\n") .. "</table>")
  else
    table.insert(parts, "<p>" .. remark .. "</p>")
  end
  if unread[1] then
    local names = text.markup(table.concat(unread, "; "))
    table.insert(parts, ("<p>Not compared, since they have no code to read: %s.</p>"):format(names))
  end
  table.insert(parts, table.concat(sections, "\n"))
  return html.page("Similarity: " .. assignment.title, table.concat(parts, "\n")), remark
end

return M
